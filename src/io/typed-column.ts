import { toRawCell } from "./cells/cell.js";
import { countedRows, readColumn } from "./cells/column.js";
import type { ReadOptions } from "./options.js";
import type { Column } from "./table.js";

/** Whether a column of an Arrow or Parquet file holds data, and not the unnamed index of pandas. */
export function isDataColumn(name: string): boolean {
  return !/^__index_level_\d+__$/.test(name);
}

/** A column of a format that declares its types. Strings stay text, even when they spell numbers. */
export function readTypedColumn(name: string, values: readonly unknown[], options: ReadOptions): Column {
  const isText = values.some((value) => typeof value === "string");
  return readColumn(name.trim(), values.map(toRawCell), countedRows(options), isText);
}
