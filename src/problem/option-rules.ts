// Options that are each valid but do not apply together. None is ignored in silence.

import { refuseOption } from "../core/error.js";
import { type Advice, omitOption, option, type Phrase, phrase, quoteList, useOption } from "../core/wording.js";
import { ordersByColumn, outcomeOrder } from "../design/level-order.js";
import { namedReference, referencesByColumn } from "../design/options.js";
import type { FamilyOption } from "../families/family.js";
import { FAMILIES, FAMILY_NAMES, type FamilyName } from "../families/registry.js";
import type { FitOptions } from "./options.js";

type OptionName = keyof FitOptions;

/** The options that change the standard errors, and those that choose another estimator. */
const STANDARD_ERROR_OPTIONS: OptionName[] = ["covariance", "cluster", "surveyStrata", "interval"];
const ESTIMATOR_OPTIONS: OptionName[] = ["firth", "scale", "nominal"];

/** Values that ask for nothing, and so go with any other option. */
const USUAL: FitOptions = { weights: false, covariance: "model", interval: "wald", firth: false };

function isAsked(options: FitOptions, name: OptionName): boolean {
  return options[name] !== undefined && options[name] !== USUAL[name];
}

/** Refuses the first of some options that is given. Leaving it out is always a remedy. */
function refuseAny(
  options: FitOptions,
  names: readonly OptionName[],
  reason: string | Phrase,
  ...remedies: Advice[]
): void {
  const name = names.find((one) => isAsked(options, one));
  if (name) refuseOption(phrase`Option ${option(name)} ${reason}.`, omitOption(name), ...remedies);
}

/** Whether an option asks for something that needs the covariance. */
export function asksForStandardErrors(options: FitOptions): boolean {
  return options.marginalEffects || STANDARD_ERROR_OPTIONS.some((name) => isAsked(options, name));
}

/** Whether inference is asked for, by its own option or by one that needs it. */
export function asksForInference(options: FitOptions): boolean {
  return options.inference ? options.inference !== "none" : asksForStandardErrors(options);
}

/** Whether the solver is `gd` or `sgd`. */
export function asksForGradientDescent({ solver = "auto" }: FitOptions): boolean {
  return solver !== "auto";
}

/** The checks that need no data. `isSingleFit` is false for paths and cross-validation, which always have a penalty. */
export function checkCombinations(options: FitOptions, isSingleFit: boolean): void {
  checkSolver(options);
  const { l1, l2, inference, solver = "auto", trace, firth, interval, covariance } = options;
  if (!isSingleFit || l1 || l2)
    refuseAny(options, [...STANDARD_ERROR_OPTIONS, ...ESTIMATOR_OPTIONS], "is for a fit without a penalty");
  if (inference === "none")
    refuseAny(options, STANDARD_ERROR_OPTIONS, phrase`does not go with ${option("inference", "none")}`);
  if (solver !== "auto" || trace)
    refuseAny(options, ESTIMATOR_OPTIONS, phrase`takes neither ${option("solver")} nor ${option("trace")}`);
  if (!isSingleFit) refuseAny(options, ["warmStart"], "is for a single fit");
  if (options.warmStart)
    refuseAny(
      options,
      [...ESTIMATOR_OPTIONS, "trace"],
      phrase`does not go with ${option("warmStart")}`,
      omitOption("warmStart"),
    );
  if (firth) refuseAny(options, ["scale", "nominal"], phrase`does not go with ${option("firth")}`, omitOption("firth"));
  if (interval === "profile")
    refuseAny(options, ["covariance", "cluster"], "does not apply to profile intervals", omitOption("interval"));
  if (covariance === "model" || covariance === "hc3") {
    refuseAny(
      options,
      ["cluster"],
      phrase`does not go with ${option("covariance", covariance)}`,
      useOption("covariance", "hc1"),
    );
  }
}

function checkSolver(options: FitOptions): void {
  const { solver = "auto", cv } = options;
  const [gd, sgd] = [option("solver", "gd"), option("solver", "sgd")];
  if (solver === "auto")
    refuseAny(options, ["rate", "decay", "epochs", "batchSize", "init", "shuffle"], phrase`needs ${gd} or ${sgd}`);
  else {
    refuseAny(options, ["maxIterations"], "is for the default solver", phrase`give ${option("epochs")} instead`);
    refuseAny(options, ["warmStart"], "is for the default solver", phrase`give ${option("init")} instead`);
  }
  if (solver === "gd") refuseAny(options, ["batchSize"], phrase`needs ${sgd}`);
  if (options.rate === 0 && !options.decay) {
    refuseOption(
      phrase`Option ${option("rate")} is 0, and there is no ${option("decay")}.`,
      "raise it",
      omitOption("rate"),
    );
  }
  if (cv?.folds && cv.holdout) refuseOption(phrase`Option ${option("cv")} takes folds or holdout, not both.`);
  if (cv?.group && cv.time) refuseOption(phrase`Option ${option("cv")} takes group or time, not both.`);
}

