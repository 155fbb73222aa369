// Character n-grams within words, which a misspelt word shares with the right one (Bojanowski and others 2017).

import { GRAM_MARK, holdsLongNumber } from "./privacy.js";

/** The fewest and the most characters of an n-gram. */
export type GramSizes = [least: number, most: number];

export const LONGEST_GRAM = 8;

/** A longer run of letters is no word, but a key or a piece of encoded data. */
const LONGEST_WORD = 40;

/** Whether a token is an n-gram. */
export function isGram(token: string): boolean {
  return token.startsWith(GRAM_MARK);
}

/** A word's n-grams, with repeats. `<` and `>` stand for its ends: `~<re`, `~efu`, `~nd>`. One character has none. */
export function gramsOf(word: string, [least, most]: GramSizes): string[] {
  const characters = ["<", ...word, ">"];
  // Overlapping pieces of a long number would give it away.
  if (characters.length < 4 || characters.length > LONGEST_WORD + 2 || holdsLongNumber(word)) return [];
  const grams: string[] = [];
  for (let start = 0; start + least <= characters.length; start++) {
    let gram = GRAM_MARK;
    for (let size = 1; size <= most && start + size <= characters.length; size++) {
      gram += characters[start + size - 1];
      if (size >= least) grams.push(gram);
    }
  }
  return grams;
}
