import type { Random } from "../data/random.js";
import type { Model } from "../race/objective.js";

/** For each link, a draw from its distribution F. */
const noises = {
  logit: (random: Random) => random.logistic(),
  probit: (random: Random) => random.normal(),
  cloglog: (random: Random) => -random.gumbel(),
  loglog: (random: Random) => random.gumbel(),
  cauchit: (random: Random) => Math.tan(Math.PI * (random.uniform() - 0.5)),
};

export type Link = keyof typeof noises;

export const links = Object.keys(noises) as Link[];

/** How an outcome follows from its linear predictors. Only an ordinal model uses the thresholds. */
export interface Truth {
  model: Model;
  link: Link;
  thresholds: readonly number[];
}

/** One row's outcome, with levels numbered from 0. A multinomial model has a score for each class. */
export function drawOutcome(random: Random, { model, link, thresholds }: Truth, scores: number[]): number {
  if (model === "linear") return scores[0] + random.normal();
  if (model === "multinomial") {
    const utilities = scores.map((score) => score + random.gumbel());
    return utilities.indexOf(Math.max(...utilities));
  }
  const noise = noises[link](random);
  // P(y = 1) = F(score) in a binary model, and P(y ≤ j) = F(threshold j - score) in an ordinal one.
  return model === "binary" ? Number(noise < scores[0]) : thresholds.filter((cut) => noise > cut - scores[0]).length;
}
