import { cellText, type RawCell, readBoolean } from "../cells/cell.js";
import { isGap, isQuantity } from "../cells/readings.js";

/** Rows of cells as people lay them out, with titles, gaps and perhaps a header: delimited text, or a sheet. */
export interface Grid {
  /** What a message calls a row. */
  place: "line" | "row";
  /** What stands between the cells of delimited text. */
  separator?: string;
  /** Visits the rows that are not empty, from the top, until `visit` returns true. It may be called again. */
  scan(visit: (cells: RawCell[], line: number) => boolean): void;
  /** Whether a line begins with a quoted cell. */
  startsQuoted?(line: number): boolean;
}

/** A row with its cells as trimmed text. */
export interface SampleRow {
  cells: string[];
  line: number;
}

/** The grid of rows that are all at hand. They count from 1, unless `lines` says where each stands. */
export function arrayGrid(rows: readonly RawCell[][], lines?: ArrayLike<number>): Grid {
  return {
    place: lines ? "line" : "row",
    scan: (visit) => void rows.some((cells, row) => !cells.every(isBlank) && visit(cells, lines?.[row] ?? row + 1)),
  };
}

/** The first rows of a grid: `most` of them, or fewer if they are very wide. */
export function sampleRows(grid: Grid, most: number): SampleRow[] {
  const rows: SampleRow[] = [];
  let cellCount = 0;
  grid.scan((cells, line) => {
    rows.push({ cells: cells.map(cellText), line });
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
  return !isQuantity(text) && !isGap(text) && readBoolean(text) === undefined;
}

/** The most frequent of some counts, the first on a tie; 0 if there are none. */
export function commonest(counts: readonly number[]): number {
  const tally = new Map<number, number>();
  for (const count of counts) tally.set(count, (tally.get(count) ?? 0) + 1);
  return [...tally].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}
