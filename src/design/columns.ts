// The shapes that a table comes in, and one way to read them all.
import type { Cell, Label } from "../core/data.js";
import { FastlogitError, refuse, refuseData } from "../core/error.js";
import { isList } from "../core/rows.js";
import type { Table, TableInput } from "../core/table.js";
import { type Advice, column, type Mention, phrase, quote, rowAt } from "../core/wording.js";

/** A table's columns by name. */
export interface Columns {
  rows: number;
  info?: Table["info"];
  cells(name: string): ArrayLike<Cell>;
  /** A column as finite numbers, with NaN where missing. It may be the caller's own array. */
  numbers(name: string): Float64Array;
  /** Where a row stands: its number in the data, or its line in a file. */
  locate(row: number): Mention;
}

const MILLISECONDS_A_DAY = 86_400_000;

/** A cell as a label, or `null` if it is missing or blank. A date counts in days since 1970, as in files. */
export function labelOf(cell: Cell): Label | null {
  const value = cell instanceof Date ? cell.getTime() / MILLISECONDS_A_DAY : cell;
  return Number.isNaN(value) || (typeof value === "string" && !value.trim()) ? null : (value ?? null);
}

/** Whether data is a `Table`, rather than an object of columns. */
export function isTable(data: object): data is Table {
  return isList((data as Table).names) && typeof (data as Table).rows === "number";
}

/** Refuses one cell. */
export function refuseCell(table: Columns, name: string, row: number, ...remedies: Advice[]): never {
  refuseData(phrase`Column ${column(name)} is ${quote(table.cells(name)[row])} in ${table.locate(row)}.`, ...remedies);
}

/** An object that holds no array is one row. With `fillsZeros`, a missing number reads as 0. */
export function openTable(data: TableInput, fillsZeros?: boolean): Columns {
  if (typeof data !== "object" || !data) refuseData("A table must be an array of row objects or an object of columns.");
  const { columns, info, lines } = (isTable(data) ? data : { columns: data }) as Table;
  const first = Array.isArray(data) ? data : Object.values(columns).find(isList);
  const records = (Array.isArray(data) ? data : !first && [data]) as Record<string, Cell>[] | false;
  const rows = first?.length ?? 1;
  const table: Columns = {
    rows,
    info,
    locate: (row) => (lines ? { line: lines[row] } : rowAt(row)),
    cells(name) {
      const cells = records ? records.map((record) => record?.[name]) : columns[name];
      if (records ? rows && !records.some((record) => name in Object(record)) : !isList(cells)) {
        refuse("unknown-column", phrase`The table has no column ${column(name)}.`, "add it");
      }
      if (cells.length !== rows)
        refuseData(phrase`Column ${column(name)} has ${cells.length} values; it must have ${rows}.`);
      return cells;
    },
    numbers: (name) => numbersOf(table, name, fillsZeros),
  };
  return table;
}

/** Refuses a column that its file could not read without guessing. */
export function checkUnambiguous({ info }: Columns, name: string): void {
  const problem = info?.[name]?.problem;
  if (problem) throw new FastlogitError("ambiguous-file", problem);
}

/** A checked copy of a column as numbers. */
export function numbersOf(table: Columns, name: string, fillsZeros?: boolean): Float64Array {
  const cells = table.cells(name);
  checkUnambiguous(table, name);
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const label = labelOf(cells[row]) ?? (fillsZeros ? 0 : NaN);
    if (typeof label !== "boolean" && (typeof label !== "number" || Math.abs(label) === Infinity))
      refuseCell(table, name, row, "use a finite number, or null if missing");
    numbers[row] = Number(label);
  }
  return numbers;
}
