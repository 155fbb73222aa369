import type { Vocabulary } from "../../core/wording.js";
import type { Effects } from "../../results/effects.js";
import type { Summary } from "../../results/summary.js";
import { explanationOf } from "./effects/explanation.js";
import { inferenceNotes } from "./estimates.js";
import { isPenalised } from "./facts.js";
import { wordsOf } from "./families/registry.js";
import { overview } from "./overview.js";
import { plainTables } from "./plain.js";
import { prose, type Section } from "./section.js";
import { crossValidationTable, tellingWordsTable } from "./selection.js";
import { type StatisticTables, tablesAt } from "./statistic.js";

/** What the tables need besides a summary. */
export interface TableInputs {
  effects: Effects;
  statistics: readonly StatisticTables[];
  /** How the notes name an option. */
  vocabulary?: Vocabulary | undefined;
}

/** All tables of a fit, in order. */
export function summarySections(summary: Summary, { effects, statistics, vocabulary }: TableInputs): Section[] {
  // SPSS's tables need standard errors and tests, and its procedures assume independent rows.
  const hasDesign = summary.matched || summary.random || summary.survey;
  const isSpss = summary.style === "spss" && summary.inference !== "none" && !isPenalised(summary) && !hasDesign;
  const explanation = explanationOf(summary, effects);
  const spssTables = isSpss ? wordsOf(summary).spssTables?.(summary, explanation) : undefined;
  return [
    ...overview(summary),
    ...crossValidationTable(summary),
    ...(spssTables
      ? [...spssTables, ...tablesAt("tests", summary, statistics)]
      : plainTables(summary, statistics, explanation)),
    ...tablesAt("extra", summary, statistics),
    ...tellingWordsTable(summary),
    ...prose(inferenceNotes(summary, vocabulary)),
  ];
}
