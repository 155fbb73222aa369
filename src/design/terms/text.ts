import * as v from "valibot";
import { memoized } from "../../core/once.js";
import { nonNegative, wholeFrom } from "../../core/schema.js";
import { pick } from "../../core/vectors.js";
import { quote } from "../../core/wording.js";
import { type Cases, cellLabelsOf, isMissingText } from "../cases.js";
import { adviceFor, isLabel, labelOf } from "../cells.js";
import type { Variable } from "../design.js";
import { cellsOf } from "../expression.js";
import { argumentsOf, refuseCall, wholeArgument } from "../formula/arguments.js";
import { refuseFormula, type Syntax } from "../formula/parser.js";
import { indexByKey, indexOrAppend } from "../level-index.js";
import { codeValues } from "../levels.js";
import { refuseCell } from "../refusals.js";
import { gramsOf, LONGEST_GRAM } from "../text/grams.js";
import { FEWEST_ROWS_FOR_PRIVACY, holdsLongNumber, isMask, maskOf } from "../text/privacy.js";
import { tokensOfColumn } from "../text/tokens.js";
import { LARGEST_VOCABULARY, MOST_TOKENS, vocabularyOf } from "../text/vocabulary.js";
import { type Text, writeTfIdf } from "../text/weights.js";
import { TOKENIZER, tokensOf, UNSPACED } from "../text/words.js";
import type { Extension, LearntVariable, Term, TrainingRows, VariableSpec } from "./term.js";

type TextSpec = VariableSpec & Pick<Variable, "chars" | "limits">;

const USAGE = `write text(body), with any of max = 5000 (up to ${MOST_TOKENS}), minCount = 2 and chars = 2:5 (from 2 to ${LONGEST_GRAM})`;
const gramSize = v.pipe(wholeFrom(2), v.maxValue(LONGEST_GRAM));

const CHARACTER_PAIR = new RegExp(`^(${UNSPACED.source}\\p{M}*) (${UNSPACED.source}\\p{M}*)$`, "u");

/** `text(column)`: a column for each word, each pair of neighbouring words and any n-grams, which holds its tf-idf. */
export const textTerm: Term = {
  functions: ["text"],
  key: "words",
  schema: v.pipe(
    v.object({
      words: v.array(v.string()),
      counts: v.array(nonNegative),
      documents: nonNegative,
      tokenizer: v.optional(v.literal(TOKENIZER)),
      hasMasks: v.optional(v.literal(true)),
      chars: v.optional(
        v.pipe(
          v.strictTuple([gramSize, gramSize]),
          v.check(([least, most]) => least <= most, "rising sizes"),
        ),
      ),
      limits: v.optional(v.object({ max: v.optional(wholeFrom(1)), minCount: v.optional(wholeFrom(1)) })),
    }),
    v.check(
      ({ words, counts, documents }) => counts.length === words.length && counts.every((held) => held <= documents),
      "a count for each word, of at most its documents",
    ),
  ),
  variation: "words",
  isUnlisted: true,
  parse,
  open(spec: TextSpec, cases) {
    const texts = cellLabelsOf(spec, cases);
    const { chars, limits } = spec;
    // Every fold has a vocabulary of its own, but the texts are split only once.
    const tokens = tokensOfColumn(
      texts,
      limits?.minCount === 1 || cases.frequencies?.some((count) => count > 1),
      chars,
    );
    const learn = ({ rows, frequencies }: TrainingRows): LearntVariable => {
      const { documentIn, ...vocabulary } = vocabularyOf(tokens, rows, frequencies, limits);
      return { variable: { ...settingsOf(spec), ...vocabulary }, input: documentIn };
    };
    return { warnings: [], learn, codes: () => codeValues(texts).codes };
  },
  needsAllRows: () => ({ advice: ["use createLearner"], fix: { call: "createLearner" } }),
  start(spec: TextSpec) {
    if ((spec.limits?.minCount ?? 1) > 1) {
      refuseFormula(
        `A learner cannot know how many rows will have a word, as ${quote(spec.name)} asks.`,
        "leave out minCount",
        "create the learner from a fitted model",
      );
    }
    return { ...settingsOf(spec), words: [], counts: [], documents: 0 };
  },
  extend,
  read(variable: Text, table, { fillsZeros }) {
    const cells = cellsOf(variable, table);
    const { tokenizer } = variable;
    const name = variable.value as string;
    const isFromFile = table.info?.[name] !== undefined;
    const indexOf = tokenFinder(variable);
    const { chars } = variable;
    const gramsIn =
      chars &&
      memoized((word: string) =>
        gramsOf(word, chars)
          .map(indexOf)
          .filter((index) => index >= 0),
      );
    return (row) => {
      const label = labelOf(cells[row]);
      // Version 0.3.0 took empty text for a missing value.
      if (label === null) return fillsZeros || (tokenizer && !isMissingText(cells[row], isFromFile)) ? [0] : null;
      if (tokenizer && !isLabel(label)) refuseCell(table, name, row, adviceFor(label, "use text"));
      const tokens = tokensOf(String(label), tokenizer);
      const found = tokens.map(indexOf);
      const wordCount = wordCountOf(tokens);
      for (let k = 0; gramsIn && k < wordCount; k++) for (const index of gramsIn(tokens[k])) found.push(index);
      return documentOf(wordCount, found);
    };
  },
  encoder: (variable: Text, input, out) => (row) => {
    const indices = (input as (row: number) => ArrayLike<number> | null)(row);
    return indices ? writeTfIdf(variable, indices, out) : -1;
  },
  size: ({ words }: Text) => words.length,
  storedValues: () => Infinity,
  labels: ({ words }: Text) => words.map((word) => word.replace(CHARACTER_PAIR, "$1$2")),
  withColumns: (variable: Text, kept) =>
    variable.tokenizer && { ...variable, words: pick(variable.words, kept), counts: pick(variable.counts, kept) },
  save,
  isNewFormat: ({ tokenizer }) => tokenizer !== undefined,
};

