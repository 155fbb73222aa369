import type { Summary, Test } from "../../results/summary.js";
import type { Note, Section } from "./section.js";

/** A statistic's part in the printed tables. Each function gives nothing for a summary that lacks the statistic. */
export interface StatisticTables {
  /** Its rows in the table of the model's tests. */
  modelTests?(summary: Summary): [name: string, test: Test | undefined][];
  /** Its rows in the list of the measures of fit, and a note beneath that. */
  measures?(summary: Summary): [name: string, value: string | undefined][];
  measuresNote?(summary: Summary): Note;
  /** Its own tables. */
  tables?(summary: Summary): Section[];
  /**
   * Where its tables stand. `terms` follows the coefficients and `fit` the measures of fit; the SPSS style leaves both out,
   * since it has tables of its own for them. `tests` follows `terms`, or SPSS's tables. `extra` comes last in either style.
   */
  placement?: "terms" | "fit" | "tests" | "extra";
}

/** The tables of the statistics that have one placement. */
export function tablesAt(
  placement: StatisticTables["placement"],
  summary: Summary,
  statistics: readonly StatisticTables[],
): Section[] {
  return statistics.flatMap((statistic) => (statistic.placement === placement && statistic.tables?.(summary)) || []);
}
