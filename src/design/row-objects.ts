// The columns of an array of row objects, which need not all have the same keys.

import { foldName, lookalikeFinder } from "../core/column-names.js";
import type { Cell } from "../core/data.js";
import { refuse, refuseData } from "../core/error.js";
import { once } from "../core/once.js";
import { isList } from "../core/rows.js";
import { isObject } from "../core/schema.js";
import { isTooSparse, MOST_CELLS_PER_VALUE } from "../core/table.js";
import { column, columnList, phrase, quote, rowAt } from "../core/wording.js";

/** One row, by column name. */
export type RowObject = Readonly<Record<string, Cell>>;

/** What every object inherits, such as `constructor`, is no cell. */
const INHERITED = new Set(Object.getOwnPropertyNames(Object.prototype));

function hasKey(row: RowObject, key: string): boolean {
  return INHERITED.has(key) ? Object.hasOwn(row, key) : key in row;
}

function checkRowObject(record: unknown, row: number): void {
  if (isObject(record) && !isList(record)) return;
  refuseData(phrase`${rowAt(row)} of the table is ${quote(record)}; each row must be an object of named values.`);
}

/** Refuses a row that is not an object of named values. */
export function checkRowObjects(rows: readonly unknown[]): asserts rows is readonly RowObject[] {
  for (let row = 0; row < rows.length; row++) checkRowObject(rows[row], row);
}

/** The keys that any row has, in the order of their first coming. It checks each row while that is at hand. */
export function keysOf(rows: readonly RowObject[]): string[] {
  const keys = new Set<string>();
  // Most rows have the keys of the row before, and a comparison is quicker than a look-up.
  const previous: string[] = [];
  for (let row = 0; row < rows.length; row++) {
    checkRowObject(rows[row], row);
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
  let keys = 0;
  for (let row = 0; row < rows.length && isTooSparse(cells, keys); row++) keys += Object.keys(rows[row]).length;
  if (!isTooSparse(cells, keys)) return;
  refuse(
    "limit",
    `The ${rows.length} rows share few keys: the formula reads ${columns} columns, and under 1 in ${MOST_CELLS_PER_VALUE} of their cells has a value.`,
    "name the columns that you want",
    "move the keys into one column, for a factor or text()",
    "give sparse data as a CSR matrix",
  );
}

/** Whether some row has both of two keys, which are then different columns. */
export function areBothInARow(rows: readonly RowObject[], first: string, second: string): boolean {
  return rows.some((row) => hasKey(row, first) && hasKey(row, second));
}

/** A column that is being gathered: a typed array, for as long as its cells are numbers or missing. */
class GatheredColumn {
  numbers: Float64Array | undefined;
  others: Cell[] = [];
  /** Whether a row lacks the key. */
  isIncomplete = false;

  constructor(
    readonly name: string,
    rows: number,
  ) {
    this.numbers = new Float64Array(rows);
  }

  get cells(): ArrayLike<Cell> {
    return this.numbers ?? this.others;
  }

  set(row: number, cell: Cell): void {
    const { numbers } = this;
    if (cell === undefined) this.isIncomplete = true;
    if (numbers === undefined) this.others[row] = cell;
    else if (typeof cell === "number") numbers[row] = cell;
    else if (cell === null || cell === undefined) numbers[row] = NaN;
    else this.leaveNumbers(numbers, row, cell);
  }

  /** For the first cell that is no number. It stands apart, so that `set` is short enough to be inlined. */
  private leaveNumbers(numbers: Float64Array, row: number, cell: Cell): void {
    this.others = new Array<Cell>(numbers.length);
    // Rows may be set again, so those after this one count too.
    const end = this.isIncomplete ? numbers.length : row;
    for (let k = 0; k < end; k++) this.others[k] = Number.isNaN(numbers[k]) ? null : numbers[k];
    this.others[row] = cell;
    this.numbers = undefined;
  }
}

function cellAt(row: RowObject, name: string): Cell {
  return INHERITED.has(name) && !Object.hasOwn(row, name) ? undefined : row[name];
}

/** Fewer rows do not repay the set-up of a sweep. */
const FEWEST_SWEPT_ROWS = 32;
/** A look-up by name costs about as much as walking past this many keys. */
const KEYS_PER_LOOKUP = 6;

/**
 * Reads all columns in one sweep, so that each row is fetched from memory once. Walking a row's keys is quicker than
 * looking each up, unless most of them are not wanted.
 */
function sweep(rows: readonly RowObject[], names: readonly string[]): Map<string, GatheredColumn> {
  const byName = new Map(names.map((name) => [name, new GatheredColumn(name, rows.length)]));
  const columns = [...byName.values()];
  const walksKeys = Object.keys(rows[0]).length <= KEYS_PER_LOOKUP * columns.length;
  // Most rows have the keys of the row before.
  const keys: string[] = [];
  const targets: (GatheredColumn | undefined)[] = [];
  for (let row = 0; row < rows.length; row++) {
    const record = rows[row];
    let found = 0;
    if (walksKeys) {
      let position = 0;
      for (const key in record) {
        if (position === keys.length || keys[position] !== key) {
          keys[position] = key;
          targets[position] = byName.get(key);
        }
        const target = targets[position++];
        if (target === undefined) continue;
        target.set(row, record[key]);
        found++;
      }
    }
    // The row lacks a key, or has it as a getter of its class.
    if (found < columns.length) for (const target of columns) target.set(row, cellAt(record, target.name));
  }
  return byName;
}

/**
 * Makes a function that reads one column. A row without the column's key may have it in another case, and otherwise has a
 * missing value, unless it seems to misspell the key. `used` are the names that a model reads, of which `wanted` will be
 * asked for, and `distinctFrom` gives others that are known to be columns of their own.
 */
export function rowObjectReader(
  rows: readonly RowObject[],
  used: readonly string[],
  wanted: readonly string[],
  distinctFrom: (name: string) => readonly string[] | undefined,
): (name: string) => ArrayLike<Cell> {
  const lookalikes = once(() => {
    const isUsed = new Set(used);
    return lookalikeFinder(keysOf(rows).filter((key) => !isUsed.has(key)));
  });

  const fillFromOtherSpellings = (name: string, set: (row: number, cell: Cell) => void): void => {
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
      if (found !== undefined) set(row, rows[row][found]);
      for (const key of slips) if (hasKey(rows[row], key)) refuseMisspelt(name, [key], row);
    }
  };

  let swept: Map<string, GatheredColumn> | undefined;
  return (name) => {
    if (rows.length >= FEWEST_SWEPT_ROWS) swept ??= sweep(rows, wanted);
    const gathered = swept?.get(name);
    if (gathered) {
      if (gathered.isIncomplete) fillFromOtherSpellings(name, (row, cell) => gathered.set(row, cell));
      gathered.isIncomplete = false;
      return gathered.cells;
    }
    const cells = new Array<Cell>(rows.length);
    for (let row = 0; row < rows.length; row++) cells[row] = cellAt(rows[row], name);
    if (cells.includes(undefined))
      fillFromOtherSpellings(name, (row, cell) => {
        cells[row] = cell;
      });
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
