// Reads data and saved models from paths or from standard input.
import { foldName } from "../core/column-names.js";
import type { SparseMatrix } from "../core/data.js";
import { FastlogitError } from "../core/error.js";
import { columnReadings } from "../design/reading.js";
import { loadModel, type Model } from "../index.js";
import { type FileTable, isLibsvm, type ReadOptions, readLibsvm, readTable } from "../io/index.js";
import type { SpooledTable } from "../io/stream/spooled-table.js";
import { tableAsArrays, withWidth } from "./arrays.js";
import { UsageError } from "./messages.js";
import { type Input, readInput } from "./opening.js";
import { withProgress } from "./progress.js";

/** What a file holds: named columns, or LIBSVM's sparse rows and labels. */
export type Data = FileTable | { x: SparseMatrix; y: Float64Array };

/** A file that was streamed into a temporary one. */
export interface Spooled {
  table: SpooledTable;
  /** Whether the file could have been read whole. */
  fitsMemory: boolean;
}

/** Data as a model takes it. */
export type Rows = Data | ReturnType<typeof tableAsArrays>;

/** Refuses to read standard input twice. */
export function checkInputs(paths: readonly string[]): void {
  if (paths.filter((path) => path === "-").length > 1) {
    throw new UsageError("Only one input can be -, since standard input is read once.");
  }
}

/** The names of a file's columns. LIBSVM has none. */
export function columnNames(data: Data | Spooled): readonly string[] {
  return "x" in data ? [] : ("table" in data ? data.table : data).names;
}

/** The data in a file of any format. */
export async function parseData(input: Input, options: ReadOptions): Promise<Data | Spooled> {
  if (input instanceof Uint8Array) {
    return options.separator === undefined && isLibsvm(input) ? readLibsvm(input) : readTable(input, options);
  }
  const { spoolText } = await import("../io/stream/spool-text.js");
  const table = await withProgress((onProgress) => {
    const onRead = (fraction: number): void =>
      onProgress?.({ stage: "reading", iteration: 0, objective: undefined, fraction });
    return spoolText(input.parts(onRead), options);
  });
  return { table, fitsMemory: input.fitsMemory() };
}

/** The data in a file, read with the column types, the formats and the width that a model was fitted with. */
export async function parseDataFor(model: Model, input: Input, options: ReadOptions): Promise<Data | Spooled> {
  const { design, columns, levels } = model.parameters;
  const formats = design && Object.fromEntries(columnReadings(design, levels));
  const data = await parseData(input, { ...options, types: options.types ?? {}, formats });
  if (!("x" in data)) return data;
  if (!design) return { x: withWidth(data.x, columns), y: data.y };
  throw new FastlogitError(
    "invalid-file",
    "The file is in LIBSVM format, but the model needs named columns. Give it a table.",
  );
}

/** Data in the form that a model takes: a table if it has a formula, and arrays if not. */
export function shapedFor(model: Model, data: Data): Rows {
  return "x" in data || model.parameters.design ? data : tableAsArrays(data, model.parameters.columns);
}

/** Data in the form that a model takes, in batches that have only the columns that it reads. */
export function* batchesFor(model: Model, data: Data | Spooled): Generator<Rows> {
  if (!("table" in data)) return yield shapedFor(model, data);
  const { names } = data.table;
  const { design, levels } = model.parameters;
  const wanted = design ? [...columnReadings(design, levels).keys(), model.weightsColumn ?? []].flat() : names;
  const read = new Set(wanted.map(foldName));
  // The first column gives a length to the batches of a model that finds none of its own.
  const used = names.filter((name) => read.has(foldName(name)));
  for (const batch of data.table.batches(used.length > 0 ? used : names.slice(0, 1))) yield shapedFor(model, batch);
}

/** A saved model. Any other file is refused by its name, since it is most often the data in the model's place. */
export function readModel(path: string): Model {
  const saved = jsonIn(readInput(path));
  if (typeof saved === "object" && saved !== null && "format" in saved) return loadModel(saved);
  throw new FastlogitError(
    "invalid-model",
    `${path === "-" ? "Standard input" : `"${path}"`} is not a saved model, or not a whole one. To make one, run: fastlogit fit FILE --save model.json`,
  );
}

function jsonIn(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // The caller says what the file should have been.
    return undefined;
  }
}
