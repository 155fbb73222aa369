// The columns of an array of row objects, which need not all have the same keys.

import { foldName, lookalikeFinder } from "../core/column-names.js";
import type { Cell } from "../core/data.js";
import { refuse, refuseData } from "../core/error.js";
import { once } from "../core/once.js";
import { isList } from "../core/rows.js";
import { isObject } from "../core/schema.js";
import { column, columnList, phrase, quote, rowAt } from "../core/wording.js";

/** One row, by column name. */
export type RowObject = Readonly<Record<string, Cell>>;

/** Columns with more cells than this are refused if under one in `SPARSEST` of them is a key of its row. */
const MOST_SPARSE_CELLS = 5_000_000;
const SPARSEST = 200;

/** What every object inherits, such as `constructor`, is no cell. */
const INHERITED = new Set(Object.getOwnPropertyNames(Object.prototype));

function hasKey(row: RowObject, key: string): boolean {
  return INHERITED.has(key) ? Object.hasOwn(row, key) : key in row;
}

/** Refuses a row that is not an object of named values. */
export function checkRowObjects(rows: readonly unknown[]): asserts rows is readonly RowObject[] {
  for (let row = 0; row < rows.length; row++) {
    if (isObject(rows[row]) && !isList(rows[row])) continue;
    refuseData(phrase`${rowAt(row)} of the table is ${quote(rows[row])}; each row must be an object of named values.`);
  }
}

/** The keys that any row has, in the order of their first coming. */
export function keysOf(rows: readonly RowObject[]): string[] {
  const keys = new Set<string>();
  // Most rows have the keys of the row before, and a comparison is quicker than a look-up.
  const previous: string[] = [];
  for (let row = 0; row < rows.length; row++) {
    let position = 0;
    for (const key in rows[row]) {
      if (previous[position] !== key) {
        previous[position] = key;
        keys.add(key);
      }
      position++;
    }
  }
  return [...keys];
}

/** Refuses columns that would be nearly all gaps, as when each row has a key of its own, before they fill the memory. */
export function checkFilled(rows: readonly RowObject[], columns: number): void {
  const cells = rows.length * columns;
  if (cells <= MOST_SPARSE_CELLS) return;
  let keys = 0;
  for (let row = 0; row < rows.length && keys * SPARSEST < cells; row++) keys += Object.keys(rows[row]).length;
  if (keys * SPARSEST >= cells) return;
  refuse(
    "limit",
    `The ${rows.length} rows share few keys: the formula reads ${columns} columns, and under 1 in ${SPARSEST} of their cells has a value.`,
    "name the columns that you want",
    "move the keys into one column, for a factor or text()",
    "give sparse data as a CSR matrix",
  );
}

/** Whether some row has both of two keys, which are then different columns. */
export function areBothInARow(rows: readonly RowObject[], first: string, second: string): boolean {
  return rows.some((row) => hasKey(row, first) && hasKey(row, second));
}

/**
 * Makes a function that reads one column. A row without the column's key may have it in another case, and otherwise has a
 * missing value, unless it seems to misspell the key. `used` are the names that are read, and `distinctFrom` gives others
 * that are known to be columns of their own.
 */
export function rowObjectReader(
  rows: readonly RowObject[],
  used: readonly string[],
  distinctFrom: (name: string) => readonly string[] | undefined,
): (name: string) => Cell[] {
  const lookalikes = once(() => {
    const isUsed = new Set(used);
    return lookalikeFinder(keysOf(rows).filter((key) => !isUsed.has(key)));
  });

  const fillFromOtherSpellings = (name: string, cells: Cell[]): void => {
    const keys = lookalikes()(name).filter(
      (key) => key !== name && !distinctFrom(name)?.includes(key) && !areBothInARow(rows, name, key),
    );
    const variants = keys.filter((key) => foldName(key) === foldName(name));
    const slips = keys.filter(
      (key) => !variants.includes(key) && !variants.some((variant) => areBothInARow(rows, variant, key)),
    );
    for (let row = 0; keys.length > 0 && row < rows.length; row++) {
      let found: string | undefined;
      for (const key of variants) {
        if (!hasKey(rows[row], key)) continue;
        if (found !== undefined) refuseMisspelt(name, [found, key], row);
        found = key;
      }
      if (found !== undefined) cells[row] = rows[row][found];
      for (const key of slips) if (hasKey(rows[row], key)) refuseMisspelt(name, [key], row);
    }
  };

  return (name) => {
    const isInherited = INHERITED.has(name);
    const cells = new Array<Cell>(rows.length);
    let hasGap = false;
    for (let row = 0; row < rows.length; row++) {
      const cell = isInherited && !Object.hasOwn(rows[row], name) ? undefined : rows[row][name];
      cells[row] = cell;
      if (cell === undefined) hasGap = true;
    }
    if (hasGap) fillFromOtherSpellings(name, cells);
    return cells;
  };
}

function refuseMisspelt(name: string, keys: string[], row: number): never {
  refuse(
    "unknown-column",
    phrase`${rowAt(row)} has no ${column(name)}, but has ${columnList(keys)}.`,
    phrase`spell the key as ${column(name)}`,
    phrase`add ${column(name)} with null if it is missing`,
  );
}

/** Refuses a row that has none of a model's predictors, in any case. It is not a row of that model's data. */
export function checkHasPredictor(rows: readonly RowObject[], names: readonly string[]): void {
  if (names.length === 0) return;
  const folded = once(() => new Set(names.map(foldName)));
  for (let row = 0; row < rows.length; row++) {
    const record = rows[row];
    if (hasKey(record, names[0]) || Object.keys(record).some((key) => folded().has(foldName(key)))) continue;
    // A class may have its values as getters, which are not keys of its own.
    if (names.some((name) => hasKey(record, name))) continue;
    refuse(
      "unknown-column",
      phrase`${rowAt(row)} has none of the model's columns: ${columnList(names)}.`,
      "give it those keys, with null for a missing value",
    );
  }
}
