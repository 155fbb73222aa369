import { exp } from "../core/elementary.js";
import { CLASS_METRICS, classShares, OWN_SIDE_LOSS, SAFE_STEP, typicalCurvature } from "./categorical.js";
import { type Family, type FamilyDefinition, type Outcomes, withDefaults } from "./family.js";
import type { ProbabilityLink } from "./links/link.js";
import { logit } from "./links/logit.js";

/** P(outcome 1) = F(η). */
export function binaryFamily(link: ProbabilityLink): Family {
  const isLogit = link === logit;
  const writeAnyLink: Family["writeFitted"] = (eta, _, out, start) => {
    out[start] = link.complement(eta[0]);
    out[start + 1] = link.inverse(eta[0]);
  };
  return withDefaults({
    link,
    levels: 2,
    isConvex: link.isLogConcave,
    isCanonical: isLogit,
    ratio: isLogit ? "oddsRatio" : undefined,
    separability: {
      margins,
      sideOf: (outcome) => 2 * outcome - 1,
      ownSideLoss: OWN_SIDE_LOSS,
      safeStep: isLogit ? SAFE_STEP.canonical : SAFE_STEP.other,
    },
    kernel: { id: 1, scratchArrays: 3, cost: 40 },
    nullModel: (responses, weight) => classShares(responses, weight, 2),
    interceptsFor: (shares) => Float64Array.of(link.apply(shares[1])),
    curvatureAt: (shares) => ({ typical: typicalCurvature(shares, 1), greatest: isLogit ? 1 / 4 : 1 }),
    writeFitted: isLogit ? writeLogit : writeAnyLink,
    derivative: ({ linkArguments }, c) => (2 * c - 1) * link.derivative(linkArguments[0]),
    withLink: binaryFamily,
  });
}

/** Both tails of the sigmoid share one exponential. */
function writeLogit(eta: Float64Array, _: Float64Array, out: Float64Array, start: number): void {
  const odds = exp(-Math.abs(eta[0]));
  const likelier = Number(eta[0] >= 0);
  out[start + likelier] = 1 / (1 + odds);
  out[start + 1 - likelier] = odds / (1 + odds);
}

/** η for an event, and -η otherwise. */
function margins(outcomes: Outcomes, products: Float64Array, intercepts: Float64Array): Float64Array {
  const result = new Float64Array(products.length);
  for (let i = 0; i < result.length; i++) result[i] = (2 * outcomes[i] - 1) * (products[i] + intercepts[0]);
  return result;
}

/** Two classes, of which one is the event. */
export const binary: FamilyDefinition = {
  outcome: { kind: "classes", levels: "two" },
  options: ["link", "positive", "order", "classWeights", "firth", "offset"],
  metrics: CLASS_METRICS,
  format: 1,
  create: ({ link }) => binaryFamily(link),
};
