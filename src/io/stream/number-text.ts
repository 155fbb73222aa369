// How a plain number was written, so that its text can be had back if a later cell makes its column text.
import type { DecimalMark } from "../../core/table.js";

const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const NINE = 57;
const MOST_DIGITS = 15;
/** The form of a number that is written as JavaScript prints it. */
const SHORTEST = -1;

/** The form of a text that `numberText` cannot make from its value, and that must be kept. */
export const LITERAL = -2;

/** The form of the trimmed text of a plain or missing number: its count of decimals, if `numberText` needs no more. */
export function formOf(text: string, value: number, mark: DecimalMark | undefined): number {
  if (Number.isNaN(value)) return text === "" ? 0 : LITERAL;
  const start = text.charCodeAt(0) === MINUS ? 1 : 0;
  let markAt = -1;
  let isFixed = text.length - start <= MOST_DIGITS && !Object.is(value, -0);
  for (let at = start; isFixed && at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === COMMA || code === POINT) markAt = at;
    else if (code < ZERO || code > NINE) isFixed = false;
  }
  const wholeDigits = (markAt < 0 ? text.length : markAt) - start;
  const isUsual = wholeDigits === 1 || (wholeDigits > 1 && text.charCodeAt(start) !== ZERO);
  if (isFixed && isUsual && markAt < text.length - 1) return markAt < 0 ? 0 : text.length - markAt - 1;
  return numberText(value, SHORTEST, mark) === text ? SHORTEST : LITERAL;
}

/** The text of a value in any form but the literal one. */
export function numberText(value: number, form: number, mark: DecimalMark | undefined): string {
  if (Number.isNaN(value)) return "";
  const text = form === SHORTEST ? String(value) : value.toFixed(form);
  return mark === "," ? text.replace(".", ",") : text;
}
