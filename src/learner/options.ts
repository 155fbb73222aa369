import * as v from "valibot";
import type { Declaration, OptionsOf } from "../core/options.js";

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
  standardize: { schema: v.boolean(), help: "Penalise standardised columns." },
  intercept: { schema: v.boolean(), help: "Whether the model has an intercept. Default: it has." },
  positive: {
    schema: v.union([v.string(), v.pipe(v.number(), v.finite()), v.boolean()]),
    help: "The event of a binary model. Default: the last level.",
  },
  weights: { schema: v.string(), help: "The table's column of weights." },
  factors: { schema: v.array(v.string()), help: "Numeric columns whose values are codes." },
  classWeights: {
    schema: v.record(v.string(), v.pipe(v.number(), v.gtValue(0), v.maxValue(1e50))),
    takes: "{ level: weight } with weights above 0",
    help: "A weight for each of the outcome's levels. Default: 1.",
  },
  missing: {
    schema: v.picklist(["drop", "zero", "error"]),
    help: "What to do with a missing predictor. Default: drop its row.",
  },
} satisfies Record<string, Declaration>;

/** The options of `createLearner`. */
export type LearnerOptions = OptionsOf<typeof learnerOptions>;
