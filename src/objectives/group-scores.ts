// The scores of a few groups of rows, as a dense matrix, and the sum of their outer products.

import { groupCount } from "../core/groups.js";
import type { Monitor } from "../core/monitor.js";
import { range, scale } from "../core/vectors.js";
import { submatrix } from "../linalg/symmetric.js";
import { Dense } from "../matrix/dense.js";
import type { Matrix } from "../matrix/matrix.js";
import { gram } from "../matrix/passes.js";
import type { Layout } from "./layout.js";

/** Past this many multiplications in their products, scores are likely to be sparse, and are better kept so. */
const MOST_DENSE_WORK = 2e8;

/** Whether a dense score for each group is cheap. */
export function suitsDenseScores(codes: Int32Array, { size }: Layout): boolean {
  return groupCount(codes) * size * Math.max(size, 10) <= MOST_DENSE_WORK;
}

/** Each group's Σ residual × (row, 1), for each linear predictor with its own intercept. `residuals` go predictor by predictor. */
export function denseScores(matrix: Matrix, residuals: Float64Array, codes: Int32Array, layout: Layout): Float64Array {
  const { size, columns, coefficients, intercepts } = layout;
  const { rows } = matrix;
  const scores = new Float64Array(groupCount(codes) * size);
  const { read, values, indices } = matrix.reader();
  for (let row = 0; row < rows; row++) {
    const count = read(row);
    for (let c = 0; c * rows < residuals.length; c++) {
      const residual = residuals[c * rows + row];
      const start = codes[row] * size + c * columns;
      if (indices) for (let k = 0; k < count; k++) scores[start + indices[k]] += residual * values[k];
      else for (let k = 0; k < count; k++) scores[start + k] += residual * values[k];
      if (intercepts) scores[codes[row] * size + coefficients + c] += residual;
    }
  }
  return scores;
}

/** Σ s sᵀ over scores of `size` numbers that follow each other, over a weight. */
export async function meanProducts(
  scores: Float64Array,
  size: number,
  weight: number,
  monitor: Monitor,
): Promise<Float64Array> {
  const products = await gram(Dense.fromFlat(scores, scores.length / size, size), undefined, monitor);
  return scale(submatrix(products, size + 1, range(size)), 1 / weight);
}
