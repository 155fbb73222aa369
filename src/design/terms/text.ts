import * as v from "valibot";
import { log } from "../../core/elementary.js";
import { nonNegative } from "../../core/schema.js";
import { quote } from "../../core/wording.js";
import { type Cases, cellLabelsOf, isMissingText } from "../cases.js";
import { adviceFor, isLabel, labelOf } from "../cells.js";
import type { Variable } from "../design.js";
import { cellsOf } from "../expression.js";
import { onlyOperand } from "../formula/arithmetic.js";
import { refuseFormula } from "../formula/parser.js";
import { indexByKey, indexOrAppend } from "../level-index.js";
import { codeValues } from "../levels.js";
import { refuseCell } from "../refusals.js";
import { FEWEST_ROWS_FOR_PRIVACY, holdsLongNumber, isMask, maskOf } from "../text/privacy.js";
import { tokensOfColumn } from "../text/tokens.js";
import { LARGEST_VOCABULARY, vocabularyOf } from "../text/vocabulary.js";
import { TOKENIZER, tokensOf, UNSPACED } from "../text/words.js";
import type { Extension, LearntVariable, RowValues, Term, TrainingRows } from "./term.js";

type Text = Variable & Required<Pick<Variable, "words" | "counts" | "documents">>;

const CHARACTER_PAIR = new RegExp(`^(${UNSPACED.source}\\p{M}*) (${UNSPACED.source}\\p{M}*)$`, "u");

/** `text(column)`: a column for each word and each pair of neighbouring words, which holds its tf-idf. */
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
    }),
    v.check(
      ({ words, counts, documents }) => counts.length === words.length && counts.every((held) => held <= documents),
      "a count for each word, of at most its documents",
    ),
  ),
  variation: "words",
  isUnlisted: true,
  parse(call) {
    const operand = onlyOperand(call);
    if (operand.type !== "name") refuseFormula(`${quote(call.printed)} must name one column, as in text(body).`);
    return { term: textTerm, name: call.printed, value: operand.head, tokenizer: TOKENIZER };
  },
  open(spec, cases) {
    const texts = cellLabelsOf(spec, cases);
    // Every fold has a vocabulary of its own, but the texts are split only once.
    const tokens = tokensOfColumn(
      texts,
      cases.frequencies?.some((count) => count > 1),
    );
    const learn = ({ rows, frequencies }: TrainingRows): LearntVariable => {
      const { indicesIn, ...vocabulary } = vocabularyOf(tokens, rows, frequencies);
      return {
        variable: { name: spec.name, value: spec.value, tokenizer: TOKENIZER, ...vocabulary },
        input: indicesIn,
      };
    };
    return { warnings: [], learn, codes: () => codeValues(texts).codes };
  },
  needsAllRows: () => ({ advice: ["use createLearner"], fix: { call: "createLearner" } }),
  start: ({ name, value }) => ({ name, value, tokenizer: TOKENIZER, words: [], counts: [], documents: 0 }),
  extend,
  read(variable: Text, table, { fillsZeros }) {
    const cells = cellsOf(variable, table);
    const { tokenizer } = variable;
    const name = variable.value as string;
    const isFromFile = table.info?.[name] !== undefined;
    const indexOf = tokenFinder(variable);
    return (row) => {
      const label = labelOf(cells[row]);
      // Version 0.3.0 took empty text for a missing value.
      if (label === null) return fillsZeros || (tokenizer && !isMissingText(cells[row], isFromFile)) ? [] : null;
      if (tokenizer && !isLabel(label)) refuseCell(table, name, row, adviceFor(label, "use text"));
      const found = tokensOf(String(label), tokenizer).map(indexOf);
      return new Int32Array(found.filter((index) => index >= 0)).sort();
    };
  },
  encoder: (variable: Text, input, out) => (row) => {
    const indices = (input as (row: number) => ArrayLike<number> | null)(row);
    return indices ? writeTfIdf(variable, indices, out) : -1;
  },
  size: ({ words }: Text) => words.length,
  storedValues: () => Infinity,
  labels: ({ words }: Text) => words.map((word) => word.replace(CHARACTER_PAIR, "$1$2")),
  save,
  isNewFormat: ({ tokenizer }) => tokenizer !== undefined,
};

/** Makes a function that gives a token's index in the vocabulary, or -1. */
function tokenFinder({ words, hasMasks }: Text): (token: string) => number {
  const known = indexByKey(words);
  return (token) => known.get(token) ?? (hasMasks && known.get(maskOf(token))) ?? -1;
}

/** A learner needs its one-off tokens to go on exactly as it would have, so it saves them as hashes. A fit has none. */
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

/** Text needs the logarithms of the same few counts over and over. */
const knownLogs = new Float64Array(1 << 16);

function logOfCount(count: number): number {
  if (count === 1) return 0;
  if (count >= knownLogs.length || !Number.isInteger(count)) return log(count);
  knownLogs[count] ||= log(count);
  return knownLogs[count];
}

/** Sublinear term frequency times smoothed idf, scaled to unit length (Manning, Raghavan and Schütze 2008, 6.4). */
function writeTfIdf({ counts, documents }: Text, tokens: ArrayLike<number>, { indices, values }: RowValues): number {
  const highestIdf = 1 + logOfCount(1 + documents);
  let length = 0;
  let squares = 0;
  for (let k = 0; k < tokens.length; ) {
    const token = tokens[k];
    let frequency = 0;
    for (; k < tokens.length && tokens[k] === token; k++) frequency++;
    const value = (1 + logOfCount(frequency)) * (highestIdf - logOfCount(1 + counts[token]));
    indices[length] = token;
    values[length++] = value;
    squares += value * value;
  }
  const scale = 1 / Math.sqrt(squares);
  for (let k = 0; k < length; k++) values[k] *= scale;
  return length;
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
      for (const token of new Set(documents[row])) variable.counts[token] += frequency;
    },
  };
}

/**
 * Adds a text's new tokens to a learner's vocabulary, and returns the indices of all that it has. A pair gets a column
 * once both its words have been met before, and pairs leave half of the room to words.
 */
function addTokens(variable: Text, text: string): Int32Array {
  const { words, counts, tokenizer, hasMasks } = variable;
  const indexOf = tokenFinder(variable);
  const tokens = tokensOf(text, tokenizer);
  const wordCount = (tokens.length + 1) >> 1;
  const before = words.length;
  const found = new Int32Array(tokens.length);
  const wasKnown = (k: number): boolean => found[k] >= 0 && found[k] < before;
  for (const [k, token] of tokens.entries()) {
    found[k] = indexOf(token);
    if (hasMasks && found[k] >= 0 && isMask(words[found[k]])) {
      words[found[k]] = token;
      indexByKey(words).set(token, found[k]);
    }
    const isPair = k >= wordCount;
    const mayEnter = isPair
      ? words.length < LARGEST_VOCABULARY / 2 && wasKnown(k - wordCount) && wasKnown(k - wordCount + 1)
      : words.length < LARGEST_VOCABULARY;
    if (found[k] >= 0 || !mayEnter || (tokenizer && holdsLongNumber(token))) continue;
    found[k] = indexOrAppend(words, token);
    counts.push(0);
  }
  return found.filter((index) => index >= 0).sort();
}
