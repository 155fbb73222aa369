import { writeProbabilities } from "../scoring/probabilities.js";
import type { Objective } from "./glm.js";

/** What a point predicts for an objective's own rows. */
export interface Fitted {
  /** With intercepts and offsets, but without thresholds: all rows for the first predictor, then for the next. */
  scores: Float64Array;
  /** Row by row, one for each level. */
  probabilities: Float64Array;
}

export async function fitted(objective: Objective, point: Float64Array): Promise<Fitted> {
  const { kind, link, levels, predictors } = objective.family;
  const {
    offsets,
    matrix: { rows },
  } = objective.dataset;
  const scores = await objective.scores(point);
  const intercepts = objective.interceptsOf(point);
  const probabilities = new Float64Array(rows * levels);
  const own = new Float64Array(predictors);
  for (let i = 0; i < rows; i++) {
    for (let c = 0; c < predictors; c++) {
      scores[c * rows + i] += (offsets ? offsets[i] : 0) + (kind === "ordinal" ? 0 : intercepts[c]);
      own[c] = scores[c * rows + i];
    }
    if (levels) writeProbabilities(kind, link, own, intercepts, probabilities, i * levels);
  }
  return { scores, probabilities };
}
