import type { Mention } from "../../core/wording.js";
import { cellText, isMissingValue, type RawCell, readBoolean } from "../cells/cell.js";
import { isQuantity } from "../cells/notations.js";

/** Rows of cells as people lay them out, with titles, empty rows and perhaps a header: delimited text, or a sheet. */
export interface Grid {
  /** What stands between the cells of delimited text. */
  separator?: string;
  /** The format has a null of its own, so the text `NA` among other texts is a value. */
  hasNull?: boolean;
  /** How a message mentions a row's number: as a line, or as a row. */
  locate(line: number): Mention;
  /** Visits the rows that are not empty, from the top, until `visit` returns true. It may be called again. */
  scan(visit: (cells: RawCell[], line: number) => boolean): void;
  /** Whether a line begins with a quoted cell. */
  startsQuoted?(line: number): boolean;
}

/** A row, with its number in the file or the sheet. */
export interface GridRow {
  cells: RawCell[];
  line: number;
}

/** A row with its cells as trimmed text. */
export interface SampleRow extends GridRow {
  cells: string[];
  /** The cells as the format gives them. */
  rawCells: RawCell[];
}

/** The grid of rows that are all at hand. */
export function arrayGrid(rows: readonly GridRow[], format: Pick<Grid, "locate" | "hasNull">): Grid {
  return {
    ...format,
    scan(visit) {
      for (const { cells, line } of rows) {
        if (!cells.every(isBlank) && visit(cells, line)) return;
      }
    },
  };
}

/** The first rows of a grid: `most` of them, or fewer if they are very wide. */
export function sampleRows(grid: Grid, most: number): SampleRow[] {
  const rows: SampleRow[] = [];
  let cellCount = 0;
  grid.scan((cells, line) => {
    rows.push({ cells: cells.map(cellText), rawCells: cells, line });
    cellCount += cells.length;
    return rows.length === most || (cellCount > 20 * most && rows.length >= 20);
  });
  return rows;
}

/** Whether a cell holds nothing but spaces. */
export function isBlank(cell: RawCell): boolean {
  return cell === null || (typeof cell === "string" && cell.trim() === "");
}

/** Whether text could be a column's name: it is no number, date, boolean or missing value. */
export function isWord(text: string): boolean {
  return !isQuantity(text) && !isMissingValue(text) && readBoolean(text) === undefined;
}

/** The most frequent of some counts, the first on a tie; 0 if there are none. */
export function commonest(counts: readonly number[]): number {
  const tally = new Map<number, number>();
  for (const count of counts) tally.set(count, (tally.get(count) ?? 0) + 1);
  return [...tally].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}
