// Dual coordinate ascent, for a ridge with far more columns than rows. An epoch costs one pass and touches no vector of
// all coefficients, and the duality gap proves how near the optimum it is.

import { power } from "../core/elementary.js";
import { seededRandom, shuffle } from "../core/random.js";
import { indicesWhere, range, sum } from "../core/vectors.js";
import type { Dual, RowObjective } from "../objectives/objective.js";
import { allowedGap, reportIteration, type Solution, type SolverOptions } from "./solver.js";
import { DUAL } from "./tuning.js";

/** Whether the dual is likely to be the quickest way. For least squares it is not: no row's curvature vanishes as it is fitted. */
export function suitsDual(
  { shape, ridge, family, largeFactor }: RowObjective,
  { lasso, observe }: SolverOptions,
): boolean {
  const isWide = shape.columns > DUAL.columnsPerRow * shape.rows && shape.stored < DUAL.mostValues && !shape.isStreamed;
  const hasDual = !lasso && family.isConvex && !family.hasThresholds && !family.isQuadratic && !!ridge;
  // A trace is to show the objective falling, which it need not on the way up the dual.
  return isWide && hasDual && !largeFactor && !observe && ridge.every((penalty) => penalty > 0);
}

/** It stops short where rows are so alike that the ascent is slow. */
export async function dualAscent(
  objective: RowObjective,
  start: Float64Array | undefined,
  options: SolverOptions,
): Promise<Solution> {
  const dual = objective.dual();
  if (start) dual.startNear(start);
  const solution = await ascend(objective, dual, options);
  dual.release();
  return solution;
}

/**
 * Rows that are nearly alike, such as one text with two labels, undo each other's steps and need many visits. Where a few
 * rows have most of an epoch's gain, this lists them again and again.
 */
function slowRows(rowGains: Float64Array, gain: number): Int32Array | undefined {
  const { length } = rowGains;
  const slow = indicesWhere(length, (i) => rowGains[i] > gain / length);
  if (slow.length === 0 || slow.length > DUAL.slowRows * length) return undefined;
  return range(length).map((k) => slow[k % slow.length]);
}

async function ascend(objective: RowObjective, dual: Dual, options: SolverOptions): Promise<Solution> {
  const order = range(objective.shape.rows);
  // The seed is fixed, so that the user's seed has no bearing on the default solver.
  const random = seededRandom(1);
  const gains: number[] = [];
  let value = objective.nullLoss;
  /** The gap over an epoch's gain, when both were last known. */
  let gapPerGain = 1;
  for (let iterations = 1; ; iterations++) {
    const rowGains = await dual.ascend(shuffle(order, random));
    const gain = sum(rowGains);
    gains.push(gain);
    const earlier = gains.at(-1 - DUAL.patience.epochs) ?? Infinity;
    const isSlow = !(gain < earlier * power(DUAL.patience.share, DUAL.patience.epochs));
    const isLast = isSlow || iterations >= options.maxIterations;
    if (!isLast && gain * gapPerGain > allowedGap(objective, options.tolerance, value)) {
      const again = slowRows(rowGains, gain);
      if (again) await dual.ascend(shuffle(again, random));
      continue;
    }
    const here = await dual.evaluate();
    value = here.value;
    gapPerGain = here.gap / gain;
    reportIteration(objective, options, iterations, { value }, here.gap);
    const converged = here.gap <= allowedGap(objective, options.tolerance, value);
    if (converged || isLast) return { point: dual.point(), value, iterations, converged };
  }
}
