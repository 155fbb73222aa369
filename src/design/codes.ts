// A column as codes into its distinct values, so that each value need be looked at only once.

import type { Label } from "../core/data.js";
import { once } from "../core/once.js";
import { pick } from "../core/vectors.js";

/** A column as the indices of its values among its distinct ones. */
export interface Coded<Value = Label | null> {
  levels: Value[];
  codes: Int32Array;
}

/**
 * A hash table that is nearly full finds a key at the first, second or third try, which the processor cannot foresee. Spare
 * keys make it start large, so that a factor's few levels seldom collide. That halves the time of a long column.
 */
const spareKeys = once(() => Array.from({ length: 1025 }, (): [symbol, number] => [Symbol(), -1]));
const FEWEST_ROWS_FOR_SPARE_KEYS = 20_000;

/** Numbers the distinct values in the order that they come. It stops at the first that makes more than `most`. */
export function codeValues<Value = Label | null>(values: ArrayLike<Value>, most = Infinity): Coded<Value> {
  const { length } = values;
  const indices = new Map<Value | symbol, number>(length < FEWEST_ROWS_FOR_SPARE_KEYS ? undefined : spareKeys());
  const coded: Coded<Value> = { levels: [], codes: new Int32Array(length) };
  const add = (value: Value): number => {
    indices.set(value, coded.levels.length);
    // A map takes -0 for 0.
    return coded.levels.push(value === 0 ? (0 as Value) : value) - 1;
  };
  const { codes, levels } = coded;
  // The loops are alike, but each then meets only one kind of array.
  if (Array.isArray(values))
    for (let row = 0; row < length && levels.length <= most; row++)
      codes[row] = indices.get(values[row]) ?? add(values[row]);
  else
    for (let row = 0; row < length && levels.length <= most; row++)
      codes[row] = indices.get(values[row]) ?? add(values[row]);
  return coded;
}

/** How often each of the codes from 0 up to `size` occurs. See `pick` for why it takes four rows at a time. */
export function countCodes(codes: Int32Array, size: number): Int32Array {
  const counts = new Int32Array(size);
  let row = 0;
  for (; row + 3 < codes.length; row += 4) {
    counts[codes[row]]++;
    counts[codes[row + 1]]++;
    counts[codes[row + 2]]++;
    counts[codes[row + 3]]++;
  }
  for (; row < codes.length; row++) counts[codes[row]]++;
  return counts;
}

/** The same rows with each level replaced, and those that become equal merged. Unchanged codes are shared. */
export function renameLevels<From, To>(
  { levels, codes }: Coded<From>,
  rename: (level: From, code: number) => To,
): Coded<To> {
  const names = levels.map(rename);
  if (names.every((name, code) => Object.is(name, levels[code]))) return { levels: names, codes };
  const renamed = codeValues(names);
  return { levels: renamed.levels, codes: renamed.levels.length < names.length ? pick(renamed.codes, codes) : codes };
}

/** Some of the rows, with only the levels that they have, in the order that those come. */
export function selectCoded<Value>({ levels, codes }: Coded<Value>, rows: Int32Array): Coded<Value> {
  const indices = new Int32Array(levels.length).fill(-1);
  const selected: Coded<Value> = { levels: [], codes: new Int32Array(rows.length) };
  for (let k = 0; k < rows.length; k++) {
    const code = codes[rows[k]];
    if (indices[code] < 0) indices[code] = selected.levels.push(levels[code]) - 1;
    selected.codes[k] = indices[code];
  }
  return selected;
}
