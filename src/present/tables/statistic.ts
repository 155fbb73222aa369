import type { Summary, Test } from "../../results/summary.js";
import type { Note, Section } from "./section.js";

/** A statistic's part in the printed tables. Each function gives nothing for a summary that lacks the statistic. */
export interface StatisticTables {
  /** Its rows in the table of the model's tests, and a note beneath that. */
  modelTests?(summary: Summary): [name: string, test: Test | undefined][];
  modelTestNote?(summary: Summary): Note;
  /** Its rows in the list of the measures of fit. */
  measures?(summary: Summary): [name: string, value: string | undefined][];
  /** Its own tables. */
  tables?(summary: Summary): Section[];
  /**
   * Where those stand: after the coefficients or after the measures of fit, where SPSS's layouts have tables of their own;
   * or last, in either style.
   */
  placement?: "terms" | "fit" | "extra";
}

/** The tables of the statistics that have one placement. */
export function tablesAt(
  placement: StatisticTables["placement"],
  summary: Summary,
  statistics: readonly StatisticTables[],
): Section[] {
  return statistics.flatMap((statistic) => (statistic.placement === placement && statistic.tables?.(summary)) || []);
}
