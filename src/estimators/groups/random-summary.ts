// What a summary says of a random intercept's standard deviation σ.

import { chiSquareTail } from "../../core/distributions.js";
import { exp, log } from "../../core/elementary.js";
import type { Grouping } from "../../design/membership.js";
import type { MarginalLikelihood } from "../../objectives/groups/random-intercept.js";
import type { Problem } from "../../problem/problem.js";
import type { RandomIntercept } from "../../results/designs.js";
import type { Maximum } from "../likelihood/maximize.js";
import { sdInterval } from "./sd-interval.js";

/** The variance of the latent error that each link stands for. The Cauchy distribution has none. */
const LATENT_VARIANCES: Record<string, number | undefined> = {
  logit: (Math.PI * Math.PI) / 3,
  probit: 1,
  cloglog: (Math.PI * Math.PI) / 6,
  loglog: (Math.PI * Math.PI) / 6,
};

/** The median of |u - v| for two independent standard normal values: √2 times the upper quartile. */
const MEDIAN_DIFFERENCE = 0.9538725524089398;

/** σ, and the ways to read it. */
export function spreadOf(
  { objective }: Problem,
  { name, levels }: Grouping,
  sd: number,
): Omit<RandomIntercept, "points" | "modes"> {
  const { family, totals } = objective;
  // For counts, the log-normal approximation of Nakagawa, Johnson and Schielzeth (2017), at the mean count.
  const residual = family.levels ? LATENT_VARIANCES[family.link.name] : log(1 + 1 / totals.nullModel.means[0]);
  return {
    name,
    count: levels.length,
    sd,
    ...(residual && { icc: (sd * sd) / (sd * sd + residual) }),
    ...(family.ratio && { medianRatio: exp(MEDIAN_DIFFERENCE * sd) }),
  };
}

/** Under σ = 0, which is a boundary, the likelihood ratio is 0 half of the time (Self and Liang 1987). */
export async function precisionOfSd(
  { options, objective, clusters }: Problem,
  likelihood: MarginalLikelihood,
  maximum: Maximum,
  ordinary: Maximum,
): Promise<Pick<RandomIntercept, "lower" | "upper" | "test"> | undefined> {
  // Cluster-robust standard errors say that the likelihood is not to be trusted.
  if (clusters || maximum.divergence === "complete") return undefined;
  objective.monitor.beginTask("profile", 0, 1);
  const statistic = Math.max(2 * likelihood.totals.weight * (ordinary.value - maximum.value), 0);
  return {
    ...(await sdInterval(likelihood, maximum, ordinary.value, options.confidence ?? 0.95)),
    test: { statistic, df: 1, p: statistic > 0 ? chiSquareTail(statistic, 1) / 2 : 1 },
  };
}
