// A file's column of numbers or dates that was left as text, since some cells say "refused" or the like.

import type { Cell } from "../core/data.js";
import type { ColumnFormat, ColumnInfo } from "../core/table.js";
import type { Mention } from "../core/wording.js";
import { readColumn } from "../io/cells/column.js";
import { findConventions } from "../io/cells/context.js";

/** Reads such a column again, once those cells are missing. If others still do not fit, it has a new problem. */
export function readAgain(
  name: string,
  cells: ArrayLike<Cell>,
  given: ColumnFormat,
  trained: ColumnFormat | undefined,
  locate: (row: number) => Mention,
): { cells: ArrayLike<Cell>; info: ColumnInfo } {
  const { decimal, dateOrder } = given;
  const options = { decimal, dateOrder, formats: { [name]: { ...trained, type: "number" as const } } };
  // The file's other columns are not at hand, so no decimal mark is assumed.
  const conventions = findConventions([], options, { defaultMark: undefined, hasNull: false });
  const { values, info = {} } = readColumn(
    name,
    Array.from(cells, (cell) => cell ?? null),
    { ...conventions, locate },
  );
  return { cells: values, info };
}
