// Turns documents into numbered words and pairs. On large texts the time goes to cache misses, so no table here has an
// entry for each different pair, and no string is made for a word that was met before.
import type { Label } from "../../core/data.js";
import { refuse } from "../../core/error.js";
import { memoized } from "../../core/once.js";
import type { Variable } from "../design.js";
import { type GramSizes, gramsOf } from "./grams.js";
import { type Splitting, scanWords, spacedWordsOf, TEXT_END, TOKENIZER, type WordVisitor } from "./words.js";

/** Documents as numbers: the words from 1, then any n-grams, then the pairs that come more than once, each in the order of first coming. */
export interface Tokens {
  /** Each document's tokens, rising and with repeats, from its start to the next. */
  tokens: Int32Array;
  starts: Int32Array;
  /** The number of words and n-grams in each document. */
  lengths: Int32Array;
  /** The text of each word and n-gram, from position 1. */
  words: string[];
  /** The two words of each pair in turn. */
  pairs: number[];
}

const ROOTS = 1 << 16;
/** A gigabyte of tokens. */
const MOST_GRAMS = 1 << 28;

/** The array, or a longer copy if it has fewer than `length` elements. */
function withRoom(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const longer = new Int32Array(3 * length);
  longer.set(array);
  return longer;
}

/**
 * All words in their order, with a 0 after each document. Half of a word's hash picks a tree, and the other half a path
 * down it, so the table is never rebuilt, and common words, which come early, lie close together.
 */
function numberWords(texts: ArrayLike<Label | null>, splitting: Splitting): { sequence: Int32Array; words: string[] } {
  const words = [""];
  // The roots' positions, then a node for each word: the positions of its two children, its number, its characters and a 0.
  let table: Int32Array = new Int32Array(ROOTS);
  let top = ROOTS;
  let sequence: Int32Array = new Int32Array(0);
  let count = 0;
  const add: WordVisitor = (plain, start, end, hash) => {
    for (let link = hash >>> 16; ; hash <<= 1) {
      if (!table[link]) {
        table = withRoom(table, top + end - start + 4);
        table[link] = top;
        table[top + 2] = words.push(plain.slice(start, end)) - 1;
        for (let k = start; k < end; k++) table[top + 3 + k - start] = plain.charCodeAt(k);
        top += end - start + 4;
      }
      const node = table[link];
      let k = start;
      let at = node + 3;
      for (; k < end && table[at] === plain.charCodeAt(k); k++) at++;
      if (k === end && !table[at]) {
        sequence = withRoom(sequence, count + 1);
        sequence[count++] = table[node + 2];
        return;
      }
      link = node + ((hash >>> 15) & 1);
    }
  };
  for (let row = 0; row < texts.length; row++, count++) scanWords(String(texts[row] ?? ""), add, splitting);
  return { sequence: withRoom(sequence, count).subarray(0, count), words };
}

/**
 * Where a word ends a pair that comes more than once, or with `marksAll` any pair, a number from 1 that is that pair's
 * own; elsewhere 0. A counting sort brings the pairs of each first word together in `sorted`, each as its second word
 * and that word's position. With `among`, only the pairs that end at those rising positions count.
 */
function markRepeats(
  sequence: Int32Array,
  wordCount: number,
  sorted: Int32Array,
  marksAll: boolean,
  among?: number[],
): Int32Array {
  const ends = new Int32Array(wordCount + 1);
  const count = among ? among.length : sequence.length - 1;
  for (let n = 0; n < count; n++) ends[sequence[(among ? among[n] : n + 1) - 1] + 1] += 2;
  for (let word = 0; word < wordCount; word++) ends[word + 1] += ends[word];
  for (let n = 0; n < count; n++) {
    const k = among ? among[n] : n + 1;
    sorted[ends[sequence[k - 1]]++] = sequence[k];
    sorted[ends[sequence[k - 1]]++] = k;
  }
  const marks = new Int32Array(sequence.length);
  // For each second word: the latest first word, the position where that pair first came, and the pair's mark.
  const latest = new Int32Array(3 * wordCount);
  for (let first = 1, marked = 0; first < wordCount; first++) {
    for (let k = ends[first - 1]; k < ends[first]; k += 2) {
      const at = 3 * sorted[k];
      if (latest[at] !== first) {
        latest[at] = first;
        latest[at + 1] = sorted[k + 1];
        latest[at + 2] = 0;
        if (!marksAll) continue;
      }
      if (at) {
        latest[at + 2] ||= ++marked;
        marks[sorted[k + 1]] = marks[latest[at + 1]] = latest[at + 2];
      }
    }
  }
  return marks;
}

