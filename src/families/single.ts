// The two families with one score a row and one intercept.
import { log, log1p } from "../core/elementary.js";
import { rootOf, zeros } from "../core/vectors.js";
import { type Link, TAILS } from "../scoring/links.js";
import type { Family } from "./family.js";

/** The score at which a link gives a probability. */
export function quantile(link: Link, probability: number): number {
  if (link === "logit") return log(probability) - log1p(-probability);
  return rootOf((score) => TAILS[link][0](score) - probability);
}

/** P(outcome 1) = F(score). */
export function binaryFamily(link: Link): Family {
  return {
    kind: "binary",
    predictors: 1,
    intercepts: 1,
    link,
    levels: 2,
    nullIntercepts: (shares) => Float64Array.of(quantile(link, shares[1])),
    margins(outcomes, scores, intercepts) {
      const margins = zeros(scores.length);
      for (let i = 0; i < scores.length; i++) margins[i] = (2 * outcomes[i] - 1) * (scores[i] + intercepts[0]);
      return margins;
    },
  };
}

/** Least squares. Its loss always has a minimum, so it makes no comparisons. */
export const linearFamily: Family = {
  kind: "linear",
  predictors: 1,
  intercepts: 1,
  link: "logit",
  levels: 0,
  nullIntercepts: (mean) => mean.slice(),
  margins: () => zeros(0),
};
