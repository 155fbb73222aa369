import type { Label } from "../core/data.js";
import { refuse } from "../core/error.js";
import { isList } from "../core/rows.js";
import type { ColumnInfo, Table } from "../core/table.js";
import { indicesWhere, pick } from "../core/vectors.js";
import type { Warning } from "../core/warning.js";
import { column, type Mention, phrase } from "../core/wording.js";
import { type Assumption, assumptionNotes } from "./notes.js";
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
export interface NamedColumn {
  name: string;
  values: ColumnValues;
  info?: ColumnInfo;
  /** What had to be assumed to read it, of which the table's notes tell. */
  assumption?: Assumption;
}

/** What a file says of its table as a whole. */
export interface TableInfo {
  headerless?: boolean;
  countsRows?: true;
  weights?: string;
  notes?: readonly Warning[];
}

/** Refuses a name that comes twice. `header` is the line or row that holds the names, if one does. */
export function checkNames(names: readonly string[], header?: Mention): void {
  const positions = new Map<string, number>();
  for (const [index, name] of names.entries()) {
    const earlier = positions.get(name);
    if (earlier !== undefined) {
      refuse(
        "invalid-file",
        phrase`Columns ${earlier} and ${index + 1} are both named ${column(name)} in ${header ?? "the file"}.`,
        "rename one of them",
      );
    }
    positions.set(name, index + 1);
  }
}

/** The table of a file's columns. Without `lines`, the rows count from 1. */
export function createTable(columns: NamedColumn[], lines?: Uint32Array, tableInfo: TableInfo = {}): FileTable {
  const rows = columns[0]?.values.length ?? 0;
  if (rows === 0) refuseEmpty();
  checkNames(columns.map(({ name }) => name));
  if (lines) return assembleTable(columns, lines, tableInfo);
  return assembleTable(
    columns,
    new Uint32Array(rows).map((_, row) => row + 1),
    { ...tableInfo, countsRows: true },
  );
}

/** The table of columns whose names and lengths are known to be right. */
export function assembleTable(columns: NamedColumn[], lines: Uint32Array, tableInfo: TableInfo): FileTable {
  // Without a prototype, "constructor" is a column only if the file says so.
  const byName = <T>(partOf: (column: NamedColumn) => T): Record<string, T> =>
    Object.setPrototypeOf(Object.fromEntries(columns.map((column) => [column.name, partOf(column)])), null);
  const rowObject = (row: number): Row =>
    Object.fromEntries(columns.map(({ name, values }) => [name, Number.isNaN(values[row]) ? null : values[row]]));
  const { headerless = false, countsRows, weights } = tableInfo;
  const notes = [...(tableInfo.notes ?? []), ...assumptionNotes(columns)];
  return {
    names: columns.map(({ name }) => name),
    rows: lines.length,
    columns: byName(({ values }) => values),
    info: byName(({ info }) => info ?? {}),
    lines,
    headerless,
    ...(countsRows && { countsRows }),
    ...(weights !== undefined && { weights }),
    ...(notes.length > 0 && { notes }),
    toRows: () => Array.from(lines, (_, row) => rowObject(row)),
    filter(predicate) {
      const kept = indicesWhere(lines.length, (row) => !!predicate(rowObject(row), row));
      return assembleTable(
        columns.map((column) => ({ ...column, values: pick(column.values, kept) })),
        pick(lines, kept),
        tableInfo,
      );
    },
  };
}

/** A column with a note that its text is that of arrays, if the first of the `values` that it was read from is one. */
export function markLists(column: NamedColumn, values: readonly unknown[]): NamedColumn {
  const first = values.find((value) => value !== null && value !== undefined);
  // Bytes are no vector.
  const holdsLists = isList(first) && !(first instanceof Uint8Array);
  return holdsLists ? { ...column, info: { ...column.info, holdsLists } } : column;
}
