// The metrics by which cross-validation compares penalties.

import {
  auc,
  averagePrecision,
  confusion,
  errorRate,
  likeliest,
  meanAuc,
  meanAveragePrecision,
  meanSquaredError,
} from "../core/metrics.js";
import { sum } from "../core/vectors.js";
import type { Metric } from "../families/family.js";
import type { GlmObjective } from "../objectives/glm.js";
import { NonFiniteData } from "../solvers/solver.js";
import { type LabelPredictions, labelErrors, meanArea } from "./label-measures.js";
import { fittedRankingKeys } from "./ranking.js";

const HIGHER_IS_BETTER: readonly Metric[] = ["auc", "averagePrecision"];

/** A metric's value as a loss: the lower the better, and infinite where it has none. */
export function asLoss(metric: Metric, value: number): number {
  if (!Number.isFinite(value)) return Infinity;
  return HIGHER_IS_BETTER.includes(metric) ? -value : value;
}

/** A metric of the predictions that a point makes for an objective's rows. */
export async function measure(objective: GlmObjective, point: Float64Array, metric: Metric): Promise<number> {
  if (metric === "logLoss" || metric === "deviance") {
    const { value } = await objective.evaluate(point);
    if (Number.isNaN(value)) throw new NonFiniteData();
    // A multi-label loss is a sum over the labels.
    return metric === "deviance" ? 2 * value : value / (objective.family.isMultiLabel ? objective.family.levels : 1);
  }
  const { dataset } = objective;
  const { levels } = objective.family;
  const { linearPredictors, means } = await objective.fittedValues(point);
  if (!Number.isFinite(sum(linearPredictors))) throw new NonFiniteData();
  if (objective.family.isMultiLabel) {
    const linearPredictor = (row: number, label: number): number =>
      linearPredictors[label * dataset.outcomes.length + row];
    const rows: LabelPredictions = {
      ...dataset,
      labels: levels,
      linearPredictor,
      isPredicted: (row, label) => linearPredictor(row, label) > 0,
    };
    return metric === "errorRate"
      ? labelErrors(rows).errorRate
      : meanArea(rows, metric === "auc" ? auc : averagePrecision);
  }
  if (metric === "rmse") return Math.sqrt(meanSquaredError(dataset, (i) => means[i]));
  const { family, layout } = objective;
  const keysOf = fittedRankingKeys(family, layout.interceptsOf(point), { linearPredictors, means });
  if (metric === "auc") return meanAuc(dataset, levels, keysOf);
  if (metric === "averagePrecision") return meanAveragePrecision(dataset, levels, keysOf);
  return errorRate(confusion(dataset, levels, (i) => likeliest(means, levels, i)));
}
