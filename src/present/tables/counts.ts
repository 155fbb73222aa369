// The tables of counts that the styles and the evaluation share.

import { sum } from "../../core/vectors.js";
import type { Summary } from "../../results/summary.js";
import { isMultiLabel } from "./facts.js";
import { levelName } from "./names.js";
import { count, percent } from "./numbers.js";
import { type Entry, type Note, prose, SEE_SUMMARY, type Section, tableOf } from "./section.js";

const MOST_LEVELS = 25;

/**
 * For each level of the outcome and of each factor: the variable, in its first row only, the level, its weight and its
 * share. A long factor's last levels share one row.
 */
export function levelCounts(summary: Summary): Entry[][] {
  const { outcome, levels = [], counts = [], factors = [] } = summary;
  // A row has any number of labels, so their counts do not add up to the rows.
  const labelled = isMultiLabel(summary) ? (summary.weights?.total ?? summary.cases.used) : undefined;
  return [{ name: outcome, levels, counts }, ...factors].flatMap(({ name, levels, counts }, variable) =>
    counts.slice(0, MOST_LEVELS + 1).map((ofLevel, index) => {
      const isRest = index === MOST_LEVELS;
      const weight = isRest ? sum(counts.slice(index)) : ofLevel;
      const level = isRest ? `(${counts.length - index} more)` : levelName(summary, name, levels[index]);
      const total = variable === 0 ? labelled : undefined;
      return [index ? "" : name, level, count(weight), total && isRest ? "" : percent(weight / (total ?? sum(counts)))];
    }),
  );
}

/** Observed levels down, predicted levels across. The headings name the first column, the last, and the last row. */
export function confusionTable(
  title: string,
  levels: readonly string[],
  confusion: number[][] | undefined,
  [observed, correct, overall] = ["Observed \\ predicted", "Correct", "All"],
  notes?: Note[],
): Section[] {
  if (!confusion) return [];
  if (levels.length > MOST_LEVELS)
    return prose([`${title}: ${levels.length} levels are too many to print; ${SEE_SUMMARY}`]);
  const rowOf = (name: string, cells: number[], hits: number): Entry[] => [
    name,
    ...cells.map(count),
    percent(hits / sum(cells)),
  ];
  const hits = confusion.map((cells, level) => cells[level]);
  const totals = levels.map((_, level) => sum(confusion.map((cells) => cells[level])));
  const rows = confusion.map((cells, level) => rowOf(levels[level], cells, hits[level]));
  return tableOf(title, [observed, ...levels, correct], [...rows, rowOf(overall, totals, sum(hits))], notes);
}
