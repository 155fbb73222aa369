// Options that are each valid but do not apply together. None is ignored in silence.
import { refuseOption } from "../core/error.js";
import type { ModelKind } from "../scoring/probabilities.js";
import type { FitOptions } from "./options.js";

const ERRORS = ["covariance", "cluster", "interval"] as const;
const ESTIMATORS = ["firth", "scale", "nominal"] as const;

/** Values that ask for nothing, and so go with any other option. */
const USUAL: FitOptions = { covariance: "model", interval: "wald", firth: false };

function isAsked(options: FitOptions, name: keyof FitOptions): boolean {
  return options[name] !== undefined && options[name] !== USUAL[name];
}

function refuseAny(options: FitOptions, names: readonly (keyof FitOptions)[], reason: string): void {
  for (const name of names) if (isAsked(options, name)) refuseOption(`Option ${name} ${reason}.`);
}

/** Whether an option asks for something that needs the covariance. */
export function asksForErrors(options: FitOptions): boolean {
  return options.marginalEffects || ERRORS.some((name) => isAsked(options, name));
}

/** `isSingle` is false for paths and cross-validation, which always have a penalty. */
export function checkInference(options: FitOptions, isSingle: boolean): void {
  if (!isSingle || options.l1 || options.l2)
    refuseAny(options, [...ERRORS, ...ESTIMATORS], "is for a fit without a penalty; leave one out");
  if (options.inference === "none") refuseAny(options, ERRORS, 'needs inference other than "none"');
  if ((options.solver ?? "auto") !== "auto" || options.trace)
    refuseAny(options, ESTIMATORS, "takes neither solver nor trace; leave those out");
  if (options.firth) refuseAny(options, ["scale", "nominal"], "does not go with firth; leave one out");
  if (options.interval === "profile")
    refuseAny(options, ["covariance", "cluster"], "does not apply to profile limits; leave one out");
  if (options.covariance === "model" || options.covariance === "hc3")
    refuseAny(options, ["cluster"], 'takes covariance "hc0" or "hc1"');
}

/** For weights that are not frequencies. */
export function checkWithoutLikelihood({ firth, interval, covariance }: FitOptions): void {
  if (firth || interval === "profile" || covariance === "model") {
    const name = firth ? "firth" : interval === "profile" ? 'interval: "profile"' : 'covariance: "model"';
    refuseOption(
      `Option ${name} needs a likelihood, which sampling weights and classWeights do not give; leave it out.`,
    );
  }
}

/** The options of the solvers and of cross-validation. */
export function checkCombination(options: FitOptions): void {
  const { solver = "auto", cv } = options;
  if (solver === "auto")
    refuseAny(options, ["rate", "decay", "epochs", "batchSize", "init", "shuffle"], 'needs solver "gd" or "sgd"');
  else refuseAny(options, ["maxIterations"], "is for the default solver; gd and sgd take epochs");
  if (solver === "gd") refuseAny(options, ["batchSize"], 'needs solver "sgd"');
  if (options.rate === 0 && !options.decay)
    refuseOption("Option rate is 0, and there is no decay. Raise rate, or leave it out.");
  if (cv?.folds && cv.holdout) refuseOption("Option cv takes folds or holdout, not both.");
}

/** The options that differ between a table and arrays. */
export function checkForShape(options: FitOptions, hasFormula: boolean): void {
  for (const [name, given] of Object.entries({ "cv.group": options.cv?.group, cluster: options.cluster })) {
    if (given !== undefined && (typeof given === "string") !== hasFormula) {
      refuseOption(
        `Option ${name} is a column's name with a formula, and an array of one value for each row with { x, y }.`,
      );
    }
  }
  if (hasFormula) return;
  refuseAny(options, ["weights"], "names a table's column; with arrays, give { x, y, weights }");
  refuseAny(options, ["factors", "scale", "nominal"], "names a table's columns, so it needs a formula");
  const stray = typeof options.reference === "object" && Object.keys(options.reference).some((name) => name !== "y");
  if (stray) refuseOption('With { x, y }, option reference can name only the outcome, "y".');
}

/** The options that only some kinds of model take. */
export function checkForKind(
  options: FitOptions,
  kind: ModelKind,
  data: { hasOffset: boolean; intercept: boolean; outcomeName: string },
): void {
  const notFor = `does not apply to this ${kind} model`;
  if (kind !== "binary") refuseAny(options, ["positive"], `${notFor}; it names a binary model's event`);
  if (kind !== "ordinal") refuseAny(options, ["scale", "nominal"], `${notFor}; set model to "ordinal"`);
  if (kind === "linear") refuseAny(options, ["firth"], `${notFor}; leave it out`);
  if (options.covariance === "hc3" && kind !== "linear" && kind !== "binary")
    refuseOption(`Option covariance: "hc3" ${notFor}, which has no hat matrix; use "hc1".`);
  if (kind === "linear") refuseAny(options, ["link", "order", "classWeights"], notFor);
  if (kind === "multinomial" && (options.link ?? "logit") !== "logit")
    refuseOption(`Option link ${notFor}, which is always softmax.`);
  if (kind === "multinomial" && data.hasOffset) refuseOption("A multinomial model takes no offset; leave it out.");
  if (kind === "ordinal" && !data.intercept)
    refuseOption("An ordinal model always has thresholds. Leave out intercept: false, 0 + and - 1.");
  if (
    kind !== "multinomial" &&
    typeof options.reference === "object" &&
    Object.hasOwn(options.reference, data.outcomeName)
  ) {
    refuseOption(`A reference level for the outcome ${notFor}. Use positive or order.`);
  }
  const metric = options.cv?.metric;
  if (metric && (metric === "rmse") !== (kind === "linear")) refuseOption(`The metric ${metric} ${notFor}.`);
}
