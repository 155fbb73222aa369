import { join } from "node:path";
import type { Settings } from "../settings.js";
import { type Cell, cachedCsv } from "./csv.js";
import { runFolder, scaledRows } from "./datasets.js";
import { shuffledGlosses } from "./glosses.js";
import { rowOf } from "./matrix.js";
import { binaryOutcome, ordinalOutcome, trueScores } from "./outcomes.js";
import { correlatedColumns, wordSampler } from "./predictors.js";
import { Random } from "./random.js";

const numbers = ["x1", "x2", "x3", "x4", "x5", "x6", "x7"];
const factorLevels = { f1: 3, f2: 4, f3: 6 };
const terms = [...numbers, ...Object.keys(factorLevels)];
const outcomes = { binary: binaryOutcome, ordinal: ordinalOutcome };

/** The model of `mixedCsv`. */
export const mixedFormula = `y ~ ${terms.join(" + ")}`;
/** The model of `textCsv`, and of the fortunes. */
export const textFormula = "topic ~ text(body)";

function generatedCsv(name: string, rows: number, settings: Settings, generate: typeof textRows): string {
  const path = join(runFolder(settings), `${name}-${rows}.csv`);
  return cachedCsv(path, () => generate(new Random(settings.seed), scaledRows(rows, settings)));
}

/** The path of a CSV file with seven numbers, three factors and the outcome of `mixedFormula`. */
export function mixedCsv(model: keyof typeof outcomes, rows: number, settings: Settings): string {
  return generatedCsv(model, rows, settings, (random, count) => mixedRows(random, count, outcomes[model]));
}

/** The path of a CSV file with the columns of `textFormula`. */
export function textCsv(rows: number, settings: Settings): string {
  return generatedCsv("text", rows, settings, textRows);
}

/** The paths of 100,000 texts to train on, and of others to test on, with the columns of `textFormula`. */
export function textSplit(name: "generated" | "glosses", settings: Settings): { train: string; test: string } {
  const count = scaledRows(100_000, settings);
  const rows = () =>
    name === "glosses" ? shuffledGlosses(settings) : textRows(new Random(settings.seed), 1.2 * count).slice(1);
  const part = (role: string, start: number, end?: number) =>
    cachedCsv(join(runFolder(settings), `${name}-${role}.csv`), () => [["body", "topic"], ...rows().slice(start, end)]);
  return { train: part("train", 0, count), test: part("test", count) };
}

function mixedRows(random: Random, rows: number, outcome: typeof binaryOutcome): Cell[][] {
  const x = correlatedColumns(random, rows, numbers.length, 0.5);
  const factors = Object.values(factorLevels).map((levels) => ({
    effects: Array.from({ length: levels }, () => random.normal() / 2),
    codes: Array.from({ length: rows }, () => Math.floor(levels * random.uniform())),
  }));
  const scores = trueScores(random, x, 1.5).map((score, row) =>
    factors.reduce((sum, { effects, codes }) => sum + effects[codes[row]], score),
  );
  const body = Array.from(outcome(random, scores), (y, row) => [
    ...Array.from(rowOf(x, row), (value) => value.toFixed(4)),
    ...factors.map(({ codes }) => `group${codes[row]}`),
    y,
  ]);
  return [[...terms, "y"], ...body];
}

/** Documents of 50 words. Each word has a normal effect on the log odds, whose standard deviation is then about 3. */
function textRows(random: Random, rows: number): Cell[][] {
  const vocabulary = Array.from({ length: 50_000 }, (_, k) => ({ text: spelling(k), effect: 0.4 * random.normal() }));
  const drawWord = wordSampler(random, vocabulary.length);
  const body = Array.from({ length: rows }, () => {
    const words = Array.from({ length: 50 }, () => vocabulary[drawWord()]);
    const score = words.reduce((sum, { effect }) => sum + effect, random.logistic());
    return [words.map(({ text }) => text).join(" "), score > 0 ? "spam" : "ham"];
  });
  return [["body", "topic"], ...body];
}

/** One syllable for each decimal digit, so that commoner words are shorter. */
function spelling(word: number): string {
  const syllables = ["ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru"];
  return Array.from(String(word), (digit) => syllables[Number(digit)]).join("");
}
