// The two shapes of table that the plain style and the extras of either style are made of.

import { INTERCEPT } from "../../families/levels.js";
import type { Estimate, Summary, Test } from "../../results/summary.js";
import { confidenceLevel } from "./estimates.js";
import { splitName, termName } from "./names.js";
import { count, pValue, significant } from "./numbers.js";
import { ratiosOf, ratioWords } from "./ratios.js";
import { type Note, type Section, tableOf } from "./section.js";

/** Named tests, all by chi-square or all by F. */
export function testTable(
  title: string,
  tests: (Test & { term: string })[] = [],
  notes?: Note[],
  heading = "Term",
): Section[] {
  return tableOf(
    title,
    [heading, tests[0]?.dfResidual === undefined ? "Chi-square" : "F", "df", "Residual df", "p"],
    tests.map((test) => [
      test.term,
      significant(test.statistic),
      count(test.df),
      count(test.dfResidual),
      pValue(test.p),
    ]),
    notes,
  );
}

/**
 * Estimates by term, and by the level or threshold that they belong to if they have one. `shows` chooses the estimate
 * with its error, test and limits; those with the standardised slope or the odds ratio; or the odds ratio with limits.
 */
export function estimateTable(
  summary: Summary,
  title: string,
  estimates: Estimate[] = [],
  notes?: Note[],
  shows: "tests" | "effects" | "ratios" = "tests",
): Section[] {
  const limits = ["Lower", "Upper"].map((side) => `${side} ${confidenceLevel(summary)}`);
  const ratioName = ratioWords(summary)?.name ?? "";
  const header =
    shows === "ratios"
      ? [ratioName, ...limits]
      : [
          "Estimate",
          "Std. error",
          summary.dfResidual === undefined ? "z" : "t",
          "p",
          ...limits,
          "Standardised",
          ratioName,
        ];
  const rows = estimates.map((row) => [
    row.outcome === undefined ? "" : splitName(summary, row.outcome),
    termName(summary, row.term),
    ...(shows === "ratios"
      ? ratiosOf(summary, row).map(significant)
      : [
          ...[row.estimate, row.se, row.statistic].map(significant),
          pValue(row.p),
          ...[row.lower, row.upper].map(significant),
          ...(shows === "effects" && row.term !== INTERCEPT
            ? [row.standardized, ratiosOf(summary, row)[0]].map(significant)
            : []),
        ]),
  ]);
  return tableOf(title, ["Outcome", "Term", ...header], rows, notes, 2);
}
