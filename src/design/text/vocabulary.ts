import { longestRow } from "../../core/rows.js";
import { dot, indicesWhere, pick, sum } from "../../core/vectors.js";
import type { Variable } from "../design.js";
import { FEWEST_ROWS_FOR_PRIVACY, hashToken, holdsLongNumber } from "./privacy.js";
import type { Tokens } from "./tokens.js";

/** The most tokens that one `text()` term keeps, the commonest: by default, and if it is asked. */
export const LARGEST_VOCABULARY = 200_000;
export const MOST_TOKENS = 2_000_000;

/** What was learnt from some documents. */
export interface Vocabulary {
  words: string[];
  counts: number[];
  documents: number;
  /** The words and n-grams of all those documents, with repeats. */
  totalLength: number;
  /** Any document's number of words and n-grams, and then the rising indices in `words` of its tokens. The next call overwrites them. */
  documentIn(row: number): Int32Array;
}

/** How many of the given documents, or of all, hold each token. `frequencies[k]` is the count of `rows[k]`. */
function countDocuments(
  { tokens, starts, words, pairs }: Tokens,
  rows?: Int32Array,
  frequencies?: Float64Array,
): Float64Array {
  const counts = new Float64Array(words.length + pairs.length / 2);
  for (let i = 0; i < (rows?.length ?? starts.length - 1); i++) {
    const row = rows ? rows[i] : i;
    const frequency = frequencies ? frequencies[i] : 1;
    let previous = 0;
    for (let k = starts[row]; k < starts[row + 1]; k++) {
      if (tokens[k] !== previous) counts[tokens[k]] += frequency;
      previous = tokens[k];
    }
  }
  return counts;
}

/** The commonest of some tokens. Among equals a hash of the text decides, and not the order of the rows. */
function commonest(
  kept: Int32Array,
  most: number,
  counts: Float64Array,
  textOf: (token: number) => string,
): Int32Array {
  const least = pick(counts, kept).sort()[kept.length - most];
  const tied = kept.filter((token) => counts[token] === least);
  const room = most - kept.filter((token) => counts[token] > least).length;
  const hashes = new Uint32Array(counts.length);
  for (const token of tied) hashes[token] = hashToken(textOf(token));
  const limit = pick(hashes, tied).sort()[room];
  return kept.filter((token) => counts[token] > least || (counts[token] === least && !(hashes[token] >= limit)));
}

/**
 * The vocabulary of the given documents, or of all. By default it has the tokens that two of them hold, since a pair seen once only
 * adds noise, and in a small corpus every word. It has no long number.
 */
export function vocabularyOf(
  all: Tokens,
  rows?: Int32Array,
  frequencies?: Float64Array,
  { max = LARGEST_VOCABULARY, minCount }: Variable["limits"] = {},
): Vocabulary {
  const { tokens, starts, words, pairs, lengths } = all;
  const counts = countDocuments(all, rows, frequencies);
  const size = counts.length;
  const documents = frequencies ? sum(frequencies) : (rows?.length ?? starts.length - 1);
  const keepsRareWords = minCount === undefined && documents < FEWEST_ROWS_FOR_PRIVACY;
  const wordOf = (token: number, side: number): number =>
    token < words.length ? token : pairs[2 * (token - words.length) + side];
  const textOf = (token: number): string =>
    token < words.length ? words[token] : `${words[wordOf(token, 0)]} ${words[wordOf(token, 1)]}`;
  const hasDigit = words.map((word, token) => counts[token] > 0 && /\p{Nd}/u.test(word));
  let kept = indicesWhere(size, (token) => {
    if (counts[token] < (minCount ?? 2) && !(keepsRareWords && token < words.length && counts[token] > 0)) return false;
    return !((hasDigit[wordOf(token, 0)] || hasDigit[wordOf(token, 1)]) && holdsLongNumber(textOf(token)));
  });
  if (kept.length > max) kept = commonest(kept, max, counts, textOf);
  const indices = new Int32Array(size).fill(-1);
  const found = new Int32Array(longestRow(starts) + 1);
  const usedLengths = Float64Array.from(rows ? pick(lengths, rows) : lengths);
  const vocabulary: Vocabulary = {
    words: [],
    counts: [],
    documents,
    totalLength: frequencies ? dot(usedLengths, frequencies) : sum(usedLengths),
    documentIn(row) {
      let count = 1;
      found[0] = lengths[row];
      for (let k = starts[row]; k < starts[row + 1]; k++) {
        // Write first, and keep it only if it is not -1: a branch here would often be guessed wrongly.
        found[count] = indices[tokens[k]];
        count += ~found[count] >>> 31;
      }
      return found.subarray(0, count);
    },
  };
  for (const token of kept) {
    vocabulary.words.push(textOf(token));
    indices[token] = vocabulary.counts.push(counts[token]) - 1;
  }
  return vocabulary;
}
