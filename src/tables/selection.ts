// The tables of text and cross-validated fits, which are alike in every style.
import type { Candidate, Summary } from "../core/summary.js";
import { MEASURES } from "./evaluation.js";
import { outcomeName } from "./names.js";
import { setting, significant } from "./numbers.js";
import { type Section, tabulate } from "./section.js";

const MOST_WORDS = 10;

/** The penalty that cross-validation chose, and the largest that does nearly as well. */
export function crossValidationTable({ crossValidation }: Summary): Section[] {
  if (!crossValidation) return [];
  const { metric, folds, candidates, best, oneStandardError } = crossValidation;
  const choices = [
    { name: "Best (used)", ...best },
    { name: "Within one standard error", ...oneStandardError },
  ];
  const penalty = (name: "l1" | "l2") => (row: Candidate) => (row[name] > 0 ? setting(row[name]) : "");
  return tabulate(
    `Cross-validation: ${candidates.length} penalties, ${folds === 1 ? "one holdout" : `${folds} folds`}`,
    choices,
    [["Choice", (row) => row.name]],
    [
      ["l1", penalty("l1")],
      ["l2", penalty("l2")],
      [MEASURES[metric], (row) => significant(row.mean)],
      ["Std. error", (row) => significant(row.se)],
    ],
  );
}

/** For each class, the words that speak most for it. */
export function tellingWordsTable(summary: Summary): Section[] {
  return tabulate(
    "Most telling words",
    summary.tellingWords ?? [],
    [
      [summary.outcome, (row) => outcomeName(summary, row.outcome)],
      [
        "Words, strongest first",
        ({ words }) =>
          words
            .slice(0, MOST_WORDS)
            .map((row) => row.word)
            .join(", ") || "(none)",
      ],
    ],
    [],
    ["summary() (--json) has their coefficients."],
  );
}
