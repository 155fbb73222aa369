// `evaluate` for a multi-label model.

import { refuse } from "../core/error.js";
import { auc, averagePrecision } from "../core/metrics.js";
import { indicesWhere, pick, range, sum } from "../core/vectors.js";
import { phrase, quote, rowAt, useOption } from "../core/wording.js";
import { labelOf } from "../design/cells.js";
import { findOutcome } from "../design/level-index.js";
import type { ModelParameters } from "../model/parameters.js";
import { fittedValuesOf, predictedLabels } from "../model/predictions.js";
import type { PredictOptions } from "../model/scoring-options.js";
import { checkLabelSet } from "../problem/label-sets.js";
import type { Evaluation } from "../results/summary.js";
import { type LabelCounts, type LabelPredictions, labelErrors, labelLogLoss, meanArea } from "./label-measures.js";

const f1Of = ({ support, called, hits }: LabelCounts): number => (2 * hits) / (support + called);

/** An object without its NaNs, which are the measures that have no value. */
function withoutNaN<T extends object>(measures: T): T {
  return Object.fromEntries(Object.entries(measures).filter(([, value]) => !Number.isNaN(value))) as T;
}

/** The indices of a row's labels. One that the model never saw is refused, or else passed over. */
function labelIndices(
  { levels, design }: ModelParameters,
  set: unknown,
  row: number,
  { unseenLevels = "error" }: PredictOptions,
): Int32Array {
  checkLabelSet(set, design?.outcome.name ?? "y", rowAt(row));
  const indices = Int32Array.from(set, (label) => findOutcome(levels, label));
  if (unseenLevels !== "error" || !indices.includes(-1)) return indices.filter((index) => index >= 0);
  refuse(
    "unseen-level",
    phrase`The outcome in ${rowAt(row)} has the label ${quote(set[indices.indexOf(-1)])}, which the model never saw.`,
    "correct it",
    useOption("unseenLevels", "missing", "to pass over such labels"),
  );
}

interface LabelledRows {
  y: ArrayLike<unknown>;
  weights?: ArrayLike<number> | undefined;
  /** Each row's place in the caller's data, if these are only some of them. */
  rowIndices?: Int32Array | undefined;
}

/** The measures of rows with these label sets and linear predictors. Nothing if no row can be judged. */
export function labelEvaluation(
  parameters: ModelParameters,
  { y, weights, rowIndices }: LabelledRows,
  eta: Float64Array,
  options: PredictOptions,
): Evaluation | undefined {
  const { levels } = parameters;
  const labels = levels.length;
  const usable = indicesWhere(
    y.length,
    (row) =>
      labelOf(y[row] as null) !== null &&
      !Number.isNaN(eta[row * labels]) &&
      (!weights || labelOf(weights[row]) !== null),
  );
  // As in a fit, a row of weight 0 counts as used and has no other effect.
  const judged = usable.filter((row) => weights?.[row] !== 0);
  if (judged.length === 0) return undefined;
  const isPredicted = predictedLabels(fittedValuesOf(parameters, eta, options), options.threshold);
  const rows: LabelPredictions = {
    labels,
    outcomes: range(judged.length),
    labelSets: Array.from(judged, (row) => labelIndices(parameters, y[row], rowIndices?.[row] ?? row, options)),
    weights: weights && Float64Array.from(pick(weights, judged)),
    linearPredictor: (k, label) => eta[judged[k] * labels + label],
    isPredicted: (k, label) => isPredicted[judged[k] * labels + label] === 1,
  };
  const { counts, errorRate } = labelErrors(rows);
  const [support, called, hits] = (["support", "called", "hits"] as const).map((key) =>
    sum(counts.map((count) => count[key])),
  );
  const scores = counts.map(f1Of).filter(Number.isFinite);
  return withoutNaN({
    cases: { used: usable.length, dropped: y.length - usable.length },
    errorRate,
    hammingLoss: (support + called - 2 * hits) / (labels * (rows.weights ? sum(rows.weights) : judged.length)),
    microF1: f1Of({ support, called, hits }),
    macroF1: sum(scores) / scores.length,
    logLoss: labelLogLoss(rows),
    auc: meanArea(rows, auc),
    averagePrecision: meanArea(rows, averagePrecision),
    levels: [...levels],
    classes: counts.map((count, label) =>
      withoutNaN({
        level: levels[label],
        support: count.support,
        precision: count.hits / count.called,
        recall: count.hits / count.support,
        f1: f1Of(count),
      }),
    ),
    warnings: [],
  });
}
