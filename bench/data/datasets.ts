import { join } from "node:path";
import { cacheFolder } from "../paths.js";
import type { Settings } from "../settings.js";
import { fashionImages } from "./fashion.js";
import type { Dataset, Matrix } from "./matrix.js";
import {
  binaryOutcome,
  linearOutcome,
  multinomialOutcome,
  ordinalOutcome,
  sortedRareEvents,
  trueScores,
} from "./outcomes.js";
import { correlatedColumns, documentRows, embeddingRows, giveRawUnits, skewedColumns } from "./predictors.js";
import { Random } from "./random.js";
import { hasDataset, writeDataset } from "./store.js";

/** How to generate a data set, and its rows at full scale. */
export interface Recipe {
  rows: number;
  generate(random: Random, rows: number): Dataset;
}

/** Draws the predictors, and then the outcome from them. */
export function recipe(
  rows: number,
  predictors: (random: Random, rows: number) => Matrix,
  outcome: (random: Random, x: Matrix) => Float64Array,
): Recipe {
  return {
    rows,
    generate(random, scaledRows) {
      const x = predictors(random, scaledRows);
      return { x, y: outcome(random, x) };
    },
  };
}

/** Predictors for a recipe: see `correlatedColumns`. */
export const correlated =
  (columns: number, correlation = 0.5) =>
  (random: Random, rows: number) =>
    correlatedColumns(random, rows, columns, correlation);
/** Predictors for a recipe: see `embeddingRows`. */
export const embedded = (columns: number) => (random: Random, rows: number) => embeddingRows(random, rows, columns);
/** Predictors for a recipe: see `documentRows`. */
export const documents = (columns: number, words: number) => (random: Random, rows: number) =>
  documentRows(random, rows, columns, words);

/** An outcome drawn from a true linear predictor with the standard deviation `spread`. */
export const scored = (outcome: typeof binaryOutcome, spread: number, terms?: number) => (random: Random, x: Matrix) =>
  outcome(random, trueScores(random, x, spread, terms));
/** An outcome of `count` classes. */
export const classes = (count: number, spread: number) => (random: Random, x: Matrix) =>
  multinomialOutcome(random, x, count, spread);

function rawUnits(random: Random, rows: number): Dataset {
  const x = correlatedColumns(random, rows, 50, 0.9);
  const y = binaryOutcome(random, trueScores(random, x, 2));
  giveRawUnits(random, x);
  return { x, y };
}

function rareEvents(random: Random, rows: number): Dataset {
  const x = skewedColumns(random, rows);
  return sortedRareEvents(random, x, trueScores(random, x, 1), 0.01);
}

const recipes = {
  tall: recipe(1_000_000, correlated(50), scored(binaryOutcome, 2)),
  raw: { rows: 500_000, generate: rawUnits },
  rare: { rows: 500_000, generate: rareEvents },
  embeddings: recipe(100_000, embedded(768), scored(binaryOutcome, 4)),
  text: recipe(200_000, documents(50_000, 100), scored(binaryOutcome, 4, 2000)),
  softmax: recipe(200_000, correlated(50), classes(10, 2)),
  fashion: { rows: 60_000, generate: fashionImages },
  ordinal: recipe(200_000, correlated(20), scored(ordinalOutcome, 2)),
  "least-squares": recipe(1_000_000, correlated(50), scored(linearOutcome, 2)),
  lasso: recipe(1000, correlated(20_000), scored(linearOutcome, 2, 50)),
  small: recipe(300, correlated(20), scored(binaryOutcome, 2)),
  "many-classes": recipe(200_000, embedded(768), classes(50, 4)),
} satisfies Record<string, Recipe>;

/** The data sets that the workloads and the other benchmarks share. */
export type DatasetName = keyof typeof recipes;

/** Holds the data and the peers' results for one seed and scale. */
export function runFolder({ seed, scale }: Settings): string {
  return join(cacheFolder, `seed-${seed}-scale-${scale}`);
}

/** The rows at `--scale`. */
export function scaledRows(rows: number, { scale }: Settings): number {
  return Math.ceil(rows * scale);
}

/** The folder with the data set's arrays, which are generated on first use. */
export function datasetFolder(name: DatasetName, settings: Settings): string {
  return recipeFolder(name, recipes[name], settings);
}

/** The same for any recipe. */
export function recipeFolder(name: string, { rows, generate }: Recipe, settings: Settings): string {
  const folder = join(runFolder(settings), name);
  if (!hasDataset(folder)) writeDataset(folder, generate(new Random(settings.seed), scaledRows(rows, settings)));
  return folder;
}
