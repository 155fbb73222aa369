// What the page says of a column.
import type { Column } from "./protocol.js";

/** Whether a column's numbers are dates. */
export function isDateUnit(unit: string | undefined): boolean {
  return unit === "days since 1970-01-01";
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

/** A choice of each column, by its name and any variable label. */
export function columnOptions(columns: readonly Column[]): HTMLOptionElement[] {
  return columns.map(({ name, label }) => new Option(label ? `${name}: ${label}` : name, name));
}
