// What the cells of a table hold.

import type { Cell, Label } from "../core/data.js";
import { toDays } from "../core/dates.js";
import { dot, range } from "../core/vectors.js";
import { type Coded, codeValues } from "./codes.js";

/** Whether a text has nothing but white space. Most begin with a letter or a digit, which settles it. */
function isBlank(text: string): boolean {
  const first = text.charCodeAt(0);
  return !(first > 0x20 && first < 0x7f) && !text.trim();
}

/** A cell as a label, or `null` if it is missing or blank. A `Date` counts in days since 1970, as in files. */
export function labelOf(cell: Cell): Label | null {
  if (typeof cell === "string") return isBlank(cell) ? null : cell;
  const value = cell instanceof Date ? toDays(cell.getTime()) : cell;
  return Number.isNaN(value) ? null : (value ?? null);
}

/** Whether a value is text, a boolean or a finite number. */
export function isLabel(value: unknown): value is Label {
  return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

/** What to do about a cell that is of no use. `usual` is the advice where its type suggests nothing better. */
export function adviceFor(cell: unknown, usual: string): string {
  if (typeof cell === "bigint") return "convert it with Number() for an amount, or with String() for a code";
  if (Array.isArray(cell) || ArrayBuffer.isView(cell))
    return "give one value here: arrays serve only in a predictor of their own, in hash(), or as the outcome of a fit to a whole table, where every row has one";
  return typeof cell === "object" && !(cell instanceof Date) ? "give each of its fields a column" : usual;
}

/** Whether cells are finite numbers in a typed array. A sum of squares that overflows only sends them the slow way. */
export function isClean(cells: ArrayLike<Cell>): cells is Float64Array {
  return cells instanceof Float64Array && Number.isFinite(dot(cells, cells));
}

/** A column of finite numbers, with NaN in its gaps. It may be the caller's own array. */
export interface PlainNumbers {
  numbers: Float64Array;
  gaps: ArrayLike<number>;
}

/** The cells of a plain array if all are numbers or missing. */
function copyNumbers(cells: readonly Cell[]): Float64Array | undefined {
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (typeof cell === "number") numbers[row] = cell;
    else if (cell === null || cell === undefined) numbers[row] = NaN;
    else return undefined;
  }
  return numbers;
}

/** A column whose cells are all finite numbers or missing. Nothing for any other. */
export function plainNumbers(cells: ArrayLike<Cell>): PlainNumbers | undefined {
  if (cells[0] != null && typeof cells[0] !== "number") return undefined;
  const numbers = Array.isArray(cells)
    ? copyNumbers(cells)
    : cells instanceof Float64Array
      ? cells
      : new Float64Array(cells as ArrayLike<number>);
  if (!numbers) return undefined;
  if (Number.isFinite(dot(numbers, numbers))) return { numbers, gaps: [] };
  const gaps: number[] = [];
  for (let row = 0; row < numbers.length; row++) {
    if (Number.isFinite(numbers[row])) continue;
    if (!Number.isNaN(numbers[row])) return undefined;
    gaps.push(row);
  }
  return { numbers, gaps };
}

/** A column as codes into its cells. Objects, such as `Date`s, are all distinct, so those are not looked up. */
export function codeCells(cells: ArrayLike<Cell>): Coded<Cell> {
  if (cells.length > 1 && !(cells[0] instanceof Date)) return codeValues(cells);
  return {
    levels: Array.isArray(cells) && cells.length === 1 ? [cells[0]] : Array.from(cells),
    codes: range(cells.length),
  };
}
