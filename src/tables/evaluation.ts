import type { Label } from "../core/data.js";
import type { Evaluation } from "../core/summary.js";
import { confusionTable } from "./counts.js";
import { count, significant } from "./numbers.js";
import { listValues, type Section, tabulate, warningNotes } from "./section.js";

/** The measures of an evaluation, and their names in print. */
export const MEASURES = {
  errorRate: "Error rate",
  baselineErrorRate: "Baseline error rate",
  logLoss: "Log loss",
  auc: "AUC",
  rmse: "RMSE",
  rSquared: "R²",
};

/** The keys of `MEASURES`, in order. */
export const measureKeys = Object.keys(MEASURES) as (keyof typeof MEASURES)[];

/** All that is printed of an evaluation. `nameOf` gives a level's label. */
export function evaluationSections(
  evaluation: Evaluation,
  title = "Evaluation",
  nameOf: (level: Label) => string = String,
): Section[] {
  const { cases, levels = [], classes = [] } = evaluation;
  return [
    ...listValues(
      title,
      [
        ["Rows scored", count(cases.used)],
        ["Rows dropped", cases.dropped > 0 && count(cases.dropped)],
        ...measureKeys.map((key): [string, string | undefined] => [MEASURES[key], significant(evaluation[key])]),
      ],
      [evaluation.baselineErrorRate !== undefined && "The baseline always guesses the commonest level of these rows."],
    ),
    ...confusionTable(
      "Confusion matrix",
      ["Observed \\ predicted", "Correct", "All"],
      levels.map(nameOf),
      evaluation.confusion,
    ),
    ...tabulate(
      "Classes",
      classes,
      [["Level", (row) => nameOf(row.level)]],
      [
        ["Cases", (row) => count(row.support)],
        ["Precision", (row) => significant(row.precision)],
        ["Recall", (row) => significant(row.recall)],
        ["F1", (row) => significant(row.f1)],
      ],
    ),
    ...warningNotes(evaluation.warnings),
  ];
}
