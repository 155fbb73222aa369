// The two shapes of table that the plain style and the extras of either style are made of.

import type { Estimate, Summary, Test } from "../../results/summary.js";
import { confidenceLevel } from "./estimates.js";
import { splitName, termName } from "./names.js";
import { count, pValue, significant } from "./numbers.js";
import { type Column, type Note, type Section, tableByColumns, tableOf } from "./section.js";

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

/** The headings of a confidence interval. */
export function intervalHeadings(summary: Summary): string[] {
  return ["Lower", "Upper"].map((side) => `${side} ${confidenceLevel(summary)}`);
}

/** Estimates by term, and by the level or threshold that they belong to if they have one. `more` columns come last. */
export function estimateTable(
  summary: Summary,
  title: string,
  estimates: Estimate[] = [],
  notes?: Note[],
  more: Column<Estimate>[] = [],
): Section[] {
  const [lower, upper] = intervalHeadings(summary);
  return tableByColumns(
    title,
    estimates,
    [
      ["Outcome", ({ outcome }) => (outcome === undefined ? "" : splitName(summary, outcome))],
      ["Term", ({ term }) => termName(summary, term)],
    ],
    [
      ["Estimate", (row) => significant(row.estimate)],
      ["Std. error", (row) => significant(row.se)],
      [statisticName(summary, estimates), (row) => significant(row.statistic)],
      ["p", (row) => pValue(row.p)],
      [lower, (row) => significant(row.lower)],
      [upper, (row) => significant(row.upper)],
      ...more,
    ],
    notes,
  );
}

/** Beside a profile interval the statistic is the signed root of the likelihood ratio's. Marginal effects have none. */
function statisticName({ dfResidual, interval, marginalEffects, survey }: Summary, estimates: Estimate[]): string {
  if (dfResidual !== undefined || survey) return "t";
  return interval && estimates !== marginalEffects ? "LR z" : "z";
}
