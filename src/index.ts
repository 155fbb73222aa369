export * from "./api/index.js";
export { type InspectedColumn, inspectColumn } from "./api/inspect-column.js";
export type { Cell, DenseMatrix, Label, ListCell, MatrixInput, SparseMatrix } from "./core/data.js";
export { type ErrorCode, FastlogitError } from "./core/error.js";
export { sigmoid, softmax } from "./core/logistic.js";
export type { Progress } from "./core/monitor.js";
export type { ColumnInfo, Table, TableInput } from "./core/table.js";
export type { MatrixLike, Tensor } from "./core/tensor.js";
export type { Warning, WarningCode } from "./core/warning.js";
export type { WeightKind } from "./core/weight-kind.js";
export {
  type Diagnostic,
  type Fix,
  type Mention,
  type OptionMention,
  type Phrase,
  type Remedy,
  type TermMention,
  type Vocabulary,
  wordDiagnostic,
} from "./core/wording.js";
export type { LevelOrder, MissingValues, SimilarLevels, UnseenLevels } from "./design/options.js";
export type { Metric } from "./families/family.js";
export type { LinkName } from "./families/links/registry.js";
export type { FamilyName } from "./families/registry.js";
export type { CompactOptions } from "./model/compact.js";
export type { Covariance } from "./model/covariance.js";
export type { Contribution, ExplainOptions, Explanation } from "./model/explain/explanation.js";
export type { ContrastRow } from "./model/questions/contrast.js";
export type { Prediction, Scores, SingleLabelFamily } from "./model/result-types.js";
export type { SavedModel } from "./model/saved-form.js";
export type { Scorer, ScoringInput } from "./model/scorer.js";
export type { FlatOptions, IntervalOptions, PredictOptions, ScoringOptions } from "./model/scoring-options.js";
export type { Examples } from "./online/array-batch.js";
export type { UpdateResult } from "./online/learner.js";
export type { LearnerOptions } from "./online/options.js";
export type { SavedLearner } from "./online/start.js";
export type { Arrays } from "./problem/arrays.js";
export type { CrossValidationOptions, FitOptions } from "./problem/options.js";
export type { BatchSource } from "./problem/source.js";
export type * from "./results/designs.js";
export type * from "./results/questions.js";
export type * from "./results/summary.js";
export type * from "./results/validation.js";