/** The rising positions at which a pair with a certain word ends. */
function pairsWith(word: number, sequence: Int32Array): number[] {
  const positions: number[] = [];
  for (let k = sequence.indexOf(word); k >= 0; k = sequence.indexOf(word, k + 1)) {
    if (k > 0 && positions.at(-1) !== k) positions.push(k);
    positions.push(k + 1);
  }
  return positions;
}

/** Adds the n-grams of some texts to a list of tokens. Returns, for each word of each text, the positions of its n-grams. */
function numberGrams(texts: ArrayLike<Label | null>, tokens: string[], sizes: GramSizes): Int32Array[][] {
  const positionOf = memoized((gram: string) => tokens.push(gram) - 1);
  const gramsIn = memoized((word: string) => new Int32Array(gramsOf(word, sizes).map(positionOf)));
  return Array.from(texts, (text) => spacedWordsOf(String(text ?? "")).map(gramsIn));
}

/** Splits a column of text into its tokens. A missing text has none. A pair that comes once is seldom wanted, unless rows stand for several. */
export function tokensOfColumn(
  texts: ArrayLike<Label | null>,
  keptPairs: "repeated" | "all" = "repeated",
  { chars, punctuation, limits }: Pick<Variable, "chars" | "punctuation" | "limits"> = {},
): Tokens {
  const { sequence, words } = numberWords(texts, { tokenizer: TOKENIZER, punctuation });
  const wordCount = words.length;
  const grams = chars && numberGrams(texts, words, chars);
  const gramCount = grams ? grams.flat().reduce((count, { length }) => count + length, 0) : 0;
  if (gramCount > MOST_GRAMS)
    refuse(
      "limit",
      `The texts have ${gramCount} character n-grams, and the most is ${MOST_GRAMS}.`,
      "ask for fewer sizes",
      "use createLearner",
    );
  const tokens = new Int32Array(2 * sequence.length + gramCount);
  // Without pairs of words, those that tell how a text begins and ends are left, if it has such marks.
  const among = limits?.pairs === false ? pairsWith(words.indexOf(TEXT_END), sequence) : undefined;
  const marks = among?.length === 0 ? undefined : markRepeats(sequence, wordCount, tokens, keptPairs === "all", among);
  const starts = new Int32Array(texts.length + 1);
  const lengths = new Int32Array(texts.length);
  const pairs: number[] = [];
  const tokenOfMark = new Int32Array(sequence.length);
  for (let k = 0, row = 0, count = 0; k < sequence.length; k++) {
    const word = sequence[k];
    if (marks?.[k]) {
      tokenOfMark[marks[k]] ||= words.length + (pairs.push(sequence[k - 1], word) >> 1) - 1;
      tokens[count++] = tokenOfMark[marks[k]];
    }
    if (!word) {
      for (const ofWord of grams?.[row] ?? []) {
        tokens.set(ofWord, count);
        count += ofWord.length;
        lengths[row] += ofWord.length;
      }
      tokens.subarray(starts[row], count).sort();
      starts[++row] = count;
      continue;
    }
    tokens[count++] = word;
    lengths[row]++;
  }
  return { tokens, starts, lengths, words, pairs };
}
