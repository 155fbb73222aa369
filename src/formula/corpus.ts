import type { Label } from "../core/data.js";
import { indicesWhere } from "../core/vectors.js";
import { wordsOf } from "../scoring/words.js";

/** The most words and pairs that one `text()` term keeps: the commonest. */
export const LARGEST_VOCABULARY = 200_000;

/** What was learnt from some documents. */
export interface Vocabulary {
  words: string[];
  counts: number[];
  documents: number;
  /** The places in `words` of any document's tokens, rising. The next call overwrites them. */
  placesIn(row: number): Int32Array;
}

/** A text column, split once into numbered tokens, so that each fold can learn its own vocabulary cheaply. */
export class Corpus {
  /** The words come first among the tokens, then the pairs. */
  private readonly words: string[];
  /** The two words of each pair. */
  private readonly pairs: Int32Array;
  private readonly size: number;
  /** Each document's tokens, rising, from its start to the next. */
  private readonly tokens: Int32Array;
  private readonly starts: Int32Array;
  private longest = 0;

  constructor(texts: ArrayLike<Label | null>) {
    const numbers = new Map<string, number>();
    this.starts = new Int32Array(texts.length + 1);
    // A document of n words has n - 1 pairs, whose places are left open for the second pass.
    let tokens = new Int32Array(1024);
    let end = 0;
    for (let row = 0; row < texts.length; row++) {
      const words = wordsOf(String(texts[row] ?? ""));
      if (end + 2 * words.length > tokens.length) {
        const larger = new Int32Array(2 * (end + 2 * words.length));
        larger.set(tokens);
        tokens = larger;
      }
      for (let k = 0; k < words.length; k++) {
        let number = numbers.get(words[k]);
        if (number === undefined) {
          number = numbers.size;
          numbers.set(words[k], number);
        }
        tokens[end + k] = number;
      }
      end += Math.max(2 * words.length - 1, 0);
      this.starts[row + 1] = end;
      this.longest = Math.max(this.longest, 2 * words.length);
    }
    this.words = [...numbers.keys()];
    this.tokens = tokens.subarray(0, end);
    this.pairs = new Int32Array(end);
    this.size = this.words.length + this.numberPairs();
  }

  /** Keeps every word of the given documents, and the pairs that two of them hold: a pair seen once only adds noise. */
  learn(rows?: Int32Array): Vocabulary {
    const { tokens, starts, words, pairs, size } = this;
    const documents = rows?.length ?? starts.length - 1;
    const counts = new Int32Array(size);
    for (let i = 0; i < documents; i++) {
      const row = rows ? rows[i] : i;
      for (let k = starts[row], previous = -1; k < starts[row + 1]; previous = tokens[k++]) {
        if (tokens[k] !== previous) counts[tokens[k]]++;
      }
    }
    let kept = indicesWhere(size, (token) => counts[token] > (token < words.length ? 0 : 1));
    if (kept.length > LARGEST_VOCABULARY) {
      const least = kept.map((token) => counts[token]).sort()[kept.length - LARGEST_VOCABULARY];
      let ties = LARGEST_VOCABULARY - kept.filter((token) => counts[token] > least).length;
      kept = kept.filter((token) => counts[token] > least || (counts[token] === least && ties-- > 0));
    }
    const places = new Int32Array(size).fill(-1);
    for (let place = 0; place < kept.length; place++) places[kept[place]] = place;
    const found = new Int32Array(this.longest);
    return {
      words: Array.from(kept, (token) => {
        const pair = 2 * (token - words.length);
        return pair < 0 ? words[token] : `${words[pairs[pair]]} ${words[pairs[pair + 1]]}`;
      }),
      counts: Array.from(kept, (token) => counts[token]),
      documents,
      placesIn(row) {
        let count = 0;
        for (let k = starts[row]; k < starts[row + 1]; k++) {
          found[count] = places[tokens[k]];
          count += ~found[count] >>> 31;
        }
        return found.subarray(0, count);
      },
    };
  }

  /** Numbers the pairs through an open hash table of integers, which spares making a string of each. */
  private numberPairs(): number {
    const { tokens, starts, pairs } = this;
    const shift = Math.clz32(tokens.length | 1);
    const slots = new Int32Array((-1 >>> shift) + 1);
    let count = 0;
    for (let row = 0; row + 1 < starts.length; row++) {
      const length = (starts[row + 1] - starts[row] + 1) >> 1;
      for (let k = starts[row]; k < starts[row] + length - 1; k++) {
        const first = tokens[k];
        const second = tokens[k + 1];
        let slot = Math.imul(Math.imul(first, 0x85ebca6b) ^ second, 0x9e3779b1) >>> shift;
        while (slots[slot] && (pairs[2 * slots[slot] - 2] !== first || pairs[2 * slots[slot] - 1] !== second)) {
          slot = (slot + 1) & (slots.length - 1);
        }
        if (!slots[slot]) {
          pairs[2 * count] = first;
          pairs[2 * count + 1] = second;
          slots[slot] = ++count;
        }
        tokens[k + length] = this.words.length + slots[slot] - 1;
      }
      tokens.subarray(starts[row], starts[row + 1]).sort();
    }
    return count;
  }
}
