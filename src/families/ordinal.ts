import type { Link } from "../scoring/links.js";
import type { Family } from "./family.js";
import { quantile } from "./single.js";

/**
 * P(outcome <= j) = F(threshold j - score). With `parallel` lines all thresholds share one score; otherwise each has
 * its own.
 */
export function ordinalFamily(levels: number, link: Link, parallel = true): Family {
  const intercepts = levels - 1;
  return {
    kind: "ordinal",
    link,
    levels,
    predictors: parallel ? 1 : intercepts,
    intercepts,
    nullIntercepts(shares) {
      let cumulative = 0;
      return shares.slice(0, intercepts).map((share) => {
        cumulative += share;
        return quantile(link, cumulative);
      });
    },
    margins(outcomes, scores, thresholds) {
      const rows = outcomes.length;
      const step = parallel ? 0 : rows;
      const margins = new Float64Array(2 * rows);
      for (let i = 0; i < rows; i++) {
        const level = outcomes[i];
        if (level < intercepts) margins[i] = thresholds[level] - scores[level * step + i];
        if (level > 0) margins[rows + i] = scores[(level - 1) * step + i] - thresholds[level - 1];
      }
      return margins;
    },
  };
}

/** For nominal and scale terms: a score for each threshold, and then the log of the scale. The kernels do not know it. */
export function flexibleFamily(levels: number, link: Link): Family {
  return { ...ordinalFamily(levels, link, false), predictors: levels };
}

/** Whether a family is one of `flexibleFamily`. */
export function isFlexible(family: Family): boolean {
  return family.predictors > family.intercepts;
}

/** Whether the family's intercepts are thresholds that share one score. Otherwise each score has its own intercept. */
export function sharesScore(family: Family): boolean {
  return family.intercepts > family.predictors;
}

/** A threshold is subtracted from its score; an intercept is added to it. */
export function interceptSign(family: Family): number {
  return family.kind === "ordinal" ? -1 : 1;
}
