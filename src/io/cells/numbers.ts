import type { DecimalMark } from "../../core/table.js";

/** A cell read as a number. */
export interface Quantity {
  value: number;
  unit?: string;
  /** The cell is a whole number that a double cannot hold. */
  isRounded?: boolean;
  /** The cell is a date that begins with its year, and so reads the same in every order. */
  isYearFirst?: boolean;
  /** For a date whose year has two digits, the year that it was taken for. */
  assumedYear?: number;
}

const MINUS = 45;
const ZERO = 48;
const NINE = 57;
const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
const SCIENTIFIC = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const UNIT_PATTERN = String.raw`[A-Z]{0,2}\p{Sc}|%|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|kr\.?|zł|Kč|元|円`;
const DECORATED = new RegExp(
  String.raw`^([+-]?)(?:(${UNIT_PATTERN}) ?)?([+-]?)([\d.,](?:[\d.,' ]*[\d.,])?)([eE][+-]?\d+)?(?: ?(${UNIT_PATTERN}))?$`,
  "u",
);
// Groups of three, or the Indian groups of two before a last three.
const GROUPED = /^[1-9]\d{0,2}(?:([.,' ])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})$/;

/**
 * A finite number with no grouping, unit or loss of whole digits; `NaN` for anything else.
 * Without a mark, only whole numbers pass. This is the hot path of every text format.
 */
export function readPlainNumber(text: string, mark: DecimalMark | undefined): number {
  const markCode = mark === undefined ? -1 : mark.charCodeAt(0);
  const start = text.charCodeAt(0) === MINUS ? 1 : 0;
  let digits = 0;
  let markAt = -1;
  let at = start;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= NINE) digits = digits * 10 + (code - ZERO);
    else if (code === markCode && markAt < 0) markAt = at;
    else break;
  }
  const count = at - start - (markAt < 0 ? 0 : 1);
  if (at === text.length && count > 0 && count <= 15) {
    // Both operands are exact, so the one division rounds correctly (Clinger 1990).
    const size = markAt < 0 ? digits : digits / POWERS_OF_TEN[at - markAt - 1];
    return start === 1 ? -size : size;
  }
  if (mark !== "." && text.includes(".")) return Number.NaN;
  const standard = mark === "," ? text.replace(",", ".") : text;
  if (at < text.length ? !SCIENTIFIC.test(standard) : count === 0) return Number.NaN;
  const value = Number(standard);
  return Number.isFinite(value) && !isRounded(standard, value) ? value : Number.NaN;
}

/** A number as people write it: with thousands marks, a currency or per cent sign, or brackets for a loss. */
export function readQuantity(cell: string, mark: DecimalMark): Quantity | undefined {
  const plain = readPlainNumber(cell, mark);
  if (!Number.isNaN(plain)) return { value: plain };
  // No number is longer than the largest double written out, and the bound keeps the patterns quick.
  if (cell.length > 500) return undefined;
  const text = /[^\w.,$%]/.test(cell) ? toUsualSigns(cell) : cell;
  if (/^[+-]?(?:inf|infinity|∞)$/i.test(text)) return { value: Number.POSITIVE_INFINITY };
  const match = DECORATED.exec(text);
  if (!match) return undefined;
  const [, outerSign, prefix, innerSign, body, exponent = "", suffix] = match;
  const [whole, ...fractions] = body.split(mark);
  // Nobody groups the thousands of a number that has an exponent.
  const hasValidGroups = /^\d*$/.test(whole) || (exponent === "" && GROUPED.test(whole));
  if ((prefix && suffix) || !hasValidGroups) return undefined;
  const standard = outerSign + innerSign + [whole.replace(/\D/g, ""), ...fractions].join(".") + exponent;
  if (!SCIENTIFIC.test(standard)) return undefined;
  const value = Number(standard);
  return { value, unit: prefix ?? suffix, isRounded: isRounded(standard, value) };
}

function toUsualSigns(cell: string): string {
  const text = cell
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\s+/g, " ")
    .replace(/^[−–]/, "-")
    .replaceAll("’", "'")
    .replace(/^(\p{Sc}?) ?\((.+)\)$/u, "-$1$2");
  // Ledgers put the sign last. Without a fraction it may as well be a grade, such as "2-".
  return text.replace(/^(\d.*[.,]\d+)-$/, "-$1");
}

function isRounded(standard: string, value: number): boolean {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER || !Number.isFinite(value)) return false;
  return /^[+-]?\d+$/.test(standard) && BigInt(standard) !== BigInt(value);
}

/** Whether a plain number, such as `1.234`, would be a thousand times larger if its decimal mark grouped thousands. */
export function readsTwoWays(text: string, mark: DecimalMark | undefined): boolean {
  return text.length > 4 && text[text.length - 4] === mark && /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(text);
}

/** The decimal mark that a file's unambiguous cells, such as `0,25`, show. A point outranks a comma, which lists use too. */
export function shownDecimalMark(texts: readonly string[]): DecimalMark | undefined {
  const shows = (mark: DecimalMark, other: DecimalMark): boolean =>
    texts.some((text) => text.includes(mark) && readQuantity(text, mark) && !readQuantity(text, other));
  if (shows(".", ",")) return ".";
  return shows(",", ".") ? "," : undefined;
}
