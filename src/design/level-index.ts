// Finds a level or a word in its list.
import type { Label } from "../core/data.js";
import { memoized } from "../core/once.js";
import { isLabel } from "./cells.js";
import { formKey, isNumeral, similarKey } from "./level-spelling.js";

type Levels = readonly (Label | null)[];

/** The positions in a list by some key. Each is made once, so that scoring one row stays cheap, and grows with its list. */
class ListIndex<Key> {
  private readonly known = new WeakMap<Levels, { positions: Map<Key, number>; length: number }>();

  /** A level without a key is left out. Of levels that share a key, the first has it. */
  constructor(private readonly keyOf: (level: Label | null) => Key | undefined) {}

  of(list: Levels): Map<Key, number> {
    let index = this.known.get(list);
    if (!index) {
      index = { positions: new Map(), length: 0 };
      this.known.set(list, index);
    }
    for (; index.length < list.length; index.length++) {
      const key = this.keyOf(list[index.length]);
      if (key !== undefined && !index.positions.has(key)) index.positions.set(key, index.length);
    }
    return index.positions;
  }
}

/** Levels match by their text, since one file's number is another's string. */
export function keyOf(level: Label | null): string | null {
  return level === null ? null : String(level);
}

/** The number that a level stands for, if any: 7 for `"007"`, and 1 for `true` or `"TRUE"`. */
export function numberOf(level: Label | null): number | undefined {
  if (typeof level !== "string") return level === null ? undefined : Number(level);
  const text = formKey(level);
  if (isNumeral(text)) return Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : undefined;
  return /^(true|false)$/i.test(text) ? Number(text.length === 4) : undefined;
}

const byText = new ListIndex(keyOf);
const byForm = new ListIndex((level) => (typeof level === "string" ? formKey(level) : undefined));
const bySimilarity = new ListIndex((level) => (typeof level === "string" ? similarKey(level) : undefined));
const byNumber = new ListIndex(numberOf);

/** The position of each level or word by its exact key. */
export function indexByKey(list: Levels): Map<string | null, number> {
  return byText.of(list);
}

/** The position of a word, which is added to the list if it is new. */
export function indexOrAppend(list: string[], word: string): number {
  const index = byText.of(list).get(word) ?? list.push(word) - 1;
  byText.of(list);
  return index;
}

/** The position of the level that a label is, in any Unicode form and spacing and as any type; or -1. */
export function findLevel(levels: Levels, label: Label | null): number {
  const index = byText.of(levels).get(keyOf(label));
  if (index !== undefined || label === null) return index ?? -1;
  const alike = typeof label === "string" ? byForm.of(levels).get(formKey(label)) : undefined;
  if (alike !== undefined) return alike;
  const number = numberOf(label);
  const equal = number === undefined ? undefined : byNumber.of(levels).get(number);
  // Two texts, such as "07" and "7", are different codes.
  return equal !== undefined && typeof levels[equal] !== typeof label ? equal : -1;
}

/** The position of a level that differs from a label at most in letter case or a last full stop; or -1. */
export function findSimilarLevel(levels: Levels, label: Label | null): number {
  return typeof label === "string" ? (bySimilarity.of(levels).get(similarKey(label)) ?? -1) : -1;
}

/** The position of an outcome among a model's levels, however it is spelt; or -1. */
export function findOutcome(levels: Levels, label: Label | null): number {
  const index = findLevel(levels, label);
  return index < 0 ? findSimilarLevel(levels, label) : index;
}

/** Outcomes with each spelt as the model's level is. One that is no level stays as it is. */
export function spelledAsLevels<T>(outcomes: ArrayLike<T>, levels: readonly Label[]): ArrayLike<T | Label> {
  if (levels.length === 0) return outcomes;
  const respell = memoized((outcome: T) =>
    isLabel(outcome) ? (levels[findOutcome(levels, outcome)] ?? outcome) : outcome,
  );
  return Array.from(outcomes, respell);
}
