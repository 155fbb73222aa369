import * as v from "valibot";
import type { Progress } from "../core/monitor.js";
import type { Declaration, OptionsOf } from "../core/options.js";
import { LINKS } from "../scoring/links.js";
import { MODEL_KINDS } from "../scoring/probabilities.js";

const finite = v.pipe(v.number(), v.finite());
const nonNegative = v.pipe(finite, v.minValue(0));
const positive = v.pipe(finite, v.gtValue(0));
const share = v.pipe(positive, v.ltValue(1));
const wholeFrom = (least: number) => v.pipe(v.number(), v.safeInteger(), v.minValue(least));
const label = v.union([v.string(), finite, v.boolean()]);
const penalty = v.union([nonNegative, v.literal("auto")]);
const grouping = v.union([
  v.string(),
  v.custom<ArrayLike<unknown>>((value) => Array.isArray(value) || ArrayBuffer.isView(value)),
]);
const PENALTY = 'a number from 0 up, or "auto"';

/** The options of `fit`, `fitPath` and `crossValidate`. */
export const fitOptions = {
  model: {
    schema: v.picklist(MODEL_KINDS),
    help: "The kind of model. By default it follows from the outcome's values.",
  },
  link: { schema: v.picklist(LINKS), help: "The link of a binary or ordinal model. Default: logit." },
  l1: {
    schema: penalty,
    takes: PENALTY,
    help: "The lasso penalty on the mean loss; auto cross-validates. Default: 0.",
  },
  l2: {
    schema: penalty,
    takes: PENALTY,
    help: "The ridge penalty on the mean loss; auto cross-validates. Default: 0.",
  },
  cv: {
    schema: v.strictObject({
      folds: v.optional(wholeFrom(2)),
      holdout: v.optional(share),
      group: v.optional(grouping),
      metric: v.optional(v.picklist(["logLoss", "errorRate", "auc", "rmse"])),
      grid: v.optional(v.union([v.pipe(wholeFrom(2), v.maxValue(1000)), v.pipe(v.array(positive), v.minLength(1))])),
    }),
    takes:
      "folds (2 or more), holdout (a share), group (a column), metric (logLoss, errorRate, auc or rmse) and grid (a count or a list of penalties)",
    help: "How to cross-validate. Default: five folds, or one holdout on large data.",
  },
  standardize: { schema: v.boolean(), help: "Penalise standardised columns. Results stay on the columns' own scale." },
  intercept: { schema: v.boolean(), help: "Whether the model has an intercept. Default: it has." },
  weights: {
    schema: v.string(),
    help: "The column of weights. Whole ones are frequencies; others are sampling weights.",
  },
  factors: { schema: v.array(v.string()), help: "Numeric columns whose values are codes." },
  labels: {
    schema: v.record(v.string(), v.record(v.string(), v.string())),
    takes: "{ column: { code: label } }",
    help: "Names to print for a column's codes.",
  },
  classWeights: {
    schema: v.union([v.literal("balanced"), v.record(v.string(), positive)]),
    takes: '"balanced", or { level: weight } with weights above 0',
    help: "A weight for each of the outcome's levels; balanced gives each level the same total.",
  },
  order: { schema: v.array(label), help: "The outcome's levels, from low to high." },
  positive: { schema: label, help: "The event of a binary model. Default: the last level." },
  reference: {
    schema: v.union([v.picklist(["first", "last"]), v.record(v.string(), label)]),
    takes: '"first", "last" or { column: level }',
    help: "The reference level of factors, and a multinomial model's base outcome. Default: first.",
  },
  missing: {
    schema: v.picklist(["drop", "zero", "error"]),
    help: "What to do with a missing predictor. Default: drop its row.",
  },
  inference: {
    schema: v.picklist(["full", "coefficients", "none"]),
    help: "Which statistics to compute. Default: full for a table, coefficients for arrays, none with a penalty.",
  },
  information: {
    schema: v.picklist(["observed", "expected"]),
    help: "Where standard errors come from. Default: observed.",
  },
  covariance: {
    schema: v.picklist(["model", "hc0", "hc1", "hc3"]),
    help: "The hc kinds give robust standard errors. Default: model.",
  },
  cluster: {
    schema: grouping,
    takes: "a column's name, or an array",
    help: "The column to cluster standard errors by.",
  },
  interval: { schema: v.picklist(["wald", "profile"]), help: "The kind of confidence limits. Default: wald." },
  firth: { schema: v.boolean(), help: "Firth's bias correction, which stays finite under separation." },
  marginalEffects: { schema: v.boolean(), help: "Add each predictor's average marginal effect." },
  scale: { schema: v.string(), help: "Ordinal: the terms that the latent scale depends on." },
  nominal: { schema: v.string(), help: "Ordinal: the terms that get a slope for each threshold." },
  confidence: {
    schema: share,
    takes: "a number between 0 and 1",
    help: "The level of confidence limits. Default: 0.95.",
  },
  style: { schema: v.picklist(["plain", "spss"]), help: "spss prints SPSS's tables, with its references and errors." },
  solver: {
    schema: v.picklist(["auto", "gd", "sgd"]),
    help: "auto finds the optimum; gd and sgd are batch and stochastic gradient ascent.",
  },
  rate: {
    schema: nonNegative,
    help: "gd and sgd: the step on each row's gradient, on the raw columns. Default: a safe one.",
  },
  decay: { schema: nonNegative, help: "gd and sgd: update i of epoch j takes the step rate + decay / (1 + j + i)." },
  epochs: {
    schema: wholeFrom(0),
    takes: "a whole number from 0 up",
    help: "gd and sgd: the passes over the rows. Default: until converged, with a cap.",
  },
  batchSize: {
    schema: wholeFrom(1),
    takes: "a whole number from 1 up",
    help: "sgd: the rows in one update. Default: 1.",
  },
  init: {
    schema: v.union([finite, v.array(finite), v.instance(Float64Array)]),
    takes: "one number, or a list of them",
    help: "gd and sgd: the starting weights, intercept first. Default: 0.",
  },
  shuffle: {
    schema: v.boolean(),
    help: "sgd: whether each epoch visits the rows in a new random order. Default: it does.",
  },
  trace: {
    schema: v.picklist(["epoch", "update"]),
    help: "Record the weights and the loss after each epoch or update.",
  },
  tolerance: { schema: positive, help: "The most that (objective - optimum) / optimum may be." },
  maxIterations: {
    schema: wholeFrom(1),
    takes: "a whole number from 1 up",
    help: "The most iterations of the solver.",
  },
  seed: {
    schema: v.pipe(v.number(), v.safeInteger()),
    takes: "a whole number",
    help: "The seed for shuffles and folds. Default: 0.",
  },
  threads: {
    schema: wholeFrom(1),
    takes: "a whole number from 1 up",
    help: "The most threads to use. A fit runs on one.",
  },
  signal: {
    schema: v.custom<AbortSignal>((value) => typeof (value as AbortSignal | null)?.aborted === "boolean"),
    takes: "an AbortSignal",
    help: "Aborting it rejects the fit.",
  },
  onProgress: {
    schema: v.custom<(progress: Progress) => void>((value) => typeof value === "function"),
    takes: "a function",
    help: "Called after each iteration or epoch.",
  },
} satisfies Record<string, Declaration>;

/** The options of `fit`, `fitPath` and `crossValidate`. */
export type FitOptions = OptionsOf<typeof fitOptions>;
