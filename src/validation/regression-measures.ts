// The measures of a model with a numeric outcome.

import { meanOver } from "../core/metrics.js";
import { present } from "../core/present.js";
import { leftOut } from "../core/warning.js";
import type { Family } from "../families/family.js";
import type { Evaluation } from "../results/summary.js";
import type { Judged } from "./judged-rows.js";

/** The mean deviance of some rows, for a family whose deviance is not the squared error. NaN outside its domain. */
export function meanDeviance({ loss, isQuadratic }: Family, judged: Judged): number | undefined {
  return loss && !isQuadratic
    ? 2 * meanOver(judged, (i) => loss(judged.outcomes[i], judged.predictedAt(i)))
    : undefined;
}

/** The measures of a numeric outcome, from its mean squared error, its variance and any mean deviance. */
export function regressionMeasures(
  error: number,
  variance: number,
  deviance: number | undefined,
): Omit<Evaluation, "cases"> {
  const hasDeviance = Number.isFinite(deviance);
  return {
    rmse: Math.sqrt(error),
    ...(variance > 0 && { rSquared: 1 - error / variance }),
    ...(hasDeviance && { deviance }),
    warnings: present([
      !(variance > 0) && leftOut("R squared", "the outcome does not vary"),
      deviance !== undefined && !hasDeviance && leftOut("The deviance", "an outcome is impossible under the model"),
    ]),
  };
}
