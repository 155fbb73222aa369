// The tables of counts that the styles and the evaluation share.
import type { Summary } from "../core/summary.js";
import { sum } from "../core/vectors.js";
import { levelName } from "./names.js";
import { count, percent } from "./numbers.js";
import { type Column, type Note, prose, SEE_SUMMARY, type Section, tabulate } from "./section.js";

const MOST_LEVELS = 25;

/** One row of a table of counts. The variable is named in its first row only. */
export interface LevelCount {
  variable: string;
  level: string;
  weight: number;
  share?: number;
}

/** The cases at each level of the outcome and of each factor. A long factor's last levels share one row. */
export function levelCounts(summary: Summary): LevelCount[] {
  const { outcome, levels = [], counts = [], factors = [] } = summary;
  return [{ name: outcome, levels, counts }, ...factors].flatMap(({ name, levels, counts }) => {
    const total = sum(counts);
    const rows = counts
      .slice(0, MOST_LEVELS)
      .map((weight, index) => ({ level: levelName(summary, name, levels[index]), weight }));
    const rest = counts.slice(MOST_LEVELS);
    if (rest.length > 0) rows.push({ level: `(${rest.length} more)`, weight: sum(rest) });
    return rows.map((row, index) => ({ ...row, variable: index === 0 ? name : "", share: row.weight / total }));
  });
}

/** Observed levels down, predicted levels across. `headings` name the first column, the last, and the last row. */
export function confusionTable(
  title: string,
  headings: [observed: string, correct: string, overall: string],
  levels: readonly string[],
  confusion: number[][] | undefined,
  notes: Note[] = [],
): Section[] {
  if (!confusion) return [];
  if (levels.length > MOST_LEVELS)
    return prose([`${title}: ${levels.length} levels are too many to print; ${SEE_SUMMARY}`]);
  const rows = confusion.map((cells, level) => ({ name: levels[level], cells, right: cells[level] }));
  const totals = levels.map((_, level) => sum(confusion.map((cells) => cells[level])));
  rows.push({ name: headings[2], cells: totals, right: sum(rows.map((row) => row.right)) });
  type Row = (typeof rows)[number];
  return tabulate(
    title,
    rows,
    [[headings[0], (row) => row.name]],
    [
      ...levels.map((name, level): Column<Row> => [name, ({ cells }) => count(cells[level])]),
      [headings[1], ({ cells, right }) => percent(right / sum(cells))],
    ],
    notes,
  );
}
