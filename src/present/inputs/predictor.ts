// The model that a plot or a report is of.

import { refuseData } from "../../core/error.js";
import type { Predictors } from "../../design/design.js";
import { predictorsOf } from "../../model/parameters.js";
import type { Scorer, ScoringInput } from "../../model/scorer.js";
import type { ScoringOptions } from "../../model/scoring-options.js";
import type { Summary, TracePoint } from "../../results/summary.js";

/** A model or a learner. */
export type Predictor = Pick<Scorer, "parameters" | "predict" | "predictProba" | "predictScores"> & {
  weightsColumn?: string | undefined;
  summary?(): Summary;
};

/** A model that may have been fitted with the `trace` option. */
export type Traced = Predictor & { trace?: readonly TracePoint[] | undefined };

/** The linear predictors; or the probabilities of the levels, or the mean of a numeric outcome. */
export type PredictionKind = "linearPredictors" | "fitted";

/** Refuses what is not a model or a learner that can predict. */
export function checkPredictor(model: Predictor): void {
  if (typeof model?.predictScores !== "function") refuseData("Give a model first, and then the data.");
  if (!model.parameters.intercepts.length) refuseData("The learner has seen no rows yet.", "update it first");
}

/** A model's design. Unnamed predictors get one in which each is a term. */
export function designOf({ parameters }: Pick<Predictor, "parameters">): Predictors {
  return predictorsOf(parameters);
}

/** A model's predictions, row by row. */
export function predictFlat(
  model: Predictor,
  kind: PredictionKind,
  data: ScoringInput,
  options?: ScoringOptions,
): Float64Array {
  if (kind === "linearPredictors") return model.predictScores(data, { ...options, flat: true });
  if (model.parameters.family.levels > 0) return model.predictProba(data, { ...options, flat: true });
  return Float64Array.from(model.predict(data, options) as number[]);
}
