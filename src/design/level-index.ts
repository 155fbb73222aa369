// Finds a level or a word in its list.
import type { Label } from "../core/data.js";

type LevelIndex = Map<string | null, number>;

/** Each list's index is made once, so that scoring one row stays cheap. */
const indices = new WeakMap<object, LevelIndex>();

/** Levels match by their text, since one file's number is another's string. */
export function keyOf(level: Label | null): string | null {
  return level === null ? null : String(level);
}

function enter(index: LevelIndex, level: Label | null, position: number): void {
  index.set(keyOf(level), position);
  // 0 and 1 stand for false and true.
  if (typeof level === "boolean") index.set(keyOf(Number(level)), position);
}

/** The position of each level or word by its key. */
export function indexByKey(list: readonly (Label | null)[]): LevelIndex {
  let index = indices.get(list);
  if (!index) {
    index = new Map();
    for (const [position, level] of list.entries()) enter(index, level, position);
    indices.set(list, index);
  }
  return index;
}

/** The position of a level, which is added to the list if it is new. */
export function indexOrAppend(list: (Label | null)[], level: Label | null): number {
  const index = indexByKey(list);
  if (!index.has(keyOf(level))) enter(index, level, list.push(level) - 1);
  return index.get(keyOf(level)) as number;
}
