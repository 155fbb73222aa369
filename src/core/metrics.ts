// How well probabilities agree with outcomes. Outcomes are level numbers, and probabilities come row by row.
import { log } from "./elementary.js";
import { sortedOrder } from "./sorting.js";
import { areasOf, tiesOf } from "./ties.js";
import { pick, range, sum, tabulate } from "./vectors.js";

/** The outcomes of some rows, and their weights. */
export interface Observed {
  outcomes: ArrayLike<number>;
  weights?: Float64Array | undefined;
}

/** The weighted mean of a number for each row. */
export function meanOver({ outcomes, weights }: Observed, valueAt: (row: number) => number): number {
  let total = 0;
  for (let i = 0; i < outcomes.length; i++) total += (weights ? weights[i] : 1) * valueAt(i);
  return total / (weights ? sum(weights) : outcomes.length);
}

const SMALLEST_PRODUCT = 1e-300;

/** The mean of -log of the probability that each row gives its own level. */
export function logLoss(observed: Observed, probabilities: Float64Array, levels: number): number {
  const { outcomes, weights } = observed;
  if (weights) return meanOver(observed, (i) => -log(probabilities[i * levels + outcomes[i]]));
  // A sum of logs is the log of a product, which is taken only when that might underflow.
  let total = 0;
  let product = 1;
  for (let i = 0; i < outcomes.length; i++) {
    const probability = probabilities[i * levels + outcomes[i]];
    if (product * probability > SMALLEST_PRODUCT) product *= probability;
    else {
      total -= log(product) + log(probability);
      product = 1;
    }
  }
  return (total - log(product)) / outcomes.length;
}

/** The mean squared error of the probabilities: of the event's with two levels, and otherwise summed over the levels. */
export function brierScore({ outcomes, weights }: Observed, probabilities: Float64Array, levels: number): number {
  let total = 0;
  for (let i = 0; i < outcomes.length; i++) {
    let squares = 0;
    for (let c = 0; c < levels; c++) {
      const error = Number(c === outcomes[i]) - probabilities[i * levels + c];
      squares += error * error;
    }
    total += (weights ? weights[i] : 1) * squares;
  }
  return total / (weights ? sum(weights) : outcomes.length) / (levels === 2 ? 2 : 1);
}

/** The weighted mean square of outcome minus prediction. */
export function meanSquaredError(observed: Observed, predictedAt: (row: number) => number): number {
  return meanOver(observed, (i) => {
    const error = observed.outcomes[i] - predictedAt(i);
    return error * error;
  });
}

/** The outcomes' variance. Their mean is taken about the first, so that equal ones give exactly 0. */
export function varianceOf(observed: Observed): number {
  const { outcomes } = observed;
  const mean = outcomes[0] + meanOver(observed, (i) => outcomes[i] - outcomes[0]);
  return meanSquaredError(observed, () => mean);
}

/** Probabilities or linear predictors this close are equal, but for where the solver ended. */
export const TIE = 2e-9;

/** A row's likeliest level; the first, among equals. */
export function likeliest(probabilities: Float64Array, levels: number, row: number): number {
  const start = row * levels;
  let best = 0;
  for (let c = 1; c < levels; c++) if (probabilities[start + c] > probabilities[start + best] + TIE) best = c;
  return best;
}

/** table[actual][predicted], in weight. */
export function confusion(
  { outcomes, weights }: Observed,
  levels: number,
  predictedAt: (row: number) => number,
): number[][] {
  const table = Array.from({ length: levels }, () => new Array<number>(levels).fill(0));
  for (let i = 0; i < outcomes.length; i++) table[outcomes[i]][predictedAt(i)] += weights ? weights[i] : 1;
  return table;
}

/** The share of a confusion matrix's weight that lies off its diagonal. */
export function errorRate(table: number[][]): number {
  return sum(table.flatMap((row, actual) => row.filter((_, predicted) => predicted !== actual))) / sum(table.map(sum));
}

