// What a report says of how well a model predicts: on test rows, or corrected by the bootstrap.

import { present } from "../../core/present.js";
import type { Evaluation } from "../../results/summary.js";
import type { Performance as Measures, Validation } from "../../results/validation.js";
import type { EvaluationOptions } from "../../validation/evaluation-options.js";
import type { Data } from "../inputs/observations.js";
import { confidenceLevel } from "../tables/estimates.js";
import { listed } from "../tables/names.js";
import { counted, magnitudeOf, withDecimals } from "../tables/numbers.js";
import type { Note, Section } from "../tables/section.js";

const HOLDOUTS = { random: "drawn at random and held out", latest: "the latest and were held out" };

/** A model's test on some rows. */
export interface Tested {
  evaluation: Evaluation;
  tables: Section[];
  /** The rows, unless they were streamed, and the options that they were evaluated with. */
  rows: Data | undefined;
  options?: EvaluationOptions | undefined;
  /** How the rows were chosen, if they were held out from the study's own. */
  holdout?: keyof typeof HOLDOUTS | undefined;
}

/** The evidence on a model's predictions. */
export interface Performance {
  test?: Tested | undefined;
  validation?: Validation | undefined;
}

const NAMES: Record<keyof Measures, string> = {
  auc: "the AUC",
  brier: "the Brier score",
  calibrationSlope: "the calibration slope",
  rmse: "the root mean squared error",
  rSquared: "R²",
};

/** Three decimals; or, for an error that may be of any size, three significant digits. */
function written(value: number, key?: keyof Measures): string {
  const needed = 2 - magnitudeOf(value);
  return withDecimals(value, key === "rmse" ? Math.max(0, needed) : key === "brier" ? Math.max(3, needed - 1) : 3);
}

/** As in `the AUC was 0.712`, for each measure that there is. `remark` gives what follows in brackets. */
function clauses(measures: Measures, remark: (key: keyof Measures) => Note): string[] {
  return (Object.keys(NAMES) as (keyof Measures)[]).flatMap((key) => {
    const value = measures[key];
    if (value === undefined || !Number.isFinite(value)) return [];
    return `${NAMES[key]} was ${written(value, key)}${remark(key) ? ` (${remark(key)})` : ""}`;
  });
}

/** The main measures of an evaluation, in one sentence. */
export function testSentence({ evaluation, options }: Tested): Note {
  const { cases, aucLower, aucUpper, calibration, levels = [] } = evaluation;
  const interval =
    aucLower !== undefined &&
    aucUpper !== undefined &&
    `${confidenceLevel({ confidence: options?.confidence ?? 0.95 })} CI ${written(aucLower)} to ${written(aucUpper)}`;
  const remarks: Partial<Record<keyof Measures, Note>> = {
    auc: levels.length > 2 ? "the mean of each level against the rest" : interval,
    calibrationSlope: calibration?.intercept !== undefined && `intercept ${written(calibration.intercept)}`,
  };
  const measures = { ...evaluation, calibrationSlope: calibration?.slope } as Measures;
  const all = clauses(measures, (key) => remarks[key]);
  return all.length > 0 && `In ${counted(cases.used, "test row")}, ${listed(all)}.`;
}

/** The sentences of the results. */
export function performanceSentences({ test, validation }: Performance): string[] {
  const corrected = validation
    ? clauses(validation.corrected, (key) => `apparent ${written(validation.apparent[key] ?? NaN, key)}`)
    : [];
  return present([corrected.length > 0 && `Corrected for optimism, ${listed(corrected)}.`, test && testSentence(test)]);
}

/** The sentences of the methods. */
export function performanceMethods({ test, validation }: Performance): Note[] {
  return [
    validation &&
      `We validated the model internally in ${counted(validation.resamples, "bootstrap sample")}, and repeated every step of the fit in each.`,
    test &&
      `We assessed the model's predictions in a test set of ${counted(test.evaluation.cases.used, "row")}${test.holdout ? `, which were ${HOLDOUTS[test.holdout]} from the fit` : ""}.`,
  ];
}
