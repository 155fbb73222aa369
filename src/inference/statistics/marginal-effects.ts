// Average marginal effects, with errors by the delta method.

import * as v from "valibot";
import { nearestPowerOfTwo } from "../../core/elementary.js";
import { dot, indicesWhere, sum } from "../../core/vectors.js";
import { leftOut } from "../../core/warning.js";
import { quote } from "../../core/wording.js";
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
      `The change in ${summary.levels ? `the probability of ${level}` : summary.outcome} for each unit of a number, or from a factor's reference level.`,
      summary.interval && "These limits are Wald limits.",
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
async function averageEffects({
  fit: { point },
  problem,
  facts: { aliased },
  covariance,
  warn,
}: EstimateContext): Promise<Estimate[]> {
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
    if (!ends || aliased?.includes(term)) continue;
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
          if (covariance) model.addFitted(c, sign * share).addTo(gradients[k], 1);
        }
        model.load(row, ends[sign < 0 ? 1 : 0]);
      }
    });
    for (const [k, c] of outcomes.entries()) {
      const se = covariance && Math.sqrt(dot(gradients[k], times(covariance, gradients[k])));
      const outcome = outcomes.length > 1 ? String(levels[c]) : undefined;
      effects.push({ term, outcome, estimate: estimates[k], se: se || undefined });
    }
  }
  return effects;
}
