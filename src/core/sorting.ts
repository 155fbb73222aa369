// Sorts many numbers without comparing them. A sort with a comparator takes ten times as long.

import { range } from "./vectors.js";

/** Below this many keys, clearing the counts would cost more than comparing. */
const FEWEST_FOR_RADIX = 400;
const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;

/** Which half of a double holds its sign and exponent. */
const HIGH_WORD = new Uint8Array(Uint16Array.of(1).buffer)[0];

/** The indices of some keys, none of them NaN, by rising key. Equal keys keep their order. */
export function sortedOrder(keys: Float64Array): Int32Array {
  const order = range(keys.length);
  sortByWord(order, keys, new Int32Array(keys.buffer, keys.byteOffset, 2 * keys.length), HIGH_WORD);
  return order;
}

/** Sorts indices by the high word of their keys and then each run of equals by the low one; or by the low one alone. */
function sortByWord(order: Int32Array, keys: Float64Array, words: Int32Array, word: number): void {
  const { length } = order;
  if (length < FEWEST_FOR_RADIX) {
    order.sort((a, b) => keys[a] - keys[b] || a - b);
    return;
  }
  // As unsigned numbers, the words rise with the keys once a negative key's bits and another's sign are flipped.
  const ranks = new Int32Array(length);
  const sign = word === HIGH_WORD ? 1 << 31 : 0;
  for (let k = 0; k < length; k++) {
    const bits = words[2 * order[k] + word];
    const key = keys[order[k]];
    ranks[k] = key === 0 ? sign : bits ^ (-Number(key < 0) | sign);
  }
  const sortedRanks = radixSort(order, ranks);
  if (word !== HIGH_WORD) return;
  for (let start = 0, end = 1; start < length; start = end++) {
    let isSorted = true;
    for (; end < length && sortedRanks[end] === sortedRanks[start]; end++)
      isSorted &&= keys[order[end - 1]] <= keys[order[end]];
    if (isSorted) continue;
    if (end - start > 8) sortByWord(order.subarray(start, end), keys, words, 1 - HIGH_WORD);
    else insertionSort(order, keys, start, end);
  }
}

function insertionSort(order: Int32Array, keys: Float64Array, start: number, end: number): void {
  for (let k = start + 1; k < end; k++) {
    const index = order[k];
    let to = k;
    for (; to > start && keys[order[to - 1]] > keys[index]; to--) order[to] = order[to - 1];
    order[to] = index;
  }
}

/** A least-significant-digit radix sort of `order` by unsigned `ranks`, which it overwrites. Returns the sorted ranks. */
function radixSort(order: Int32Array, ranks: Int32Array): Int32Array {
  let from = { order, ranks };
  let to: typeof from = { order: new Int32Array(order.length), ranks: new Int32Array(order.length) };
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    distribute(from.order, from.ranks, to.order, to.ranks, shift);
    [from, to] = [to, from];
  }
  order.set(from.order);
  return from.ranks;
}

function distribute(
  order: Int32Array,
  ranks: Int32Array,
  toOrder: Int32Array,
  toRanks: Int32Array,
  shift: number,
): void {
  const starts = new Int32Array(DIGITS + 1);
  for (let k = 0; k < ranks.length; k++) starts[((ranks[k] >>> shift) & (DIGITS - 1)) + 1]++;
  for (let digit = 0; digit < DIGITS; digit++) starts[digit + 1] += starts[digit];
  for (let k = 0; k < ranks.length; k++) {
    const to = starts[(ranks[k] >>> shift) & (DIGITS - 1)]++;
    toOrder[to] = order[k];
    toRanks[to] = ranks[k];
  }
}