function parse(call: Syntax): TextSpec {
  const [operand] = call.operands;
  if (operand.type !== "name") refuseFormula(`${quote(call.printed)} must name one column, as in text(body).`);
  const fail = (): never => refuseCall(call, USAGE);
  const given = argumentsOf(call, ["max", "minCount", "chars"], 0, USAGE);
  const max = wholeArgument(given.max, 1, MOST_TOKENS, fail);
  const minCount = wholeArgument(given.minCount, 1, Infinity, fail);
  const isRange = given.chars?.type === "operation" && given.chars.head === ":";
  const [least, most = least] = (isRange ? (given.chars?.operands ?? []) : [given.chars]).map((node) =>
    wholeArgument(node, 2, LONGEST_GRAM, fail),
  );
  if (least && most && least > most) fail();
  return {
    term: textTerm,
    name: call.printed,
    value: operand.head,
    tokenizer: TOKENIZER,
    ...(least && most && { chars: [least, most] }),
    ...((max || minCount) && { limits: { ...(max && { max }), ...(minCount && { minCount }) } }),
  };
}

function settingsOf({ name, value, chars, limits }: TextSpec): Variable {
  return { name, value, tokenizer: TOKENIZER, ...(chars && { chars }), ...(limits && { limits }) };
}

/** `tokensOf` gives the words, and then one pair fewer. */
const wordCountOf = (tokens: string[]): number => (tokens.length + 1) >> 1;

/** A text as its encoder takes it: its number of words, and then the rising indices of its known tokens. */
function documentOf(wordCount: number, indices: number[]): Int32Array {
  const known = indices.filter((index) => index >= 0);
  const document = new Int32Array(known.length + 1);
  document.set(known, 1);
  document[0] = -1;
  document.sort()[0] = wordCount;
  return document;
}

/** Makes a function that gives a token's index in the vocabulary, or -1. */
function tokenFinder({ words, hasMasks }: Text): (token: string) => number {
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

function extend(variable: Text, cases: Cases): Extension {
  const before = variable.words.length;
  /** A counted row's later copies, which know its words from the first and so have all its pairs. */
  const repeats: Int32Array[] = [];
  const documents = Array.from(cellLabelsOf(variable, cases), (text, row) => {
    const tokens = addTokens(variable, String(text ?? ""));
    if ((cases.frequencies?.[row] ?? 1) > 1) repeats[row] = addTokens(variable, String(text ?? ""));
    return tokens;
  });
  let observed = -1;
  return {
    input: (row) => documents[row],
    undo() {
      // A new list, because the index of the longer one is cached.
      variable.words = variable.words.slice(0, before);
      variable.counts.splice(before);
    },
    observe(row, frequency = cases.frequencies?.[row] ?? 1) {
      if (row === observed && repeats[row]) documents[row] = repeats[row];
      observed = row;
      variable.documents += frequency;
      for (const token of new Set(documents[row].subarray(1))) variable.counts[token] += frequency;
    },
  };
}

/**
 * Adds a text's new tokens to a learner's vocabulary, and returns its document. A pair gets a column
 * once both its words have been met before, and pairs leave half of the room to words.
 */
function addTokens(variable: Text, text: string): Int32Array {
  const { words, counts, tokenizer, hasMasks, chars, limits } = variable;
  const room = limits?.max ?? LARGEST_VOCABULARY;
  const indexOf = tokenFinder(variable);
  const plain = tokensOf(text, tokenizer);
  const wordCount = wordCountOf(plain);
  const tokens = chars ? plain.concat(plain.slice(0, wordCount).flatMap((word) => gramsOf(word, chars))) : plain;
  const before = words.length;
  const found = new Array<number>(tokens.length);
  const wasKnown = (k: number): boolean => found[k] >= 0 && found[k] < before;
  for (const [k, token] of tokens.entries()) {
    found[k] = indexOf(token);
    if (hasMasks && found[k] >= 0 && isMask(words[found[k]])) {
      words[found[k]] = token;
      indexByKey(words).set(token, found[k]);
    }
    const isPair = k >= wordCount && k < plain.length;
    const mayEnter = isPair
      ? words.length < room / 2 && wasKnown(k - wordCount) && wasKnown(k - wordCount + 1)
      : words.length < room;
    if (found[k] >= 0 || !mayEnter || (tokenizer && holdsLongNumber(token))) continue;
    found[k] = indexOrAppend(words, token);
    counts.push(0);
  }
  return documentOf(wordCount, found);
}
