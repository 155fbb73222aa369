import { expect } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { toMatrix } from "../../src/matrix/input.js";

export const STORAGES = ["dense f64", "dense f32", "sparse f64", "sparse f32"];

export const list = (length, valueAt) => Array.from({ length }, (_, i) => valueAt(i));
export const total = (values) => values.reduce((a, b) => a + b, 0);
export const dot = (a, b) => total(a.map((value, j) => value * b[j]));

/** Draws multiples of 1/8 from -2 to 2, a third of them 0. Their products and sums are exact, even in f32. */
export function eighths(seed) {
  const random = seededRandom(seed);
  const draw = () => (random() < 1 / 3 ? 0 : Math.floor(33 * random()) / 8 - 2);
  return (rows, columns) => list(rows, () => list(columns, draw));
}

export function matrixOf(storage, x, columns) {
  const kind = storage.endsWith("f32") ? Float32Array : Float64Array;
  if (storage.startsWith("dense")) return toMatrix({ data: kind.from(x.flat()), rows: x.length, columns });
  const indices = x.map((row) => row.flatMap((value, j) => (value === 0 ? [] : [j])));
  const indptr = [0];
  for (const row of indices) indptr.push(indptr.at(-1) + row.length);
  const data = kind.from(x.flat().filter((value) => value !== 0));
  return toMatrix({ data, indices: indices.flat(), indptr, rows: x.length, columns });
}

/** The sum of weight * (row, 1)ᵀ (row, 1), row-major. */
export function plainGram(x, columns, weights) {
  const rows = x.map((row) => [...row, 1]);
  const entry = (a, b) => total(rows.map((row, i) => weights[i] * row[a] * row[b]));
  return list(columns + 1, (a) => list(columns + 1, (b) => entry(a, b))).flat();
}

/** Each value must be within `tolerance` times the larger of `floor` and the wanted value's size. */
export function expectClose(got, want, tolerance = 0, floor = 1) {
  expect(got.length).toBe(want.length);
  const isClose = (a, b) => a === b || Math.abs(a - b) <= tolerance * Math.max(floor, Math.abs(b));
  const pairs = list(want.length, (index) => ({ index, got: got[index], want: want[index] }));
  expect(pairs.filter((pair) => !isClose(pair.got, pair.want)).slice(0, 5)).toEqual([]);
}
