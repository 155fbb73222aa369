import type { Label } from "../core/data.js";
import { formKey, tidySpelling } from "./level-spelling.js";

/** A column as the indices of its values among its distinct ones. */
export interface Coded {
  levels: (Label | null)[];
  codes: Int32Array;
}

const NUMERAL = /^\s*[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?\s*$/i;

/** Whether a label is a number, or text that spells one. */
export function isNumeral(label: Label | null): boolean {
  return typeof label === "number" || (typeof label === "string" && NUMERAL.test(label));
}

/** `<` compares UTF-16 units, which puts emoji before full-width letters. */
export function byCodePoint(a: string, b: string): number {
  let k = 0;
  while (k < a.length && a[k] === b[k]) k++;
  return (a.codePointAt(k) ?? -1) - (b.codePointAt(k) ?? -1);
}

/** A sorted copy: as numbers if all are numbers, otherwise by the code points of their tidy spellings. */
export function sortLevels<L extends Label>(levels: readonly L[]): L[] {
  const spelt = levels.map((level) => ({ level, text: tidySpelling(String(level)) }));
  const areNumbers = spelt.every(({ text }) => isNumeral(text));
  spelt.sort((a, b) => (areNumbers && Number(a.text) - Number(b.text)) || byCodePoint(a.text, b.text));
  return spelt.map(({ level }) => level);
}

/** Numbers the distinct values in the order that they come. It stops at the first that makes more than `most`. */
export function codeValues(labels: ArrayLike<Label | null>, most = Infinity): Coded {
  const indices = new Map<Label | null, number>();
  const codes = new Int32Array(labels.length);
  for (let row = 0; row < labels.length && indices.size <= most; row++) {
    let index = indices.get(labels[row]);
    if (index === undefined) {
      index = indices.size;
      indices.set(labels[row], index);
    }
    codes[row] = index;
  }
  return { levels: [...indices.keys()], codes };
}

/** Renumbers the levels by a file's order, or else by sorting. The level of blanks comes last. */
export function sortCoded({ levels, codes }: Coded, order: readonly string[] = []): Coded {
  const ranks = new Map(order.map((level, rank) => [formKey(level), rank]));
  const rankOf = (level: Label | null): number => ranks.get(formKey(String(level))) ?? order.length;
  const sorted: Coded["levels"] = sortLevels(levels.filter((level) => level !== null));
  if (order.length > 0) sorted.sort((a, b) => rankOf(a) - rankOf(b));
  if (levels.includes(null)) sorted.push(null);
  // The sorted levels come first, so they set the numbers that the given ones then get.
  const indices = codeValues([...sorted, ...levels]).codes.subarray(sorted.length);
  return { levels: sorted, codes: codes.map((code) => indices[code]) };
}

/** The weight at each level, of the given rows or of all. `weights[k]` is that of `rows[k]`. */
export function countLevels({ levels, codes }: Coded, weights?: Float64Array, rows?: Int32Array): number[] {
  const counts = new Float64Array(levels.length);
  for (let i = 0; i < (rows ?? codes).length; i++) {
    const row = rows ? rows[i] : i;
    counts[codes[row]] += weights ? weights[i] : 1;
  }
  return [...counts];
}

/** A level as it is printed. */
export function levelName(level: Label | null): string {
  return level === null ? "(missing)" : String(level);
}
