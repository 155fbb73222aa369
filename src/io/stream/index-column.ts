// Whether a spooled column is an index, in bounded memory.
import { areRowNumbers, isRowName } from "../grid/select-columns.js";
import { createRepeatTest } from "./column-sample.js";
import type { SpooledColumn } from "./spooled-column.js";

/** How many row numbers are compared at once. */
const MOST_SORTED = 4_000_000;

/** Whether a column holds row numbers or row names. */
export function isIndex(column: SpooledColumn, rows: number): boolean {
  const blocks = Array.from({ length: column.blocks }, (_, block) => block);
  if (!column.plainNumbers) {
    const isRepeat = createRepeatTest();
    return blocks.every((block) => {
      const { cells, codes } = column.cells(block);
      return cells.length === codes.length && cells.every((cell) => isRowName(cell) && !isRepeat(cell));
    });
  }
  let last = Number.NEGATIVE_INFINITY;
  let rises = true;
  for (const block of blocks) {
    const numbers = column.numbers(block);
    if (!areRowNumbers(numbers)) return false;
    for (const value of numbers) {
      rises &&= value > last;
      last = value;
    }
  }
  if (rises) return true;
  // Equal numbers fall in the same bucket. Multiples of the golden ratio spread any regular run evenly (Knuth, 6.4).
  const buckets = Math.ceil(rows / MOST_SORTED);
  const bucketOf = (value: number): number => Math.floor(((Math.abs(value % 1_000_003) * 0.6180339887) % 1) * buckets);
  for (let bucket = 0; bucket < buckets; bucket++) {
    const members = blocks.flatMap((block) =>
      Array.from(column.numbers(block).filter((value) => bucketOf(value) === bucket)),
    );
    if (!areRowNumbers(new Float64Array(members))) return false;
  }
  return true;
}
