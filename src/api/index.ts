export { loadModel, type Model } from "../model/model.js";
export { createLearner, type Learner } from "../online/learner.js";
export { evaluate } from "../validation/evaluate.js";
export { fit } from "./fit.js";
export { crossValidate, fitPath, type Path } from "./path.js";
