// Passes over a source of batches, each of which must give the rows that the first gave.
import type { Cell } from "../core/data.js";
import { FastlogitError } from "../core/error.js";
import type { Monitor } from "../core/monitor.js";
import { refuseData } from "../core/rows.js";
import type { Batch, BatchReader } from "./batches.js";

/** Data in batches. It is called once for each pass, and must give the same rows every time. */
export type BatchSource<T> = () => AsyncIterable<T> | Iterable<T> | Promise<AsyncIterable<T> | Iterable<T>>;

/** One pass. `use` makes something of each batch, and its errors name rows by their place in the whole source. */
export type Passes = <T>(use: (batch: Batch) => T | undefined) => AsyncIterable<T>;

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

/** The sum of the rows' hashes, which depends neither on their order nor on how they are cut into batches. */
function checksum(columns: ArrayLike<Cell>[], rows: number): number {
  const hashes = new Int32Array(rows).fill(1);
  for (const column of columns) {
    for (let i = 0; i < rows && i < column.length; i++) {
      const cell = column[i];
      if (typeof cell === "string")
        for (let k = 0; k < cell.length; k++) hashes[i] = mix(hashes[i], cell.charCodeAt(k));
      else {
        // NaN has many bit patterns, so a missing value counts as one that no data have.
        const value = +(cell ?? NaN);
        number[0] = Number.isNaN(value) ? Infinity : value;
        hashes[i] = mix(mix(hashes[i], words[0]), words[1]);
      }
    }
  }
  return hashes.reduce((total, hash) => (total + hash) | 0, 0);
}

/** The checks count rows from the first that they are given. Quoted text is the user's, and stays as it is. */
function renumbered(error: unknown, before: number): unknown {
  if (!(error instanceof FastlogitError)) return error;
  const message = error.message.replace(/".*?"|(\brow )(\d+)/gi, (all, noun, row) =>
    noun ? noun + (before + +row) : all,
  );
  return new FastlogitError(error.code, message);
}

/** Batches without a usable row are passed to `use` too. Leaving a pass early closes the source's iterator. */
export function passesOver<T>(
  source: BatchSource<T>,
  reader: BatchReader<T>,
  monitor: Monitor,
  signal: AbortSignal | undefined,
): Passes {
  let first: [rows: number, hash: number] | undefined;
  return async function* (use) {
    const batches = await source();
    if (!(Symbol.asyncIterator in Object(batches) || Symbol.iterator in Object(batches)))
      refuseData("The source must return an iterable of batches, as a generator function does.");
    let rows = 0;
    let hash = 0;
    for await (const data of batches) {
      let batch: Batch | undefined;
      let made: ReturnType<typeof use> | undefined;
      try {
        batch = reader.read(data);
        made = batch && use(batch);
      } catch (error) {
        throw renumbered(error, rows);
      }
      if (batch) {
        rows += batch.length;
        hash = (hash + checksum(batch.columns, batch.y.length)) | 0;
      }
      if (made) yield made;
      if (monitor.spend(VALUE_WORK * (BATCH_VALUES + (batch?.stored ?? 0))) || signal?.aborted) await monitor.pause();
    }
    first ??= [rows, hash];
    if (rows !== first[0] || hash !== first[1])
      refuseData(
        `The source changed between passes: it gave ${first[0]} rows, then ${rows === first[0] ? "other values" : rows}. Each call must start afresh and give the same rows.`,
      );
  };
}
