// What the random intercept of a saved design adds to new rows.

import type { TableInput } from "../core/table.js";
import { openTable } from "./columns.js";
import type { Design } from "./design.js";
import type { CellOptions } from "./options.js";
import { hasColumn } from "./reading.js";
import { factorTerm } from "./terms/factor.js";

/** Each row's mode, with 0 for a new group and for a blank. Nothing without a random intercept, or without its column. */
export function groupModes(
  design: Design | undefined,
  data: TableInput,
  { similarLevels }: CellOptions = {},
): Float64Array | undefined {
  const random = design?.random;
  if (!random || !hasColumn(data, random.name)) return undefined;
  const table = openTable(data, { names: [random.name], design });
  const indices = factorTerm.read(random, table, { fillsZeros: false, unseenLevels: "missing", similarLevels });
  return (indices as Float64Array).map((index) => (index >= 0 ? random.modes[index] : 0));
}
