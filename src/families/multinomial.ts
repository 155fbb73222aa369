import { log } from "../core/elementary.js";
import { writeSoftmax } from "../core/logistic.js";
import { sum } from "../core/vectors.js";
import { CLASS_METRICS, classShares, OWN_SIDE_LOSS, SAFE_STEP, typicalCurvature } from "./categorical.js";
import { type Family, type FamilyDefinition, type Outcomes, withDefaults } from "./family.js";
import { logit } from "./links/logit.js";

/** A level that a fold lacks gets this share, so that the start is finite. */
const ABSENT_SHARE = 1e-9;

/** P(outcome c) = e^η[c] / Σ e^η: the softmax, with a linear predictor for every level. */
export function multinomialFamily(levels: number): Family {
  return withDefaults({
    link: logit,
    levels,
    predictors: levels,
    intercepts: levels,
    isShiftInvariant: true,
    isCanonical: true,
    ratio: "oddsRatio",
    separability: {
      margins,
      sideOf: (outcome, c) => (outcome === c ? 1 : -1),
      ownSideLoss: OWN_SIDE_LOSS,
      safeStep: SAFE_STEP.canonical,
    },
    kernel: { id: 2, scratchArrays: 0, cost: 40 * levels },
    nullModel: (responses, weight) => classShares(responses, weight, levels),
    interceptsFor(shares) {
      const logs = shares.map((share) => log(share || ABSENT_SHARE));
      const mean = sum(logs) / levels;
      return logs.map((value) => value - mean);
    },
    curvatureAt: (shares) => ({ typical: typicalCurvature(shares, levels), greatest: 1 / 4 }),
    writeFitted: (eta, _, out, start) => writeSoftmax(eta, out, start),
    derivative: ({ fitted }, c, j) => fitted[c] * (Number(c === j) - fitted[j]),
  });
}

/** The η of a row's own level, less that of each level. */
function margins(outcomes: Outcomes, products: Float64Array, intercepts: Float64Array): Float64Array {
  const rows = outcomes.length;
  const result = new Float64Array(products.length);
  for (let i = 0; i < rows; i++) {
    const observed = products[outcomes[i] * rows + i] + intercepts[outcomes[i]];
    for (let c = 0; c < intercepts.length; c++)
      result[c * rows + i] = observed - (products[c * rows + i] + intercepts[c]);
  }
  return result;
}

/** Classes without an order. */
export const multinomial: FamilyDefinition = {
  outcome: { kind: "classes", levels: "unordered" },
  suits: "unordered classes",
  options: ["order", "classWeights", "reference", "firth"],
  metrics: CLASS_METRICS,
  format: 1,
  create: ({ levels }) => multinomialFamily(levels),
};
