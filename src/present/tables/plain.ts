import { INTERCEPT } from "../../families/levels.js";
import type { Summary } from "../../results/summary.js";
import { estimateTable, testTable } from "./common.js";
import { levelCounts } from "./counts.js";
import { SCALE_NOTE, shownCoefficients } from "./estimates.js";
import { splitName } from "./names.js";
import { ratiosOf, ratioWords } from "./ratios.js";
import { listValues, type Note, type Section, tableOf } from "./section.js";
import { type StatisticTables, tablesAt } from "./statistic.js";

/** The tables of the plain style. */
export function plainTables(summary: Summary, statistics: readonly StatisticTables[], reading: Note): Section[] {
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
    ...coefficientTables(summary, reading),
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

function coefficientTables(summary: Summary, reading: Note): Section[] {
  const { shown, notes } = shownCoefficients(summary);
  const slopes = shown.filter((row) => row.term !== INTERCEPT);
  // Ratios with limits would make one table too wide for a terminal.
  return slopes.some((row) =>
    ratiosOf(summary, row)
      .slice(1)
      .some((limit) => limit !== undefined),
  )
    ? [
        ...estimateTable(summary, "Coefficients", shown, notes),
        ...estimateTable(summary, `${ratioWords(summary)?.name}s`, slopes, [reading], "ratios"),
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
