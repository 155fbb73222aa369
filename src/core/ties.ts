// How well keys rank events above the other rows. Every measure here follows from the runs of equal keys, in order.

import { pick } from "./vectors.js";

/** Runs of rows with equal keys, from the highest key down. */
export interface Ties {
  keys: Float64Array;
  /** The weight of each run's other rows, and of its events. */
  others: Float64Array;
  events: Float64Array;
  /** Under sampling weights, the sums of their squares. Left out where a weight counts cases. */
  otherSquares?: Float64Array | undefined;
  eventSquares?: Float64Array | undefined;
}

/** All runs of some rows in order, a part at a time. It can be gone through more than once. */
export type Ranking = Iterable<Ties>;

/** The runs of some rows, without those of weight 0. `order` has the rows by rising key. */
export function tiesOf(
  { outcomes, weights }: { outcomes: ArrayLike<number>; weights?: Float64Array | undefined },
  event: number,
  rowKeys: Float64Array,
  order: Int32Array,
  hasSquares = false,
): Ties {
  // Rows are fetched in loops of their own, where one wait for memory need not hold up the next.
  const keys = pick(rowKeys, order).reverse();
  const sortedOutcomes = pick(outcomes, order);
  const sortedWeights = weights && pick(weights, order);
  const others = new Float64Array(order.length);
  const events = new Float64Array(order.length);
  const [otherSquares, eventSquares] = hasSquares ? [others.slice(), events.slice()] : [];
  let last = -1;
  for (let k = order.length - 1; k >= 0; k--) {
    const weight = sortedWeights ? sortedWeights[k] : 1;
    if (weight === 0) continue;
    const key = keys[order.length - 1 - k];
    if (last < 0 || keys[last] !== key) keys[++last] = key;
    const ofEvent = Number(sortedOutcomes[k] === event) * weight;
    events[last] += ofEvent;
    others[last] += weight - ofEvent;
    if (!otherSquares || !eventSquares) continue;
    eventSquares[last] += weight * ofEvent;
    otherSquares[last] += weight * (weight - ofEvent);
  }
  return sliceTies({ keys, others, events, otherSquares, eventSquares }, 0, last + 1);
}

/** A view of the runs from `start` up to `end`. */
export function sliceTies(
  { keys, others, events, otherSquares, eventSquares }: Ties,
  start: number,
  end: number,
): Ties {
  return {
    keys: keys.subarray(start, end),
    others: others.subarray(start, end),
    events: events.subarray(start, end),
    otherSquares: otherSquares?.subarray(start, end),
    eventSquares: eventSquares?.subarray(start, end),
  };
}

/** The areas under a ranking's two curves, and its total weights. */
export interface Areas {
  /** The chance that an event has a higher key than another row, with a tie as one half. NaN without both kinds. */
  auc: number;
  /** Σ (gain in recall) × precision, without interpolation, as in scikit-learn. NaN without events. */
  averagePrecision: number;
  others: number;
  events: number;
}

/** One pass over a ranking. */
export function areasOf(ranking: Ranking): Areas {
  let [allOthers, allEvents, wins, precisions] = [0, 0, 0, 0];
  for (const { others, events } of ranking) {
    for (let k = 0; k < others.length; k++) {
      wins += others[k] * (allEvents + events[k] / 2);
      allOthers += others[k];
      allEvents += events[k];
      precisions += events[k] * (allEvents / (allEvents + allOthers));
    }
  }
  return {
    auc: wins / (allOthers * allEvents),
    averagePrecision: precisions / allEvents,
    others: allOthers,
    events: allEvents,
  };
}

/**
 * The variance of the AUC (DeLong, DeLong and Clarke-Pearson 1988): that of the events' mean placement among the other
 * rows, plus the reverse. Sampling weights enter it by their squares. It is not finite with one case of either kind.
 */
export function aucVariance(ranking: Ranking, areas: Areas): number {
  let [othersAbove, eventsAbove] = [0, 0];
  const ofOthers = { deviations: 0, squares: 0 };
  const ofEvents = { deviations: 0, squares: 0 };
  for (const { others, events, otherSquares = others, eventSquares = events } of ranking) {
    for (let k = 0; k < others.length; k++) {
      const otherDeviation = (eventsAbove + events[k] / 2) / areas.events - areas.auc;
      const eventDeviation = 1 - (othersAbove + others[k] / 2) / areas.others - areas.auc;
      ofOthers.deviations += otherSquares[k] * otherDeviation * otherDeviation;
      ofEvents.deviations += eventSquares[k] * eventDeviation * eventDeviation;
      ofOthers.squares += otherSquares[k];
      ofEvents.squares += eventSquares[k];
      othersAbove += others[k];
      eventsAbove += events[k];
    }
  }
  // For n cases, total² - squares is n (n - 1).
  const varianceOfMean = ({ deviations, squares }: typeof ofOthers, total: number): number =>
    total * total > squares ? deviations / (total * total - squares) : NaN;
  return varianceOfMean(ofOthers, areas.others) + varianceOfMean(ofEvents, areas.events);
}
