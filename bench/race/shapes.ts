import { classes, correlated, documents, embedded, type Recipe, recipe, scored } from "../data/datasets.js";
import { type Dataset, type DenseMatrix, rowOf } from "../data/matrix.js";
import { binaryOutcome, linearOutcome, ordinalOutcome, sortedRareEvents, trueScores } from "../data/outcomes.js";
import { giveRawUnits } from "../data/predictors.js";
import type { Random } from "../data/random.js";
import {
  drawnColumns,
  heavyTail,
  oneHotRows,
  rareLevelColumns,
  singlePrecision,
  sortedRows,
} from "../data/variations.js";
import { largestUsefulPenalty, type Model, type Problem } from "./objective.js";
import { fastglm, intel, sklearn, systemR } from "./sides.js";
import { cholesky, type Entrant, lbfgs, liblinear, newtonCg, type Workload } from "./workloads.js";

/** The peers that suit a kind of shape, and the tight run that checks our optimum. */
type Field = Pick<Workload, "peers" | "reference">;

const field = (reference: Entrant, ...peers: Entrant[]): Field => ({ reference, peers });
const [glmnet, clm] = [systemR("glmnet"), systemR("clm")];
const intelLogistic = intel("logistic");
// liblinear penalises the intercept, which a strong lasso would show, unless the intercept's column is large.
const liblinearLasso = sklearn("logistic", { solver: "liblinear", intercept_scaling: 1000 });

const tiny = field([fastglm, 1e-13], [fastglm, 1e-3], [cholesky, 1e-3]);
const narrow = field([cholesky, 1e-11], [intelLogistic, 1e-4], [cholesky, 1e-3]);
const illConditioned = field([cholesky, 1e-12], [cholesky, 1e-3], [fastglm, 1e-3]);
// Intel takes no weights, and fastglm no penalty.
const scikitOnly = field([cholesky, 1e-12], [cholesky, 1e-4], [lbfgs, 1e-5]);
const broad = field([newtonCg, 1e-8], [intelLogistic, 3e-6], [newtonCg, 1e-5]);
const sparse = field([newtonCg, 1e-10], [liblinear(true), 1], [newtonCg, 1e-6]);
const sparseClasses = field([newtonCg, 1e-9], [lbfgs, 1e-6], [newtonCg, 1e-6]);
const binaryLasso = field([glmnet, 1e-12], [glmnet, 1e-6], [liblinearLasso, 1e-3]);
const glmnetOnly = field([glmnet, 1e-12], [glmnet, 1e-6]);
const ridge = field([sklearn("ridge")], [intel("ridge")], [sklearn("ridge")]);
const wideRidge = field([sklearn("ridge")], [sklearn("ridge")]);
const lasso = field([sklearn("lasso"), 1e-10], [sklearn("lasso"), 1e-3], [glmnet, 1e-7]);
const ordinal = field([clm, 1e-7], [clm, 100], [systemR("orm"), 100]);

function shape(data: Recipe, problem: Problem | Workload["problem"], rivals: Field): Workload {
  // Intel's tolerance is on the summed loss, so its search starts in proportion to the rows.
  const peers = rivals.peers.map(
    ([peer, start]): Entrant => [peer, peer === intelLogistic ? Number(start) * data.rows : start],
  );
  return {
    data,
    problem: typeof problem === "function" ? problem : () => problem,
    gap: 1e-6,
    target: 1,
    ...rivals,
    peers,
  };
}

const binary = (l2?: number): Problem => ({ model: "binary", l2 });
const softmax = (l2?: number): Problem => ({ model: "multinomial", l2 });
const linear = (l2?: number): Problem => ({ model: "linear", l2 });
/** A lasso penalty as a share of the largest useful one. */
const shareOfLargest = (model: Model, share: number, l2?: number) => (dataset: Dataset) => ({
  model,
  l1: share * largestUsefulPenalty(dataset),
  l2,
});

const single = (columns: number) => (random: Random, rows: number) =>
  singlePrecision(correlated(columns)(random, rows));
const drawn = (columns: number, draw: (random: Random) => number) => (random: Random, rows: number) =>
  drawnColumns(rows, columns, () => draw(random));

const events = (spread = 2, terms?: number) => scored(binaryOutcome, spread, terms);
const values = (terms?: number) => scored(linearOutcome, 2, terms);
const levels = (count: number) => scored((random, scores) => ordinalOutcome(random, scores, count), 2);

