// What one cell of a table holds.

import type { Cell, Label } from "../core/data.js";
import { toDays } from "../core/dates.js";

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
    return "give each of its values a column, or join its words into one string for text()";
  return typeof cell === "object" && !(cell instanceof Date) ? "give each of its fields a column" : usual;
}
