// The shapes that a table comes in, and one way to read them all.

import { foldName, lookalikeFinder, nameFinder } from "../core/column-names.js";
import type { Cell } from "../core/data.js";
import { refuse, refuseData } from "../core/error.js";
import { once } from "../core/once.js";
import { checkNotTransferred, isList } from "../core/rows.js";
import { isObject } from "../core/schema.js";
import type { ColumnInfo, Table, TableInput } from "../core/table.js";
import { column, type Mention, phrase, quote, rowAt } from "../core/wording.js";
import type { ColumnRecord, Columns, MissingCodes } from "./column-types.js";
import { mayBeListText } from "./lists.js";
import { missingCodesOf, withoutCodes } from "./missing-values.js";
import { numbersOf } from "./numbers.js";
import type { CellOptions, MissingValues, SimilarLevels } from "./options.js";
import { areBothInARow, checkRowObjects, type RowObject, rowObjectReader } from "./row-objects.js";
import { readAgain } from "./stray-text.js";

/** A table as it was given. */
export interface OpenTable extends Columns {
  /** Left out for a table of columns. */
  rowObjects: readonly RowObject[] | undefined;
  /** Makes a function that lists those of the table's `names` that look like a used column's but are another column. */
  lookalikesAmong(names: readonly string[]): (name: string) => string[];
}

/** How to read a table. */
export interface Reading {
  /** The columns that will be read. Only they may be spelt in another case. */
  names?: readonly string[];
  /** Those of them whose cells will be asked for. Default: all. */
  wanted?: readonly string[];
  /** The model that the table is for. */
  design?: { columns?: readonly ColumnRecord[] | undefined; outcome?: Pick<CellOptions, "similarLevels"> } | undefined;
  /** Default: as the model has saved it. */
  similarLevels?: SimilarLevels | undefined;
  missingValues?: MissingValues | undefined;
  /** Columns that a list of `missingValues` for all columns does not cover, such as the weights. */
  exempt?: readonly string[];
  /** Whether a missing number reads as 0, or as the fill that the model has saved. */
  fillsZeros?: boolean;
}

/** Whether data is a `Table`, rather than an object of columns. */
export function isTable(data: object): data is Table {
  const { names, rows, columns } = data as Table;
  return isList(names) && typeof rows === "number" && isObject(columns);
}

/** Each list's index is made once, so that scoring one row stays cheap. */
const recordIndices = new WeakMap<object, Map<string, ColumnRecord>>();

function recordFinder(records: readonly ColumnRecord[] | undefined): (name: string) => ColumnRecord | undefined {
  if (!records) return () => undefined;
  const byName = recordIndices.get(records) ?? new Map(records.map((record) => [record.name, record]));
  recordIndices.set(records, byName);
  return (name) => byName.get(name) ?? { name };
}

/** Whether an array is one cell's tags or vector, and not a column of such cells. */
function isOneList(items: ArrayLike<unknown>): boolean {
  const first = items[0];
  return items.length === 0 || (first != null && !isList(first) && !mayBeListText(first));
}

/** The rows of a table of row objects. An object is one row if a column that is read, or else every value, is one cell. */
function rowObjectsOf(
  data: TableInput,
  names: readonly string[],
  recordOf: (name: string) => ColumnRecord | undefined,
): readonly RowObject[] | undefined {
  if (Array.isArray(data)) {
    checkRowObjects(data);
    return data;
  }
  if (isTable(data)) return undefined;
  const row = data as RowObject;
  const isCell = (value: unknown, name: string): boolean =>
    isList(value)
      ? !!recordOf(name)?.holdsLists && isOneList(value)
      : value !== undefined && typeof value !== "function";
  if (names.some((name) => isCell(row[name], name)) || !Object.values(row).some(isList)) return [row];
  const keyOf = nameFinder(Object.keys(row));
  return names.some((name) => isCell(row[keyOf(name) ?? name], name)) ? [row] : undefined;
}

