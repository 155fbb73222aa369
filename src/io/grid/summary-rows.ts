// Finds totals or averages under a table, which would otherwise count as cases.
import { refuse } from "../../core/error.js";
import { phrase } from "../../core/wording.js";
import { cellText, isMissingValue, type RawCell } from "../cells/cell.js";
import { readQuantity } from "../cells/numbers.js";
import type { ColumnValues } from "../table.js";
import type { Grid, GridRow } from "./grid.js";
import type { SelectedColumn } from "./select-columns.js";

/** The end of a table, and the way to its columns. */
export interface TableEnd {
  rows: number;
  /** The last few rows as they are written. */
  lastRows: GridRow[];
  /** The values of one of the selected columns from the top, in one or more parts. */
  partsOf(column: number): Iterable<ColumnValues>;
}

/** A row that may summarise the first `dataRows` rows. */
interface Candidate {
  /** One for each selected column. */
  cells: readonly RawCell[];
  row: number;
  dataRows: number;
}

/** What the rows of data in a column come to, beside the value that a later row states for them. */
interface Comparison {
  isSum: boolean;
  isMean: boolean;
  isInRange: boolean;
  /** How many of the rows are not 0. */
  nonzero: number;
  /** The stated value has a fraction, and no row of data has one. */
  addsFraction: boolean;
}

const TOTALS = "totals?|totale|totaal|totalt|sum|summe|somme|suma|soma|somma|gesamt(?:ergebnis)?|insgesamt|overall|all";
const AVERAGES = "averages?|avg|means?|median|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde";
const IN_OTHER_SCRIPTS = "итого|всего|среднее|合计|总计|合計|総計|總計|平均值?|합계|평균";
/** These extend a block of summaries, but are no sign of one: Max is also a name, and SE is Sweden. */
const OTHER_STATISTICS = String.raw`min(?:imum)?|max(?:imum)?|count|n|sd|se|stdev|std\.?(?: ?dev)?|standard deviation|\d\d%`;

const SUMMARY_LABEL = labelPattern(`${TOTALS}|${AVERAGES}|${IN_OTHER_SCRIPTS}`);
const STATISTIC_LABEL = labelPattern(OTHER_STATISTICS);

/** Matches a label as people write it: "Total", "Grand total:", "Mean (n = 20)". */
function labelPattern(words: string): RegExp {
  return new RegExp(
    String.raw`^(?:grand |overall )?(?:${words})(?: g[eé]n[eé]ral| geral)?\.?(?: ?\(.{0,30}\))? ?[:：]?$`,
    "i",
  );
}

/** Over fewer rows, a case too easily equals an average by chance. */
const FEWEST_ROWS = 5;

/** Refuses a table that ends in rows which summarise the rows above them. */
export function checkSummaryRows(grid: Grid, selected: readonly SelectedColumn[], end: TableEnd): void {
  const labels = findLabels(end, selected);
  const summaries = end.lastRows.slice(-Math.max(1, labels.length));
  const dataRows = end.rows - summaries.length;
  if (dataRows < 2) return;
  const isSummary = summaries.some(({ cells }, k) => {
    const candidate = { cells: selected.map(({ index }) => cells[index]), row: dataRows + k, dataRows };
    return labels.length > 0 ? isLabelledSummary(end, candidate, labels[k]) : isUnlabelledSummary(end, candidate);
  });
  if (!isSummary) return;
  const location = grid.locate(summaries[0].line);
  if (summaries.length === 1) {
    refuse(
      "invalid-file",
      phrase`The file has totals or averages in ${location}, which would count as a case.`,
      "remove that row",
    );
  }
  refuse(
    "invalid-file",
    phrase`The file has totals or averages from ${location} on, which would count as cases.`,
    "remove those rows",
  );
}

/** The labels of the rows at the end that have one such as "Total". A level such as "Average" occurs more than once. */
function findLabels({ lastRows, partsOf }: TableEnd, selected: readonly SelectedColumn[]): string[] {
  if (!lastRows.some(({ cells }) => cells.some((cell) => SUMMARY_LABEL.test(cellText(cell))))) return [];
  const columnAt = new Map(selected.map(({ index }, column) => [index, column]));
  const isLabel = (text: string, index: number): boolean => {
    if (!SUMMARY_LABEL.test(text) && !STATISTIC_LABEL.test(text)) return false;
    const column = columnAt.get(index);
    // The label may stand among the row names, which are no column of the table and all differ.
    return column === undefined || countText(partsOf(column), text) === 1;
  };
  const labels: string[] = [];
  for (const { cells } of lastRows.toReversed()) {
    const label = cells.map(cellText).find(isLabel);
    if (label === undefined) break;
    labels.unshift(label);
  }
  return labels.some((label) => SUMMARY_LABEL.test(label)) ? labels : [];
}