/** Refuses the options that need a likelihood, which class weights and sampling weights do not give. */
export function checkWithoutLikelihood({ firth, interval, covariance, classWeights }: FitOptions): void {
  const asked = firth
    ? option("firth")
    : interval === "profile"
      ? option("interval", interval)
      : covariance === "model" && option("covariance", covariance);
  if (!asked) return;
  refuseOption(
    phrase`Option ${asked} needs a likelihood, which ${classWeights ? option("classWeights") : "sampling weights"} do not give.`,
    omitOption(asked.option),
  );
}

/** The options that differ between a table and arrays. */
export function checkForShape(options: FitOptions, hasFormula: boolean): void {
  const { cv, cluster } = options;
  for (const [name, given] of Object.entries({ "cv.group": cv?.group, "cv.time": cv?.time, cluster })) {
    if (given === undefined || (typeof given === "string") === hasFormula) continue;
    refuseOption(
      phrase`Option ${option(name)} is a column's name with a formula, and an array of one value for each row with { x, y }.`,
    );
  }
  if (hasFormula) return;
  refuseAny(options, ["weights"], "names a table's column", "give arrays as { x, y, weights }");
  refuseAny(
    options,
    ["factors", "scale", "nominal", "subset", "surveyStrata"],
    "names a table's columns, so it needs a formula",
  );
  refuseAny(options, ["missingValues"], "is for a table", "put NaN or null where a value is missing");
  refuseAny(options, ["unseenLevels", "rareLevels"], "is for a table's factors, so it needs a formula");
  if (options.missing === "mean")
    refuseOption(
      phrase`Option ${option("missing", "mean")} adds named columns, so it needs a formula.`,
      'fit "y ~ ." to a table',
    );
  const byOption = { order: ordersByColumn(options.order), reference: referencesByColumn(options) };
  for (const [name, byColumn] of Object.entries(byOption)) {
    if (Object.keys(byColumn).some((key) => key !== "y"))
      refuseOption(phrase`With { x, y }, option ${option(name)} can name only the outcome, "y".`);
  }
}

/** The options that only some families take. */
export function checkForFamily(
  options: FitOptions,
  model: FamilyName,
  data: { hasOffset: boolean; intercept: boolean; outcomeName: string },
): void {
  const definition = FAMILIES[model];
  const { outcome } = definition;
  const notFor = `does not apply to this ${model} model`;
  const lacks = (name: FamilyOption): boolean => !definition.options.includes(name);
  for (const name of ["positive", "scale", "nominal", "firth", "order", "classWeights"] as const) {
    const taking = FAMILY_NAMES.filter((other) => FAMILIES[other].options.includes(name));
    if (lacks(name) && (name !== "order" || outcomeOrder(options.order, data.outcomeName)))
      refuseAny(options, [name], notFor, ...(taking.length === 1 ? [useOption("model", taking[0])] : []));
  }
  // A softmax is the logit of several classes.
  if (lacks("link") && !(outcome.kind === "classes" && options.link === "logit")) refuseAny(options, ["link"], notFor);
  if (outcome.kind === "labels") {
    refuseAny(options, [...STANDARD_ERROR_OPTIONS, "marginalEffects", "information", "trace"], notFor);
    if (asksForGradientDescent(options)) refuseAny(options, ["solver"], notFor);
    if (options.inference !== "none")
      refuseAny(options, ["inference"], notFor, "fit a binary model to the label that you need it for");
  }
  if (lacks("offset") && data.hasOffset) refuseOption(`A ${model} model takes no offset.`, "leave it out");
  if (lacks("reference") && namedReference(data.outcomeName, options) !== undefined) {
    refuseOption(
      `A reference level for the outcome ${notFor}.`,
      phrase`use ${option("positive")} or ${option("order")}`,
    );
  }
  if (options.covariance === "hc3" && outcome.kind === "classes" && outcome.levels !== "two") {
    refuseOption(
      phrase`Option ${option("covariance", "hc3")} ${notFor}, which has no hat matrix.`,
      useOption("covariance", "hc1"),
    );
  }
  if (outcome.kind === "classes" && outcome.levels === "ordered" && !data.intercept) {
    refuseOption(
      "An ordinal model always has thresholds.",
      phrase`leave out ${option("intercept", false)}, 0 + and - 1`,
    );
  }
  const metric = options.cv?.metric;
  if (metric && !definition.metrics.includes(metric)) {
    refuseOption(`The metric ${metric} ${notFor}.`, `use ${quoteList(definition.metrics)}`);
  }
}
