import type { Progress } from "../core/monitor.js";
import type { Declaration, OptionsOf } from "../core/options.js";
import {
  anyOf,
  finite,
  flag,
  label,
  listOf,
  numberThat,
  oneOf,
  positive,
  recordOf,
  type Schema,
  satisfying,
  shape,
  text,
  wholeFrom,
} from "../core/schema.js";
import { LINKS } from "../scoring/links.js";
import { MODEL_KINDS } from "../scoring/probabilities.js";

const nonNegative = numberThat((value) => value >= 0, "a number from 0 up");
const share = numberThat((value) => value > 0 && value < 1, "a number between 0 and 1");
const penalty = anyOf(nonNegative, oneOf(["auto"]));
const grouping = anyOf(
  text,
  satisfying<ArrayLike<unknown>>((value) => Array.isArray(value) || ArrayBuffer.isView(value)),
);
const grid: Schema<number | number[]> = anyOf(
  numberThat((value) => Number.isInteger(value) && value >= 2 && value <= 1000),
  { ...listOf(positive), accepts: (value: unknown) => Array.isArray(value) && value.length > 0 },
);
const PENALTY = 'a number from 0 up, or "auto"';

/** What cross-validation may judge by. */
export const metric = oneOf(["logLoss", "errorRate", "auc", "rmse"]);

/** The options of `fit`, `fitPath` and `crossValidate`. */
export const fitOptions = {
  model: {
    schema: oneOf(MODEL_KINDS),
    help: "The kind of model. By default it follows from the outcome's values.",
  },
  link: { schema: oneOf(LINKS), help: "The link of a binary or ordinal model. Default: logit." },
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
    schema: shape({}, { folds: wholeFrom(2), holdout: share, group: grouping, metric, grid }, anyOf()),
    takes:
      "folds (2 or more), holdout (a share), group (a column), metric (logLoss, errorRate, auc or rmse) and grid (a count or a list of penalties)",
    help: "How to cross-validate. Default: five folds, or one holdout on large data.",
  },
  standardize: { schema: flag, help: "Penalise standardised columns. Results stay on the columns' own scale." },
  intercept: { schema: flag, help: "Whether the model has an intercept. Default: it has." },
  weights: {
    schema: text,
    help: "The column of weights. Whole ones are frequencies; others are sampling weights.",
  },
  factors: { schema: listOf(text), help: "Numeric columns whose values are codes." },
  labels: {
    schema: recordOf(recordOf(text)),
    takes: "{ column: { code: label } }",
    help: "Names to print for a column's codes.",
  },
  classWeights: {
    schema: anyOf(oneOf(["balanced"]), recordOf(positive)),
    takes: '"balanced", or { level: weight } with weights above 0',
    help: "A weight for each of the outcome's levels; balanced gives each level the same total.",
  },
  order: { schema: listOf(label), help: "The outcome's levels, from low to high." },
  positive: { schema: label, help: "The event of a binary model. Default: the last level." },
  reference: {
    schema: anyOf(oneOf(["first", "last"]), recordOf(label)),
    takes: '"first", "last" or { column: level }',
    help: "The reference level of factors, and a multinomial model's base outcome. Default: first.",
  },
  missing: {
    schema: oneOf(["drop", "zero", "error"]),
    help: "What to do with a missing predictor. Default: drop its row.",
  },
  inference: {
    schema: oneOf(["full", "coefficients", "none"]),
    help: "Which statistics to compute. Default: full for a table, coefficients for arrays, none with a penalty.",
  },
  information: {
    schema: oneOf(["observed", "expected"]),
    help: "Where standard errors come from. Default: observed.",
  },
  covariance: {
    schema: oneOf(["model", "hc0", "hc1", "hc3"]),
    help: "The hc kinds give robust standard errors. Default: model.",
  },
  cluster: {
    schema: grouping,
    takes: "a column's name, or an array",
    help: "The column to cluster standard errors by.",
  },
  interval: { schema: oneOf(["wald", "profile"]), help: "The kind of confidence limits. Default: wald." },
  firth: { schema: flag, help: "Firth's bias correction, which stays finite under separation." },
  marginalEffects: { schema: flag, help: "Add each predictor's average marginal effect." },
  scale: { schema: text, help: "Ordinal: the terms that the latent scale depends on." },
  nominal: { schema: text, help: "Ordinal: the terms that get a slope for each threshold." },
  confidence: {
    schema: share,
    help: "The level of confidence limits. Default: 0.95.",
  },
  style: { schema: oneOf(["plain", "spss"]), help: "spss prints SPSS's tables, with its references and errors." },
  solver: {
    schema: oneOf(["auto", "gd", "sgd"]),
    help: "auto finds the optimum; gd and sgd are batch and stochastic gradient ascent.",
  },
  rate: {
    schema: nonNegative,
    help: "gd and sgd: the step on each row's gradient, on the raw columns. Default: a safe one.",
  },
  decay: { schema: nonNegative, help: "gd and sgd: update i of epoch j takes the step rate + decay / (1 + j + i)." },
  epochs: {
    schema: wholeFrom(0),
    help: "gd and sgd: the passes over the rows. Default: until converged, with a cap.",
  },
  batchSize: {
    schema: wholeFrom(1),
    help: "sgd: the rows in one update. Default: 1.",
  },
  init: {
    schema: anyOf(
      finite,
      listOf(finite),
      satisfying<Float64Array>((value) => value instanceof Float64Array),
    ),
    takes: "one number, or a list of them",
    help: "gd and sgd: the starting weights, intercept first. Default: 0.",
  },
  shuffle: {
    schema: flag,
    help: "sgd: whether each epoch visits the rows in a new random order. Default: it does.",
  },
  trace: {
    schema: oneOf(["epoch", "update"]),
    help: "Record the weights and the loss after each epoch or update.",
  },
  tolerance: { schema: positive, help: "The most that (objective - optimum) / optimum may be." },
  maxIterations: {
    schema: wholeFrom(1),
    help: "The most iterations of the solver.",
  },
  seed: {
    schema: numberThat(Number.isSafeInteger),
    takes: "a whole number",
    help: "The seed for shuffles and folds. Default: 0.",
  },
  threads: {
    schema: wholeFrom(1),
    help: "The most threads to use. Default: one for each core, up to 8.",
  },
  signal: {
    schema: satisfying<AbortSignal>((value) => typeof (value as AbortSignal | null)?.aborted === "boolean"),
    takes: "an AbortSignal",
    help: "Aborting it rejects the fit.",
  },
  onProgress: {
    schema: satisfying<(progress: Progress) => void>((value) => typeof value === "function"),
    takes: "a function",
    help: "Called after each iteration or epoch.",
  },
} satisfies Record<string, Declaration>;

/** The options of `fit`, `fitPath` and `crossValidate`. */
export type FitOptions = OptionsOf<typeof fitOptions>;
