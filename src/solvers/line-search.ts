import { largest } from "../core/vectors.js";
import type { Evaluated, Objective } from "../objectives/glm.js";
import { lassoValue } from "./lasso.js";

/** Armijo's condition: a step must gain this share of what the slope promises. */
const SUFFICIENT = 1e-4;
const MOST_TRIES = 60;

export interface Search {
  /** The objective with the lasso where the search starts, and its slope along the whole step. */
  value: number;
  slope: number;
  /** The share of the value that may be rounding error. */
  noise: number;
  lasso: Float64Array | undefined;
  /** The share of the step to try first. */
  first: number;
}

/**
 * From the null point, Newton's step is that of least squares, and -slope is its R². Discriminant analysis has the
 * same direction, longer by 1 / (1 - R²), and is much nearer to the optimum.
 */
export function openingLength(objective: Objective, slope: number): number {
  return objective.family.kind === "binary" ? 1 / Math.max(1 + slope, 0.4) : 1;
}

/** Shortens a step until it gains enough. `evaluateAt` gets the share of the step. */
export async function backtrack<T extends Evaluated>(
  { value, slope, noise, lasso, first }: Search,
  evaluateAt: (length: number) => Promise<T>,
): Promise<{ evaluated: T; length: number } | undefined> {
  let length = first;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const evaluated = await evaluateAt(length);
    const change = evaluated.value + lassoValue(lasso, evaluated.point) - value;
    if (change <= SUFFICIENT * length * slope + noise * value && largest(evaluated.gradient) < Infinity)
      return { evaluated, length };
    // The lowest point of the parabola through what is known, within safe bounds.
    const shrink = (-slope * length) / (2 * (change - slope * length));
    length *= shrink > 0.1 ? Math.min(shrink, 0.5) : 0.1;
  }
  return undefined;
}
