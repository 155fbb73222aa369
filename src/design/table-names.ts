// The names of a table's columns, and the check of those that a formula or an option asks for.

import { foldName, nameFinder } from "../core/column-names.js";
import { refuse, refuseData } from "../core/error.js";
import { isMatrixInput } from "../core/rows.js";
import { isObject } from "../core/schema.js";
import { editDistance, nearest } from "../core/spelling.js";
import type { TableInput } from "../core/table.js";
import { column, type Phrase, phrase, quote, quoteList } from "../core/wording.js";
import { isTable } from "./columns.js";
import { keysOf } from "./row-objects.js";

/** Longer names are compared by their beginnings. */
const LONGEST_COMPARED = 100;

/** The names of a table's columns. Row objects need not all have the same keys. */
export function namesOf(data: TableInput): readonly string[] {
  if (!isObject(data) || (Array.isArray(data) ? data.length > 0 && isMatrixInput(data) : isFlatMatrix(data))) {
    refuseData("A formula needs a table: an array of row objects, an object of columns, or what readTable returns.");
  }
  if (!Array.isArray(data)) return isTable(data) ? data.names : Object.keys(data);
  return keysOf(data);
}

/** Whether an object is a dense or sparse matrix, and not one row that has a number named `columns`. */
export function isFlatMatrix(data: object): boolean {
  return isMatrixInput(data) && "data" in data;
}

/** Refuses a name that is not a column, in any case. `user` says who asks for it, as in `The formula`. */
export function checkColumns(
  wanted: readonly (string | false | undefined)[],
  names: readonly string[],
  user: string | Phrase,
): void {
  const find = nameFinder(names);
  for (const name of wanted) {
    if (typeof name !== "string" || find(name) !== undefined) continue;
    refuse("unknown-column", phrase`${user} names ${column(name)}, which is not a column. ${hintAt(name, names)}`);
  }
}

/** The name that was probably meant, or all of them if none is alike. */
function hintAt(name: string, names: readonly string[]): string {
  if (names.length === 0) return "The table has no columns.";
  const near = nearest(name, names);
  const [wanted, found] = [name, near].map((text) => foldName(text.slice(0, LONGEST_COMPARED)));
  const isAlike = found.includes(wanted) || 2 * editDistance(wanted, found) <= Math.max(wanted.length, found.length);
  return isAlike ? `Did you mean ${quote(near)}?` : `The columns are ${quoteList(names)}.`;
}