/** The recipe's data, changed once the outcome is drawn. */
function changed({ rows, generate }: Recipe, change: (dataset: Dataset, random: Random) => Dataset): Recipe {
  return { rows, generate: (random, count) => change(generate(random, count), random) };
}

const weighted = (data: Recipe, draw: (random: Random) => number) =>
  changed(data, (dataset, random) => ({ ...dataset, weights: dataset.y.map(() => draw(random)) }));
const byOutcome = (data: Recipe) => changed(data, (dataset) => sortedRows(dataset, dataset.y));
const byFirstColumn = (data: Recipe) =>
  changed(data, (dataset) =>
    sortedRows(
      dataset,
      dataset.y.map((_, row) => rowOf(dataset.x, row)[0]),
    ),
  );
const inRawUnits = (data: Recipe) =>
  changed(data, (dataset, random) => {
    giveRawUnits(random, dataset.x);
    return dataset;
  });
const withEventShare = (data: Recipe, share: number) =>
  changed(data, ({ x }, random) => sortedRareEvents(random, x, trueScores(random, x, 1), share));
const withRareClass = (data: Recipe, label: number) =>
  changed(data, (dataset, random) => {
    for (const row of random.permutation(dataset.y.length).subarray(0, 10)) dataset.y[row] = label;
    return dataset;
  });

const rareLevels = (random: Random, rows: number): DenseMatrix => rareLevelColumns(random, rows, 15, 5);
const clicks = (random: Random, rows: number) => oneHotRows(random, rows, 12, 2000);
const lognormal = (random: Random) => Math.exp(2 * random.normal());

