// Options that are each valid but do not apply together. None is ignored in silence.
import { refuseOption } from "../core/error.js";
import type { ModelKind } from "../scoring/probabilities.js";
import type { FitOptions } from "./options.js";

function refuseAny(options: FitOptions, names: readonly (keyof FitOptions)[], reason: string): void {
  for (const name of names) if (options[name] !== undefined) refuseOption(`Option ${name} ${reason}.`);
}

export function checkCombination(options: FitOptions): void {
  const { solver = "auto", cv } = options;
  if (solver === "auto")
    refuseAny(options, ["rate", "decay", "epochs", "batchSize", "init", "shuffle"], 'needs solver "gd" or "sgd"');
  else refuseAny(options, ["maxIterations"], "is for the default solver; gd and sgd take epochs");
  if (solver === "gd") refuseAny(options, ["batchSize"], 'needs solver "sgd", since gd takes all rows as one batch');
  if (options.rate === 0 && !options.decay)
    refuseOption("With rate 0 and no decay the weights never move. Raise rate, or leave it out.");
  if (cv?.folds && cv.holdout) refuseOption("Option cv takes folds or holdout, not both.");
}

export function checkForShape(options: FitOptions, hasFormula: boolean): void {
  const group = options.cv?.group;
  if (group !== undefined && (typeof group === "string") !== hasFormula) {
    refuseOption(
      "Option cv.group is a column's name with a formula, and an array of one value for each row with { x, y }.",
    );
  }
  if (hasFormula) return;
  refuseAny(options, ["weights"], "names a table's column; with arrays, give { x, y, weights }");
  refuseAny(options, ["factors"], "names a table's columns, so it needs a formula");
  const stray = typeof options.reference === "object" && Object.keys(options.reference).some((name) => name !== "y");
  if (stray) refuseOption('With { x, y }, option reference can name only the outcome, "y".');
}

export function checkForKind(
  options: FitOptions,
  kind: ModelKind,
  data: { hasOffset: boolean; intercept: boolean; outcomeName: string },
): void {
  const notFor = `does not apply to this ${kind} model`;
  if (kind !== "binary") refuseAny(options, ["positive"], `${notFor}; it names a binary model's event`);
  if (kind === "linear") refuseAny(options, ["link", "order", "classWeights"], notFor);
  if (kind === "multinomial" && (options.link ?? "logit") !== "logit")
    refuseOption(`Option link ${notFor}, which is always softmax.`);
  if (kind === "multinomial" && data.hasOffset)
    refuseOption("A multinomial model takes no offset, since adding it to every score changes nothing.");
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
