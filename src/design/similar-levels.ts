// Makes one level of the spellings of one word.

import type { Label } from "../core/data.js";
import { refuse, refuseData } from "../core/error.js";
import { pick } from "../core/vectors.js";
import { column, type Mention, type Phrase, phrase, quote, quoteList, useOption } from "../core/wording.js";
import { type Coded, codeValues, renameLevels } from "./codes.js";
import { findSimilarLevel } from "./level-index.js";
import { formKey, similarKey, tidySpelling } from "./level-spelling.js";
import { byCodePoint, countLevels } from "./levels.js";
import type { CellOptions, SimilarLevels } from "./options.js";

/** The ways out for levels that may be one word or several. */
export const SIMILAR_LEVEL_REMEDIES = [
  useOption("similarLevels", "merge", "if they are one level"),
  useOption("similarLevels", "keep", "if they are not"),
];

/** The codes of each group of two or more texts that share a key. */
function groupsBy(levels: Coded["levels"], keyOf: (level: string) => string): number[][] {
  const keys = levels.map((level) => (typeof level === "string" ? keyOf(level) : level));
  // The levels differ, so keys that are the levels do.
  if (keys.every((key, code) => key === levels[code])) return [];
  const firsts = new Map<Label | null, number>();
  const groups = new Map<number, number[]>();
  for (let code = 0; code < keys.length; code++) {
    const first = firsts.get(keys[code]);
    if (first === undefined) firsts.set(keys[code], code);
    else if (!groups.get(first)?.push(code)) groups.set(first, [first, code]);
  }
  return [...groups.values()];
}

/**
 * Merges levels that differ only in form, and with `"merge"` those that differ in case too. Without a choice the latter
 * are refused, in a sentence that `owner` begins. A merged level is named by the commonest of its tidiest spellings.
 */
export function mergeSpellings(
  coded: Coded,
  owner: Phrase,
  similarLevels: SimilarLevels | undefined,
  weights?: Float64Array,
): Coded {
  const { levels } = coded;
  const texts = levels as string[];
  const similar = groupsBy(levels, similarKey);
  if (similar.length === 0) return coded;
  if (!similarLevels) {
    const doubtful = similar.filter((group) => group.some((code) => formKey(texts[code]) !== formKey(texts[group[0]])));
    if (doubtful.length > 0) {
      const listed = quoteList(doubtful.flat().map((code) => texts[code]));
      refuseData(
        phrase`${owner} has ${listed}, which differ only in letter case or a last full stop.`,
        ...SIMILAR_LEVEL_REMEDIES,
      );
    }
  }
  const counts = countLevels(coded, weights);
  const untidiness = (code: number): number => Number(texts[code] !== tidySpelling(texts[code]));
  const byPreference = (a: number, b: number): number =>
    untidiness(a) - untidiness(b) || counts[b] - counts[a] || byCodePoint(texts[a], texts[b]);
  const spellings = [...levels];
  for (const group of similarLevels === "keep" ? groupsBy(levels, formKey) : similar) {
    const [best] = group.sort(byPreference);
    for (const code of group) spellings[code] = levels[best];
  }
  return renameLevels(coded, (_, code) => spellings[code]);
}

/** The spellings of one group or cluster as one. Their names are often IDs, in which letter case matters unless the user says otherwise. */
export function spelledAlike(
  labels: ArrayLike<Label | null>,
  { similarLevels = "keep" }: CellOptions,
): ArrayLike<Label | null> {
  if (typeof labels[0] !== "string") return labels;
  const coded = codeValues(labels);
  const merged = mergeSpellings(coded, [], similarLevels);
  return merged === coded ? labels : pick(merged.levels, merged.codes);
}

/** Refuses a new label that may be a known level in another case. */
export function refuseSimilarLabel(name: string, levels: Coded["levels"], label: Label | null, place: Mention): never {
  const similar = levels[findSimilarLevel(levels, label)];
  refuse(
    "unseen-level",
    phrase`Column ${column(name)} is ${quote(label)} in ${place}, which differs from the level ${quote(similar)} only in letter case or a last full stop.`,
    ...SIMILAR_LEVEL_REMEDIES,
  );
}
