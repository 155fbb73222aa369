// What the tables ask of a summary.

import { INTERCEPT } from "../../families/levels.js";
import { FAMILIES } from "../../families/registry.js";
import type { Summary } from "../../results/summary.js";

/** Whether the fit has a penalty above 0. */
export function isPenalised({ penalty }: Pick<Summary, "penalty">): boolean {
  return penalty !== undefined && penalty.l1 + penalty.l2 > 0;
}

/** Whether the model has an intercept or thresholds. */
export function hasIntercept({ coefficients, thresholds }: Summary): boolean {
  return thresholds !== undefined || coefficients[0]?.term === INTERCEPT;
}

/** Whether a row may have any number of the outcome's levels. */
export function isMultiLabel({ model }: Pick<Summary, "model">): boolean {
  return FAMILIES[model].outcome.kind === "labels";
}

/** Cochran's rule for trusting the chi-square distribution: at most `share` of the cells expect fewer cases than `expected`. */
export const COCHRAN = { share: 0.2, expected: 5 };

/** Whether the Pearson and deviance statistics have too few cases in their cells to be tests. */
export function isTooSparse(patterns: Summary["patterns"]): boolean {
  return patterns !== undefined && (patterns.sparse ?? patterns.empty) > COCHRAN.share * patterns.cells;
}
