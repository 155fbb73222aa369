import * as v from "valibot";
import type { Label } from "../core/data.js";
import type { Progress } from "../core/monitor.js";
import type { Declarations } from "../core/options.js";
import { isList } from "../core/rows.js";
import { finite, flag, label, nonNegative, positive, proportion, recordOf, text, wholeFrom } from "../core/schema.js";
import { WEIGHT_KINDS, type WeightKind } from "../core/weight-kind.js";
import { type CellOptions, cellOptions, type LevelOrder, labelLists } from "../design/options.js";
import { METRICS, type Metric } from "../families/family.js";
import { LINK_NAMES, type LinkName } from "../families/links/registry.js";
import { FAMILY_NAMES, type FamilyName } from "../families/registry.js";

/** How to cross-validate. */
export interface CrossValidationOptions {
  /** The number of folds. Default: five, or one holdout on large data. */
  folds?: number | undefined;
  /** The share of the rows in a single holdout. */
  holdout?: number | undefined;
  /** Rows of one group stay together: a column's name, or with arrays one value for each row. */
  group?: string | ArrayLike<unknown> | undefined;
  /** Each fold trains on earlier rows only: a column's name, or with arrays a number, date or ISO string for each row. */
  time?: string | ArrayLike<unknown> | undefined;
  /** What the penalties are judged by. Default: the model's own loss. */
  metric?: Metric | undefined;
  /** How many penalties to try, or which. */
  grid?: number | readonly number[] | undefined;
}

