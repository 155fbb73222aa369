// The order and the counts of a factor's levels.

import type { Label } from "../core/data.js";
import { sortedOrder } from "../core/sorting.js";
import { pick, tabulate } from "../core/vectors.js";
import { type Coded, countCodes } from "./codes.js";
import { formKey, isNumeral, tidySpelling } from "./level-spelling.js";

/** `<` compares UTF-16 units, which puts emoji before full-width letters. */
export function byCodePoint(a: string, b: string): number {
  let k = 0;
  while (k < a.length && a.charCodeAt(k) === b.charCodeAt(k)) k++;
  return (a.codePointAt(k) ?? -1) - (b.codePointAt(k) ?? -1);
}

/** A double holds this many ASCII characters exactly. */
const PACKED_CHARACTERS = 7;

/** For each text, its first characters after those that all share, as a number that never falls where the texts rise. */
function leadingKeys(texts: string[]): Float64Array {
  const [first = ""] = texts;
  let shared = first.length;
  for (const text of texts) {
    let k = 0;
    while (k < shared && text.charCodeAt(k) === first.charCodeAt(k)) k++;
    shared = k;
  }
  return tabulate(texts.length, (index) => {
    let key = 0;
    let digit = 0;
    for (let k = shared; k < shared + PACKED_CHARACTERS; k++) {
      // Nothing after a character beyond ASCII may decide.
      if (digit < 127) digit = k < texts[index].length ? Math.min(texts[index].charCodeAt(k), 127) : 0;
      key = 128 * key + digit;
    }
    return key;
  });
}

/** The indices of some levels in their order: as numbers if all are numbers, otherwise by the code points of their tidy spellings. */
function orderOfLevels(levels: readonly Label[]): Int32Array {
  const areNumbers = levels.every((level) => typeof level === "number");
  if (areNumbers) return sortedOrder(Float64Array.from(levels as number[]));
  const texts = levels.map((level) => tidySpelling(String(level)));
  const keys = texts.every(isNumeral) ? tabulate(texts.length, (k) => Number(texts[k])) : leadingKeys(texts);
  const order = sortedOrder(keys);
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && keys[order[end]] === keys[order[start]]) end++;
    if (end - start > 1) order.subarray(start, end).sort((a, b) => byCodePoint(texts[a], texts[b]) || a - b);
  }
  return order;
}

/** A sorted copy. */
export function sortLevels<L extends Label>(levels: readonly L[]): L[] {
  return pick(levels as L[], orderOfLevels(levels));
}

/** Renumbers the levels by a file's order, or else by sorting. The level of blanks comes last. */
export function sortCoded({ levels, codes }: Coded, order: readonly string[] = []): Coded {
  const blank = levels.indexOf(null);
  const labels = (blank < 0 ? levels : levels.toSpliced(blank, 1)) as Label[];
  let sorted = orderOfLevels(labels);
  if (order.length > 0) {
    const rankByKey = new Map(order.map((level, rank) => [formKey(level), rank]));
    const ranks = tabulate(sorted.length, (k) => rankByKey.get(formKey(String(labels[sorted[k]]))) ?? order.length);
    sorted = pick(sorted, sortedOrder(ranks));
  }
  const indices = new Int32Array(levels.length).fill(labels.length);
  for (let k = 0; k < sorted.length; k++) indices[sorted[k] + Number(blank >= 0 && sorted[k] >= blank)] = k;
  const inOrder: Coded["levels"] = pick(labels, sorted);
  if (blank >= 0) inOrder.push(null);
  return { levels: inOrder, codes: indices.every((index, code) => index === code) ? codes : pick(indices, codes) };
}

/** The weight at each level, of the given rows or of all. `weights[k]` is that of `rows[k]`. */
export function countLevels({ levels, codes }: Coded<unknown>, weights?: Float64Array, rows?: Int32Array): number[] {
  const counts = weights
    ? new Float64Array(levels.length)
    : countCodes(rows ? pick(codes, rows) : codes, levels.length);
  if (weights) for (let k = 0; k < weights.length; k++) counts[codes[rows ? rows[k] : k]] += weights[k];
  return levels.map((_, code) => counts[code]);
}
