import type { Matrix } from "../../matrix/matrix.js";

/** Each row's pattern, numbered from 0 in order of first appearance. */
export interface Patterns {
  numbers: Int32Array;
  count: number;
}

/** A double, and its two words. */
const number = new Float64Array(1);
const words = new Int32Array(number.buffer);

function stir(hash: number, word: number, multiplier: number): number {
  const mixed = Math.imul(hash ^ word, multiplier);
  return Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) ^ (mixed >>> 19);
}

function addToHashes(lows: Int32Array, highs: Int32Array, row: number, value: number): void {
  // Adding 0 turns -0 into 0.
  number[0] = value + 0;
  const low = stir(stir((lows[row] + 1) | 0, words[0], 0x01000193), words[1], 0x5bd1e995);
  highs[row] = stir(stir((highs[row] + low) | 0, words[1], 0x27d4eb2f), words[0], 0x165667b1);
  lows[row] = low;
}

function addColumn(lows: Int32Array, highs: Int32Array, values: ArrayLike<number>): void {
  for (let i = 0; i < lows.length; i++) addToHashes(lows, highs, i, values[i]);
}

/**
 * Groups the rows that agree in every variable, and in the matrix if there is one. Rows are compared by a 64-bit
 * hash, so among ten million patterns the chance that two are merged is three in a million.
 */
export function findPatterns(rows: number, variables: readonly ArrayLike<number>[], matrix?: Matrix): Patterns {
  const lows = new Int32Array(rows);
  const highs = new Int32Array(rows);
  const add = (row: number, value: number): void => addToHashes(lows, highs, row, value);
  for (const values of variables) addColumn(lows, highs, values);
  const reader = matrix?.reader();
  for (let i = 0; reader && i < rows; i++) {
    for (let k = reader.read(i) - 1; k >= 0; k--) {
      if (!reader.values[k]) continue;
      add(i, reader.indices?.[k] ?? k);
      add(i, reader.values[k]);
    }
  }

  const mask = -1 >>> Math.clz32(2 * rows);
  const firstRows = new Int32Array(mask + 1).fill(-1);
  const numbers = new Int32Array(rows);
  let count = 0;
  for (let i = 0; i < rows; i++) {
    let slot = highs[i] & mask;
    while (firstRows[slot] >= 0 && (lows[firstRows[slot]] !== lows[i] || highs[firstRows[slot]] !== highs[i]))
      slot = (slot + 1) & mask;
    if (firstRows[slot] < 0) firstRows[slot] = i;
    numbers[i] = firstRows[slot] === i ? count++ : numbers[firstRows[slot]];
  }
  return { numbers, count };
}
