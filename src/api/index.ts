export { createLearner, type Learner } from "../learner/learner.js";
export { evaluate } from "../models/evaluate.js";
export { fit } from "../models/fit.js";
export { loadModel, type Model } from "../models/model.js";
export { crossValidate, fitPath, type Path } from "../models/path.js";