function countText(parts: Iterable<ColumnValues>, text: string): number {
  let count = 0;
  for (const values of parts) {
    for (const value of values) {
      if (value === text) count++;
    }
  }
  return count;
}

/** A label needs little support: one column's sum, or the average of half the columns. */
function isLabelledSummary(table: TableEnd, { cells, row, dataRows }: Candidate, label: string): boolean {
  if (!SUMMARY_LABEL.test(label)) return false;
  const comparisons = filledColumns(cells).flatMap((column) => compare(table.partsOf(column), row, dataRows) ?? []);
  if (comparisons.some(({ isSum }) => isSum)) return true;
  // Subtotals among the rows count everything a second time, so no sum can confirm a grand total.
  if (/^grand total/i.test(label)) return true;
  const saysMedian = /^median/i.test(label);
  const averages = comparisons.filter(({ isMean, isInRange }) => isMean || (saysMedian && isInRange));
  return dataRows >= FEWEST_ROWS && averages.length > 0 && 2 * averages.length >= comparisons.length;
}

/** Without a label, every filled cell must be its column's sum, or every one its mean, in at least two columns. */
function isUnlabelledSummary(table: TableEnd, { cells, row, dataRows }: Candidate): boolean {
  const columns = filledColumns(cells);
  if (dataRows < FEWEST_ROWS || !columns.every((column) => isNumber(cells[column]))) return false;
  const comparisons: Comparison[] = [];
  for (const column of columns) {
    const comparison = compare(table.partsOf(column), row, dataRows);
    // An ordinary table stops here, at its first column.
    if (!comparison || !(comparison.isSum || comparison.isMean)) return false;
    comparisons.push(comparison);
  }
  if (comparisons.length < 2) return false;
  if (comparisons.every(({ isSum }) => isSum)) return comparisons.every(({ nonzero }) => nonzero > 2);
  // The centre point of a designed experiment is at the means too, but has no fraction of a count.
  return comparisons.every(({ isMean }) => isMean) && comparisons.some(({ addsFraction }) => addsFraction);
}

function filledColumns(cells: readonly RawCell[]): number[] {
  return [...cells.keys()].filter((column) => !isMissingValue(cellText(cells[column])));
}

function isNumber(cell: RawCell): boolean {
  const text = cellText(cell);
  return (readQuantity(text, ".") ?? readQuantity(text, ",")) !== undefined;
}

/** Compares the value in `row` with those of the first `dataRows` rows. Undefined if it is no number. */
function compare(parts: Iterable<ColumnValues>, row: number, dataRows: number): Comparison | undefined {
  let index = 0;
  let stated = Number.NaN;
  let count = 0;
  let nonzero = 0;
  let sum = 0;
  let least = Number.POSITIVE_INFINITY;
  let greatest = Number.NEGATIVE_INFINITY;
  let areWhole = true;
  for (const values of parts) {
    if (!(values instanceof Float64Array)) return undefined;
    for (let at = 0; at < values.length; at++, index++) {
      const value = values[at];
      if (index === row) stated = value;
      if (index >= dataRows || Number.isNaN(value)) continue;
      count++;
      if (value !== 0) nonzero++;
      sum += value;
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
      areWhole &&= Number.isInteger(value);
    }
  }
  if (Number.isNaN(stated)) return undefined;
  // Summaries are often rounded for show, but rounding that is coarse beside the data's range would match anything.
  const rounding = 0.5001 * 10 ** -(String(stated).split(".")[1]?.length ?? 0);
  const meanTolerance = Math.min(rounding + 1e-9 * Math.abs(stated), (greatest - least) / 20);
  return {
    isSum: Math.abs(sum - stated) < Math.max(1e-4 * Math.abs(sum), Math.min(rounding, Math.abs(sum) / 100)),
    isMean: Math.abs(sum / count - stated) < meanTolerance,
    isInRange: stated >= least && stated <= greatest,
    nonzero,
    addsFraction: areWhole && !Number.isInteger(stated),
  };
}
