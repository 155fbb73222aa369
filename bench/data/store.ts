import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeJson, writeWhole } from "../cache.js";
import type { Dataset } from "./matrix.js";

/** Describes the raw arrays beside it, for the drivers in every language. */
interface Shape {
  rows: number;
  columns: number;
  type: "float32" | "float64";
  sparse: boolean;
}

export function hasDataset(folder: string): boolean {
  return existsSync(join(folder, "shape.json"));
}

export function writeDataset(folder: string, { x, y }: Dataset): void {
  const { rows, columns, ...arrays } = x;
  for (const [name, array] of Object.entries({ ...arrays, y })) writeWhole(join(folder, `${name}.bin`), array);
  const type = x.data instanceof Float32Array ? "float32" : "float64";
  // Written last, because it marks the folder as complete.
  writeJson(join(folder, "shape.json"), { rows, columns, type, sparse: "indices" in x } satisfies Shape);
}

export function readDataset(folder: string): Dataset {
  const shape = readJson<Shape>(join(folder, "shape.json"));
  if (!shape) throw new Error(`${folder} holds no data set.`);
  const read = (name: string) => readBuffer(join(folder, `${name}.bin`));
  const data = shape.type === "float32" ? new Float32Array(read("data")) : new Float64Array(read("data"));
  const pattern = shape.sparse && { indices: new Int32Array(read("indices")), indptr: new Int32Array(read("indptr")) };
  return { x: { data, rows: shape.rows, columns: shape.columns, ...pattern }, y: new Float64Array(read("y")) };
}

/** Copies only a small file, which Node reads into a shared pool. */
function readBuffer(path: string): ArrayBufferLike {
  const bytes = readFileSync(path);
  return bytes.byteLength === bytes.buffer.byteLength ? bytes.buffer : new Uint8Array(bytes).buffer;
}
