// `evaluate`: how well a model predicts some rows.

import type { Label } from "../core/data.js";
import { refuseData } from "../core/error.js";
import { meanSquaredError, varianceOf } from "../core/metrics.js";
import type { TableInput } from "../core/table.js";
import { sum } from "../core/vectors.js";
import { impliedWeightKind } from "../core/weight-kind.js";
import type { SubsetOptions } from "../design/within-subset.js";
import type { PredictOptions } from "../model/scoring-options.js";
import type { Arrays } from "../problem/arrays.js";
import type { Evaluation } from "../results/summary.js";
import { ClassSums } from "./class-measures.js";
import { clustersIn } from "./clustered-auc.js";
import { labelEvaluation } from "./evaluate-labels.js";
import { type EvaluationOptions, splitOptions } from "./evaluation-options.js";
import { judgeRows, knownWeightKind, type Predictor, refuseUnjudged, scoreRows } from "./judged-rows.js";
import { meanDeviance, regressionMeasures } from "./regression-measures.js";

function evaluateLabels(
  model: Predictor,
  data: Arrays | TableInput,
  given: PredictOptions & SubsetOptions,
): Evaluation {
  const { truth, eta, part, options } = scoreRows(model, data, given);
  const measures = labelEvaluation(model.parameters, { ...truth, rowIndices: part?.rows }, eta, options);
  const outside = part && { outsideSubset: part.outside };
  if (!measures) refuseUnjudged({ used: 0, dropped: truth.y.length, ...outside });
  return { ...measures, cases: { ...measures.cases, ...outside } };
}

/**
 * How well a model or a learner predicts `{ x, y, weights?, offset? }`, or a table that has its outcome. Rows with a
 * missing value are left out and counted.
 */
export function evaluate(
  model: Predictor,
  given: Arrays<Label | readonly string[]> | TableInput | object,
  options?: EvaluationOptions,
): Evaluation {
  if (typeof model?.predict !== "function") refuseData("evaluate takes a model first, and then the data.");
  const { parameters } = model;
  const data = given as Arrays | TableInput;
  const [measuring, predicting] = splitOptions(parameters, options);
  const judging = { ...predicting, subset: measuring.subset };
  if (parameters.family.isMultiLabel) return evaluateLabels(model, data, judging);
  const judged = judgeRows(model, data, judging);
  const { cases, outcomes, weights, predictedAt } = judged;
  if (!outcomes.length) refuseUnjudged(cases);
  if (parameters.levels.length === 0) {
    const deviance = meanDeviance(parameters.family, judged);
    return { cases, ...regressionMeasures(meanSquaredError(judged, predictedAt), varianceOf(judged), deviance) };
  }
  const sums = new ClassSums(parameters, {
    ...measuring,
    weightKind: measuring.weightKind ?? knownWeightKind(model, judged) ?? impliedWeightKind(weights ?? []),
    clusters: clustersIn(model.fitRecord?.().summary, data as TableInput, judged.dataRows),
  });
  const total = weights ? sum(weights) : outcomes.length;
  sums.add(judged, total);
  return { cases, ...sums.measures(total) };
}
