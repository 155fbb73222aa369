// What a model remembers of its training table's columns, so that it can read new ones likewise.

import { DATE_UNIT } from "../core/dates.js";
import type { Cases } from "./cases.js";
import type { ColumnRecord } from "./column-types.js";
import { listKindOf } from "./lists.js";

const DAYS_IN_YEAR = 365;

/** A spreadsheet counts its days from 70 years before 1970, and SAS and Stata from 10. Neither may pass for ours. */
const YEARS_AROUND = 5;

/** Whole years, so that a saved model gives away nobody's date. */
function spanOf(days: Float64Array, earlier: ColumnRecord["span"]): ColumnRecord["span"] {
  let [first, last] = earlier ?? [Infinity, -Infinity];
  for (const day of days) {
    if (Number.isNaN(day)) continue;
    const year = Math.floor(day / DAYS_IN_YEAR);
    first = Math.min(first, (year - YEARS_AROUND) * DAYS_IN_YEAR);
    last = Math.max(last, (year + 1 + YEARS_AROUND) * DAYS_IN_YEAR);
  }
  return first <= last ? [first, last] : undefined;
}

function recordOf(name: string, cases: Cases, lookalikes: string[]): ColumnRecord {
  const { table, typeOf, daysOf } = cases;
  const known = table.recordOf?.(name);
  const days = daysOf(name);
  if (known) return known.unit === DATE_UNIT && days ? { ...known, span: spanOf(days, known.span) } : known;
  const { unit, decimal, dateOrder, valueLabels } = table.info?.[name] ?? {};
  const missingValues = table.missingCodesOf?.(name)?.values;
  const span = days && spanOf(days, undefined);
  const parts = {
    unit: days ? DATE_UNIT : unit,
    span,
    decimal,
    dateOrder,
    valueLabels: valueLabels?.map(({ code, label }) => ({ code, label })),
    missingValues: missingValues && [...missingValues],
    fill: cases.unfilledDates.includes(name) ? null : undefined,
    holdsLists: listKindOf(name, cases) && true,
    lookalikes: lookalikes.length > 0 ? lookalikes : undefined,
    isBlank: typeOf(name) === "empty" || (days && !span) ? true : undefined,
  };
  return { name, ...Object.fromEntries(Object.entries(parts).filter(([, part]) => part !== undefined)) };
}

/**
 * The records of the used columns: what was known before these rows, and what they add. `tableNames` are all of the
 * table's names, where those are at hand.
 */
export function recordColumns(cases: Cases, tableNames: readonly string[] = []): ColumnRecord[] {
  const lookalikes = cases.source.lookalikesAmong(tableNames);
  return cases.names
    .map((name) => recordOf(name, cases, lookalikes(name)))
    .filter((record) => Object.keys(record).length > 1);
}
