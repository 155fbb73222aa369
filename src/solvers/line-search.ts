import { largest } from "../core/vectors.js";
import { modelsOneEvent } from "../families/family.js";
import type { PointEvaluation } from "../objectives/evaluation.js";
import type { Objective } from "../objectives/objective.js";
import { lassoValue } from "./lasso.js";
import { NEWTON } from "./tuning.js";

/** Armijo's condition: a step must gain this share of what the slope promises. */
const SUFFICIENT = 1e-4;
const MOST_TRIES = 60;

export interface LineSearch {
  /** The objective with the lasso where the search starts, and its slope along the whole step. */
  value: number;
  slope: number;
  /** The share of the value that may be rounding error. */
  noise: number;
  lasso: Float64Array | undefined;
  /** The share of the step to try first. */
  firstLength: number;
}

/**
 * From the null point, Newton's step is that of least squares, and -slope is its R². For two groups, discriminant
 * analysis has the same direction, longer by 1 / (1 - R²), and is much nearer to the optimum.
 */
export function openingLength({ family }: Objective, slope: number): number {
  return modelsOneEvent(family) ? 1 / Math.max(1 + slope, NEWTON.leastUnexplained) : 1;
}

/** Shortens a step until it gains enough. `evaluateAt` gets the share of the step. */
export async function backtrack<T extends PointEvaluation>(
  { value, slope, noise, lasso, firstLength }: LineSearch,
  evaluateAt: (length: number) => Promise<T>,
): Promise<{ evaluation: T; length: number } | undefined> {
  let length = firstLength;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const evaluation = await evaluateAt(length);
    const change = evaluation.value + lassoValue(lasso, evaluation.point) - value;
    if (change <= SUFFICIENT * length * slope + noise * value && largest(evaluation.gradient) < Infinity)
      return { evaluation, length };
    // The lowest point of the parabola through what is known, within safe bounds.
    const shrink = (-slope * length) / (2 * (change - slope * length));
    length *= shrink > 0.1 ? Math.min(shrink, 0.5) : 0.1;
  }
  return undefined;
}
