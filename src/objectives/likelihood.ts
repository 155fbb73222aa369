// What inference needs of an objective that is minus a mean log-likelihood.
import type { Dataset, Totals } from "./dataset.js";
import type { Objective } from "./objective.js";

/** What a point predicts for the rows themselves. */
export interface FittedValues {
  /** With intercepts and offsets, but without thresholds: all rows for the first predictor, then for the next. */
  linearPredictors: Float64Array;
  /** Row by row: the probability of each level, or the mean. */
  means: Float64Array;
}

/** Minus the mean log-likelihood of independent rows. All matrices are means over the weight too. */
export interface Likelihood extends Objective {
  readonly dataset: Dataset;
  readonly totals: Totals;
  /** Where parameters are tied: for each, the index of the one whose value it has, or -1 if it is 0. */
  readonly ties?: Int32Array | undefined;
  /** The point that is reported of all with the same fit: a softmax's base level is subtracted from every level. */
  identified(point: Float64Array): Float64Array;
  /** One pass over the rows, as likelihoods of rows in memory that add up to this one. */
  parts(): AsyncIterable<Likelihood>;
  /** The same rows under other weights, still as a mean over the present total. */
  reweighted(weights: Float64Array): Likelihood;
  /** The Hessian's mean over the outcomes that the model predicts. */
  expectedInformation(point: Float64Array): Promise<Float64Array>;
  /** For rows in memory: Σ s sᵀ, where the score s is the gradient of the weighted loss of a row, or of a group of them. */
  scoreProducts(point: Float64Array, groups?: Int32Array): Promise<Float64Array>;
  /** For rows in memory. See `Separability.margins`. */
  margins(direction: Float64Array): Promise<Float64Array>;
  /** A size that no margin of a direction exceeds, where that is much quicker to find than the margins are. */
  marginBound?(direction: Float64Array): Promise<number>;
  /** For rows in memory. */
  fittedValues(point: Float64Array): Promise<FittedValues>;
}

/** The number of parameters that an objective estimates. */
export function estimatedParameters({ layout, heldParameters }: Objective): number {
  return layout.size - heldParameters.length;
}

/** Whether a parameter has a value of its own, and is neither tied to another nor held at 0. */
export function isUntied({ ties }: Likelihood, index: number): boolean {
  return !ties || ties[index] === index;
}

/** The observed information: by default that of the model without coefficients, by which curvatures are judged. */
export async function hessianAt(objective: Objective, point = objective.nullPoint()): Promise<Float64Array> {
  return (await objective.withHessian(point)).hessian;
}
