// Average marginal effects, with standard errors by the delta method.

import * as v from "valibot";
import { dot, indicesWhere, scale, sum } from "../../core/vectors.js";
import { leftOut } from "../../core/warning.js";
import { quote, quoteList } from "../../core/wording.js";
import { times } from "../../linalg/symmetric.js";
import { inMemory } from "../../matrix/streamed.js";
import { estimateTable } from "../../present/tables/common.js";
import { eventName } from "../../present/tables/names.js";
import type { Estimate } from "../../results/summary.js";
import { MeanEffects } from "../averages/effects.js";
import { orthogonalTo, sparseOf } from "../contrasts/directions.js";
import { TOLERANCE } from "../contrasts/estimates.js";
import { completeLevels } from "../effects/coverage.js";
import { waldEstimates } from "../tests.js";
import { optionalNumbers } from "./saved-forms.js";
import type { EstimateContext, Statistic } from "./statistic.js";

/** The option `marginalEffects`. */
export const marginalEffects: Statistic = {
  needs: "estimates",
  appliesTo: ({ problem }) => !!problem.options.marginalEffects,
  async compute(context) {
    if (context.fit.status === "converged")
      return { marginalEffects: (await averageEffects(context)).map(waldEstimates(context.facts)) };
    context.warn(leftOut("Every marginal effect", "the fit has not reached a finite maximum"));
    return undefined;
  },
  saved: {
    marginalEffects: v.array(
      v.object({
        term: v.string(),
        estimate: v.number(),
        outcome: v.optional(v.string()),
        ...optionalNumbers("se", "statistic", "p", "lower", "upper"),
      }),
    ),
  },
  placement: "extra",
  tables(summary) {
    const level = summary.positive === undefined ? "each level" : eventName(summary);
    return estimateTable(summary, "Average marginal effects", summary.marginalEffects, [
      `The mean over the rows of the derivative of ${summary.levels ? `the probability of ${level}` : `the mean of ${summary.outcome}`} by a number, or of its change from a factor's reference level.`,
      summary.interval && "These intervals and p-values are Wald's.",
    ]);
  },
};

/** The effects on the mean, on the event's probability, or on each level's. */
async function averageEffects(context: EstimateContext): Promise<Estimate[]> {
  const { problem, covariance, estimability, warn } = context;
  const { point } = context.fit;
  const isIdentified = orthogonalTo(estimability.aliased ?? [], TOLERANCE.aliased);
  const hasError = orthogonalTo(estimability.withoutError ?? [], TOLERANCE.withoutError);
  const unfounded = unfoundedChanges(context);
  const unestimable: string[] = [];
  const { objective, table } = problem;
  const { levels, event } = problem.outcome;
  const { dataset, monitor, family, layout } = objective;
  const matrix = inMemory(dataset.matrix);
  const weights = problem.weighting.ofRows?.slice() ?? new Float64Array(matrix.rows).fill(1);
  const population = { matrix, weights: scale(weights, 1 / sum(weights)), offsets: dataset.offsets, monitor };
  const model = { family, columns: layout.columns, roles: problem.roles, valueAt: (k: number) => point[k] ?? 0 };
  const outcomes = [...indicesWhere(levels.length || 1, (c) => event === undefined || c === 1)];
  const means = new MeanEffects(model, population, outcomes);
  const effects: Estimate[] = [];
  for await (const { term, averages } of table ? means.ofPredictors(table.encoding) : means.ofColumns()) {
    if (!averages) warn(leftOut(`The marginal effect of ${quote(term)}`, "the model has no derivative by it"));
    const gradients = averages?.map(({ gradient }) => gradient.subarray(0, point.length)) ?? [];
    if (unfounded.has(term) || !gradients.every((gradient) => isIdentified(sparseOf(gradient)))) {
      unestimable.push(term);
      continue;
    }
    for (const [k, { estimate }] of averages?.entries() ?? []) {
      const gradient = gradients[k];
      const se = covariance && hasError(sparseOf(gradient)) && Math.sqrt(dot(gradient, times(covariance, gradient)));
      const outcome = outcomes.length > 1 ? String(levels[outcomes[k]]) : undefined;
      effects.push({ term, outcome, estimate, se: se || undefined });
    }
  }
  if (unestimable.length > 0) {
    const reason = "it needs predictions for an empty cell, or for values that the other predictors rule out";
    warn(leftOut(`The marginal effect of ${quoteList(unestimable)}`, reason));
  }
  return effects;
}

/**
 * The names of the changes that are known beforehand to lead to rows of which the data say nothing: those into an empty
 * cell, for which a penalty would make up a prediction, and those of an aliased column.
 */
function unfoundedChanges({ problem, facts, coverage, estimability }: EstimateContext): Set<string> {
  const names = new Set(estimability.aliased ? [] : facts.aliased);
  for (const interaction of coverage?.interactions ?? []) {
    for (const [position, name] of interaction.names.entries()) {
      const { levels = [], reference = levels[0] } = problem.encoding?.factors.find((one) => one.name === name) ?? {};
      const isComplete = completeLevels(interaction, position);
      for (const [index, level] of levels.entries()) {
        if (!isComplete(index) || !isComplete(levels.indexOf(reference))) names.add(`${name}[${level}]`);
      }
      if (levels.length === 0 && !(isComplete(0) && isComplete(1))) names.add(name);
    }
  }
  return names;
}
