export * from "./api/index.js";
export type { Cell, DenseMatrix, Label, MatrixInput, SparseMatrix } from "./core/data.js";
export { type ErrorCode, FastlogitError } from "./core/error.js";
export { sigmoid, softmax } from "./core/logistic.js";
export type { Progress } from "./core/monitor.js";
export type { ColumnInfo, Table, TableInput } from "./core/table.js";
export type { Warning } from "./core/warning.js";
export {
  type Diagnostic,
  type Fix,
  type Mention,
  type OptionMention,
  type Phrase,
  type Remedy,
  type Vocabulary,
  wordDiagnostic,
} from "./core/wording.js";
export type { TracePoint } from "./model/record.js";
export type { Arrays } from "./problem/arrays.js";
export type { FitOptions } from "./problem/options.js";
export type { BatchSource } from "./problem/source.js";
export type * from "./results/summary.js";
