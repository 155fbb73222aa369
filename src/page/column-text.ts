// What the page says of a column.
import type { Column } from "./protocol.js";

const MILLISECONDS_IN_A_DAY = 86_400_000;

/** Whether a column's numbers are dates. */
export function isDateUnit(unit: string | undefined): boolean {
  return unit === "days since 1970-01-01";
}

/** A date is shown as one, so that a swapped day and month can be seen. */
export function cellText(cell: string | number | boolean, unit: string | undefined): string {
  const date =
    typeof cell === "number" && isDateUnit(unit) && new Date(Math.round(cell * MILLISECONDS_IN_A_DAY)).toJSON();
  return date ? date.replace(/T00:00:00.000Z|.000Z/, "").replace("T", " ") : String(cell);
}

/** What a column holds, in a word or two. */
export function contentOf({ kind, unit, levels, codes, isIdentifier, diagnostic }: Column): string {
  if (diagnostic) return "Unclear";
  if (levels?.length === 0) return "Empty";
  if (levels?.length === 1) return "One value only";
  if (isIdentifier) return "Row numbers or IDs";
  if (kind === "text")
    return levels ? `${levels.length} ${codes ? "labelled codes" : "levels"}` : "Many different texts";
  return isDateUnit(unit) ? "Dates" : unit ? `Numbers (${unit})` : "Numbers";
}

/** A column's name, and any variable label. */
export function titleOf({ name, label }: Pick<Column, "name" | "label">): string {
  return label ? `${name}: ${label}` : name;
}

/** A choice of each column. */
export function columnOptions(columns: readonly Column[]): HTMLOptionElement[] {
  return columns.map((column) => new Option(titleOf(column), column.name));
}
