// Products with crossed factors. Each row has the i32 code of its combination of levels, and a table has an entry for
// each combination. Entries that are numbers lie `step` bytes apart. A record is a constant, and then one f64 for each of the
// block's numbers, padded to an even length.
import { addPairTo, addTo, at, integerAt } from "../simd/lanes";
import { Block } from "./block";
import { Coding } from "./coded";

function entryAt(table: usize, step: usize, codes: usize, i: i32): usize {
  return table + (integerAt(codes, i) as usize) * step;
}

/** out[i] += the entry of row i. */
export function addEntries(codes: usize, rows: i32, table: usize, step: usize, out: usize): void {
  let i = 0;
  for (; i + 2 <= rows; i += 2) {
    const first = v128.load64_zero(entryAt(table, step, codes, i));
    addPairTo(at(out, i), v128.load64_lane(entryAt(table, step, codes, i + 1), first, 1));
  }
  if (i < rows) addTo(at(out, i), load<f64>(entryAt(table, step, codes, i)));
}

/**
 * The entry of row i += values[i], in a table without gaps. The rows are taken from four places in turn, so that in sorted
 * data an addition need not wait for the one before.
 */
export function addToEntries(codes: usize, rows: i32, values: usize, table: usize): void {
  const quarter = rows >> 2;
  for (let i = 0; i < quarter; i++) {
    addToEntry(codes, i, values, table);
    addToEntry(codes, i + quarter, values, table);
    addToEntry(codes, i + 2 * quarter, values, table);
    addToEntry(codes, i + 3 * quarter, values, table);
  }
  for (let i = 4 * quarter; i < rows; i++) addToEntry(codes, i, values, table);
}

function addToEntry(codes: usize, i: i32, values: usize, table: usize): void {
  addTo(at(table, integerAt(codes, i)), load<f64>(at(values, i)));
}

/**
 * out[i] = first[i] * width + second[i]: the row's place in a cross-tabulation. Any negative second code counts as -1. All
 * have room up to the next multiple of four.
 */
export function writePairCodes(first: usize, second: usize, width: i32, rows: i32, out: usize): void {
  const widths = i32x4.splat(width);
  const least = i32x4.splat(-1);
  for (let j: usize = 0, end = (rows as usize) << 2; j < end; j += 16)
    v128.store(out + j, i32x4.add(i32x4.mul(v128.load(first + j), widths), i32x4.max_s(v128.load(second + j), least)));
}

/**
 * Replaces each i32 key by its number among the distinct keys, in the order that they come. `known` has, at each key, its
 * number plus 1, or 0 if it is new. `count` were known before these rows, which start at row `first`. A new key's row is
 * appended to `examples`. Returns the new count.
 */
export function numberKeys(keys: usize, first: i32, rows: i32, known: usize, count: i32, examples: usize): i32 {
  let distinct = count;
  for (let i = 0; i < rows; i++) {
    const entry = entryAt(known, 4, keys, i);
    if (load<i32>(entry) == 0) {
      store<i32>(examples + ((distinct as usize) << 2), first + i);
      store<i32>(entry, ++distinct);
    }
    store<i32>(keys + ((i as usize) << 2), load<i32>(entry) - 1);
  }
  return distinct;
}

function recordBytes(coding: Coding): usize {
  return at(0, (coding.numbers + 2) & ~1);
}

/** The record of row i += weights[i] * (1, the numbers of row i), for a factor-coded block of numbers alone. */
export function addToRecords(block: Block, codes: usize, rows: i32, weights: usize, records: usize): void {
  const coding = block.coding as Coding;
  const numbers = coding.numbers;
  const pitch = at(0, coding.pitch);
  const step = recordBytes(coding);
  const values = block.values;
  for (let i = 0; i < rows; i++) {
    const weight = v128.load64_splat(at(weights, i));
    let record = entryAt(records, step, codes, i);
    let x = at(values, i);
    if (numbers == 0) addTo(record, f64x2.extract_lane(weight, 0));
    else addPairTo(record, f64x2.mul(weight, v128.load64_lane(x, f64x2.splat(1), 1)));
    let left = numbers - 1;
    for (; left >= 2; left -= 2, x += 2 * pitch) {
      record += 16;
      addPairTo(record, f64x2.mul(weight, v128.load64_lane(x + 2 * pitch, v128.load64_zero(x + pitch), 1)));
    }
    if (left == 1) addTo(record + 16, f64x2.extract_lane(weight, 0) * load<f64>(x + pitch));
  }
}

/** out[i] += the record of row i · (1, the numbers of row i), for such a block. */
export function addRecordProducts(block: Block, codes: usize, rows: i32, records: usize, out: usize): void {
  const coding = block.coding as Coding;
  const numbers = coding.numbers;
  const pitch = at(0, coding.pitch);
  const step = recordBytes(coding);
  const values = block.values;
  for (let i = 0; i < rows; i++) {
    const record = entryAt(records, step, codes, i);
    let sum = load<f64>(record);
    for (let a = 0, x = at(values, i); a < numbers; a++, x += pitch) sum += load<f64>(at(record, a + 1)) * load<f64>(x);
    addTo(at(out, i), sum);
  }
}
