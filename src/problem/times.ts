// The option `cv.time`: when each row happened.

import { refuse } from "../core/error.js";
import type { TableInput } from "../core/table.js";
import { pick } from "../core/vectors.js";
import { column, phrase } from "../core/wording.js";
import { openTable } from "../design/columns.js";
import type { MissingValues } from "../design/options.js";
import { refuseCell } from "../design/refusals.js";

/** The times of the `kept` rows, or of all, as numbers. Dates count in days. Every row of the table must have one. */
export function timesOf(
  data: TableInput,
  name: string,
  kept?: Int32Array,
  missingValues?: MissingValues,
): Float64Array {
  const table = openTable(data, { names: [name], missingValues, exempt: [name] });
  const times = table.numbers(name);
  const gap = times.findIndex(Number.isNaN);
  if (gap >= 0) {
    const problem = phrase`The time ${column(name)} is missing in ${table.locate(gap)}.`;
    refuse("missing-value", problem, "fill it in", "remove the row");
  }
  // Nothing says what a plain number among dates counts.
  const cells = table.cells(name);
  const areNumbers = typeof cells[0] === "number";
  const stray = times.findIndex((_, row) => (typeof cells[row] === "number") !== areNumbers);
  if (stray >= 0) refuseCell(table, name, stray, `use ${areNumbers ? "a number" : "a date"} as in other rows`);
  return kept ? pick(times, kept) : times;
}
