// The penalties that a path or a cross-validation tries.
import { exp, log } from "../core/elementary.js";
import { largest, sum } from "../core/vectors.js";
import type { PenalizedLoss } from "../estimators/penalized-loss.js";
import { type Penalty, penaltyOf } from "../estimators/penalty.js";
import { columnMoments } from "../matrix/moments.js";
import type { FitOptions } from "../problem/options.js";
import { newton } from "../solvers/newton.js";
import { evaluateStart, TIGHTEST } from "../solvers/solver.js";

/** Values from largest to smallest, and the penalty that each stands for. */
export interface Grid {
  values: number[];
  penaltyAt(value: number): Penalty;
  /** Whether values above the first, or below the last, may be added. */
  widens: { up: boolean; down: boolean };
}

/** Without a count, a grid has about this many values for each factor of ten. */
const LASSO_STEPS = 5;
const RIDGE_STEPS = 2;
const MOST_VALUES = 60;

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

/** The columns' summed variance, and the squared size of the one with the smallest values, on the penalty's scale. */
async function spreads({ basis: { objective }, factors }: PenalizedLoss): Promise<{ total: number; smallest: number }> {
  const { matrix, weights } = objective.dataset;
  const { squares, fourths, deviations } = await columnMoments(matrix, weights, objective.monitor);
  const variances = deviations.map((deviation, j) => (deviation * deviation) / (factors[j] * factors[j]));
  // A column that is mostly 0 has values far larger than its standard deviation.
  const sizes = variances.map((variance, j) => variance && (variance * fourths[j]) / (squares[j] * squares[j]));
  return {
    total: sum(variances),
    smallest: sizes.reduce((least, size) => (size > 0 ? Math.min(least, size) : least), Infinity),
  };
}

/**
 * The largest and smallest penalty worth trying. Both ranges reach down to where even the column with the smallest
 * values is free. A ridge of curvature × variance / rows is a prior under which a column moves the linear predictor by about 2,
 * and a lasso near the root of that is the size of a useless column's gradient.
 */
async function rangeOf(loss: PenalizedLoss, isLasso: boolean): Promise<{ top: number; bottom: number }> {
  const { nullCurvature, family, nullLoss, shape } = loss.basis.objective;
  const { rows, columns } = shape;
  const { total, smallest } = await spreads(loss);
  const unit = nullCurvature.typical / rows;
  if (!isLasso) return { top: 300 * unit * total, bottom: unit * Math.min(total / 10, 30 * smallest) };
  const top = await largestLasso(loss);
  const noise = Math.sqrt(unit * smallest * (family.estimatesDispersion ? 2 * nullLoss : 1));
  return { top, bottom: Math.min(top * (rows < 5 * columns ? 1e-2 : 1e-4), noise / 3) };
}

/** `varies` names the penalties that move; where both do, they are equal. The other stays as the options have it. */
export async function gridOf(
  loss: PenalizedLoss,
  options: FitOptions,
  varies: { l1: boolean; l2: boolean },
  defaultCount?: number,
): Promise<Grid> {
  const fixed = penaltyOf(options);
  const penaltyAt = (value: number): Penalty => ({
    l1: varies.l1 ? value : fixed.l1,
    l2: varies.l2 ? value : fixed.l2,
  });
  const wanted = options.cv?.grid ?? defaultCount;
  if (typeof wanted === "object")
    return { values: [...new Set(wanted)].sort((a, b) => b - a), penaltyAt, widens: { up: false, down: false } };

  let { top, bottom } = await rangeOf(loss, varies.l1);
  // No column varies, so all penalties give the same model.
  if (!(top > 0 && top < Infinity && bottom > 0)) [top, bottom] = [1, 0.1];
  else if (varies.l1) bottom = fixed.l1 || bottom;
  if (bottom >= top) return { values: [bottom], penaltyAt, widens: { up: false, down: false } };
  const span = log(top / bottom);
  const count =
    wanted ?? Math.min(1 + Math.ceil(((varies.l1 ? LASSO_STEPS : RIDGE_STEPS) * span) / Math.LN10), MOST_VALUES);
  const values = Array.from({ length: count }, (_, k) =>
    k === count - 1 ? bottom : top * exp((-span * k) / (count - 1)),
  );
  return { values, penaltyAt, widens: { up: !varies.l1, down: true } };
}
