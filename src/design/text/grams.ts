// Character n-grams within words, which a misspelt word shares with the right one (Bojanowski and others 2017).
// Their words keep their punctuation, which tells a question from a price or a line of code.

import { holdsLongNumber } from "./privacy.js";

/** The fewest and the most characters of an n-gram. */
export type GramSizes = [least: number, most: number];

export const LONGEST_GRAM = 8;

/** An n-gram's token is this and then no space, as no word or pair is. */
const GRAM_MARK = "~";

/** A longer run of letters is no word, but a key or a piece of encoded data. */
const LONGEST_WORD = 40;

/** A word's n-grams, with repeats. `<` and `>` stand for its ends: `~<re`, `~efu`, `~nd>`. */
export function gramsOf(word: string, [least, most]: GramSizes): string[] {
  const characters = ["<", ...word, ">"];
  // Overlapping pieces of a long number would give it away.
  if (characters.length > LONGEST_WORD + 2 || holdsLongNumber(word.replace(/[^\p{L}\p{N}]/gu, ""))) return [];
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
