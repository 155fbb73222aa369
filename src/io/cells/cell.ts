import { isList } from "../../core/rows.js";

/** A length of time, or a time of day counted from midnight. */
export class Duration {
  readonly seconds: number;

  constructor(seconds: number) {
    this.seconds = seconds;
  }

  toString(): string {
    return String(this.seconds);
  }
}

/** A spreadsheet's formula that was saved without its result. */
export class UncalculatedFormula {
  readonly formula: string;

  constructor(formula: string) {
    this.formula = formula;
  }

  toString(): string {
    return `=${this.formula}`;
  }
}

/** A cell as its format gives it, before its column has a type. */
export type RawCell = string | number | boolean | Date | Duration | UncalculatedFormula | null;

/** How R writes a missing value. Among texts it may also be a code, as for North America or Namibia. */
export const NA = "NA";

const MISSING_NUMBER =
  /^(?:n\/?a|n\.a\.?|n\/d|[+-]?nan|nat|<na>|null|\(null\)|none|nil|missing|\\n|[.?–—-]{1,3}|#(?:n\/a|null!|div\/0!|value!|num!|ref!))$/i;

/** Whether a trimmed cell is empty or `NA`, neither of which says anything about its column's type. */
export function isEmptyOrNa(cell: RawCell): boolean {
  return cell === null || cell === "" || cell === NA;
}

/** Whether a trimmed cell is missing among numbers or dates. Among texts it may be a level, such as "None". */
export function isMissingValue(cell: RawCell): boolean {
  return cell === null || cell === "" || (typeof cell === "string" && MISSING_NUMBER.test(cell));
}

/** The boolean that a cell spells, if any. */
export function readBoolean(cell: RawCell): boolean | undefined {
  if (typeof cell === "boolean") return cell;
  if (typeof cell !== "string" || !/^(?:true|false)$/i.test(cell)) return undefined;
  return cell.toLowerCase() === "true";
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
  return JSON.stringify(value, (_, part) =>
    typeof part === "bigint" ? String(part) : ArrayBuffer.isView(part) && isList(part) ? Array.from(part) : part,
  );
}
