// Reads data and saved models from paths or from standard input.
import { buffer } from "node:stream/consumers";
import type { SparseMatrix } from "../core/data.js";
import { FastlogitError } from "../core/error.js";
import { columnTypes } from "../formula/names.js";
import { loadModel, type Model } from "../index.js";
import { type FileTable, isLibsvm, type ReadOptions, readLibsvm, readTable } from "../io/index.js";
import { readBytes } from "../io/source.js";
import { tableAsArrays, withWidth } from "./arrays.js";
import { UsageError } from "./messages.js";

/** What a file holds: named columns, or LIBSVM's sparse rows and labels. */
export type Data = FileTable | { x: SparseMatrix; y: Float64Array };

/** Data as a model takes it. */
export type Rows = Data | ReturnType<typeof tableAsArrays>;

/** Refuses to read standard input twice. */
export function checkInputs(paths: readonly string[]): void {
  if (paths.filter((path) => path === "-").length > 1) {
    throw new UsageError("Only one input can be -, since standard input is read once.");
  }
}

/** The bytes of a file, or of standard input for `-`. */
export function readInput(path: string): Promise<Uint8Array> {
  return path === "-" ? buffer(process.stdin) : readBytes(path);
}

/** The data in a file of any format. */
export async function parseData(bytes: Uint8Array, options: ReadOptions): Promise<Data> {
  return options.separator === undefined && isLibsvm(bytes) ? readLibsvm(bytes) : readTable(bytes, options);
}

/** The data in a file, read with the column types and the width that a model was fitted with. */
export async function parseDataFor(model: Model, bytes: Uint8Array, options: ReadOptions): Promise<Data> {
  const { design, columns } = model.parameters;
  const types =
    typeof options.types === "string" ? options.types : { ...(design && columnTypes(design)), ...options.types };
  const data = await parseData(bytes, { ...options, types });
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

/** A saved model. Any other file is refused by its name, since it is most often the data in the model's place. */
export async function readModel(path: string): Promise<Model> {
  const saved = jsonIn(await readInput(path));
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
