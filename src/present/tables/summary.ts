import type { Summary } from "../../results/summary.js";
import { inferenceNotes } from "./estimates.js";
import { isPenalised, overview } from "./overview.js";
import { plainTables } from "./plain.js";
import { prose, type Section, warningNotes } from "./section.js";
import { crossValidationTable, tellingWordsTable } from "./selection.js";
import { logisticTables } from "./spss/logistic.js";
import { nomregTables } from "./spss/nomreg.js";
import { plumTables } from "./spss/plum.js";
import { regressionTables } from "./spss/regression.js";
import { type StatisticTables, tablesAt } from "./statistic.js";

const procedures = { binary: logisticTables, multinomial: nomregTables, ordinal: plumTables, linear: regressionTables };

/** All that is printed of a fit, in order. */
export function summarySections(summary: Summary, statistics: readonly StatisticTables[]): Section[] {
  // SPSS's tables are made of tests, which a fit without inference has not.
  const isSpss = summary.style === "spss" && summary.inference !== "none" && !isPenalised(summary);
  return [
    ...overview(summary),
    ...crossValidationTable(summary),
    ...(isSpss ? procedures[summary.model](summary) : plainTables(summary, statistics)),
    ...tablesAt("extra", summary, statistics),
    ...tellingWordsTable(summary),
    ...prose(inferenceNotes(summary)),
    ...warningNotes(summary.warnings),
  ];
}
