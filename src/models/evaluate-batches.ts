// `evaluate` for rows that come in batches. Only the command line imports it.
import type { Label, Table } from "../core/data.js";
import { log } from "../core/elementary.js";
import { FastlogitError } from "../core/error.js";
import type { Evaluation } from "../core/summary.js";
import { indicesWhere, pick, sum, tabulate } from "../core/vectors.js";
import { readOutcome } from "../formula/names.js";
import { BatchedAuc, type Store } from "../inference/batched-auc.js";
import { leftOut } from "../inference/goodness.js";
import { meanOver, meanSquaredError, type Observed } from "../inference/metrics.js";
import { openTable } from "../scoring/columns.js";
import type { Design } from "../scoring/design.js";
import type { PredictOptions } from "../scoring/scorer.js";
import type { Arrays } from "./arrays.js";
import { evaluate } from "./evaluate.js";
import type { Model } from "./model.js";

/** A row that stands for many: its outcome, its prediction and its weight. */
type Proxy = [actual: Label, predicted: Label, weight: number];

/**
 * What `evaluate` gives for all the batches together. Each batch is evaluated, and leaves a few weighted rows with its
 * confusion matrix or its moments. Evaluating those gives every measure that does not depend on probabilities.
 */
export function evaluateBatches(
  model: Model,
  batches: Iterable<Table | Arrays>,
  store: Store,
  options: PredictOptions,
): Evaluation {
  const { levels } = model.parameters;
  const confusion = levels.map(() => levels.map(() => 0));
  const areas = (levels.length === 2 ? [1] : [...levels.keys()]).map((event) => ({
    event,
    auc: new BatchedAuc(store),
  }));
  const proxies: Proxy[] = [];
  let [rows, used, weight, loss] = [0, 0, 0, 0];
  let origin: number | undefined;
  for (const batch of batches) {
    const own = evaluateBatch(model, batch, options, rows);
    const { observed, scores, length } = scoredRows(model, batch, options);
    rows += length;
    used += own?.cases.used ?? observed.outcomes.length;
    if (!own) continue;
    const ownWeight = sum(observed.weights);
    weight += ownWeight;
    if (levels.length === 0) {
      // Two rows, a standard deviation to each side of the mean, have the batch's mean and variance.
      // No measure depends on the origin, and one near the data keeps the digits of a small spread.
      const { outcomes } = observed;
      origin ??= outcomes[0];
      const shifted = { ...observed, outcomes: tabulate(outcomes.length, (i) => outcomes[i] - (origin as number)) };
      const mean = meanOver(shifted, (i) => shifted.outcomes[i]);
      const spread = Math.sqrt(meanSquaredError(shifted, () => mean));
      for (const y of [mean - spread, mean + spread]) proxies.push([y, y + (own.rmse as number), ownWeight / 2]);
      continue;
    }
    loss += ownWeight * (own.logLoss ?? Number.POSITIVE_INFINITY);
    own.confusion?.forEach((row, actual) => {
      for (const [predicted, cell] of row.entries()) confusion[actual][predicted] += cell;
    });
    for (const { event, auc } of areas) {
      const keyOf = (i: number): number =>
        levels.length === 2 ? log(scores(i, 1)) - log(scores(i, 0)) : scores(i, event);
      auc.add(observed, event, tabulate(observed.outcomes.length, keyOf));
    }
  }
  confusion.forEach((row, actual) => {
    for (const [predicted, cell] of row.entries())
      if (cell > 0) proxies.push([levels[actual], levels[predicted], cell]);
  });

  const evaluation = { ...evaluateProxies(model, proxies), cases: { used, dropped: rows - used } };
  if (levels.length === 0) return evaluation;
  evaluation.logLoss = loss / weight;
  if (loss === Number.POSITIVE_INFINITY) {
    delete evaluation.logLoss;
    evaluation.warnings.push(leftOut("The log loss", "a row's own class has a probability of 0"));
  }
  const found = areas.map(({ auc }) => auc.finish()).filter(Number.isFinite);
  if (found.length > 0) evaluation.auc = sum(found) / found.length;
  return evaluation;
}

/** Nothing for a batch without a row to judge. `before` is the number of earlier rows, for a refusal. */
function evaluateBatch(
  model: Model,
  batch: Table | Arrays,
  options: PredictOptions,
  before: number,
): Evaluation | undefined {
  try {
    return evaluate(model, batch, options);
  } catch (error) {
    if (!(error instanceof FastlogitError)) throw error;
    if (error.message.startsWith("No row has both")) return undefined;
    const message = error.message.replace(/(?<=^The outcome in row )\d+/, (row) => String(before + Number(row)));
    throw new FastlogitError(error.code, message);
  }
}

/** The rows of a batch that have an outcome, a weight and a prediction, with each one's probabilities or value. */
function scoredRows(
  model: Model,
  batch: Table | Arrays,
  { unseenLevels }: PredictOptions,
): { observed: Observed & { weights: Float64Array }; scores(row: number, level: number): number; length: number } {
  const { parameters, weightsColumn = "" } = model;
  const { levels, design } = parameters;
  const [x, y] = "x" in batch ? [batch.x, batch.y] : [batch, readOutcome(design as Design, batch)];
  const isWeighted = "names" in batch && batch.names.includes(weightsColumn);
  const weights = isWeighted ? openTable(batch).numbers(weightsColumn) : new Float64Array(y.length).fill(1);
  const places = new Map(levels.map((level, place) => [String(level), place]));
  const outcomes = tabulate(y.length, (i) =>
    y[i] == null ? Number.NaN : levels.length ? (places.get(String(y[i])) ?? Number.NaN) : Number(y[i]),
  );
  const all = levels.length
    ? model.predictProba(x, { unseenLevels, flat: true })
    : (model.predict(x, { unseenLevels }) as ArrayLike<number>);
  const width = levels.length || 1;
  const rows = indicesWhere(y.length, (i) => ![outcomes[i], weights[i], all[i * width]].some(Number.isNaN));
  return {
    observed: { outcomes: pick(outcomes, rows), weights: pick(weights, rows) },
    scores: (row, level) => all[rows[row] * width + level],
    length: y.length,
  };
}

function evaluateProxies({ parameters }: Model, proxies: Proxy[]): Evaluation {
  const { length } = parameters.levels;
  const judge = {
    parameters: { ...parameters, design: undefined },
    predict: () => proxies.map(([, predicted]) => predicted),
    predictProba: () => new Float64Array(proxies.length * length).fill(1 / length),
  };
  return evaluate(judge as unknown as Model, {
    x: { data: new Float64Array(proxies.length), rows: proxies.length, columns: 1 },
    y: proxies.map(([actual]) => actual),
    weights: proxies.map(([, , weight]) => weight),
  });
}