/** Visits each run of rows with equal keys, by rising key, with one of its rows and the weight of others and of events. */
export function forEachTie(
  { outcomes, weights }: Observed,
  event: number,
  keys: Float64Array,
  visit: (row: number, others: number, events: number) => void,
  order = sortedOrder(keys),
): void {
  const [sortedKeys, sortedOutcomes] = [pick(keys, order), pick(outcomes, order)];
  let others = 0;
  let events = 0;
  for (let k = 0; k < order.length; k++) {
    const row = order[k];
    const weight = weights ? weights[row] : 1;
    const ofEvent = Number(sortedOutcomes[k] === event) * weight;
    events += ofEvent;
    others += weight - ofEvent;
    if (k + 1 < order.length && sortedKeys[k + 1] === sortedKeys[k]) continue;
    visit(row, others, events);
    others = 0;
    events = 0;
  }
}

/** The chance that an event has a higher key than another row, with a tie as one half. NaN without both kinds. */
export function auc(observed: Observed, event: number, keys: Float64Array, order = sortedOrder(keys)): number {
  return areasOf([tiesOf(observed, event, keys, order)]).auc;
}

/** The levels that are each set against the rest for an AUC. Of two, both would give the same. */
export function rankedEvents(levels: number): number[] {
  return levels === 2 ? [1] : [...range(levels)];
}

/** Each row's log odds of one level. The others' probabilities are summed, which parts the rows whose own round to 1. */
export function logOddsOf(probabilities: Float64Array, levels: number, level: number): Float64Array {
  return tabulate(probabilities.length / levels, (row) => {
    const probability = probabilities[row * levels + level];
    if (probability < 0.5) return log(probability / (1 - probability));
    let others = 0;
    for (let c = 0; c < levels; c++) if (c !== level) others += probabilities[row * levels + c];
    return log(probability) - log(others);
  });
}

/** The mean of the events' AUCs, without those that do not exist. NaN if none does. */
export function meanOverEvents(areas: number[]): number {
  const found = areas.filter(Number.isFinite);
  return sum(found) / found.length;
}

/** The mean AUC of each level that occurs against the rest. `keysOf` ranks the rows for a level. */
export function meanAuc(observed: Observed, levels: number, keysOf: (level: number) => Float64Array): number {
  return meanOverEvents(rankedEvents(levels).map((event) => auc(observed, event, keysOf(event))));
}

/** What follows from calling an event every row whose key is at least that of `row`. */
export interface PrecisionRecall {
  row: number;
  precision: number;
  recall: number;
}

/** A point for each distinct key, from the highest down. The recalls are NaN without events. */
export function precisionRecallCurve(observed: Observed, event: number, keys: Float64Array): PrecisionRecall[] {
  const curve: PrecisionRecall[] = [];
  let called = 0;
  let hits = 0;
  forEachTie(
    observed,
    event,
    keys.map((key) => -key),
    (row, others, events) => {
      called += others + events;
      hits += events;
      curve.push({ row, precision: hits / called, recall: hits });
    },
  );
  for (const point of curve) point.recall /= hits;
  return curve;
}

/** Σ (gain in recall) × precision along that curve, without interpolation, as in scikit-learn. NaN without events. */
export function averagePrecision(observed: Observed, event: number, keys: Float64Array): number {
  return areasOf([tiesOf(observed, event, keys, sortedOrder(keys))]).averagePrecision;
}

/** The mean average precision of each level that occurs against the rest. Of two levels, it is that of `event`. */
export function meanAveragePrecision(
  observed: Observed,
  levels: number,
  keysOf: (level: number) => Float64Array,
  event = 1,
): number {
  const events = levels === 2 ? [event] : rankedEvents(levels);
  return meanOverEvents(events.map((level) => averagePrecision(observed, level, keysOf(level))));
}
