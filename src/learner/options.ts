import * as v from "valibot";
import type { Declaration, OptionsOf } from "../core/options.js";
import { fitOptions } from "../models/options.js";

const penalty = {
  schema: v.pipe(v.number(), v.finite(), v.minValue(0), v.maxValue(1e100)),
  takes: "a number from 0 up",
};

/** The options of `createLearner`. */
export const learnerOptions = {
  formula: { schema: v.string(), help: "With a formula, update takes tables." },
  model: {
    schema: v.picklist(["binary", "multinomial", "linear"]),
    help: "The kind of model. By default it follows from the outcome's values.",
  },
  l1: { ...penalty, help: "The lasso penalty on the mean loss. Default: 0." },
  l2: { ...penalty, help: "The ridge penalty on the mean loss. Default: 0." },
  standardize: fitOptions.standardize,
  intercept: fitOptions.intercept,
  positive: fitOptions.positive,
  weights: { schema: v.string(), help: "The table's column of weights." },
  factors: fitOptions.factors,
  classWeights: {
    schema: v.record(v.string(), v.pipe(v.number(), v.gtValue(0), v.maxValue(1e50))),
    takes: "{ level: weight } with weights above 0",
    help: "A weight for each of the outcome's levels. Default: 1.",
  },
  missing: fitOptions.missing,
} satisfies Record<string, Declaration>;

/** The options of `createLearner`. */
export type LearnerOptions = OptionsOf<typeof learnerOptions>;
