import { quote } from "../../core/wording.js";
import { cellLabelsOf } from "../case-labels.js";
import type { Cases } from "../cases.js";
import { codeValues } from "../codes.js";
import type { Variable } from "../design.js";
import { argumentsOf, flagOf, refuseCall, wholeArgument } from "../formula/arguments.js";
import { refuseFormula, type Syntax } from "../formula/parser.js";
import { indexByKey, indexOrAppend } from "../level-index.js";
import { documentOf, textTerm, tokenFinder, wordCountOf } from "../terms/text.js";
import { gramsOf, LONGEST_GRAM } from "../text/grams.js";
import { holdsLongNumber, isMask } from "../text/privacy.js";
import { tokensOfColumn } from "../text/tokens.js";
import { LARGEST_VOCABULARY, MOST_TOKENS, vocabularyOf } from "../text/vocabulary.js";
import { type Text, unitScale } from "../text/weights.js";
import { spacedWordsOf, TEXT_END, TOKENIZER, tokensOf } from "../text/words.js";
import type { Extension, LearntVariable, TermTrainer, TrainingRows, VariableSpec } from "./trainer.js";

type TextSpec = VariableSpec & Pick<Variable, "chars" | "limits" | "punctuation">;

const USAGE = `write text(body), with any of max = 5000 (up to ${MOST_TOKENS}), minCount = 2, pairs = FALSE, punctuation = TRUE and chars = 2:5 (from 2 to ${LONGEST_GRAM})`;

/** Learns the vocabulary of `text()`. */
export const textTrainer: TermTrainer = {
  term: textTerm,
  functions: ["text"],
  parse,
  open(spec: TextSpec, cases) {
    const texts = cellLabelsOf(spec, cases);
    const { limits } = spec;
    // Every fold has a vocabulary of its own, but the texts are split only once.
    const needsSinglePairs = limits?.minCount === 1 || cases.frequencies?.some((count) => count > 1);
    const tokens = tokensOfColumn(texts, needsSinglePairs ? "all" : "repeated", spec);
    const learn = ({ rows, frequencies }: TrainingRows): LearntVariable => {
      const { documentIn, totalLength, ...vocabulary } = vocabularyOf(tokens, rows, frequencies, limits);
      const variable = { ...settingsOf(spec), ...vocabulary };
      return { variable: { ...variable, scale: unitScale(variable, totalLength) }, input: documentIn };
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
};

function parse(call: Syntax): TextSpec {
  const [operand] = call.operands;
  if (operand.type !== "name") refuseFormula(`${quote(call.printed)} must name one column, as in text(body).`);
  const fail = (): never => refuseCall(call, USAGE);
  const given = argumentsOf(call, ["max", "minCount", "chars", "pairs", "punctuation"], 0, USAGE);
  const max = wholeArgument(given.max, 1, MOST_TOKENS, fail);
  const minCount = wholeArgument(given.minCount, 1, Infinity, fail);
  const isRange = given.chars?.type === "operation" && given.chars.head === ":";
  const [least, most = least] = (isRange ? (given.chars?.operands ?? []) : [given.chars]).map((node) =>
    wholeArgument(node, 2, LONGEST_GRAM, fail),
  );
  if (least && most && least > most) fail();
  const hasPairs = !given.pairs || (flagOf(given.pairs) ?? fail());
  // N-grams have the punctuation in any case.
  const punctuation = given.punctuation ? (flagOf(given.punctuation) ?? fail()) : !!least;
  const limits = { ...(max && { max }), ...(minCount && { minCount }), ...(!hasPairs && { pairs: hasPairs }) };
  return {
    term: textTerm,
    name: call.printed,
    value: operand.head,
    tokenizer: TOKENIZER,
    ...(punctuation && { punctuation }),
    ...(least && most && { chars: [least, most] }),
    ...(Object.keys(limits).length > 0 && { limits }),
  };
}

function settingsOf({ name, value, punctuation, chars, limits }: TextSpec): Variable {
  return {
    name,
    value,
    tokenizer: TOKENIZER,
    ...(punctuation && { punctuation }),
    ...(chars && { chars }),
    ...(limits && { limits }),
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
  const plain = tokensOf(text, variable);
  const wordCount = wordCountOf(plain);
  const tokens = chars ? plain.concat(spacedWordsOf(text).flatMap((word) => gramsOf(word, chars))) : plain;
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
      ? (limits?.pairs !== false || token.includes(TEXT_END)) &&
        words.length < room / 2 &&
        wasKnown(k - wordCount) &&
        wasKnown(k - wordCount + 1)
      : words.length < room;
    if (found[k] >= 0 || !mayEnter || (tokenizer && holdsLongNumber(token))) continue;
    found[k] = indexOrAppend(words, token);
    counts.push(0);
  }
  return documentOf(wordCount + tokens.length - plain.length, found);
}
