import { log } from "../core/elementary.js";
import { sigmoid } from "../core/logistic.js";
import { sum } from "../core/vectors.js";
import { CLASS_METRICS } from "./categorical.js";
import { type Family, type FamilyDefinition, type NullModel, type Responses, withDefaults } from "./family.js";
import { logit } from "./links/logit.js";

/** A label that a fold lacks, or has in every row, is this far from that, so that the start is finite. */
const LEAST_SHARE = 1e-9;

/** Each label's share of the weight, and the sum of their entropies. */
function labelShares({ outcomes, weights, labelSets = [] }: Responses, weight: number, labels: number): NullModel {
  const ofSets = new Float64Array(labelSets.length);
  for (let i = 0; i < outcomes.length; i++) ofSets[outcomes[i]] += weights ? weights[i] : 1;
  const totals = new Float64Array(labels);
  for (const [set, members] of labelSets.entries()) for (const label of members) totals[label] += ofSets[set];
  const means = totals.map((total) => total / weight);
  const entropies = means.map((p) => (p > 0 && p < 1 ? -p * log(p) - (1 - p) * log(1 - p) : 0));
  return { means, offset: 0, loss: sum(entropies) };
}

/** P(a row has label c) = 1 / (1 + e^-η[c]). The loss is the sum of the labels' binary losses, so each has its own optimum. */
export function multiLabelFamily(labels: number): Family {
  return withDefaults({
    link: logit,
    levels: labels,
    predictors: labels,
    intercepts: labels,
    isMultiLabel: true,
    isCanonical: true,
    ratio: "oddsRatio",
    kernel: { id: 5, scratchArrays: 3, cost: 40 * labels },
    nullModel: (responses, weight) => labelShares(responses, weight, labels),
    interceptsFor: (shares) =>
      shares.map((share) => logit.apply(Math.min(Math.max(share, LEAST_SHARE), 1 - LEAST_SHARE))),
    curvatureAt: (shares) => ({ typical: sum(shares.map((p) => p * (1 - p))) / labels, greatest: 1 / 4 }),
    writeFitted(eta, _, out, start) {
      for (let c = 0; c < labels; c++) out[start + c] = sigmoid(eta[c]);
    },
    derivative: ({ linkArguments }, c, j) => (c === j ? logit.derivative(linkArguments[j]) : 0),
  });
}

/** Any number of labels for each row: one binary model for each label. */
export const multilabel: FamilyDefinition = {
  outcome: { kind: "labels" },
  options: [],
  metrics: CLASS_METRICS,
  format: 3,
  create: ({ levels }) => multiLabelFamily(levels),
};
