import * as v from "valibot";
import type { Declarations } from "../core/options.js";
import { nonNegative, positive, recordOf, text } from "../core/schema.js";
import { type FitOptions, fitOptions } from "../problem/options.js";

/** The families that a learner has steps for. */
export const LEARNER_MODELS = ["binary", "multinomial", "linear"] as const;

/** The options of `createLearner`. Those that `fit` has too mean the same. */
export interface LearnerOptions
  extends Pick<FitOptions, "standardize" | "intercept" | "positive" | "weights" | "factors" | "missing"> {
  /** With a formula, `update` takes tables. */
  formula?: string | undefined;
  /** The family. By default it follows from the outcome's values. */
  model?: (typeof LEARNER_MODELS)[number] | undefined;
  /** The lasso penalty on the mean loss. Default: 0. */
  l1?: number | undefined;
  /** The ridge penalty on the mean loss. Default: 0. */
  l2?: number | undefined;
  /** A weight for each of the outcome's levels. Default: 1. */
  classWeights?: Record<string, number> | undefined;
}

const penalty = { schema: v.pipe(nonNegative, v.maxValue(1e100)) };

/** @internal */
export const learnerOptions: Declarations<LearnerOptions> = {
  formula: { schema: text },
  model: { schema: v.picklist(LEARNER_MODELS) },
  l1: penalty,
  l2: penalty,
  standardize: fitOptions.standardize,
  intercept: fitOptions.intercept,
  positive: fitOptions.positive,
  weights: fitOptions.weights,
  factors: fitOptions.factors,
  classWeights: {
    schema: recordOf(v.pipe(positive, v.maxValue(1e50))),
    takes: "{ level: weight } with weights above 0",
  },
  missing: fitOptions.missing,
};
