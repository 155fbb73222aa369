import { once } from "../core/once.js";
import type { Problem } from "../problem/problem.js";
import { eachLabelEstimator } from "./each-label.js";
import type { Estimation, Estimator, Fit } from "./estimator.js";
import { firthEstimator } from "./firth.js";
import { gradientDescentEstimator } from "./gradient-descent.js";
import { matchedSetsEstimator } from "./groups/matched-sets.js";
import { randomInterceptEstimator } from "./groups/random-intercept.js";
import { locationScaleEstimator } from "./location-scale.js";
import { maximumLikelihoodEstimator } from "./maximum-likelihood.js";
import { penalizedEstimator } from "./penalized.js";
import { PenalizedLoss } from "./penalized-loss.js";
import { penaltyOf } from "./penalty.js";
import { standardizationOf } from "./standardization.js";

/** The first that applies is used, and maximum likelihood otherwise. */
const ESTIMATORS: readonly Estimator[] = [
  matchedSetsEstimator,
  randomInterceptEstimator,
  gradientDescentEstimator,
  penalizedEstimator,
  eachLabelEstimator,
  locationScaleEstimator,
  firthEstimator,
];

/** Fits a problem by the estimator that its options ask for. */
export function estimate(estimation: Estimation): Promise<Fit> {
  const estimator = ESTIMATORS.find((one) => one.appliesTo(estimation)) ?? maximumLikelihoodEstimator;
  return estimator.fit(estimation);
}

/** An estimation whose penalised loss is prepared once, and only if it is needed. */
export function estimationOf(problem: Problem): Estimation {
  const { objective, options, encoding } = problem;
  return {
    problem,
    penalty: penaltyOf(options),
    penalizedLoss: once(() => PenalizedLoss.of(objective, standardizationOf(problem), encoding)),
  };
}
