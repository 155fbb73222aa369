import type { Declaration, OptionsOf } from "../core/options.js";
import { numberThat, oneOf, recordOf, text } from "../core/schema.js";
import { fitOptions } from "../models/options.js";

const penalty = {
  schema: numberThat((value) => value >= 0 && value <= 1e100),
  takes: "a number from 0 up",
};

/** The options of `createLearner`. */
export const learnerOptions = {
  formula: { schema: text, help: "With a formula, update takes tables." },
  model: {
    schema: oneOf(["binary", "multinomial", "linear"]),
    help: "The kind of model. By default it follows from the outcome's values.",
  },
  l1: { ...penalty, help: "The lasso penalty on the mean loss. Default: 0." },
  l2: { ...penalty, help: "The ridge penalty on the mean loss. Default: 0." },
  standardize: fitOptions.standardize,
  intercept: fitOptions.intercept,
  positive: fitOptions.positive,
  weights: { schema: text, help: "The table's column of weights." },
  factors: fitOptions.factors,
  classWeights: {
    schema: recordOf(numberThat((value) => value > 0 && value <= 1e50)),
    takes: "{ level: weight } with weights above 0",
    help: "A weight for each of the outcome's levels. Default: 1.",
  },
  missing: fitOptions.missing,
} satisfies Record<string, Declaration>;

/** The options of `createLearner`. */
export type LearnerOptions = OptionsOf<typeof learnerOptions>;
