// What the families of classes share.
import { log } from "../core/elementary.js";
import { dot } from "../core/vectors.js";
import type { Metric, NullModel, Responses } from "./family.js";

/** What cross-validation may judge a classifier by. */
export const CLASS_METRICS: readonly Metric[] = ["logLoss", "errorRate", "auc", "averagePrecision"];

/** Under any link, a row that is not on its own side has a loss above this: -log(1 - 1/e) is 0.459. */
export const OWN_SIDE_LOSS = 0.45;

/**
 * For `provesOverlap`: a logit's or a softmax's multipliers fall by a share of at most twice the largest move of a
 * margin, and no other model's by a thousand times that move.
 */
export const SAFE_STEP = { canonical: 0.25, other: 1e-3 };

/** Each level's share of the weight, and their entropy, which leaves the offsets aside. */
export function classShares({ outcomes, weights, offsets }: Responses, weight: number, levels: number): NullModel {
  const rows = outcomes.length;
  const means = new Float64Array(levels);
  if (weights) for (let i = 0; i < rows; i++) means[outcomes[i]] += weights[i];
  else {
    // Counting in integers is twice as fast.
    const counts = new Int32Array(levels);
    for (let i = 0; i < rows; i++) counts[outcomes[i]]++;
    means.set(counts);
  }
  let loss = 0;
  for (let c = 0; c < levels; c++) {
    means[c] /= weight;
    if (means[c] > 0) loss -= means[c] * log(means[c]);
  }
  let offset = 0;
  if (offsets) for (let i = 0; i < rows; i++) offset += ((weights ? weights[i] : 1) * offsets[i]) / weight;
  return { means, offset, loss };
}

/** The mean of p (1 - p) over the linear predictors, for levels with these shares. */
export function typicalCurvature(shares: Float64Array, predictors: number): number {
  return (1 - dot(shares, shares)) / Math.max(predictors, 2);
}
