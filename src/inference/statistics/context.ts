import { extended } from "../../core/extended.js";
import { once } from "../../core/once.js";
import { sortedOrder } from "../../core/sorting.js";
import type { LikelihoodFit } from "../../estimators/estimator.js";
import { inOrdinalForm } from "../../families/ordinal.js";
import { partsOf } from "../../matrix/streamed.js";
import { estimatedParameters } from "../../objectives/likelihood.js";
import { caseCount, type Problem } from "../../problem/problem.js";
import { newton } from "../../solvers/newton.js";
import { EXACT } from "../../solvers/solver.js";
import type { Precision } from "../standard-errors.js";
import type { EstimateContext, LikelihoodContext } from "./statistic.js";

/** What the statistics of a maximum share. */
export function likelihoodContext(
  estimates: EstimateContext,
  likelihood: LikelihoodFit,
  precision: Precision,
): LikelihoodContext {
  const { problem } = estimates;
  const { objective, weighting } = problem;
  const { family } = objective;
  const cases = caseCount(problem);
  const saturated = once(() => saturatedLogLikelihood(problem));
  const hasLikelihood = weighting.hasLikelihood && !precision.isPerfect;
  return extended<EstimateContext, Omit<LikelihoodContext, keyof EstimateContext>>(estimates, {
    likelihood,
    precision,
    cases,
    hasLikelihood,
    trustsLikelihood: hasLikelihood && precision.facts.covariance === "model",
    logLikelihood: async (meanLoss) => family.logLikelihood(meanLoss, cases) + (await saturated()),
    nullFit: once(async () => {
      const empty = objective
        .onColumns(new Int32Array(0))
        .with(family.hasScale ? { family: inOrdinalForm(family, "parallel") } : {});
      return { value: (await newton(empty, undefined, EXACT)).value, parameters: estimatedParameters(empty) };
    }),
    fittedRows: once(async () => {
      const { outcomes, weights } = objective.dataset;
      const fitted = await likelihood.basis.objective.fittedValues(likelihood.point);
      const byRisk = once(() => sortedOrder(fitted.linearPredictors));
      return { outcomes, weights: weights?.map((weight) => weight * weighting.scale), byRisk, ...fitted };
    }),
  });
}

async function saturatedLogLikelihood({ objective, weighting }: Problem): Promise<number> {
  const { saturatedLogLikelihood: ofRow } = objective.family;
  if (!ofRow) return 0;
  let total = 0;
  for await (const { outcomes, weights } of partsOf(objective.dataset)) {
    for (let i = 0; i < outcomes.length; i++) total += (weights ? weights[i] : 1) * ofRow(outcomes[i]);
  }
  return total * weighting.scale;
}

/** Whether nominal terms give some row a negative probability. */
export async function hasCrossingLines({ problem, fittedRows }: LikelihoodContext): Promise<boolean> {
  return !!problem.roles && (await fittedRows()).means.some((probability) => probability < 0);
}
