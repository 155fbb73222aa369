import * as v from "valibot";
import { log } from "../../core/elementary.js";
import { wholeFrom } from "../../core/schema.js";
import { quote } from "../../core/wording.js";
import { type Cases, labelsOf } from "../cases.js";
import { labelOf } from "../columns.js";
import type { Variable } from "../design.js";
import { cellsOf } from "../expression.js";
import { onlyOperand } from "../formula/arithmetic.js";
import { refuseFormula } from "../formula/parser.js";
import { indexByKey, indexOrAppend, keyOf } from "../level-index.js";
import { codeValues } from "../levels.js";
import { tokensOfColumn } from "../text/tokens.js";
import { LARGEST_VOCABULARY, vocabularyOf } from "../text/vocabulary.js";
import { tokensOf, UNSPACED } from "../text/words.js";
import type { Extension, LearntVariable, RowValues, Term, TrainingRows } from "./term.js";

type Text = Variable & Required<Pick<Variable, "words" | "counts" | "documents">>;

const CHARACTER_PAIR = new RegExp(`^(${UNSPACED.source}) (${UNSPACED.source})$`, "u");

const count = wholeFrom(0);

/** `text(column)`: a column for each word and each pair of neighbouring words, which holds its tf-idf. */
export const textTerm: Term = {
  functions: ["text"],
  key: "words",
  schema: v.pipe(
    v.object({ words: v.array(v.string()), counts: v.array(count), documents: count }),
    v.check(
      ({ words, counts, documents }) => counts.length === words.length && counts.every((held) => held <= documents),
      "a count for each word, of at most its documents",
    ),
  ),
  variation: "words",
  parse(call) {
    const operand = onlyOperand(call);
    if (operand.type !== "name") refuseFormula(`${quote(call.printed)} must name one column, as in text(body).`);
    return { term: textTerm, name: call.printed, value: operand.head };
  },
  open(spec, cases) {
    const texts = labelsOf(spec, cases);
    // Every fold has a vocabulary of its own, but the texts are split only once.
    const tokens = tokensOfColumn(texts);
    const learn = ({ rows }: TrainingRows): LearntVariable => {
      const { indicesIn, ...vocabulary } = vocabularyOf(tokens, rows);
      return { variable: { name: spec.name, value: spec.value, ...vocabulary }, input: indicesIn };
    };
    return { warnings: [], learn, codes: () => codeValues(texts).codes };
  },
  needsAllRows: () => ({ advice: ["use createLearner"], fix: { call: "createLearner" } }),
  start: ({ name, value }) => ({ name, value, words: [], counts: [], documents: 0 }),
  extend,
  read(variable: Text, table, { fillsZeros }) {
    const cells = cellsOf(variable, table);
    const known = indexByKey(variable.words);
    return (row) => {
      const text = keyOf(labelOf(cells[row]));
      if (text === null) return fillsZeros ? [] : null;
      const found = tokensOf(text).map((token) => known.get(token) ?? -1);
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
};

/** Text needs the logarithms of the same few counts over and over. */
const knownLogs = new Float64Array(1 << 16);

function logOfCount(count: number): number {
  if (count < 2) return 0;
  if (count >= knownLogs.length) return log(count);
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
  const documents = Array.from(labelsOf(variable, cases), (text) => addTokens(variable, String(text ?? "")));
  return {
    input: (row) => documents[row],
    undo() {
      // A new list, because the index of the longer one is cached.
      variable.words = variable.words.slice(0, before);
      variable.counts.splice(before);
    },
    observe(row) {
      variable.documents++;
      for (const token of new Set(documents[row])) variable.counts[token]++;
    },
  };
}

/**
 * Adds a text's new tokens to a learner's vocabulary, and returns the indices of all that it has. A pair gets a column
 * once both its words have been met before, and pairs leave half of the room to words.
 */
function addTokens({ words, counts }: Text, text: string): Int32Array {
  const known = indexByKey(words);
  const tokens = tokensOf(text);
  const wordCount = (tokens.length + 1) >> 1;
  const before = words.length;
  const found = new Int32Array(tokens.length);
  const wasKnown = (k: number): boolean => found[k] >= 0 && found[k] < before;
  for (const [k, token] of tokens.entries()) {
    found[k] = known.get(token) ?? -1;
    const isPair = k >= wordCount;
    const mayEnter = isPair
      ? words.length < LARGEST_VOCABULARY / 2 && wasKnown(k - wordCount) && wasKnown(k - wordCount + 1)
      : words.length < LARGEST_VOCABULARY;
    if (found[k] >= 0 || !mayEnter) continue;
    found[k] = indexOrAppend(words, token);
    counts.push(0);
  }
  return found.filter((index) => index >= 0).sort();
}
