// From linear predictors, row by row, to probabilities, means and classes.

import { refuseData, refuseOption } from "../core/error.js";
import { likeliest, TIE } from "../core/metrics.js";
import { checkOptions } from "../core/options.js";
import { omitOption, option, phrase, quote, rowAt, useOption } from "../core/wording.js";
import type { Design } from "../design/design.js";
import type { ModelParameters } from "./parameters.js";
import { type PredictOptions, predictOptions, type ScoringOptions } from "./scoring-options.js";

/** The checked options of `predict`, with the model's own threshold as the default. */
export function checkPredictOptions(
  { event, family, threshold }: ModelParameters,
  given: PredictOptions | undefined,
): PredictOptions {
  const options = checkOptions(predictOptions, given);
  if (options.threshold === undefined) return threshold === undefined ? options : { ...options, threshold };
  if (event !== undefined || family.isMultiLabel) return options;
  refuseOption(
    phrase`Option ${option("threshold")} is only for a binary or multi-label model.`,
    omitOption("threshold"),
    {
      advice: ["use predictProba for other rules"],
      fix: { call: "predictProba" },
    },
  );
}

/** Refuses a model of matched sets, whose intercepts were conditioned out. */
export function checkHasProbabilities(design: Design | undefined): void {
  if (design?.grouping?.kind !== "sets") return;
  refuseOption(
    `A model with ${quote(design.grouping.printed)} has no intercept, and so no probabilities or classes.`,
    {
      advice: ["use predictScores, whose differences within a set are log odds ratios"],
      fix: { call: "predictScores" },
    },
    "report its odds ratios, since probabilities need a sample that is not matched",
  );
}

/** For each row, the probability of each of `levels`, or the mean. */
export function fittedValuesOf(
  { family, event, intercepts, design }: ModelParameters,
  linearPredictors: Float64Array,
  options: ScoringOptions,
): Float64Array {
  checkHasProbabilities(design);
  const { predictors } = family;
  const rows = linearPredictors.length / predictors;
  const width = family.levels || 1;
  const eta = new Float64Array(predictors);
  const fitted = new Float64Array(rows * width);
  for (let row = 0; row < rows; row++) {
    for (let c = 0; c < predictors; c++) eta[c] = linearPredictors[row * predictors + c];
    const start = row * width;
    family.writeFitted(eta, intercepts, fitted, start);
    if (event !== 0) continue;
    const ofEvent = fitted[start + 1];
    fitted[start + 1] = fitted[start];
    fitted[start] = ofEvent;
  }
  if (family.hasScale) dropNegativeProbabilities(fitted, width, options);
  return fitted;
}

/** A probability that only rounding puts above the threshold is a tie, which is not the event. */
export function cutFor(threshold = 0.5): number {
  return threshold + TIE * Math.min(threshold, 1 - threshold);
}

/** For each probability of a multi-label model, 1 if its label is predicted. */
export function predictedLabels(probabilities: Float64Array, threshold: number | undefined): Uint8Array {
  const cut = cutFor(threshold);
  return Uint8Array.from(probabilities, (probability) => Number(probability > cut));
}

/** The index of each row's predicted level, or -1 if a predictor is missing. */
export function predictedLevels(
  { family, event }: ModelParameters,
  linearPredictors: Float64Array,
  probabilities: () => Float64Array,
  threshold: number | undefined,
): Int32Array {
  const { levels } = family;
  // A softmax ranks the levels as their linear predictors do.
  const merits = family.isShiftInvariant ? linearPredictors : probabilities();
  const cut = cutFor(threshold);
  const indices = new Int32Array(merits.length / levels);
  for (let row = 0; row < indices.length; row++) {
    if (Number.isNaN(merits[row * levels])) indices[row] = -1;
    else if (event === undefined) indices[row] = likeliest(merits, levels, row);
    else indices[row] = event ^ Number(merits[2 * row + event] <= cut);
  }
  return indices;
}

/** Where the lines of nominal terms have crossed, a row is refused, or made missing if the options say so. */
function dropNegativeProbabilities(
  probabilities: Float64Array,
  levels: number,
  { unseenLevels }: ScoringOptions,
): void {
  for (let k = 0; k < probabilities.length; k++) {
    if (!(probabilities[k] < 0)) continue;
    const row = Math.floor(k / levels);
    if (unseenLevels !== "missing") {
      refuseData(
        phrase`Nominal terms give ${rowAt(row)} a negative probability.`,
        "remove it",
        useOption("unseenLevels", "missing"),
      );
    }
    probabilities.fill(NaN, row * levels, (row + 1) * levels);
  }
}
