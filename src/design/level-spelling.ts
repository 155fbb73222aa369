// How levels are spelt, and which spellings are one level.

import type { Label } from "../core/data.js";

/** Soft hyphens, zero-width spaces, marks of direction and variation selectors, none of which changes a word. */
const INVISIBLE = /[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]|\p{Variation_Selector}/gu;
const PLAIN = /^[!-~]*$/;

/** A level in its usual Unicode form and width, with single spaces. Powers and fractions stay: 10² is not 102. */
export function tidySpelling(level: string): string {
  if (PLAIN.test(level)) return level;
  return level
    .replace(INVISIBLE, "")
    .replace(/\P{No}+/gu, (part) => part.normalize("NFKC"))
    .replace(/\s+/g, " ")
    .trim();
}

/** Equal for levels that differ only in Unicode form, width or spacing. A space between two digits counts. */
export function formKey(level: string): string {
  return PLAIN.test(level) ? level : tidySpelling(level).replace(/(?<!\d) | (?!\d)/g, "");
}

/** Equal also for levels that differ in letter case or a last full stop. */
export function similarKey(level: string): string {
  if (PLAIN.test(level)) return (level.endsWith(".") ? level.slice(0, -1) : level).toLowerCase();
  // By way of capitals, so that ß meets SS.
  return formKey(level)
    .toUpperCase()
    .toLowerCase()
    .replace(/[.。]$/, "");
}

const NUMERAL = /^\s*[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?\s*$/i;

/** Whether a label is a number, or text that spells one. */
export function isNumeral(label: Label | null): boolean {
  return typeof label === "number" || (typeof label === "string" && NUMERAL.test(label));
}

/** A level as it is printed. */
export function levelName(level: Label | null): string {
  return level === null ? "(missing)" : String(level);
}
