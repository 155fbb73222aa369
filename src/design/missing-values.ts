// The option `missingValues`: codes that stand for a missing value.

import { valueForColumn } from "../core/column-names.js";
import type { Cell, Label } from "../core/data.js";
import { DATE_UNIT, parseIsoDate } from "../core/dates.js";
import type { ColumnInfo } from "../core/table.js";
import { labelOf } from "./cells.js";
import type { ColumnRecord, MissingCodes } from "./column-types.js";
import { findLevel } from "./level-index.js";
import type { MissingValues } from "./options.js";
import { daysAmong, withEquivalents } from "./value-labels.js";

/** A text that is longer than a code by more than this is not that code with other spacing. */
const MOST_PADDING = 40;

/** A column's codes: those that an option gives, beside any that a model has saved. An empty list clears them. */
export function missingCodesOf(
  name: string,
  given: MissingValues | undefined,
  saved: readonly Label[] | undefined,
): MissingCodes | undefined {
  if (!given) return saved && { values: saved, isSettled: true };
  const isForAll = Array.isArray(given);
  const values = isForAll ? given : valueForColumn(given as Record<string, readonly Label[]>, name);
  if (!values) return missingCodesOf(name, undefined, saved);
  if (values.length === 0) return { values: [], isSettled: true };
  return { values: [...new Set([...(saved ?? []), ...values])], isSettled: !isForAll || !!saved };
}

/**
 * A copy of some cells in which the codes are missing. A date matches only a date, and a number only a number. `info` is
 * what the cells' file says of them, and `record` what a model knows of their column.
 */
export function withoutCodes(
  cells: ArrayLike<Cell>,
  values: readonly Label[],
  info: ColumnInfo | undefined,
  record?: ColumnRecord,
): ArrayLike<Cell> {
  const codes = withEquivalents(values, info?.valueLabels ?? record?.valueLabels);
  const dates = new Set(daysAmong(values));
  // A file holds its dates as days. A plain number for a model's column of dates may be either a code or a day.
  const numbers = new Set((info ?? record)?.unit === DATE_UNIT ? dates : []);
  if (info?.unit !== DATE_UNIT)
    for (const code of codes) numbers.add(typeof code === "string" && !code.trim() ? NaN : Number(code));
  if (cells instanceof Float64Array) return cells.map((value) => (numbers.has(value) ? NaN : value));
  const longest = codes.reduce((most: number, code) => Math.max(most, String(code).length), 0) + MOST_PADDING;
  const known = new Map<string, boolean>();
  const isCode = (cell: Cell): boolean => {
    const label = labelOf(cell);
    if (typeof label !== "string") return (cell instanceof Date ? dates : numbers).has(label as number);
    if (label.length > longest) return false;
    if (!known.has(label)) {
      const days = parseIsoDate(label);
      known.set(label, Number.isNaN(days) ? findLevel(codes, label) >= 0 : dates.has(days));
    }
    return known.get(label) as boolean;
  };
  return Array.from(cells, (cell) => (isCode(cell) ? null : cell));
}
