// Reads a design's variables from a table.
import type { Cell, Label } from "../core/data.js";
import { FastlogitError } from "../core/error.js";
import { quote, quoteList } from "../core/wording.js";
import { type Columns, labelOf } from "./columns.js";
import type { Input, Variable } from "./design.js";
import { evaluate, type Named } from "./expression.js";
import { tokensOf } from "./text/words.js";

/** What a level that the model never saw does: throw, make its row missing, or add zero to the score. */
export type UnseenLevels = "error" | "missing" | "zero";

const lookups = new WeakMap<object, Map<string | null, number>>();

/** Levels match by their text, since one file's number is another's string. */
export const keyOf = (label: Label | null): string | null => (label === null ? null : String(label));

/** The place of each level or word by its key. Made once for each list, so that scoring one row stays cheap. */
export function placesOf(list: readonly (Label | null)[]): Map<string | null, number> {
  const places = lookups.get(list) ?? new Map();
  if (!places.size) {
    list.forEach((label, place) => {
      places.set(keyOf(label), place);
      if (typeof label === "boolean") places.set(keyOf(+label), place);
    });
    lookups.set(list, places);
  }
  return places;
}

/** A column as it stands, or the values of a transform. */
export function cellsOf(named: Named, table: Columns): ArrayLike<Cell> {
  return typeof named.value === "string" ? table.cells(named.value) : evaluate(named, table);
}

/** A variable's data, as the encoder takes it. */
export function inputOf(variable: Variable, table: Columns, fillsZeros: boolean, unseen?: UnseenLevels): Input {
  const { name, levels, words } = variable;
  const list = levels ?? words;
  if (!list) return evaluate(variable, table);
  const cells = cellsOf(variable, table);
  const places = placesOf(list);
  if (words) {
    return (row) => {
      const text = keyOf(labelOf(cells[row]));
      if (text === null) return fillsZeros ? [] : null;
      const found = tokensOf(text).map((token) => places.get(token) ?? -1);
      return new Int32Array(found.filter((place) => place >= 0)).sort();
    };
  }
  return new Float64Array(table.rows).map((_, row) => {
    const label = labelOf(cells[row]);
    const place = places.get(keyOf(label));
    if (place !== undefined) return place;
    if (label === null ? fillsZeros : unseen === "zero") return -1;
    if (label === null || unseen === "missing") return NaN;
    throw new FastlogitError(
      "unseen-level",
      `Column ${quote(name)} is ${quote(label)} in ${table.place(row)}; use one of ${quoteList(list)}, or set unseenLevels to "missing" or "zero".`,
    );
  });
}
