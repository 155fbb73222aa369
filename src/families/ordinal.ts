import type { Link } from "../scoring/links.js";
import type { Region } from "../wasm/workspace.js";
import type { Family } from "./family.js";
import type { Frame } from "./frame.js";
import { quantile } from "./single.js";

/** The arrays of `Frame.bounds`: the loss's derivatives by a row's upper and lower bound. */
const UPPER_SLOPE = 0;
const LOWER_SLOPE = 1;
const UPPER_CURVATURE = 2;
const LOWER_CURVATURE = 3;
const CROSS_CURVATURE = 4;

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
    couples: (c, d) => c === d + 1,
    crossCurvatures({ rows, stride, outcomes, bounds }, c, _, scratch) {
      const [out, level, derivatives] = [scratch.values, outcomes.values, bounds.values];
      for (let i = 0; i < rows; i++) out[i] = level[i] === c ? derivatives[CROSS_CURVATURE * stride + i] : 0;
      return scratch.address;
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

/** Adds the block's second derivatives by the thresholds, which are tridiagonal, to a square matrix. */
export function addThresholdCurvatures(
  { rows, stride, outcomes, bounds }: Frame,
  count: number,
  corner: Float64Array,
): void {
  const [levels, derivatives] = [outcomes.values, bounds.values];
  for (let i = 0; i < rows; i++) {
    const above = levels[i] | 0;
    const below = above - 1;
    if (above < count) corner[above * count + above] += derivatives[UPPER_CURVATURE * stride + i];
    if (below >= 0) corner[below * count + below] += derivatives[LOWER_CURVATURE * stride + i];
    if (above < count && below >= 0) {
      corner[above * count + below] += derivatives[CROSS_CURVATURE * stride + i];
      corner[below * count + above] += derivatives[CROSS_CURVATURE * stride + i];
    }
  }
}

/** Writes each row's second derivative by each threshold and the one score of parallel lines. */
export function writeThresholdBorder({ rows, stride, outcomes, bounds }: Frame, count: number, border: Region): void {
  const [out, levels, derivatives] = [border.values, outcomes.values, bounds.values];
  out.fill(0);
  for (let i = 0; i < rows; i++) {
    const level = levels[i] | 0;
    const cross = derivatives[CROSS_CURVATURE * stride + i];
    if (level < count) out[level * stride + i] = -derivatives[UPPER_CURVATURE * stride + i] - cross;
    if (level > 0) out[(level - 1) * stride + i] = -derivatives[LOWER_CURVATURE * stride + i] - cross;
  }
}

/** Whether the family's intercepts are thresholds that share one score. Otherwise each score has its own intercept. */
export function sharesScore(family: Family): boolean {
  return family.intercepts > family.predictors;
}

/** A threshold is subtracted from its score; an intercept is added to it. */
export function interceptSign(family: Family): number {
  return family.kind === "ordinal" ? -1 : 1;
}

/** Puts the products of each row's first derivatives in place of its second derivatives. */
export function squareBoundSlopes({ rows, stride, bounds }: Frame): void {
  const derivatives = bounds.values;
  for (let i = 0; i < rows; i++) {
    const upper = derivatives[UPPER_SLOPE * stride + i];
    const lower = derivatives[LOWER_SLOPE * stride + i];
    derivatives[UPPER_CURVATURE * stride + i] = upper * upper;
    derivatives[LOWER_CURVATURE * stride + i] = lower * lower;
    derivatives[CROSS_CURVATURE * stride + i] = upper * lower;
  }
}