/** The options of `fit`, `fitPath` and `crossValidate`. */
export interface FitOptions extends CellOptions {
  /** The family. By default it follows from the outcome's values. */
  model?: FamilyName | undefined;
  /** The link of a binary or ordinal model. Default: logit. */
  link?: LinkName | undefined;
  /** The lasso penalty on the mean loss; `"auto"` cross-validates. Default: 0. */
  l1?: number | "auto" | undefined;
  /** The ridge penalty on the mean loss; `"auto"` cross-validates. Default: 0. */
  l2?: number | "auto" | undefined;
  /** How to cross-validate. */
  cv?: CrossValidationOptions | undefined;
  /**
   * Penalise standardised columns: all, or only a table's `"numeric"` terms. Results stay on the columns' own scale.
   * Default: `"numeric"` for a table with a penalty that is `"auto"`, and otherwise false.
   */
  standardize?: boolean | "numeric" | undefined;
  /** Whether the model has an intercept. Default: it has. */
  intercept?: boolean | undefined;
  /** The table's column of weights. Default: an SPSS file's own weight variable, which `false` turns off. */
  weights?: string | false | undefined;
  /** Whether a weight counts identical cases, or is a survey's. Whole weights need it; others default to `"sampling"`. */
  weightKind?: WeightKind | undefined;
  /** Numeric columns whose values are codes. */
  factors?: readonly string[] | undefined;
  /** Names to print for a column's codes: `{ column: { code: label } }`. */
  labels?: Record<string, Record<string, string>> | undefined;
  /** Names to print for columns: `{ column: label }`. Default: an SPSS file's own labels. */
  variableLabels?: Record<string, string> | undefined;
  /** A weight for each of the outcome's levels; `"balanced"` gives each level the same total. */
  classWeights?: "balanced" | Record<string, number> | undefined;
  /** The outcome's levels, from low to high; or `{ column: levels }`, which orders a predictor's too. */
  order?: LevelOrder | undefined;
  /** The event of a binary model. Default: the level that is not a word for absence, such as no or control; or else the last. */
  positive?: Label | undefined;
  /** The reference level of factors, and a multinomial model's base outcome. Default: the first; a penalised factor has none. */
  reference?: "first" | "last" | Record<string, Label> | undefined;
  /** What to do with a missing predictor. `"mean"` fills a table's numbers, and marks their gaps. Default: drop its row. */
  missing?: "drop" | "zero" | "mean" | "error" | undefined;
  /** Use only the table's rows that meet this condition, such as `"age >= 18 & sex == 'F'"`. */
  subset?: string | undefined;
  /** Pool a factor's levels that have fewer rows than this as `(other)`, which also takes unseen levels. */
  rareLevels?: number | undefined;
  /** Which statistics to compute. Default: full for a table, coefficients for arrays, none with a penalty. */
  inference?: "full" | "coefficients" | "none" | undefined;
  /** The information matrix that standard errors come from. Default: observed. */
  information?: "observed" | "expected" | undefined;
  /** The hc kinds give robust standard errors. Default: the model's own. */
  covariance?: "model" | "hc0" | "hc1" | "hc3" | undefined;
  /** What to cluster standard errors by: a column's name, or with arrays one value for each row. */
  cluster?: string | ArrayLike<unknown> | undefined;
  /** The table's column of a survey's strata. With `weights` and `cluster`, it gives design-based standard errors. */
  surveyStrata?: string | undefined;
  /** The kind of confidence intervals. Default: Wald. */
  interval?: "wald" | "profile" | undefined;
  /** Firth's bias correction, which stays finite under separation. */
  firth?: boolean | undefined;
  /** Add each predictor's average marginal effect. */
  marginalEffects?: boolean | undefined;
  /** Ordinal: the terms that the latent scale depends on, as a formula's right side. */
  scale?: string | undefined;
  /** Ordinal: the terms that get a coefficient for each threshold. */
  nominal?: string | undefined;
  /** The level of confidence intervals. Default: 0.95. */
  confidence?: number | undefined;
  /** `"spss"` prints SPSS's tables, with its reference levels and standard errors. */
  style?: "plain" | "spss" | undefined;
  /** `"auto"` finds the optimum; `"gd"` and `"sgd"` are batch and stochastic gradient ascent. */
  solver?: "auto" | "gd" | "sgd" | undefined;
  /** gd and sgd: the step on each row's gradient, on the raw columns. Default: a safe one. */
  rate?: number | undefined;
  /** gd and sgd: update i of epoch j takes the step rate + decay / (1 + j + i). */
  decay?: number | undefined;
  /** gd and sgd: the passes over the rows. Default: until converged, with a cap. */
  epochs?: number | undefined;
  /** sgd: the rows in one update. Default: 1. */
  batchSize?: number | undefined;
  /** gd and sgd: the starting weights, intercept first. Default: 0. */
  init?: number | readonly number[] | Float64Array | undefined;
  /** sgd: whether each epoch visits the rows in a new random order. Default: it does. */
  shuffle?: boolean | undefined;
  /** Record the weights and the loss after each epoch or update. */
  trace?: "epoch" | "update" | undefined;
  /** The most that (objective - optimum) / optimum may be. */
  tolerance?: number | undefined;
  /** An earlier model to start the default solver from, with terms matched by name. Only the speed changes. */
  warmStart?: { readonly coefficients: Float64Array; readonly intercepts: Float64Array } | undefined;
  /** The most iterations of the default solver. */
  maxIterations?: number | undefined;
  /** The seed for shuffles and folds. Default: 0. */
  seed?: number | undefined;
  /** The most threads to use. Default: one for each core, up to 8. */
  threads?: number | undefined;
  /** Aborting it rejects the fit. */
  signal?: AbortSignal | undefined;
  /** Called after each iteration or epoch. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

const penalty = v.pipe(v.union([nonNegative, v.picklist(["auto"])]), v.description('a number from 0 up, or "auto"'));
const grouping = v.union([text, v.custom<ArrayLike<unknown>>(isList)]);
const grid = v.union([v.pipe(wholeFrom(2), v.maxValue(1000)), v.pipe(v.array(positive), v.nonEmpty())]);

/** @internal */
export const fitOptions: Declarations<FitOptions> = {
  model: {
    schema: v.picklist(FAMILY_NAMES),
    help: "The family. By default it follows from the outcome's values.",
  },
  link: { schema: v.picklist(LINK_NAMES), help: "The link of a binary or ordinal model. Default: logit." },
  l1: { schema: penalty, help: "The lasso penalty on the mean loss; auto cross-validates. Default: 0." },
  l2: { schema: penalty, help: "The ridge penalty on the mean loss; auto cross-validates. Default: 0." },
  cv: {
    schema: v.partial(
      v.strictObject({
        folds: wholeFrom(2),
        holdout: proportion,
        group: grouping,
        time: grouping,
        metric: v.picklist(METRICS),
        grid,
      }),
    ),
    takes:
      "folds (2 or more), holdout (a share), group or time (a column), metric (logLoss, errorRate, auc, averagePrecision, rmse or deviance) and grid (a count or a list of penalties)",
    help: "How to cross-validate. Default: five folds, or one holdout on large data.",
  },
  standardize: {
    schema: v.union([flag, v.picklist(["numeric"])]),
    takes: 'true, false or "numeric"',
    help: "Penalise standardised columns: all, or the numeric terms. Default: numeric where a penalty is auto.",
  },
  intercept: { schema: flag, help: "Whether the model has an intercept. Default: it has." },
  weights: {
    schema: v.union([text, v.literal(false)]),
    takes: "a column's name, or false",
    help: "The column of weights. Default: an SPSS file's own weight variable.",
  },
  weightKind: {
    schema: v.picklist(WEIGHT_KINDS),
    help: "Whether a weight counts identical cases, or is a survey's. Whole weights need it; others default to sampling.",
  },
  factors: { schema: v.array(text), takes: "a list of names", help: "Numeric columns whose values are codes." },
  labels: {
    schema: recordOf(recordOf(text)),
    takes: "{ column: { code: label } }",
    help: "Names to print for a column's codes.",
  },
  variableLabels: {
    schema: recordOf(text),
    takes: "{ column: label }",
    help: "Names to print for columns. Default: an SPSS file's own labels.",
  },
  classWeights: {
    schema: v.union([v.picklist(["balanced"]), recordOf(positive)]),
    takes: '"balanced", or { level: weight } with weights above 0',
    help: "A weight for each of the outcome's levels; balanced gives each level the same total.",
  },
  order: {
    schema: labelLists,
    takes: "a list of levels, or { column: levels }",
    help: "The outcome's levels, from low to high (low,mid,high); or a predictor's (dose=none,low,high).",
  },
  positive: {
    schema: label,
    help: "The event of a binary model. Default: the level that is not a word such as no or control, or else the last.",
  },
  reference: {
    schema: v.union([v.picklist(["first", "last"]), recordOf(label)]),
    takes: '"first", "last" or { column: level }',
    help: "The reference level of factors, and a multinomial model's base outcome. Default: first; a penalised factor has none.",
  },
  missing: {
    schema: v.picklist(["drop", "zero", "mean", "error"]),
    help: "What to do with a missing predictor. mean fills numbers and marks their gaps. Default: drop its row.",
  },
  subset: {
    schema: text,
    takes: "a condition, as text",
    help: "Use only the rows that meet a condition, such as \"age >= 18 & sex == 'F'\".",
  },
  rareLevels: {
    schema: wholeFrom(2),
    help: "Pool a factor's levels that have fewer rows than this as (other), which also takes unseen levels.",
  },
  ...cellOptions,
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
  surveyStrata: {
    schema: text,
    takes: "a column's name",
    help: "The column of a survey's strata, for design-based standard errors. Clusters are numbered within them.",
  },
  interval: { schema: v.picklist(["wald", "profile"]), help: "The kind of confidence intervals. Default: wald." },
  firth: { schema: flag, help: "Firth's bias correction, which stays finite under separation." },
  marginalEffects: { schema: flag, help: "Add each predictor's average marginal effect." },
  scale: { schema: text, help: "Ordinal: the terms that the latent scale depends on." },
  nominal: { schema: text, help: "Ordinal: the terms that get a coefficient for each threshold." },
  confidence: { schema: proportion, help: "The level of confidence intervals. Default: 0.95." },
  style: {
    schema: v.picklist(["plain", "spss"]),
    help: "spss prints SPSS's tables, with its reference levels and standard errors.",
  },
  solver: {
    schema: v.picklist(["auto", "gd", "sgd"]),
    help: "auto finds the optimum; gd and sgd are batch and stochastic gradient ascent.",
  },
  rate: {
    schema: nonNegative,
    help: "gd and sgd: the step on each row's gradient, on the raw columns. Default: a safe one.",
  },
  decay: { schema: nonNegative, help: "gd and sgd: update i of epoch j takes the step rate + decay / (1 + j + i)." },
  epochs: { schema: wholeFrom(0), help: "gd and sgd: the passes over the rows. Default: until converged, with a cap." },
  batchSize: { schema: wholeFrom(1), help: "sgd: the rows in one update. Default: 1." },
  init: {
    schema: v.union([finite, v.array(finite), v.instance(Float64Array)]),
    takes: "one number, or a list of them",
    help: "gd and sgd: the starting weights, intercept first. Default: 0.",
  },
  shuffle: { schema: flag, help: "sgd: whether each epoch visits the rows in a new random order. Default: it does." },
  trace: {
    schema: v.picklist(["epoch", "update"]),
    help: "Record the weights and the loss after each epoch or update.",
  },
  tolerance: { schema: positive, help: "The most that (objective - optimum) / optimum may be." },
  warmStart: {
    schema: v.custom((value) => Object(Object(value).parameters).coefficients instanceof Float64Array),
    takes: "a model from fit or loadModel",
  },
  maxIterations: { schema: wholeFrom(1), help: "The most iterations of the solver." },
  seed: {
    schema: v.pipe(v.number(), v.safeInteger()),
    takes: "a whole number",
    help: "The seed for shuffles and folds. Default: 0.",
  },
  threads: { schema: wholeFrom(1), help: "The most threads to use. Default: one for each core, up to 8." },
  signal: {
    schema: v.custom<AbortSignal>((value) => typeof (value as AbortSignal | null)?.aborted === "boolean"),
    takes: "an AbortSignal",
  },
  onProgress: {
    schema: v.custom<(progress: Progress) => void>((value) => typeof value === "function"),
    takes: "a function",
  },
};
