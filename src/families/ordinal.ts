// The cumulative link model (McCullagh 1980): P(outcome <= j) = F((threshold j - η) / scale).
import { exp } from "../core/elementary.js";
import { CLASS_METRICS, classShares, OWN_SIDE_LOSS, SAFE_STEP, typicalCurvature } from "./categorical.js";
import { type Family, type FamilyDefinition, type Outcomes, withDefaults } from "./family.js";
import type { ProbabilityLink } from "./links/link.js";
import { logit } from "./links/logit.js";

/**
 * With `parallel` lines all thresholds share one η, and with `general` ones each has its own. `scaled` adds to those the
 * log of the scale.
 */
export type OrdinalForm = "parallel" | "general" | "scaled";

/** An ordinal family in one of its forms. */
export function ordinalFamily(levels: number, link: ProbabilityLink, form: OrdinalForm = "parallel"): Family {
  const thresholds = levels - 1;
  const predictors = { parallel: 1, general: thresholds, scaled: thresholds + 1 }[form];
  const hasScale = form === "scaled";
  const isLogit = link === logit;
  /** Level c lies below threshold c, and above threshold c - 1. */
  const sign = (c: number, j: number): number => Number(j === c) - Number(j === c - 1);
  return withDefaults({
    link,
    levels,
    predictors,
    intercepts: thresholds,
    hasThresholds: true,
    hasScale,
    isConvex: link.isLogConcave,
    isCanonical: isLogit && levels === 2 && !hasScale,
    ratio: isLogit ? "oddsRatio" : undefined,
    separability: {
      margins: (outcomes, products, change) => margins(outcomes, products, change, form === "parallel"),
      sideOf: (level) => Number(level === levels - 1) - Number(level === 0),
      ownSideLoss: OWN_SIDE_LOSS,
      safeStep: SAFE_STEP.other,
    },
    kernel: { id: 3, scratchArrays: hasScale ? 18 : 13, cost: 250 },
    nullModel: (responses, weight) => classShares(responses, weight, levels),
    interceptsFor(shares) {
      let cumulative = 0;
      return shares.slice(0, thresholds).map((share) => {
        cumulative += share;
        return link.apply(cumulative);
      });
    },
    curvatureAt: (shares) => ({ typical: typicalCurvature(shares, predictors), greatest: isLogit ? 1 / 3 : 1 }),
    writeFitted(eta, cuts, out, start) {
      const scale = hasScale ? exp(eta[thresholds]) : 1;
      let lower = -Infinity;
      for (let j = 0; j < levels; j++) {
        const upper = j < thresholds ? (cuts[j] - eta[predictors > 1 ? j : 0]) / scale : Infinity;
        // The difference is taken in whichever tail the interval lies in.
        out[start + j] =
          upper + lower > 0
            ? link.complement(lower) - link.complement(upper)
            : link.inverse(upper) - link.inverse(lower);
        lower = upper;
      }
    },
    derivative: ({ linkArguments }, c, j) => sign(c, j) && sign(c, j) * link.derivative(linkArguments[j]),
    withLink: (other) => ordinalFamily(levels, other, form),
  });
}

/** For each row, its upper threshold less η; and then η less its lower threshold. */
function margins(
  outcomes: Outcomes,
  products: Float64Array,
  thresholds: Float64Array,
  isShared: boolean,
): Float64Array {
  const rows = outcomes.length;
  const stride = isShared ? 0 : rows;
  const result = new Float64Array(2 * rows);
  for (let i = 0; i < rows; i++) {
    const level = outcomes[i];
    if (level < thresholds.length) result[i] = thresholds[level] - products[level * stride + i];
    if (level > 0) result[rows + i] = products[(level - 1) * stride + i] - thresholds[level - 1];
  }
  return result;
}

/** Another form of an ordinal family. */
export function inOrdinalForm({ levels, link }: Family, form: OrdinalForm): Family {
  return ordinalFamily(levels, link as ProbabilityLink, form);
}

/** Classes with an order. */
export const ordinal: FamilyDefinition = {
  outcome: { kind: "classes", levels: "ordered" },
  suits: "ordered classes",
  options: ["link", "order", "classWeights", "scale", "nominal", "firth", "offset"],
  metrics: CLASS_METRICS,
  format: 1,
  create: ({ levels, link, hasScale }) => ordinalFamily(levels, link, hasScale ? "scaled" : "parallel"),
};
