import { longestRow } from "../../core/rows.js";
import { indicesWhere, pick } from "../../core/vectors.js";
import type { Tokens } from "./tokens.js";

/** The most words and pairs that one `text()` term keeps: the commonest. */
export const LARGEST_VOCABULARY = 200_000;

/** What was learnt from some documents. */
export interface Vocabulary {
  words: string[];
  counts: number[];
  documents: number;
  /** The indices in `words` of any document's tokens, rising. The next call overwrites them. */
  indicesIn(row: number): Int32Array;
}

/** Keeps every word of the given documents, or of all, and the pairs that two of them hold: a pair seen once only adds noise. */
export function vocabularyOf({ tokens, starts, words, pairs }: Tokens, rows?: Int32Array): Vocabulary {
  const size = words.length + pairs.length / 2;
  const documents = rows?.length ?? starts.length - 1;
  const counts = new Int32Array(size);
  for (let i = 0; i < documents; i++) {
    const row = rows ? rows[i] : i;
    let previous = 0;
    for (let k = starts[row]; k < starts[row + 1]; k++) {
      if (tokens[k] !== previous) counts[tokens[k]]++;
      previous = tokens[k];
    }
  }
  let kept = indicesWhere(size, (token) => counts[token] > (token < words.length ? 0 : 1));
  if (kept.length > LARGEST_VOCABULARY) {
    const top = pick(counts, kept).sort().subarray(-LARGEST_VOCABULARY);
    let ties = top.lastIndexOf(top[0]);
    kept = kept.filter((token) => counts[token] > top[0] || (counts[token] === top[0] && ties-- >= 0));
  }
  const indices = new Int32Array(size).fill(-1);
  const found = new Int32Array(longestRow(starts));
  const vocabulary: Vocabulary = {
    words: [],
    counts: [],
    documents,
    indicesIn(row) {
      let count = 0;
      for (let k = starts[row]; k < starts[row + 1]; k++) {
        // Write first, and keep it only if it is not -1: a branch here would often be guessed wrongly.
        found[count] = indices[tokens[k]];
        count += ~found[count] >>> 31;
      }
      return found.subarray(0, count);
    },
  };
  for (const token of kept) {
    const pair = 2 * (token - words.length);
    vocabulary.words.push(pair < 0 ? words[token] : `${words[pairs[pair]]} ${words[pairs[pair + 1]]}`);
    indices[token] = vocabulary.counts.push(counts[token]) - 1;
  }
  return vocabulary;
}
