import { toRawCell } from "./cells/cell.js";
import { readColumn } from "./cells/column.js";
import { typedFileContext } from "./cells/context.js";
import type { ReadOptions } from "./options.js";
import type { NamedColumn } from "./table.js";

/** Whether a column of an Arrow or Parquet file holds data, and not the unnamed index of pandas. */
export function isDataColumn(name: string): boolean {
  return !/^__index_level_\d+__$/.test(name);
}

/** A column of a format that declares its types. Strings stay text, even when they spell numbers. */
export function readTypedColumn(name: string, values: readonly unknown[], options: ReadOptions): NamedColumn {
  const isText = values.some((value) => typeof value === "string");
  return readColumn(name.trim(), values.map(toRawCell), typedFileContext(options), isText);
}
