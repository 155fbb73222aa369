// The tables of text and cross-validated fits, which are alike in every style.
import type { Candidate, Summary } from "../../results/summary.js";
import { MEASURES } from "./evaluation.js";
import { outcomeName } from "./names.js";
import { setting, significant } from "./numbers.js";
import { type Entry, type Section, tableOf } from "./section.js";

const MOST_WORDS = 10;

/** The penalty that cross-validation chose, and the largest that does nearly as well. */
export function crossValidationTable({ crossValidation }: Summary): Section[] {
  if (!crossValidation) return [];
  const { metric, folds, candidates, best, oneStandardError } = crossValidation;
  const rowOf = (name: string, { l1, l2, mean, se }: Candidate): Entry[] => [
    name,
    ...[l1, l2].map((penalty) => (penalty ? setting(penalty) : "")),
    ...[mean, se].map(significant),
  ];
  return tableOf(
    `Cross-validation: ${candidates.length} penalties, ${folds === 1 ? "one holdout" : `${folds} folds`}`,
    ["Choice", "l1", "l2", MEASURES[metric], "Std. error"],
    [rowOf("Best (used)", best), rowOf("Within one standard error", oneStandardError)],
  );
}

/** For each class, the words that speak most for it. */
export function tellingWordsTable(summary: Summary): Section[] {
  const rows = (summary.tellingWords ?? []).map(({ outcome, words }) => {
    const strongest = words.slice(0, MOST_WORDS).map((row) => row.word);
    return [outcomeName(summary, outcome), strongest.join(", ") || "(none)"];
  });
  const note = "summary() (--json) has their coefficients.";
  return tableOf("Most telling words", [summary.outcome, "Words, strongest first"], rows, [note], 2);
}
