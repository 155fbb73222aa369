export { loadModel, type Model } from "../model/model.js";
export { type ComparisonOptions, compareModels } from "../model/questions/compare.js";
export { type MarginOptions, margins } from "../model/questions/margins.js";
export { createLearner, type Learner } from "../online/learner.js";
export { evaluate } from "../validation/evaluate.js";
export type { EvaluationOptions } from "../validation/evaluation-options.js";
export { fit } from "./fit.js";
export { crossValidate, fitPath, type Path } from "./path.js";
export { type ValidationOptions, validate } from "./validate.js";