/** The sweep: shapes unlike the workloads. The aim is only that no peer wins. */
export const shapes = {
  "hundred-rows": shape(recipe(100, correlated(3), events(1)), binary(), tiny),
  "few-thousand-rows": shape(recipe(3000, correlated(12), events()), binary(), tiny),
  "one-column": shape(recipe(1_000_000, correlated(1), events()), binary(), narrow),
  "five-million-rows": shape(recipe(5_000_000, correlated(4), events()), binary(1e-7), narrow),
  middling: shape(recipe(30_000, correlated(100), events()), binary(1e-4), narrow),
  "unpenalised-300-columns": shape(recipe(20_000, correlated(300), events()), binary(), narrow),
  "thousand-columns": shape(recipe(10_000, single(1000), events()), binary(1e-3), broad),
  square: shape(recipe(3000, correlated(3000), events()), binary(1e-2), broad),
  wide: shape(recipe(200, correlated(3000), events()), binary(1e-2), broad),
  "strong-ridge": shape(recipe(200_000, correlated(80), events()), binary(10), narrow),
  "tiny-ridge": shape(recipe(20_000, correlated(200, 0.99), events(4)), binary(1e-10), scikitOnly),
  "nearly-separable": shape(recipe(100_000, correlated(30), events(100)), binary(1e-8), narrow),
  "separable-with-ridge": shape(recipe(1000, correlated(400), events(20)), binary(1e-5), broad),
  "nearly-collinear": shape(recipe(100_000, correlated(40, 0.9999), events()), binary(), illConditioned),
  "raw-units": shape(inRawUnits(recipe(20_000, correlated(150, 0.9), events())), binary(), illConditioned),
  "heavy-tails": shape(recipe(200_000, drawn(25, heavyTail), events(6)), binary(1e-6), narrow),
  lognormal: shape(recipe(200_000, drawn(25, lognormal), events(6)), binary(), illConditioned),
  "extreme-weights": shape(
    weighted(recipe(200_000, correlated(30), events()), (random) => lognormal(random) ** 2),
    binary(1e-5),
    scikitOnly,
  ),
  "mostly-zero-weights": shape(
    weighted(recipe(300_000, correlated(20), events()), (random) => Number(random.uniform() < 0.02)),
    binary(1e-5),
    scikitOnly,
  ),
  "sorted-by-column": shape(byFirstColumn(recipe(400_000, correlated(20, 0.9), events())), binary(1e-6), narrow),
  "fifty-events": shape(withEventShare(recipe(500_000, correlated(10), events()), 1e-4), binary(1e-7), narrow),
  "ten-row-levels": shape(recipe(500_000, rareLevels, events()), binary(1e-7), scikitOnly),
  "short-documents": shape(recipe(100_000, documents(3000, 8), events(4)), binary(1e-5), sparse),
  "few-documents": shape(recipe(3000, documents(30_000, 200), events(4)), binary(1e-6), sparse),
  "one-hot": shape(recipe(100_000, clicks, events()), binary(1e-5), sparse),
  "strong-lasso": shape(recipe(20_000, correlated(300), events(2, 10)), shareOfLargest("binary", 0.3), binaryLasso),
  "tiny-lasso": shape(recipe(50_000, correlated(60), events()), shareOfLargest("binary", 1e-4), binaryLasso),
  "wide-binary-lasso": shape(recipe(300, correlated(3000), events(4, 20)), shareOfLargest("binary", 0.05), binaryLasso),
  "elastic-net": shape(
    recipe(5000, correlated(500, 0.9), events(3, 50)),
    shareOfLargest("binary", 0.02, 1e-2),
    glmnetOnly,
  ),
  "three-classes": shape(recipe(500, correlated(4), classes(3, 2)), softmax(), scikitOnly),
  "sorted-classes": shape(byOutcome(recipe(100_000, correlated(15), classes(5, 2))), softmax(), narrow),
  "hundred-classes": shape(recipe(20_000, correlated(30), classes(100, 2)), softmax(1e-4), broad),
  "ten-row-class": shape(withRareClass(recipe(100_000, correlated(20), classes(4, 2)), 4), softmax(1e-5), narrow),
  "nearly-separable-classes": shape(recipe(20_000, correlated(20), classes(6, 30)), softmax(1e-6), narrow),
  "embedded-classes": shape(recipe(5000, embedded(384), classes(20, 4)), softmax(1e-4), broad),
  "document-classes": shape(recipe(10_000, documents(3000, 40), classes(20, 3)), softmax(1e-4), sparseClasses),
  "lasso-classes": shape(recipe(5000, correlated(100), classes(5, 2)), { model: "multinomial", l1: 5e-3 }, glmnetOnly),
  "small-ordinal": shape(recipe(400, correlated(5), levels(3)), { model: "ordinal" }, ordinal),
  "forty-levels": shape(recipe(20_000, correlated(10), levels(40)), { model: "ordinal" }, ordinal),
  "narrow-least-squares": shape(recipe(3_000_000, correlated(3), values()), linear(), ridge),
  "broad-least-squares": shape(recipe(10_000, correlated(800, 0.9), values()), linear(1e-4), ridge),
  "wide-ridge": shape(recipe(500, correlated(3000), values()), linear(1e-2), wideRidge),
  "wide-weak-ridge": shape(recipe(300, correlated(3000, 0.999), values()), linear(1e-4), wideRidge),
  "tall-lasso": shape(recipe(100_000, correlated(100), values(20)), shareOfLargest("linear", 0.01), lasso),
  "correlated-lasso": shape(recipe(1000, correlated(2000, 0.95), values(40)), shareOfLargest("linear", 0.01), lasso),
  "sixty-columns": shape(recipe(12_000, correlated(60, 0.8), events(3)), binary(1e-5), narrow),
  "weak-signal": shape(recipe(250_000, correlated(16), events(0.2)), binary(), narrow),
  "wide-embeddings": shape(recipe(400, embedded(1536), events(4)), binary(1e-4), broad),
  "long-documents": shape(recipe(8000, documents(60_000, 300), events(4)), binary(1e-5), sparse),
  "few-document-classes": shape(recipe(2000, documents(20_000, 60), classes(6, 3)), softmax(1e-4), sparseClasses),
  "broad-classes": shape(recipe(8000, correlated(150), classes(4, 2)), softmax(1e-3), broad),
  "square-lasso": shape(recipe(1500, correlated(1500), events(3, 30)), shareOfLargest("binary", 0.1), binaryLasso),
  "broad-ordinal": shape(recipe(6000, correlated(60), levels(7)), { model: "ordinal" }, ordinal),
  "middling-least-squares": shape(recipe(60_000, correlated(120, 0.8), values()), linear(1e-3), ridge),
  "wide-lasso": shape(recipe(400, correlated(6000), values(15)), shareOfLargest("linear", 0.1), lasso),
} satisfies Record<string, Workload>;

/** A shape, as the command line names it. */
export type ShapeName = keyof typeof shapes;

/** In the order in which they run. */
export const shapeNames = Object.keys(shapes) as ShapeName[];
