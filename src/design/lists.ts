// Cells that are arrays: of strings, which are a set of tags, or of numbers, which are a vector. A file has them as JSON text.

import type { Cell } from "../core/data.js";
import { refuse, refuseData } from "../core/error.js";
import { isList } from "../core/rows.js";
import { column, phrase, quote } from "../core/wording.js";
import { labelOf } from "./cells.js";
import type { ColumnScan } from "./column-scan.js";
import type { Columns } from "./column-types.js";
import { refuseCell } from "./refusals.js";

/** The most tags in one cell, and the most numbers in a vector. */
export const MOST_TAGS = 10_000;
export const LONGEST_VECTOR = 65_536;

/** Beyond this, a sum of squares could overflow. */
const LARGEST_ITEM = 1e100;

/** Text such as `[0,20]` is more likely the name of a band. */
const SHORTEST_VECTOR_IN_TEXT = 3;

/** Whether a cell is text that may be a JSON array. */
export function mayBeListText(cell: unknown): cell is string {
  return typeof cell === "string" && cell.startsWith("[") && cell.endsWith("]");
}

/** A cell's items, or nothing if it is neither an array nor the JSON text of one. */
export function itemsIn(cell: unknown): ArrayLike<unknown> | undefined {
  if (isList(cell)) return cell;
  try {
    return mayBeListText(cell) ? JSON.parse(cell) : undefined;
  } catch {
    return undefined;
  }
}

/** What a column's arrays hold, by the first that has an item. Nothing for any other column. */
export function listKindOf(
  name: string,
  { table, scanOf }: { table: Columns; scanOf(name: string): ColumnScan | undefined },
): "tags" | "vector" | undefined {
  const scan = scanOf(name);
  if (scan?.type !== "list" && !scan?.labels?.levels.some(mayBeListText)) return undefined;
  const cells = table.cells(name);
  let kind: "tags" | "vector" | undefined;
  let hasList = false;
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (labelOf(cell) === null) continue;
    if (kind) {
      if (mayBeListText(cell) || isList(cell)) continue;
      return undefined;
    }
    const items = itemsIn(cell);
    if (!items) return undefined;
    hasList = true;
    if (items.length === 0) continue;
    kind = typeof items[0] === "string" ? "tags" : "vector";
    if (isList(cell) || table.info?.[name]?.holdsLists) return kind;
    if (kind === "vector" && (typeof items[0] !== "number" || items.length < SHORTEST_VECTOR_IN_TEXT)) return undefined;
  }
  return kind ?? (hasList ? "tags" : undefined);
}

/** A column's cells, with the JSON text of an array as that array. */
export function parsedLists(cells: ArrayLike<Cell>): unknown[] {
  return Array.from(cells, (cell) => itemsIn(cell) ?? cell);
}

/** The rows' arrays of labels, if an outcome has such. They are checked where they are coded. */
export function labelSetsOf(name: string, cases: Parameters<typeof listKindOf>[1]): unknown[] | undefined {
  return listKindOf(name, cases) === "tags" ? parsedLists(cases.table.cells(name)) : undefined;
}

function refuseItem(table: Columns, name: string, row: number, item: unknown, position: number, advice: string): never {
  refuseData(
    phrase`Column ${column(name)} has ${quote(item)} as item ${position + 1} in ${table.locate(row)}.`,
    advice,
  );
}

function checkLength(table: Columns, name: string, row: number, length: number, most: number): void {
  if (length > most)
    refuse(
      "limit",
      phrase`Column ${column(name)} has ${length} items in ${table.locate(row)}, and the most is ${most}.`,
    );
}

/** One cell's checked tags, with any repeats; or `null` if it is missing. A blank is no tag. */
export function tagsIn(cell: Cell, table: Columns, name: string, row: number): string[] | null {
  if (labelOf(cell) === null) return null;
  const items = itemsIn(cell) ?? refuseCell(table, name, row, 'give its tags as an array, such as ["a", "b"]');
  checkLength(table, name, row, items.length, MOST_TAGS);
  const tags: string[] = [];
  for (let k = 0; k < items.length; k++) {
    const item = items[k];
    if (typeof item !== "string") refuseItem(table, name, row, item, k, "use a string for each tag");
    if (labelOf(item) !== null) tags.push(item);
  }
  return tags;
}

/** A column's checked vectors, with `null` where missing. Without a `length`, that of the first holds for all. */
export function vectorsOf(table: Columns, name: string, length?: number): (ArrayLike<number> | null)[] {
  let wanted = length;
  return Array.from(table.cells(name), (cell, row) => {
    if (labelOf(cell) === null) return null;
    const items = itemsIn(cell) ?? refuseCell(table, name, row, "give an array of numbers, or null if missing");
    checkLength(table, name, row, items.length, LONGEST_VECTOR);
    wanted ??= items.length;
    if (items.length !== wanted || wanted === 0) {
      const others = length === undefined ? "an earlier row has" : "the model takes";
      refuseData(
        phrase`Column ${column(name)} has ${items.length} numbers in ${table.locate(row)}${wanted ? `, but ${others} ${wanted}` : ""}.`,
        "give every row a vector of the same length, or null if it is missing",
      );
    }
    for (let k = 0; k < wanted; k++) {
      const item = items[k];
      if (typeof item !== "number" || !(Math.abs(item) <= LARGEST_ITEM))
        refuseItem(table, name, row, item, k, `use numbers of at most ${LARGEST_ITEM} in a vector`);
    }
    return items as ArrayLike<number>;
  });
}
