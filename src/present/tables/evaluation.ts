import type { Label } from "../../core/data.js";
import type { Evaluation, Summary } from "../../results/summary.js";
import { confusionTable } from "./counts.js";
import { outcomeName } from "./names.js";
import { count, setting, significant } from "./numbers.js";
import { listValues, type Section, tableOf } from "./section.js";

/** The measures of an evaluation, and their names in print. */
export const MEASURES = {
  errorRate: "Error rate",
  baselineErrorRate: "Baseline error rate",
  hammingLoss: "Hamming loss",
  microF1: "F1, of all labels together",
  macroF1: "F1, mean of the labels",
  logLoss: "Log loss",
  brier: "Brier score",
  auc: "AUC",
  averagePrecision: "Average precision",
  sensitivity: "Sensitivity",
  specificity: "Specificity",
  rmse: "RMSE",
  rSquared: "R²",
  deviance: "Mean deviance",
};

/** The keys of `MEASURES`, in order. */
export const measureKeys = Object.keys(MEASURES) as (keyof typeof MEASURES & keyof Evaluation)[];

/** The tables of an evaluation, under the labels of a fit. Its warnings are the caller's to show. */
export function evaluationSections(evaluation: Evaluation, title: string, summary: Summary): Section[] {
  const nameOf = (level: Label): string => outcomeName(summary, level);
  const { cases, levels = [], classes = [], aucLower, aucUpper, calibration, thresholds = [] } = evaluation;
  return [
    ...listValues(
      title,
      [
        ["Rows scored", count(cases.used)],
        ["Rows outside the subset", !!cases.outsideSubset && count(cases.outsideSubset)],
        ["Rows dropped", cases.dropped > 0 && count(cases.dropped)],
        ...measureKeys.flatMap((key) => [
          [MEASURES[key], significant(evaluation[key])],
          ...(key === "auc"
            ? [
                ["AUC, lower limit", significant(aucLower)],
                ["AUC, upper limit", significant(aucUpper)],
              ]
            : []),
        ]),
        ["Calibration intercept", significant(calibration?.intercept)],
        ["Calibration slope", significant(calibration?.slope)],
      ],
      [evaluation.baselineErrorRate !== undefined && "The baseline always guesses the commonest level of these rows."],
    ),
    ...confusionTable("Confusion matrix", levels.map(nameOf), evaluation.confusion),
    ...tableOf(
      "Classes",
      ["Level", "Cases", "Precision", "Recall", "F1"],
      classes.map((row) => [
        nameOf(row.level),
        count(row.support),
        ...[row.precision, row.recall, row.f1].map(significant),
      ]),
    ),
    ...tableOf(
      "Thresholds",
      ["Threshold", "Sensitivity", "Specificity", "Precision", "Net benefit", "Treat all"],
      thresholds.map((row) => [
        setting(row.threshold),
        ...[row.sensitivity, row.specificity, row.precision, row.netBenefit, row.netBenefitAll].map(significant),
      ]),
    ),
  ];
}
