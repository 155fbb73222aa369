import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeJson, writeWhole } from "../cache.js";
import { arrayNames, datasetOf, type Layout } from "./layout.js";
import type { Dataset } from "./matrix.js";

/** Whether `writeDataset` has finished in the folder. */
export function hasDataset(folder: string): boolean {
  return existsSync(join(folder, "shape.json"));
}

/** Writes the raw arrays and their layout, which the drivers in every language read. */
export function writeDataset(folder: string, { x, ...vectors }: Dataset): void {
  const { rows, columns, ...arrays } = x;
  for (const [name, array] of Object.entries({ ...arrays, ...vectors })) writeWhole(join(folder, `${name}.bin`), array);
  const type = x.data instanceof Float32Array ? "float32" : "float64";
  // Written last, because it marks the folder as complete.
  writeJson(join(folder, "shape.json"), {
    rows,
    columns,
    type,
    sparse: "indices" in x,
    weighted: "weights" in vectors,
  } satisfies Layout);
}

/** What `writeDataset` was given. */
export function readDataset(folder: string): Dataset {
  const layout = readJson<Layout>(join(folder, "shape.json"));
  if (!layout) throw new Error(`${folder} holds no data set.`);
  return datasetOf(
    layout,
    arrayNames(layout).map((name) => readBuffer(join(folder, `${name}.bin`))),
  );
}

/** Copies only a small file, which Node reads into a shared pool. */
function readBuffer(path: string): ArrayBufferLike {
  const bytes = readFileSync(path);
  return bytes.byteLength === bytes.buffer.byteLength ? bytes.buffer : new Uint8Array(bytes).buffer;
}
