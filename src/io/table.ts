import type { Label } from "../core/data.js";
import { FastlogitError } from "../core/error.js";
import type { ColumnInfo, Table } from "../core/table.js";
import { quote } from "../core/wording.js";
import { refuseEmpty } from "./refusals.js";

/** One row by column name. Whatever is missing is `null`. */
export type Row = Record<string, Label | null>;

/** Numbers with `NaN` where missing, or texts or booleans with `null`. */
export type ColumnValues = Float64Array | (string | boolean | null)[];

/** What `readTable` returns. */
export interface FileTable extends Table {
  readonly columns: Readonly<Record<string, ColumnValues>>;
  /** Has an entry for every column. */
  readonly info: Readonly<Record<string, ColumnInfo>>;
  readonly lines: Uint32Array;
  /** The file has no names, so the columns are `x1`, `x2`, ... and the last is `y`. */
  readonly headerless: boolean;
  /** A copy with the rows that pass. They keep their line numbers. */
  filter(predicate: (row: Row, index: number) => unknown): FileTable;
  /** A copy as row objects. */
  toRows(): Row[];
}

/** A column on its way into a table. */
export interface Column {
  name: string;
  values: ColumnValues;
  info?: ColumnInfo;
}

/** Refuses a name that comes twice. `place` says where the names are, as in `line 3`. */
export function checkNames(names: readonly string[], place: string): void {
  const positions = new Map<string, number>();
  names.forEach((name, index) => {
    if (positions.has(name)) {
      const message = `Columns ${positions.get(name)} and ${index + 1} are both named ${quote(name)} in ${place}. Rename one.`;
      throw new FastlogitError("invalid-file", message);
    }
    positions.set(name, index + 1);
  });
}

/** The table of a file's columns. Without `lines`, the rows count from 1. */
export function createTable(columns: Column[], lines?: Uint32Array, headerless = false): FileTable {
  const rows = columns[0]?.values.length ?? 0;
  if (rows === 0) refuseEmpty();
  checkNames(
    columns.map(({ name }) => name),
    "the file",
  );
  return assemble(columns, lines ?? new Uint32Array(rows).map((_, row) => row + 1), headerless);
}

/** The table of columns whose names and lengths are known to be right. */
export function assemble(columns: Column[], lines: Uint32Array, headerless: boolean): FileTable {
  // Without a prototype, "constructor" is a column only if the file says so.
  const byName = <T>(pick: (column: Column) => T): Record<string, T> =>
    Object.setPrototypeOf(Object.fromEntries(columns.map((column) => [column.name, pick(column)])), null);
  const rowAt = (row: number): Row =>
    Object.fromEntries(columns.map(({ name, values }) => [name, Number.isNaN(values[row]) ? null : values[row]]));
  return {
    names: columns.map(({ name }) => name),
    rows: lines.length,
    columns: byName(({ values }) => values),
    info: byName(({ info }) => info ?? {}),
    lines,
    headerless,
    toRows: () => Array.from(lines, (_, row) => rowAt(row)),
    filter(predicate) {
      const kept = lines.map((_, row) => row).filter((row) => predicate(rowAt(row), row));
      return assemble(
        columns.map((column) => ({ ...column, values: take(column.values, kept) })),
        kept.map((row) => lines[row]),
        headerless,
      );
    },
  };
}

function take(values: ColumnValues, rows: Uint32Array): ColumnValues {
  if (values instanceof Float64Array) return Float64Array.from(rows, (row) => values[row]);
  return Array.from(rows, (row) => values[row]);
}
