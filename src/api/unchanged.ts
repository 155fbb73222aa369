// A fit borrows its caller's arrays while other code runs. This notices when one of them is refilled or given away.

import { refuseData } from "../core/error.js";
import { isList } from "../core/rows.js";

/** The most values that are remembered of one array, and of all. Each costs a cache miss, twice. */
const MOST_OF_ONE = 300;
const MOST_OF_ALL = 20_000;

/** The arrays in `{ x, y }` or in a table of columns. A list of row objects has been copied, and has none. */
function arraysIn(data: unknown, depth = 0): ArrayLike<unknown>[] {
  if (isList(data)) return depth > 0 ? [data as ArrayLike<unknown>] : [];
  const isContainer = typeof data === "object" && data !== null && depth < 2;
  return isContainer ? Object.values(data).flatMap((value) => arraysIn(value, depth + 1)) : [];
}

/** The length and some evenly spread values: at most `count`, or twice the root of the length. Of an array of rows, each row gives one. */
function sampleOf(values: ArrayLike<unknown>, count: number): unknown[] {
  const sample: unknown[] = [values.length];
  // An odd step visits the columns of a flat matrix in turn, unless it divides their number.
  const step = Math.ceil(Math.max(values.length / count, Math.sqrt(values.length) / 2)) | 1;
  for (let k = 0; k < values.length; k += step) {
    const value = values[k] as ArrayLike<unknown>;
    sample.push(typeof value === "object" && isList(value) ? value[k % value.length] : value);
  }
  return sample;
}

/** Remembers a sample of the data's values. The function that it returns refuses data that differ from them. */
export function watchForChanges(data: unknown): () => void {
  const arrays = arraysIn(data);
  const count = Math.min(MOST_OF_ONE, Math.ceil(MOST_OF_ALL / arrays.length));
  const samples = arrays.map((values) => sampleOf(values, count));
  return () => {
    const isSame = (values: ArrayLike<unknown>, k: number): boolean =>
      sampleOf(values, count).every((value, index) => Object.is(value, samples[k][index]));
    if (!arrays.every(isSame))
      refuseData("The data changed during the fit.", "await the fit before you reuse its arrays");
  };
}
