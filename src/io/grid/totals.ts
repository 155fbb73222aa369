import { FastlogitError } from "../../core/error.js";
import { cellText, type RawCell } from "../cells/cell.js";
import type { ColumnValues } from "../table.js";

const LABEL = /^(?:(?:grand )?totals?|sum|summe|gesamt|合计|总计|合計):?$/i;

/** Refuses a last row that is labelled as a total, if some column bears that out. `partsOf` gives a column from the top. */
export function checkTotals(
  lastRow: readonly (RawCell | undefined)[],
  partsOf: (column: number) => Iterable<ColumnValues>,
  place: string,
): void {
  if (!lastRow.some((cell) => LABEL.test(cellText(cell)))) return;
  if (!lastRow.some((_, column) => endsInSum(partsOf(column)))) return;
  const message = `The file has totals in ${place}, which would count as a case. Remove that row.`;
  throw new FastlogitError("invalid-file", message);
}

function endsInSum(parts: Iterable<ColumnValues>): boolean {
  let [rows, sum, last] = [0, 0, 0];
  for (const values of parts) {
    if (!(values instanceof Float64Array)) return false;
    rows += values.length;
    for (const value of values) {
      sum += last || 0;
      last = value;
    }
  }
  // Totals are often rounded for show.
  return rows >= 3 && Math.abs(sum - last) < 1e-4 * Math.abs(sum);
}
