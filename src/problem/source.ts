// Passes over a source of batches, each of which must give the rows that the first gave.

import { inWholeSource, refuseData } from "../core/error.js";
import type { Monitor } from "../core/monitor.js";
import { isList } from "../core/rows.js";
import type { Matrix } from "../matrix/matrix.js";
import type { Dataset } from "../objectives/dataset.js";
import type { Batch, BatchReader } from "./batches.js";

/** Data in batches. It is called once for each pass, and must give the same rows every time. */
export type BatchSource<T> = () => AsyncIterable<T> | Iterable<T> | Promise<AsyncIterable<T> | Iterable<T>>;

/** One pass. `use` may make a part of each batch, and its errors name rows by their number in the whole source. */
export type Passes = (use: (batch: Batch) => Dataset<Matrix> | undefined) => AsyncIterable<Dataset<Matrix>>;

/** Reading a value costs as much as this many multiplications, and a batch as much as this many values. */
const VALUE_WORK = 200;
const BATCH_VALUES = 5000;

const number = new Float64Array(1);
const words = new Int32Array(number.buffer);

/** Each step can be undone, so a change in one word always changes the hash. */
function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Mixes in a cell. A list's tags may come in any order, but the numbers of a vector may not. */
function mixCell(hash: number, cell: unknown): number {
  let mixed = hash;
  if (typeof cell === "string") {
    for (let k = 0; k < cell.length; k++) mixed = mix(mixed, cell.charCodeAt(k));
    return mixed;
  }
  if (typeof cell === "object" && isList(cell)) {
    let total = cell.length;
    for (let k = 0; k < cell.length; k++) {
      const item = cell[k];
      if (typeof item === "string") total = (total + mixCell(1, item)) | 0;
      else if (typeof item === "number") total = (total + mixCell(k + 1, item)) | 0;
    }
    return mix(hash, total);
  }
  // NaN has many bit patterns, so it counts as 0.
  number[0] = Number(cell) || 0;
  return mix(mix(hash, words[0]), words[1]);
}

/** Adds up the rows' hashes, so that the sum depends neither on their order nor on how they are cut into batches. */
function addHashes(total: number, { y, columns }: Batch): number {
  const hashes = new Int32Array(y.length).fill(1);
  for (const column of columns) for (let i = 0; i < column.length; i++) hashes[i] = mixCell(hashes[i], column[i]);
  return hashes.reduce((total, hash) => (total + hash) | 0, total);
}

/** Batches without a usable row are passed to `use` too. Leaving a pass early closes the source's iterator. */
export function passesOver<T>(
  source: BatchSource<T>,
  reader: BatchReader<T>,
  monitor: Monitor,
  signal: AbortSignal | undefined,
): Passes {
  let first: { rows: number; hash: number } | undefined;
  return async function* (use) {
    const batches = await source();
    if (!(Symbol.asyncIterator in Object(batches) || Symbol.iterator in Object(batches)))
      refuseData("The source must return an iterable of batches.");
    let rows = 0;
    let hash = 0;
    for await (const data of batches) {
      let part: Dataset<Matrix> | undefined;
      let values = BATCH_VALUES;
      try {
        const batch = reader.read(data);
        if (batch) {
          part = use(batch);
          rows += batch.length;
          values += batch.stored;
          hash = addHashes(hash, batch);
        }
      } catch (error) {
        throw inWholeSource(error, rows);
      }
      if (part) yield part;
      if (monitor.spend(VALUE_WORK * values) || signal?.aborted) await monitor.pause();
    }
    first ??= { rows, hash };
    if (rows !== first.rows || hash !== first.hash)
      refuseData(
        `The source changed between passes: it gave ${first.rows} rows, then ${rows === first.rows ? "other values" : rows}.`,
        "make each call give the same rows",
      );
  };
}
