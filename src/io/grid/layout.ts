import { cellText } from "../cells/cell.js";
import { type FileConventions, findConventions } from "../cells/context.js";
import { checkLimit } from "../limits.js";
import { skippedTextNote, skippedUnitsNote } from "../notes.js";
import type { ReadOptions } from "../options.js";
import { refuseEmpty } from "../refusals.js";
import type { TableInfo } from "../table.js";
import { type Grid, type GridRow, isWord, type SampleRow, sampleRows } from "./grid.js";
import { isHeader, isUnitsRow } from "./header.js";
import { countTitles } from "./titles.js";

/** Where the table is within a grid. */
export interface Layout {
  /** The header, or else the first row of data. */
  top: SampleRow;
  headerless: boolean;
  /** One for each column; empty where the file gives none. */
  names: string[];
  /** The titles and comments above the table, which are left out. */
  titles: GridRow[];
  /** The line of a row of units under the header, which is left out too. */
  unitsLine: number | undefined;
  conventions: FileConventions;
}

/** Finds the table under any titles, and its header, from the first rows. */
export function findLayout(grid: Grid, options: ReadOptions): Layout {
  const sample = sampleRows(grid, 200);
  if (sample.length === 0) refuseEmpty();
  for (const { cells } of sample) checkLimit("columns", cells.length);
  const titles = sample.slice(0, countTitles(sample, grid.separator, options.header));
  const [top, ...rest] = sample.slice(titles.length);
  const below = rest.map(({ cells }) => cells);
  const shifted = options.header !== false && lacksIndexName(grid, top, rest);
  const headerless = !(options.header ?? (shifted || isHeader(top.cells, below, grid.locate(top.line))));
  const names = headerless ? top.cells.map(() => "") : [...(shifted ? [""] : []), ...top.cells];
  // NumPy writes its header as a comment.
  if (/^# \w/.test(names[0]) && names.every((name) => /^(?:# )?\w+$/.test(name))) names[0] = names[0].slice(2);
  // Semicolons go with decimal commas, so there a point may well group thousands.
  const defaultMark = grid.separator === ";" ? undefined : ".";
  const dataCells = (headerless ? [top, ...rest] : rest).flatMap(({ rawCells }) => rawCells);
  const conventions = findConventions(dataCells, options, { defaultMark, hasNull: grid.hasNull ?? false });
  const hasUnits = !headerless && rest.length > 1 && isUnitsRow(below[0], below[1]);
  return { top, headerless, names, titles, unitsLine: hasUnits ? rest[0].line : undefined, conventions };
}

/** What a grid says of its table as a whole. Text that was left out gets a note, unless it is marked as a comment. */
export function gridTableInfo(grid: Grid, layout: Layout, footnotes: readonly GridRow[]): TableInfo {
  const { headerless, titles, unitsLine } = layout;
  const noteOf = (side: "above" | "below", rows: readonly GridRow[]) =>
    rows
      .map(({ cells, line }) => ({ text: cells.map(cellText).find((text) => text !== "") ?? "", line }))
      .filter(({ text }) => !text.startsWith("#"))
      .slice(0, 1)
      .map(({ text, line }) => skippedTextNote(side, text, grid.locate(line)));
  const unitsNotes = unitsLine === undefined ? [] : [skippedUnitsNote(grid.locate(unitsLine))];
  return { headerless, notes: [...noteOf("above", titles), ...unitsNotes, ...noteOf("below", footnotes)] };
}

/** R's `write.table` starts each row with its name, and gives that column no cell in the header. */
function lacksIndexName(grid: Grid, top: SampleRow, rest: readonly SampleRow[]): boolean {
  if (rest.length === 0 || !top.cells.some(isWord)) return false;
  if (rest.some(({ cells }) => cells.length !== top.cells.length + 1)) return false;
  if (rest.every(({ cells }) => cells.at(-1) === "")) return false;
  const rowNames = rest.map(({ cells }) => cells[0]);
  if (new Set(rowNames).size < rowNames.length) return false;
  // Without one of these signs the header may have lost any of its names, and the rows are ragged.
  if (grid.startsQuoted?.(rest[0].line) && grid.startsQuoted(top.line)) return true;
  const numbered = rest.length > 1 && rowNames.every((name, row) => name === String(row + 1));
  return top.cells.length > 1 && (numbered || (grid.separator !== "," && rowNames.every(isWord)));
}
