import * as v from "valibot";
import { memoized } from "../../core/once.js";
import { nonNegative, wholeFrom } from "../../core/schema.js";
import { pick } from "../../core/vectors.js";
import { isMissingText } from "../cases.js";
import { adviceFor, isLabel, labelOf } from "../cells.js";
import type { Variable } from "../design.js";
import { cellsOf } from "../expression.js";
import { indexByKey } from "../level-index.js";
import { refuseCell } from "../refusals.js";
import { gramsOf, LONGEST_GRAM } from "../text/grams.js";
import { FEWEST_ROWS_FOR_PRIVACY, isMask, maskOf } from "../text/privacy.js";
import { type Text, writeTfIdf } from "../text/weights.js";
import { spacedWordsOf, TEXT_END, TOKENIZER, tokensOf, UNSPACED } from "../text/words.js";
import type { Term } from "./term.js";

const gramSize = v.pipe(wholeFrom(2), v.maxValue(LONGEST_GRAM));

const CHARACTER_PAIR = new RegExp(`^(${UNSPACED.source}\\p{M}*) (${UNSPACED.source}\\p{M}*)$`, "u");

/** `text(column)`: a column for each word, each pair of neighbouring words and any n-grams, which holds its tf-idf. */
export const textTerm: Term = {
  key: "words",
  schema: v.pipe(
    v.object({
      words: v.array(v.string()),
      counts: v.array(nonNegative),
      documents: nonNegative,
      tokenizer: v.optional(v.literal(TOKENIZER)),
      scale: v.optional(nonNegative),
      punctuation: v.optional(v.literal(true)),
      hasMasks: v.optional(v.literal(true)),
      chars: v.optional(
        v.pipe(
          v.strictTuple([gramSize, gramSize]),
          v.check(([least, most]) => least <= most, "rising sizes"),
        ),
      ),
      limits: v.optional(
        v.object({
          max: v.optional(wholeFrom(1)),
          minCount: v.optional(wholeFrom(1)),
          pairs: v.optional(v.literal(false)),
        }),
      ),
    }),
    v.check(
      ({ words, counts, documents }) => counts.length === words.length && counts.every((held) => held <= documents),
      "a count for each word, of at most its documents",
    ),
  ),
  variation: "words",
  isUnlisted: true,
  read(variable: Text, table, { fillsZeros }) {
    const cells = cellsOf(variable, table);
    const { tokenizer } = variable;
    const name = variable.value as string;
    const isFromFile = table.info?.[name] !== undefined;
    const indexOf = tokenFinder(variable);
    const { chars } = variable;
    const gramsIn = chars && memoized((word: string) => gramsOf(word, chars).map(indexOf));
    return (row) => {
      const label = labelOf(cells[row]);
      // Version 0.3.0 took empty text for a missing value.
      if (label === null) return fillsZeros || (tokenizer && !isMissingText(cells[row], isFromFile)) ? [0] : null;
      if (tokenizer && !isLabel(label)) refuseCell(table, name, row, adviceFor(label, "use text"));
      const tokens = tokensOf(String(label), variable);
      const found = tokens.map(indexOf);
      if (gramsIn)
        for (const word of spacedWordsOf(String(label))) for (const index of gramsIn(word)) found.push(index);
      return documentOf(wordCountOf(tokens) + found.length - tokens.length, found);
    };
  },
  encoder: (variable: Text, input, out) => (row) => {
    const indices = (input as (row: number) => ArrayLike<number> | null)(row);
    return indices ? writeTfIdf(variable, indices, out) : -1;
  },
  size: ({ words }: Text) => words.length,
  storedValues: () => Infinity,
  label: ({ words }: Text, index) => words[index].replace(CHARACTER_PAIR, "$1$2"),
  wordsByColumn: (variable: Text, text) => new Map([...wordsByGram(variable, text), ...wordsAtEnds(variable, text)]),
  withColumns: (variable: Text, kept) =>
    variable.tokenizer && { ...variable, words: pick(variable.words, kept), counts: pick(variable.counts, kept) },
  save,
  isNewFormat: ({ tokenizer }) => tokenizer !== undefined,
};

const OUTER_PUNCTUATION = /^\p{P}+|\p{P}+$/gu;

/** The words that each known n-gram of a text comes from, without the punctuation around them. */
function wordsByGram(variable: Text, text: string): Map<number, string[]> {
  const holders = new Map<number, string[]>();
  if (!variable.chars) return holders;
  const indexOf = tokenFinder(variable);
  for (const word of spacedWordsOf(text)) {
    for (const index of gramsOf(word, variable.chars).map(indexOf)) {
      if (index < 0) continue;
      if (!holders.has(index)) holders.set(index, []);
      holders.get(index)?.push(word.replace(OUTER_PUNCTUATION, "") || word);
    }
  }
  return holders;
}

/** The word in each known pair with the mark for a text's ends. That mark by itself has none. */
function wordsAtEnds(variable: Text, text: string): [number, string[]][] {
  if (!variable.punctuation) return [];
  const indexOf = tokenFinder(variable);
  return tokensOf(text, variable)
    .filter((token) => token.includes(TEXT_END))
    .map((token) => [indexOf(token), token.split(" ").filter((word) => word !== TEXT_END)]);
}

/** `tokensOf` gives the words, and then one pair fewer. */
export const wordCountOf = (tokens: string[]): number => (tokens.length + 1) >> 1;

/** A text as its encoder takes it: its number of words and n-grams, and then the rising indices of its known tokens. */
export function documentOf(length: number, indices: number[]): Int32Array {
  const known = indices.filter((index) => index >= 0);
  const document = new Int32Array(known.length + 1);
  document.set(known, 1);
  document[0] = -1;
  document.sort()[0] = length;
  return document;
}

/** Makes a function that gives a token's index in the vocabulary, or -1. */
export function tokenFinder({ words, hasMasks }: Text): (token: string) => number {
  const known = indexByKey(words);
  return (token) => known.get(token) ?? (hasMasks && known.get(maskOf(token))) ?? -1;
}

/** A learner needs its one-off tokens to go on exactly as it would have, so it saves them as hashes. So does a fit that was asked for them. */
function save(variable: Text): Variable {
  const { hasMasks: _, ...plain } = variable;
  const { words, counts, documents, tokenizer } = variable;
  if (!tokenizer || documents < FEWEST_ROWS_FOR_PRIVACY || counts.every((count) => count >= 2)) return plain;
  return {
    ...plain,
    words: words.map((word, k) => (counts[k] >= 2 || isMask(word) ? word : maskOf(word))),
    hasMasks: true,
  };
}
