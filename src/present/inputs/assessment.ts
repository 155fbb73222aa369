// A model's predictions beside the outcomes of some rows, as the plots that check a model take them.

import type { Classified } from "../../validation/class-measures.js";
import { type EvaluationOptions, splitOptions } from "../../validation/evaluation-options.js";
import { judgeRows, refuseUnjudged } from "../../validation/judged-rows.js";
import { rankingKeys } from "../../validation/ranking.js";
import { type Data, type Observations, outcomesOf } from "./observations.js";
import type { ModelView } from "./view.js";

/** A model, and how it does on some rows. */
export interface Assessment extends ModelView {
  /** `predictedAt` is read only for a numeric outcome. */
  judged: Classified;
}

/** Assesses a model on the rows that `evaluate` judges under the same options, so that a plot agrees with its measures. */
export function assess(view: ModelView, data: Data, options?: EvaluationOptions): Assessment {
  const [{ subset }, predicting] = splitOptions(view.parameters, options);
  const judged = judgeRows(view.model, data, { ...predicting, subset });
  if (judged.outcomes.length === 0) refuseUnjudged(judged.cases);
  return { ...view, judged };
}

/** Assesses a model on its fitted rows. `evaluate` may judge more, since only a fit drops those without a cluster. */
export function assessFitted(view: ModelView, observations: Observations): Assessment {
  const { parameters } = view;
  const probabilities = observations.predict("fitted");
  const predictions = { probabilities, linearPredictors: observations.predict("linearPredictors") };
  const judged: Classified = {
    ...outcomesOf(observations, parameters.levels),
    probabilities,
    predictedAt: (row) => probabilities[row],
    keysOf: (level) => rankingKeys(parameters, predictions, level),
  };
  return { ...view, judged };
}
