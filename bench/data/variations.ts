import { type Dataset, type DenseMatrix, rowOf, type SparseMatrix } from "./matrix.js";
import { correlatedColumns } from "./predictors.js";
import type { Random } from "./random.js";

/** Independent columns of any distribution. */
export function drawnColumns(rows: number, columns: number, draw: () => number): DenseMatrix {
  return { data: new Float64Array(rows * columns).map(draw), rows, columns };
}

/** Student's t with two degrees of freedom, whose variance is infinite. */
export function heavyTail(random: Random): number {
  return random.normal() / Math.sqrt(-Math.log(random.uniform()));
}

/** The same values in f32. */
export function singlePrecision(x: DenseMatrix): DenseMatrix {
  return { ...x, data: Float32Array.from(x.data) };
}

/** Normal columns, and then `levels` one-hot columns that each hold ten ones. */
export function rareLevelColumns(random: Random, rows: number, numbers: number, levels: number): DenseMatrix {
  const x = correlatedColumns(random, rows, numbers + levels, 0.5);
  for (let row = 0; row < rows; row++) rowOf(x, row).fill(0, numbers);
  const chosen = random.permutation(rows).subarray(0, 10 * levels);
  for (const [index, row] of chosen.entries()) rowOf(x, row)[numbers + (index % levels)] = 1;
  return x;
}

/** One-hot factors in CSR, as in click logs. Level k of each has the frequency 1 / (k + 1). */
export function oneHotRows(random: Random, rows: number, factors: number, levels: number): SparseMatrix {
  const drawLevel = random.sampler(levels, (level) => 1 / (level + 1));
  return {
    data: new Float64Array(rows * factors).fill(1),
    indices: new Int32Array(rows * factors).map((_, k) => (k % factors) * levels + drawLevel()),
    indptr: new Int32Array(rows + 1).map((_, row) => row * factors),
    rows,
    columns: factors * levels,
  };
}

/** Dense data with their rows in the rising order of `keys`. */
export function sortedRows({ x, y }: Dataset, keys: Float64Array): Dataset {
  const order = Array.from(y.keys()).sort((first, second) => keys[first] - keys[second]);
  const sorted = { ...x, data: x.data.slice() };
  for (const [row, source] of order.entries()) rowOf(sorted, row).set(rowOf(x, source));
  return { x: sorted, y: y.map((_, row) => y[order[row]]) };
}