/** The cells and the information of a table of columns, by the names that are read. */
function columnReader(
  data: TableInput,
  names: readonly string[],
  distinctFrom: (name: string) => readonly string[] | undefined,
): Pick<Columns, "rows" | "info" | "cells"> {
  const { columns, info } = (isTable(data) ? data : { columns: data }) as Table;
  const unread = once(() => {
    const isRead = new Set(names);
    return nameFinder(Object.keys(columns).filter((key) => !isRead.has(key)));
  });
  const keyOf = (name: string): string => {
    const key = isList(columns[name]) ? name : unread()(name);
    return key === undefined || distinctFrom(name)?.includes(key) ? name : key;
  };
  const first = names.map((name) => columns[keyOf(name)]).find(isList) ?? Object.values(columns).find(isList);
  const rows = first?.length ?? 0;
  const respelt = names.filter((name) => keyOf(name) !== name);
  const aliases = respelt.map((name): [string, ColumnInfo | undefined] => [name, info?.[keyOf(name)]]);
  return {
    rows,
    info: info && respelt.length > 0 ? Object.assign(Object.create(null), info, Object.fromEntries(aliases)) : info,
    cells(name) {
      const cells = columns[keyOf(name)];
      if (!isList(cells)) {
        const [near] = lookalikeFinder(Object.keys(columns))(name).filter((key) => !names.includes(key));
        const remedy = near === undefined ? "add it" : `add it, or rename ${quote(near)} if that is the one`;
        refuse("unknown-column", phrase`The table has no column ${column(name)}.`, remedy);
      }
      for (const values of [first, cells]) checkNotTransferred(values, "A column of the table");
      if (cells.length !== rows)
        refuseData(phrase`Column ${column(name)} has ${cells.length} values; it must have ${rows}.`);
      return cells;
    },
  };
}

/** Opens row objects, one row object, an object of columns or a `Table`. */
export function openTable(data: TableInput, reading: Reading = {}): OpenTable {
  if (!isObject(data)) refuseData("A table must be an array of row objects or an object of columns.");
  const { names = [], wanted = names, design, missingValues, exempt, fillsZeros } = reading;
  const recordOf = recordFinder(design?.columns);
  const distinctFrom = (name: string): readonly string[] | undefined => recordOf(name)?.lookalikes;
  const rowObjects = rowObjectsOf(data, names, recordOf);
  const {
    rows,
    info: givenInfo,
    cells: givenCells,
  } = rowObjects
    ? { rows: rowObjects.length, info: undefined, cells: rowObjectReader(rowObjects, names, wanted, distinctFrom) }
    : columnReader(data, names, distinctFrom);
  const file = isTable(data) ? data : undefined;
  const locate = (row: number): Mention => {
    if (!file?.lines) return rowAt(row);
    return file.countsRows ? { row: file.lines[row] } : { line: file.lines[row] };
  };
  const codesOf = (name: string): MissingCodes | undefined => {
    const isExempt = Array.isArray(missingValues) && exempt?.includes(name);
    return missingCodesOf(name, isExempt ? undefined : missingValues, recordOf(name)?.missingValues);
  };
  const cellsWithoutCodes = (name: string): ArrayLike<Cell> => {
    const codes = codesOf(name)?.values;
    if (!codes?.length) return givenCells(name);
    return withoutCodes(givenCells(name), codes, givenInfo?.[name], recordOf(name));
  };
  let reread: Map<string, ArrayLike<Cell>> | undefined;
  let info = givenInfo;
  for (const name of givenInfo ? names : []) {
    const given = givenInfo?.[name];
    if (!given?.hasStrayText || !codesOf(name)?.values.length) continue;
    const again = readAgain(name, cellsWithoutCodes(name), given, recordOf(name), locate);
    reread ??= new Map();
    reread.set(name, again.cells);
    info = Object.assign(Object.create(null), info, { [name]: again.info });
  }
  const table: OpenTable = {
    rows,
    info,
    rowObjects,
    recordOf(name) {
      const record = recordOf(name);
      return record?.isBlank ? undefined : record;
    },
    missingCodesOf: codesOf,
    fillsGaps: fillsZeros,
    similarLevels: reading.similarLevels ?? design?.outcome?.similarLevels,
    isUnrecorded: design !== undefined && !design.columns,
    locate,
    cells(name) {
      const cells = reread?.get(name);
      const codes = cells && codesOf(name)?.values;
      // A code such as -9 may have been written as -9,00.
      return cells && codes ? withoutCodes(cells, codes, info?.[name]) : cellsWithoutCodes(name);
    },
    numbers: (name) => numbersOf(table, name, fillsZeros),
    lookalikesAmong(all) {
      const [isRead, isGiven] = [new Set(names), new Set(all)];
      const lookalikes = lookalikeFinder(all.filter((key) => !isRead.has(key)));
      const isDistinct = (name: string, key: string): boolean =>
        foldName(key) !== foldName(name) || (rowObjects ? areBothInARow(rowObjects, name, key) : isGiven.has(name));
      return (name) => lookalikes(name).filter((key) => isDistinct(name, key));
    },
  };
  return table;
}
