import type { Summary } from "../../results/summary.js";
import { inferenceNotes } from "./estimates.js";
import { isPenalised } from "./facts.js";
import { wordsOf } from "./families/registry.js";
import { overview } from "./overview.js";
import { plainTables } from "./plain.js";
import { readingOf } from "./reading.js";
import { prose, type Section, warningNotes } from "./section.js";
import { crossValidationTable, tellingWordsTable } from "./selection.js";
import { type StatisticTables, tablesAt } from "./statistic.js";

/** All that is printed of a fit, in order. */
export function summarySections(summary: Summary, statistics: readonly StatisticTables[]): Section[] {
  // SPSS's tables are made of tests, which a fit without inference has not.
  const isSpss = summary.style === "spss" && summary.inference !== "none" && !isPenalised(summary);
  const reading = readingOf(summary);
  const spssTables = isSpss ? wordsOf(summary).spssTables?.(summary, reading) : undefined;
  return [
    ...overview(summary),
    ...crossValidationTable(summary),
    ...(spssTables ?? plainTables(summary, statistics, reading)),
    ...tablesAt("extra", summary, statistics),
    ...tellingWordsTable(summary),
    ...prose(inferenceNotes(summary)),
    ...warningNotes(summary.warnings),
  ];
}
