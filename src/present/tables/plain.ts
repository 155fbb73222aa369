import { INTERCEPT } from "../../families/levels.js";
import type { Summary } from "../../results/summary.js";
import { estimateTable, testTable } from "./common.js";
import { levelCounts } from "./counts.js";
import { direction, SCALE_NOTE, shownCoefficients } from "./estimates.js";
import { splitName } from "./names.js";
import { listValues, type Section, tableOf } from "./section.js";
import { type StatisticTables, tablesAt } from "./statistic.js";

/** The tables of the plain style. */
export function plainTables(summary: Summary, statistics: readonly StatisticTables[]): Section[] {
  const thresholds = summary.thresholds?.map((row) => ({ ...row, term: splitName(summary, row.term) }));
  return [
    ...tableOf(
      "Cases",
      ["Variable", "Level", summary.weights ? "Weight" : "Rows", "Share"],
      levelCounts(summary),
      [],
      2,
    ),
    ...estimateTable(summary, "Thresholds", thresholds),
    ...coefficientTables(summary),
    ...estimateTable(summary, "Scale", summary.scale, [SCALE_NOTE]),
    ...tablesAt("terms", summary, statistics),
    ...modelTests(summary, statistics),
    ...listValues(
      "Fit",
      statistics.flatMap(({ measures }) => measures?.(summary) ?? []),
    ),
    ...tablesAt("fit", summary, statistics),
  ];
}

function coefficientTables(summary: Summary): Section[] {
  const { shown, notes } = shownCoefficients(summary);
  const slopes = shown.filter((row) => row.term !== INTERCEPT);
  const reading = direction(summary, shown);
  // Odds ratios with limits would make one table too wide for a terminal.
  return slopes.some((row) => (row.oddsRatioLower ?? row.oddsRatioUpper) !== undefined)
    ? [
        ...estimateTable(summary, "Coefficients", shown, notes),
        ...estimateTable(summary, "Odds ratios", slopes, [reading], "odds"),
      ]
    : estimateTable(summary, "Coefficients", shown, [...notes, reading], "effects");
}

function modelTests(summary: Summary, statistics: readonly StatisticTables[]): Section[] {
  const named = statistics.flatMap((statistic) => statistic.modelTests?.(summary) ?? []);
  const rows = named.flatMap(([term, test]) => (test ? { ...test, term } : []));
  const reading =
    "A small p speaks for the predictors in the test against the null model, and against the model in the others.";
  const notes = statistics.map(({ modelTestNote }) => modelTestNote?.(summary));
  return testTable("Tests of the model", rows, [rows.length > 1 && reading, ...notes], "Test");
}
