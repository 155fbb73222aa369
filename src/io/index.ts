export { FastlogitError } from "../core/error.js";
export { formatCsv } from "./csv-output.js";
export { isLibsvm, readLibsvm } from "./libsvm.js";
export type { ReadOptions, TrainedFormat } from "./options.js";
export { readTable } from "./read-table.js";
export { SheetError } from "./refusals.js";
export type { Source } from "./source.js";
export type { FileTable, Row } from "./table.js";
