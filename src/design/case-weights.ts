// A table's column of weights.

import type { Columns } from "./column-types.js";
import { refuseCell } from "./refusals.js";

/** A column as weights, with NaN where missing. It may be the caller's own array. */
export function weightsIn(table: Columns, name: string): Float64Array {
  const weights = table.numbers(name);
  const negative = weights.findIndex((weight) => weight < 0);
  if (negative >= 0) refuseCell(table, name, negative, "use a weight of zero or more");
  return weights;
}
