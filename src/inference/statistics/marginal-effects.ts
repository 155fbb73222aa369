// Average marginal effects, with errors by the delta method.

import { dot, indicesWhere, sum } from "../../core/vectors.js";
import { leftOut } from "../../core/warning.js";
import { quote } from "../../core/wording.js";
import { STEP_SHARE } from "../../design/changes.js";
import type { Rows } from "../../design/design.js";
import type { Change } from "../../design/frame-options.js";
import { times } from "../../linalg/symmetric.js";
import { columnMoments, nearestPowerOfTwo } from "../../matrix/moments.js";
import type { Objective } from "../../objectives/glm.js";
import { RowModel } from "../../objectives/row-model.js";
import type { Problem } from "../../problem/problem.js";
import type { Estimate } from "../../results/summary.js";

/** A small step in each column of unnamed predictors. */
function* columnChanges({ dataset: { matrix }, columns }: Objective, deviations: Float64Array): Generator<Change> {
  for (let j = 0; j < columns; j++) {
    const width = nearestPowerOfTwo(4 * STEP_SHARE * (deviations[j] || 1));
    const moved = (share: number): Rows => {
      const reader = matrix.reader();
      const values = new Float64Array(columns + 1);
      const indices = new Int32Array(columns + 1);
      // The step is an entry of its own, since a sparse row may have none in its column.
      [values[0], indices[0]] = [share * width, j];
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
    yield { term: `x${j + 1}`, ends: [moved(-0.5), moved(0.5)], widths: new Float64Array(matrix.rows).fill(width) };
  }
}

/** The effects on the mean, on the event's probability, or on each level's. The point is on the user's columns. */
export async function marginalEffects(
  { objective, table, kind, levels, rowWeights, warnings }: Problem,
  point: Float64Array,
  aliased: string[] | undefined,
  covariance: Float64Array | undefined,
): Promise<Estimate[]> {
  const { dataset, monitor } = objective;
  const total = rowWeights ? sum(rowWeights) : dataset.matrix.rows;
  const changes =
    table?.encoding.changes() ??
    columnChanges(objective, (await columnMoments(dataset.matrix, undefined, monitor)).deviations);
  const outcomes = [...indicesWhere(levels.length || 1, (c) => kind !== "binary" || c === 1)];
  const effects: Estimate[] = [];
  for (const { term, ends, widths } of changes) {
    if (!ends) warnings.push(leftOut(`The marginal effect of ${quote(term)}`, "the model has no derivative by it"));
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
        model.load(row, ends[+(sign < 0)]);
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
