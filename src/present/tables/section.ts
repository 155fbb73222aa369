import { present } from "../../core/present.js";
import { pick } from "../../core/vectors.js";
import type { Warning } from "../../core/warning.js";

/** A table, some prose, or both, in no particular format. Cells hold users' text unescaped. */
export interface Section {
  title?: string;
  header?: string[];
  rows: string[][];
  /** How many leading columns hold words. The others hold numbers. */
  textColumns: number;
  /** For each row, whether it belongs under the one above that is not indented. */
  indented?: boolean[];
  notes: string[];
}

/** One cell: `undefined` if it could not be computed, `""` if it does not apply. */
export type Entry = string | undefined;

/** A heading, and the cell of one item. */
export type Column<Item> = [heading: string, cell: (item: Item) => Entry];

/** A note that may not apply. */
export type Note = string | false | undefined;

/** Stands for a statistic that could not be computed. */
const UNAVAILABLE = "n/a";

/** More rows than this are of use only to a program, which has the summary. */
const MOST_ROWS = 200;

/** Where to find what a table leaves out. */
export const SEE_SUMMARY = "summary() (--json) has the rest.";

/**
 * A table without the columns that no row fills. Empty if there are no rows. The header says how many columns there
 * are, and a shorter row ends in blanks. The first `textColumns` hold words.
 */
export function tableOf(
  title: string,
  header: string[],
  rows: Entry[][],
  notes: Note[] = [],
  textColumns = 1,
): Section[] {
  if (!rows.length) return [];
  const shown = rows.slice(0, MOST_ROWS);
  const filled = [...header.keys()].filter((column) => shown.some((row) => row[column]));
  const cut = rows.length > MOST_ROWS && `These are the first ${MOST_ROWS} of ${rows.length} rows; ${SEE_SUMMARY}`;
  return [
    {
      title,
      header: pick(header, filled),
      rows: shown.map((row) => filled.map((column) => (column < row.length ? (row[column] ?? UNAVAILABLE) : ""))),
      textColumns: filled.filter((column) => column < textColumns).length,
      notes: present([...notes, cut]),
    },
  ];
}

/** `tableOf`, for a table that is put together column by column, with one row for each item. */
export function tableByColumns<Item>(
  title: string,
  items: readonly Item[],
  textColumns: Column<Item>[],
  numberColumns: Column<Item>[],
  notes?: Note[],
): Section[] {
  const columns = [...textColumns, ...numberColumns];
  const header = columns.map(([heading]) => heading);
  const rows = items.map((item) => columns.map(([, cell]) => cell(item)));
  return tableOf(title, header, rows, notes, textColumns.length);
}

/** A row whose first cell is its name, and which may stand under another's. */
export interface OutlineRow {
  cells: Entry[];
  isIndented?: boolean;
}

/** `tableOf`, for a table in which a variable's levels stand indented under its name. */
export function outlineTable(title: string, header: string[], rows: OutlineRow[], notes?: Note[]): Section[] {
  const cells = rows.map((row) => row.cells);
  const indented = rows.map(({ isIndented }) => !!isIndented);
  return tableOf(title, header, cells, notes).map((section) => ({ ...section, indented }));
}

/** A section's rows, with some text before the first cell of each indented one. */
export function indentedRows({ rows, indented }: Section, indent: string): string[][] {
  return rows.map((cells, row) => (indented?.[row] ? cells.with(0, indent + cells[0]) : cells));
}

/** Names and their values, one to a row. Those without a value are left out. */
export function listValues(title: string, values: Note[][], notes: Note[] = [], textColumns = 1): Section[] {
  const rows = values.filter(([, value]) => value) as string[][];
  return rows.length ? [{ title, rows, textColumns, notes: present(notes) }] : [];
}

/** Sentences without a table. */
export function prose(notes: Note[]): Section[] {
  return notes.some(Boolean) ? [{ rows: [], textColumns: 0, notes: present(notes) }] : [];
}

/** Warnings as closing notes. */
export function warningNotes(warnings: readonly Warning[]): Section[] {
  return prose(warnings.map((warning) => `Warning: ${warning.message}`));
}
