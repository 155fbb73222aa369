/** A cell as its format gives it, before its column has a type. */
export type RawCell = string | number | boolean | Date | null;

const MISSING_NUMBER =
  /^(?:n\/?a|n\.a\.?|n\/d|[+-]?nan|nat|<na>|null|\(null\)|none|nil|missing|\\n|[.?–—-]{1,3}|#(?:n\/a|null!|div\/0!|value!|num!|ref!))$/i;

/** Whether trimmed text is missing in a column of any type. */
export function isMissing(text: string): boolean {
  return text === "" || text === "NA";
}

/** Whether trimmed text is missing among numbers or dates. Among texts it may be a level, such as "None". */
export function isMissingNumber(text: string): boolean {
  return text === "" || MISSING_NUMBER.test(text);
}

/** The boolean that a cell spells, if any. */
export function readBoolean(cell: RawCell): boolean | undefined {
  if (typeof cell === "boolean") return cell;
  return typeof cell === "string" && /^(?:true|false)$/i.test(cell) ? cell.length === 4 : undefined;
}

/** A cell as trimmed text, which is empty for an empty cell. Dates are in ISO form. */
export function cellText(cell: RawCell | undefined): string {
  if (!(cell instanceof Date)) return String(cell ?? "").trim();
  return Number.isNaN(cell.getTime()) ? String(cell) : cell.toISOString().replace(/(?:T00:00:00)?\.000Z$/, "");
}

/** A library's value as a cell. Whole numbers that a double would round, and nested values, become text. */
export function toRawCell(value: unknown): RawCell {
  if (value === undefined || value === null) return null;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value !== "object" || value instanceof Date) return value as RawCell;
  return JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part));
}
