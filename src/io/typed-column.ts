// A column of Arrow or Parquet, which declare their types.
import { cellText, Duration, type RawCell, toRawCell } from "./cells/cell.js";
import { readColumn } from "./cells/column.js";
import { typedFileContext } from "./cells/context.js";
import type { ReadOptions } from "./options.js";
import { markLists, type NamedColumn } from "./table.js";

const SECONDS_IN_DAY = 86_400;

/** Whether the declared levels of a categorical column are ranked, or only listed. */
export type LevelKind = "ordered" | "unordered";

/** Turns a library's value, which is not null, into a cell. */
export type ValueConverter = (value: unknown) => RawCell;

/** A column as its library gives it, and what its file declares of it. */
export interface TypedColumn {
  name: string;
  values: readonly unknown[];
  /** For values that do not mean what their JavaScript type suggests. */
  convert?: ValueConverter | undefined;
  declaredLevels?: { kind: LevelKind; levels: readonly unknown[] } | undefined;
}

/** The converter for times or durations that are stored as a count of ticks. */
export function fromTicks(ticksInSecond: number): ValueConverter {
  return (ticks) => new Duration(Number(ticks) / ticksInSecond);
}

/** An SQL interval as a cell. Months have no fixed length, so an interval with any is text. */
export function fromInterval(months: number, days: number, seconds: number): RawCell {
  return months === 0
    ? new Duration(days * SECONDS_IN_DAY + seconds)
    : `${months} months ${days} days ${seconds} seconds`;
}

/** Types a column. Strings stay text, even when they spell numbers. */
export function readTypedColumn(source: TypedColumn, options: ReadOptions): NamedColumn {
  const { name, values, convert = toRawCell, declaredLevels } = source;
  const isText = values.some((value) => typeof value === "string");
  const cells = values.map((value) => (value === null || value === undefined ? null : convert(value)));
  const column = markLists(readColumn(name.trim(), cells, typedFileContext(options), isText), values);
  return declaredLevels ? withOrder(column, declaredLevels.levels, declaredLevels.kind) : column;
}

function withOrder(column: NamedColumn, levels: readonly unknown[], kind: LevelKind): NamedColumn {
  if (column.values instanceof Float64Array) return column;
  const present = new Set(column.values);
  present.delete(null);
  const order = [...new Set(levels.map((level) => cellText(toRawCell(level))))].filter((level) => present.has(level));
  // A Parquet writer may give up its dictionary part of the way, and a list of some levels is no order.
  if (order.length < present.size) return column;
  return { ...column, info: { ...column.info, order, ...(kind === "unordered" && { isUnordered: true }) } };
}
