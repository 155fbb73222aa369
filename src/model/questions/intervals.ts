// Confidence intervals for predictions. Each is symmetric on the scale of the link, so it stays within the outcome's range.

import { criticalValue } from "../../core/distributions.js";
import { log } from "../../core/elementary.js";
import { refuseOption } from "../../core/error.js";
import { checkOptions } from "../../core/options.js";
import { checkShape, readerOf } from "../../core/rows.js";
import type { TableInput } from "../../core/table.js";
import { useOption } from "../../core/wording.js";
import type { Rows } from "../../design/design.js";
import { encoderOf } from "../../design/encoder.js";
import { logit } from "../../families/links/logit.js";
import { deltaMethod } from "../../inference/contrasts/estimates.js";
import { FittedRow } from "../../inference/contrasts/fitted-row.js";
import { testDf } from "../../inference/tests.js";
import type { PredictionInterval } from "../../results/questions.js";
import { refuseWithoutCovariance } from "../covariance.js";
import { estimatesOf } from "../estimates.js";
import type { ModelParameters } from "../parameters.js";
import type { FittedModel } from "../printed.js";
import type { Scorer, ScoringInput } from "../scorer.js";
import { type IntervalOptions, intervalOptions, type ScoringOptions } from "../scoring-options.js";
import { matrixOf, readForScoring } from "../table-scoring.js";
import { checkForIntervals } from "./designs.js";
import { hasUnseenLevel } from "./unseen.js";

/** The design rows of data that the scorer has already checked. A row with a level that the model never saw reads as missing. */
function designRowsOf(parameters: ModelParameters, data: ScoringInput, options: ScoringOptions): Rows {
  const x = matrixOf(data, parameters);
  if (x) {
    const { values, indices, read } = readerOf(x, checkShape(x).rows, parameters.columns);
    const filled = (row: number): number => {
      const count = read(row);
      for (let k = 0; k < count; k++) values[k] ||= 0;
      return count;
    };
    return { values, indices, read: filled };
  }
  const { predictors, inputs } = readForScoring(data as TableInput, parameters, options);
  const isUnseen = hasUnseenLevel(predictors, inputs);
  const encoder = encoderOf(predictors, inputs);
  return { ...encoder, read: (row) => (isUnseen(row) ? -1 : encoder.read(row)) };
}

/** See `Model.predictInterval`. */
export function predictionIntervals(
  model: FittedModel & Pick<Scorer, "predictScores" | "predictProba">,
  data: ScoringInput,
  options: IntervalOptions | undefined,
): PredictionInterval[] | PredictionInterval[][] {
  const { parameters } = model;
  const { family, event } = parameters;
  const record = model.fitRecord();
  const { confidence = record.summary.confidence ?? 0.95, ...scoring } = checkOptions(intervalOptions, options);
  if (!record.covariance) refuseWithoutCovariance(record);
  if (record.summary.largeFactor) {
    refuseOption(
      "A prediction's interval needs the covariances of the large factor's levels, which the model does not have.",
      useOption("inference", "full", "in its fit, for up to 5000 parameters"),
    );
  }
  const linearPredictors = model.predictScores(data, { ...scoring, flat: true });
  if (linearPredictors.length === 0) return [];
  checkForIntervals(parameters.design, data as TableInput, scoring);
  // Crossed lines of nominal terms are refused there, or made missing.
  const probabilities = family.hasScale ? model.predictProba(data, { ...scoring, flat: true }) : undefined;
  const estimates = estimatesOf(parameters, record);
  const standardErrorOf = deltaMethod(estimates);
  const critical = criticalValue(confidence, testDf(record.summary));
  const rows = designRowsOf(parameters, data, scoring);
  const row = new FittedRow(estimates);
  let valueCount = 0;
  const standardError = (): number => {
    const found = valueCount < 0 ? undefined : standardErrorOf(row.gradient(rows, valueCount));
    return typeof found === "number" ? found : NaN;
  };

  /** F(η ± z se). */
  const ofLinearPredictor = (): PredictionInterval => {
    const { link } = family;
    const [eta] = row.eta;
    row.differentiateLinearPredictor();
    const se = standardError();
    const [lower, upper] = [link.inverse(eta - critical * se), link.inverse(eta + critical * se)];
    return { estimate: row.fitted[row.fitted.length - 1], se: link.derivative(eta) * se, lower, upper };
  };

  /** One level among several has no linear predictor of its own, so its interval is that of its logit. */
  const ofLevel = (estimate: number, level: number): PredictionInterval => {
    row.differentiate(level);
    const se = standardError();
    // The other levels' sum keeps its digits where the estimate is next to 1.
    const rest = row.fitted.reduce((total, value, c) => (c === level ? total : total + value), 0);
    const centre = log(estimate / rest);
    const halfWidth = (critical * se) / (estimate * rest);
    return { estimate, se, lower: logit.inverse(centre - halfWidth), upper: logit.inverse(centre + halfWidth) };
  };

  const isByLevel = family.levels > 0 && event === undefined;
  const intervals = Array.from({ length: linearPredictors.length / family.predictors }, (_, i) => {
    for (let p = 0; p < family.predictors; p++) row.eta[p] = linearPredictors[i * family.predictors + p];
    if (Number.isNaN(probabilities?.[i * family.levels])) row.eta.fill(NaN);
    row.predict();
    valueCount = Number.isNaN(row.eta[0]) ? -1 : rows.read(i);
    return isByLevel ? Array.from(row.fitted, ofLevel) : ofLinearPredictor();
  });
  return intervals as PredictionInterval[] | PredictionInterval[][];
}
