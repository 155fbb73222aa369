import { INTERCEPT } from "../../families/levels.js";
import type { Estimate, Summary } from "../../results/summary.js";
import { estimateTable, intervalHeadings, testTable } from "./common.js";
import { levelCounts } from "./counts.js";
import { SCALE_NOTE, shownCoefficients } from "./estimates.js";
import { splitName } from "./names.js";
import { significant } from "./numbers.js";
import { type Explanation, ratiosOf, ratioWords } from "./ratios.js";
import { type Column, listValues, type Section, tableOf } from "./section.js";
import { type StatisticTables, tablesAt } from "./statistic.js";

/** The tables of the plain style. */
export function plainTables(
  summary: Summary,
  statistics: readonly StatisticTables[],
  explanation: Explanation,
): Section[] {
  const thresholds = summary.thresholds?.map((row) => ({ ...row, term: splitName(summary, row.term) }));
  return [
    ...tableOf(
      "Cases",
      ["Variable", "Level", summary.trials ? "Trials" : summary.weights ? "Weight" : "Rows", "Share"],
      levelCounts(summary),
      [],
      2,
    ),
    ...estimateTable(summary, "Thresholds", thresholds),
    ...coefficientTables(summary, explanation),
    ...estimateTable(summary, "Scale", summary.scale, [SCALE_NOTE]),
    ...tablesAt("terms", summary, statistics),
    ...tablesAt("tests", summary, statistics),
    ...modelTests(summary, statistics),
    ...listValues(
      "Fit",
      statistics.flatMap(({ measures }) => measures?.(summary) ?? []),
      statistics.map(({ measuresNote }) => measuresNote?.(summary)),
    ),
    ...tablesAt("fit", summary, statistics),
  ];
}

function coefficientTables(summary: Summary, explanation: Explanation): Section[] {
  const { shown, notes } = shownCoefficients(summary);
  const { reading, hasIntervals, areCoefficients, ratioTable } = explanation;
  const ratioName = ratioWords(summary)?.name ?? "";
  const besideCoefficients = (heading: string, numberOf: (row: Estimate) => number | undefined): Column<Estimate> => [
    heading,
    (row) => (row.term === INTERCEPT ? "" : significant(numberOf(row))),
  ];
  // Ratios with their intervals would make one table too wide for a terminal.
  const ratios =
    hasIntervals || !areCoefficients
      ? ratioTable(`${ratioName}s`, [ratioName, ...intervalHeadings(summary)], significant)
      : [];
  if (ratios.length > 0) return [...estimateTable(summary, "Coefficients", shown, notes), ...ratios];
  const more = [
    besideCoefficients("Standardised", (row) => row.standardized),
    ...(areCoefficients ? [besideCoefficients(ratioName, (row) => ratiosOf(summary, row)[0])] : []),
  ];
  return estimateTable(summary, "Coefficients", shown, [...notes, reading, ...explanation.curveNotes], more);
}

function modelTests(summary: Summary, statistics: readonly StatisticTables[]): Section[] {
  const named = statistics.flatMap((statistic) => statistic.modelTests?.(summary) ?? []);
  const rows = named.flatMap(([term, test]) => (test ? { ...test, term } : []));
  const reading =
    "A small p speaks for the predictors in the test against the null model, and against the model in the others.";
  return testTable("Tests of the model", rows, [rows.length > 1 && reading], "Test");
}
