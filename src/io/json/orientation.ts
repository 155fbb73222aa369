// Pandas writes a table as an object of objects in two ways: columns of cells by row, or rows of cells by column.
import type { ReadOptions } from "../options.js";
import type { JsonObject } from "./parse.js";

/** Whether the outer keys label rows, as with `orient="index"`, and not columns, as pandas does by default. */
export function hasRowsOutside(table: Record<string, JsonObject>, { types }: ReadOptions): boolean {
  const outerKeys = Object.keys(table);
  const innerKeys = [...new Set(Object.values(table).flatMap(Object.keys))];
  const isKnownColumn = (key: string): boolean => typeof types === "object" && Object.hasOwn(types, key);
  if (outerKeys.some(isKnownColumn) !== innerKeys.some(isKnownColumn)) return innerKeys.some(isKnownColumn);

  // A column has one type, and a row often has several.
  const mixesOutside = mixesTypes(table, (outerKey) => outerKey);
  if (mixesOutside !== mixesTypes(table, (_, innerKey) => innerKey)) return mixesOutside;

  if (areNumbered(outerKeys) !== areNumbered(innerKeys)) return areNumbered(outerKeys);
  return outerKeys.length > innerKeys.length;
}

function areNumbered(keys: readonly string[]): boolean {
  return keys.every((key) => /^\d+$/.test(key));
}

/** Whether most groups of cells hold values of more than one type. */
function mixesTypes(
  table: Record<string, JsonObject>,
  groupOf: (outerKey: string, innerKey: string) => string,
): boolean {
  const firstTypes = new Map<string, string>();
  const mixed = new Set<string>();
  for (const [outerKey, cells] of Object.entries(table)) {
    for (const [innerKey, value] of Object.entries(cells)) {
      if (value === null) continue;
      const group = groupOf(outerKey, innerKey);
      if (!firstTypes.has(group)) firstTypes.set(group, typeof value);
      else if (firstTypes.get(group) !== typeof value) mixed.add(group);
    }
  }
  return 2 * mixed.size > firstTypes.size;
}
