import type { Warning } from "../core/summary.js";

/** A table, some prose, or both, in no particular format. Cells hold users' text unescaped. */
export interface Section {
  title?: string;
  header?: string[];
  rows: string[][];
  /** How many leading columns hold words. The others hold numbers. */
  textColumns: number;
  notes: string[];
}

/** A heading, and the cell of one item: `undefined` if it could not be computed, `""` if it does not apply. */
export type Column<Item> = [heading: string, cell: (item: Item) => string | undefined];

/** A note that may not apply. */
export type Note = string | false | undefined;

/** Stands for a statistic that could not be computed. */
const UNAVAILABLE = "n/a";

/** More rows than this are of use only to a program, which has the summary. */
const MOST_ROWS = 200;

/** Where to find what a table leaves out. */
export const SEE_SUMMARY = "summary() (--json) has the rest.";

/** A table with one row for each item, without the columns that no item fills. Empty if there are no items. */
export function tabulate<Item>(
  title: string,
  items: readonly Item[],
  textColumns: Column<Item>[],
  numberColumns: Column<Item>[],
  notes: Note[] = [],
): Section[] {
  if (items.length === 0) return [];
  const shown = items.slice(0, MOST_ROWS);
  const isFilled = ([, cell]: Column<Item>): boolean => shown.some(cell);
  const texts = textColumns.filter(isFilled);
  const columns = [...texts, ...numberColumns.filter(isFilled)];
  const cut = shown.length < items.length && `These are the first ${MOST_ROWS} of ${items.length} rows; ${SEE_SUMMARY}`;
  return [
    {
      title,
      header: columns.map(([heading]) => heading),
      rows: shown.map((item) => columns.map(([, cell]) => cell(item) ?? UNAVAILABLE)),
      textColumns: texts.length,
      notes: present([...notes, cut]),
    },
  ];
}

/** Names and their values, one to a row. Those without a value are left out. */
export function listValues(title: string, values: [name: string, value: Note][], notes: Note[] = []): Section[] {
  const rows = values.flatMap(([name, value]) => (value ? [[name, value]] : []));
  return rows.length > 0 ? [{ title, rows, textColumns: 1, notes: present(notes) }] : [];
}

/** Sentences without a table. */
export function prose(notes: Note[]): Section[] {
  return notes.some(Boolean) ? [{ rows: [], textColumns: 0, notes: present(notes) }] : [];
}

/** The entries that apply. */
export function present<T>(entries: readonly (T | false | undefined | "" | 0)[]): T[] {
  return entries.filter(Boolean) as T[];
}

/** Warnings as closing notes. */
export function warningNotes(warnings: readonly Warning[]): Section[] {
  return prose(warnings.map((warning) => `Warning: ${warning.message}`));
}
