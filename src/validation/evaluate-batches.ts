// `evaluate` for rows that come in batches. Only the command line imports it.

import { refuseData } from "../core/error.js";
import { meanOver, meanSquaredError, varianceOf } from "../core/metrics.js";
import type { Table } from "../core/table.js";
import { sum } from "../core/vectors.js";
import { impliedWeightKind } from "../core/weight-kind.js";
import { useOption } from "../core/wording.js";
import type { Family } from "../families/family.js";
import type { Model } from "../model/model.js";
import type { Arrays } from "../problem/arrays.js";
import type { Evaluation } from "../results/summary.js";
import { BatchedRanking, type Store } from "./batched-ranking.js";
import { ClassSums, type MeasureSettings } from "./class-measures.js";
import { isClustered } from "./clustered-auc.js";
import { type EvaluationOptions, type MeasureOptions, splitOptions } from "./evaluation-options.js";
import { type Judged, judgeRows, knownWeightKind, refuseUnjudged } from "./judged-rows.js";
import { meanDeviance, regressionMeasures } from "./regression-measures.js";

/** Sums over the batches that have a row to judge. `weight` is that of one batch, and `total` that of all. */
interface Sums {
  add(judged: Judged, weight: number): void;
  measures(total: number): Omit<Evaluation, "cases">;
}

/** What `evaluate` gives for all the batches together. */
export function evaluateBatches(
  model: Model,
  batches: Iterable<Table | Arrays>,
  store: Store,
  options: EvaluationOptions,
): Evaluation {
  const { parameters } = model;
  if (parameters.family.isMultiLabel)
    refuseData("A multi-label model cannot be evaluated on a streamed file.", useOption("stream", false));
  const [measuring, predicting] = splitOptions(parameters, options);
  let sums: Sums | undefined;
  const cases: Evaluation["cases"] = { used: 0, dropped: 0 };
  let total = 0;
  for (const batch of batches) {
    const judged = judgeRows(
      model,
      batch,
      { ...predicting, subset: measuring.subset },
      cases.used + cases.dropped + (cases.outsideSubset ?? 0),
    );
    const { outsideSubset } = judged.cases;
    if (outsideSubset !== undefined) cases.outsideSubset = (cases.outsideSubset ?? 0) + outsideSubset;
    cases.used += judged.cases.used;
    cases.dropped += judged.cases.dropped;
    const weight = judged.weights ? sum(judged.weights) : judged.outcomes.length;
    if (weight === 0) continue;
    sums ??=
      parameters.levels.length > 0 ? classSums(model, judged, measuring, store) : regressionSums(parameters.family);
    sums.add(judged, weight);
    total += weight;
  }
  if (!sums) refuseUnjudged(cases);
  return { cases, ...sums.measures(total) };
}

/** Where only the weights' values tell their kind, any later batch may show them to be sampling weights. */
function classSums(model: Model, first: Judged, options: MeasureOptions, store: Store): Sums {
  const known = options.weightKind ?? knownWeightKind(model, first);
  const clusters = isClustered(model.fitRecord().summary) ? "unknown" : undefined;
  const settings = { ...options, weightKind: known ?? "sampling", clusters } as const;
  const sums = new ClassSums(model.parameters, settings, () => new BatchedRanking(store));
  if (known) return sums;
  let implied: MeasureSettings["weightKind"] | undefined;
  return {
    add(judged, weight) {
      implied = impliedWeightKind(judged.weights ?? [], implied);
      sums.add(judged, weight);
    },
    // Weights of 0 and 1 give the same interval under either kind.
    measures(total) {
      const measures = sums.measures(total);
      const { aucLower: _, aucUpper: __, ...withoutInterval } = measures;
      return implied === "unstated" ? withoutInterval : measures;
    },
  };
}

/** The outcome's variance is the mean variance within the batches, plus the variance of their means. */
function regressionSums(family: Family): Sums {
  const means: number[] = [];
  const weights: number[] = [];
  let errors = 0;
  let within = 0;
  let deviance: number | undefined;
  let first: number | undefined;
  return {
    add(judged, weight) {
      // The variance does not depend on the origin, and one among the data keeps the digits of a small spread.
      first ??= judged.outcomes[0];
      const origin = first;
      means.push(meanOver(judged, (i) => judged.outcomes[i] - origin));
      weights.push(weight);
      errors += weight * meanSquaredError(judged, judged.predictedAt);
      within += weight * varianceOf(judged);
      const batchDeviance = meanDeviance(family, judged);
      if (batchDeviance !== undefined) deviance = (deviance ?? 0) + weight * batchDeviance;
    },
    measures(total) {
      const between = varianceOf({ outcomes: means, weights: new Float64Array(weights) });
      return regressionMeasures(errors / total, within / total + between, deviance && deviance / total);
    },
  };
}
