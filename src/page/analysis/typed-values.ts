// What the user types into a field, as values.
import type { Label } from "fastlogit";

/** Semicolons separate the items if there are any, so that an item may have a comma. */
function itemsOf(text: string): string[] {
  return text
    .split(text.includes(";") ? ";" : ",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** A number with either decimal mark, or NaN. `1,500` is NaN, since it may mean 1500 or 1.5. */
export function numberOf(text: string): number {
  if (/^\s*[+-]?[1-9]\d{0,2},\d{3}\s*$/.test(text)) return NaN;
  return /^\s*[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?\s*$/i.test(text) ? Number(text.replace(",", ".")) : NaN;
}

/** Missing codes, or nothing if the field is blank. */
export function codesOf(text: string): Label[] | undefined {
  const codes = itemsOf(text);
  return codes.length > 0 ? codes : undefined;
}

/** The text from which `codesOf` gives the same codes. */
export function textOfCodes(codes: readonly Label[] = []): string {
  return codes.some((code) => String(code).includes(",")) ? `${codes.join("; ")};` : codes.join(", ");
}

/** The limits between bands, rising. There are none if one is not a number. */
export function limitsOf(text: string): number[] {
  const limits = [...new Set(itemsOf(text).map(numberOf))];
  return limits.every(Number.isFinite) ? limits.sort((a, b) => a - b) : [];
}

/** A confidence level from 0.95, 95 or 95%. It is NaN unless it is from a half up to 1. */
export function confidenceOf(text: string): number {
  const typed = numberOf(text.replace(/%\s*$/, ""));
  // 99.9 / 100 is 0.9990000000000001, which the command would show.
  const level = typed > 1 || text.includes("%") ? Number((typed / 100).toPrecision(15)) : typed;
  return level >= 0.5 && level < 1 ? level : NaN;
}
