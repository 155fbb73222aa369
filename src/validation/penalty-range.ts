// The range of penalties that is worth trying.

import { nearestPowerOfTwo, power } from "../core/elementary.js";
import { indicesWhere, largest, range, sum } from "../core/vectors.js";
import type { PenalizedLoss } from "../estimators/penalized-loss.js";
import { Cholesky } from "../linalg/cholesky.js";
import { submatrix } from "../linalg/symmetric.js";
import { columnMoments } from "../matrix/moments.js";
import { gram } from "../matrix/passes.js";
import { selectRows } from "../objectives/dataset.js";
import type { GlmObjective } from "../objectives/glm.js";
import { newton } from "../solvers/newton.js";
import { evaluateStart, TIGHTEST } from "../solvers/solver.js";

/** The smallest lasso that keeps every coefficient at 0. */
async function largestLasso({ basis: { objective }, factors }: PenalizedLoss): Promise<number> {
  const empty = objective.onColumns(new Int32Array(0));
  const point = objective.nullPoint();
  point.set(
    (await newton(empty, undefined, { tolerance: TIGHTEST, maxIterations: 100 })).point,
    objective.layout.coefficients,
  );
  const { gradient } = await evaluateStart(objective, point, (start) => objective.evaluate(start, true));
  // The margin keeps rounding from letting one coefficient in.
  return (
    (1 + 1e-9) *
    largest(
      gradient
        .subarray(0, objective.layout.coefficients)
        .map((derivative, k) => derivative / factors[k % objective.layout.columns]),
    )
  );
}

/** A sparse column below this kurtosis has values in over a hundredth of the rows. */
const FULL_KURTOSIS = 100;

/** Near-collinearity is looked for among so many neighbouring columns at a time, in about so many rows. */
const INSPECTED = { columns: 200, rows: 2000 };

/** A column is nearly collinear if earlier ones explain all but this share of its variance, and aliased below that. */
const UNEXPLAINED = { nearly: 1e-3, wholly: 1e-13 };

/** For each of some columns, about the share of its variance that earlier ones leave, where that is small; otherwise 1. */
async function unexplainedShares(objective: GlmObjective, columns: Int32Array, cases: number): Promise<Float64Array> {
  const { heldRowCount } = objective.shape;
  const shares = new Float64Array(objective.layout.columns).fill(1);
  const width = Math.min(INSPECTED.columns, Math.floor(cases / 2));
  if (Math.min(columns.length, width) < 2) return shares;
  const step = Math.ceil(heldRowCount / INSPECTED.rows);
  const { matrix, weights } = selectRows(
    objective.dataset,
    range(Math.floor(heldRowCount / step)).map((k) => k * step),
  );
  for (let first = 0; first < columns.length; first += width) {
    const part = columns.subarray(first, first + width);
    const side = part.length + 1;
    const sums = await gram(matrix.selectColumns(part), weights, objective.monitor);
    const constantFirst = submatrix(sums, side, [side - 1, ...part.keys()]);
    const factor = Cholesky.of(constantFirst, side);
    for (let k = 1; k < side; k++) {
      const centredSquares = constantFirst[k * (side + 1)] - (constantFirst[k] * constantFirst[k]) / constantFirst[0];
      const share = factor.squaredPivot(k) / centredSquares;
      // It is rounded to a power of 16, so that it hardly depends on which rows were looked at.
      if (share < UNEXPLAINED.nearly && share > UNEXPLAINED.wholly)
        shares[part[k - 1]] = power(nearestPowerOfTwo(Math.sqrt(Math.sqrt(share))), 4);
    }
  }
  return shares;
}

/**
 * On the penalty's scale: the columns' summed variance, and the squared size of the smallest thing that a coefficient may
 * have to make much of. That is a column with small values, or the difference between two that are nearly collinear.
 */
async function spreads(
  { basis: { objective }, factors }: PenalizedLoss,
  cases: number,
): Promise<{ total: number; smallest: number }> {
  const { matrix, weights } = objective.dataset;
  const { squares, fourths, deviations } = await columnMoments(matrix, weights, objective.monitor);
  const variances = deviations.map((deviation, j) => deviation && (deviation * deviation) / (factors[j] * factors[j]));
  // A column that is mostly 0 has values far larger than its standard deviation.
  const kurtoses = fourths.map((fourth, j) => fourth / (squares[j] * squares[j]));
  const takesAll = !matrix.isSparse || matrix.columns <= INSPECTED.columns;
  const isFull = (j: number): boolean => variances[j] > 0 && (takesAll || kurtoses[j] < FULL_KURTOSIS);
  const shares = await unexplainedShares(objective, indicesWhere(matrix.columns, isFull), cases);
  const sizes = variances.map((variance, j) => variance && variance * kurtoses[j] * shares[j]);
  return {
    total: sum(variances),
    smallest: sizes.reduce((least, size) => (size > 0 ? Math.min(least, size) : least), Infinity),
  };
}

/**
 * The largest and smallest penalty worth trying. Both ranges reach down to where even the column with the smallest
 * values is free. A ridge of curvature × variance / cases is a prior under which a column moves the linear predictor by about 2,
 * and a lasso near the root of that is the size of a useless column's gradient.
 */
export async function rangeOf(
  loss: PenalizedLoss,
  cases: number,
  isLasso: boolean,
): Promise<{ top: number; bottom: number }> {
  const { nullCurvature, family, nullLoss, shape } = loss.basis.objective;
  const { columns } = shape;
  const { total, smallest } = await spreads(loss, cases);
  const unit = nullCurvature.typical / cases;
  if (!isLasso) return { top: 300 * unit * total, bottom: unit * Math.min(total / 10, 30 * smallest) };
  const top = await largestLasso(loss);
  const noise = Math.sqrt(unit * smallest * (family.estimatesDispersion ? 2 * nullLoss : 1));
  return { top, bottom: Math.min(top * (cases < 5 * columns ? 1e-2 : 1e-4), noise / 3) };
}
