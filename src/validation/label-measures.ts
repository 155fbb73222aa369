// The measures of a multi-label model. Each label is judged as a binary outcome.

import { exp, log1p } from "../core/elementary.js";
import { type auc, type averagePrecision, meanOver, meanOverEvents, type Observed } from "../core/metrics.js";
import { sum, tabulate } from "../core/vectors.js";
import { hasLabel, type Responses } from "../families/family.js";

/** Rows with their label sets, and what a model says of each label. */
export interface LabelPredictions extends Responses {
  labels: number;
  linearPredictor(row: number, label: number): number;
  isPredicted(row: number, label: number): boolean;
}

/** The weight of the rows that have a label, that are given it, and both. */
export interface LabelCounts {
  support: number;
  called: number;
  hits: number;
}

function observedOf(rows: LabelPredictions, label: number): Observed {
  return { outcomes: hasLabel(rows, label), weights: rows.weights };
}

/** The mean over the labels of an area under a curve. A label that all rows have, or none, is left out. */
export function meanArea(rows: LabelPredictions, area: typeof auc | typeof averagePrecision): number {
  const keysOf = (label: number): Float64Array =>
    tabulate(rows.outcomes.length, (row) => rows.linearPredictor(row, label));
  return meanOverEvents(
    Array.from({ length: rows.labels }, (_, label) => area(observedOf(rows, label), 1, keysOf(label))),
  );
}

/** The mean over rows and labels of -log P(what was observed). */
export function labelLogLoss(rows: LabelPredictions): number {
  const losses = tabulate(rows.labels, (label) => {
    const observed = observedOf(rows, label);
    return meanOver(observed, (row) => {
      const margin = (2 * observed.outcomes[row] - 1) * rows.linearPredictor(row, label);
      return Math.max(-margin, 0) + log1p(exp(-Math.abs(margin)));
    });
  });
  return sum(losses) / rows.labels;
}

/** Each label's counts, and the share of the rows whose set of labels is not exactly right. */
export function labelErrors(rows: LabelPredictions): { counts: LabelCounts[]; errorRate: number } {
  const isWrong = new Uint8Array(rows.outcomes.length);
  const counts = Array.from({ length: rows.labels }, (_, label) => {
    const { outcomes, weights } = observedOf(rows, label);
    const count = { support: 0, called: 0, hits: 0 };
    for (let row = 0; row < outcomes.length; row++) {
      const weight = weights ? weights[row] : 1;
      const predicted = Number(rows.isPredicted(row, label));
      count.support += weight * outcomes[row];
      count.called += weight * predicted;
      count.hits += weight * predicted * outcomes[row];
      isWrong[row] |= predicted ^ outcomes[row];
    }
    return count;
  });
  return { counts, errorRate: meanOver(rows, (row) => isWrong[row]) };
}
