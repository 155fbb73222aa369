// Average marginal effects, with errors by the delta method.

import * as v from "valibot";
import { nearestPowerOfTwo } from "../../core/elementary.js";
import { dot, indicesWhere, sum } from "../../core/vectors.js";
import { leftOut } from "../../core/warning.js";
import { quote, quoteList } from "../../core/wording.js";
import { type Change, STEP_SHARE } from "../../design/changes.js";
import { numberedName, type Rows } from "../../design/design.js";
import { times } from "../../linalg/symmetric.js";
import type { Matrix } from "../../matrix/matrix.js";
import { columnMoments } from "../../matrix/moments.js";
import { inMemory } from "../../matrix/streamed.js";
import { RowModel } from "../../objectives/row-model.js";
import { estimateTable } from "../../present/tables/common.js";
import { eventName } from "../../present/tables/names.js";
import type { Estimate } from "../../results/summary.js";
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

/** A small step in each column of unnamed predictors. */
function* columnChanges(matrix: Matrix, deviations: Float64Array): Generator<Change> {
  const { columns } = matrix;
  for (let j = 0; j < columns; j++) {
    const width = nearestPowerOfTwo(4 * STEP_SHARE * (deviations[j] || 1));
    const moved = (share: number): Rows => {
      const reader = matrix.reader();
      const values = new Float64Array(columns + 1);
      const indices = new Int32Array(columns + 1);
      // The step is an entry of its own, since a sparse row may have none in its column.
      values[0] = share * width;
      indices[0] = j;
      const read = (row: number): number => {
        const count = reader.read(row);
        for (let k = 0; k < count; k++) {
          values[k + 1] = reader.values[k];
          indices[k + 1] = reader.indices?.[k] ?? k;
        }
        return count + 1;
      };
      return { values, indices, read };
    };
    yield { term: numberedName(j), ends: [moved(-0.5), moved(0.5)], widths: new Float64Array(matrix.rows).fill(width) };
  }
}

/** The effects on the mean, on the event's probability, or on each level's. */
async function averageEffects(context: EstimateContext): Promise<Estimate[]> {
  const { problem, covariance, estimability, warn } = context;
  const { point } = context.fit;
  const isIdentified = orthogonalTo(estimability.aliased ?? [], TOLERANCE.aliased);
  const hasError = orthogonalTo(estimability.withoutError ?? [], TOLERANCE.withoutError);
  const needsGradients = !!covariance || !!estimability.aliased;
  const unfounded = unfoundedChanges(context);
  const unestimable: string[] = [];
  const { objective, table } = problem;
  const { levels, event } = problem.outcome;
  const rowWeights = problem.weighting.ofRows;
  const { dataset, monitor } = objective;
  const total = rowWeights ? sum(rowWeights) : dataset.matrix.rows;
  const changes =
    table?.encoding.changes() ??
    columnChanges(inMemory(dataset.matrix), (await columnMoments(dataset.matrix, undefined, monitor)).deviations);
  const outcomes = [...indicesWhere(levels.length || 1, (c) => event === undefined || c === 1)];
  const effects: Estimate[] = [];
  for (const { term, ends, widths } of changes) {
    if (!ends) warn(leftOut(`The marginal effect of ${quote(term)}`, "the model has no derivative by it"));
    if (unfounded.has(term)) unestimable.push(term);
    if (!ends || unfounded.has(term)) continue;
    const model = new RowModel(objective, point);
    const estimates = outcomes.map(() => 0);
    const gradients = outcomes.map(() => new Float64Array(point.length));
    model.load(0, ends[0]);
    await model.visitRows((row) => {
      const share = (rowWeights?.[row] ?? 1) / total / (widths?.[row] ?? 1);
      for (const sign of [-1, 1]) {
        for (const [k, c] of outcomes.entries()) {
          estimates[k] += sign * share * model.fitted[c];
          model.sum.clear();
          if (needsGradients) model.addFitted(c, sign * share).addTo(gradients[k], 1);
        }
        model.load(row, ends[sign < 0 ? 1 : 0]);
      }
    });
    if (!gradients.every((gradient) => isIdentified(sparseOf(gradient)))) {
      unestimable.push(term);
      continue;
    }
    for (const [k, c] of outcomes.entries()) {
      const gradient = gradients[k];
      const se = covariance && hasError(sparseOf(gradient)) && Math.sqrt(dot(gradient, times(covariance, gradient)));
      const outcome = outcomes.length > 1 ? String(levels[c]) : undefined;
      effects.push({ term, outcome, estimate: estimates[k], se: se || undefined });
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
