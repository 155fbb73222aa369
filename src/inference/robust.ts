// What robust covariances need of single rows.
import { range } from "../core/vectors.js";
import type { Objective } from "../objectives/glm.js";
import { RowModel } from "../objectives/row-model.js";

/** Σ s sᵀ over the clusters, as a mean over the weight, where s sums a cluster's weighted scores. */
export async function clusterProducts(
  objective: Objective,
  point: Float64Array,
  clusters: Int32Array = range(objective.dataset.matrix.rows),
): Promise<Float64Array> {
  const products = new Float64Array(point.length * point.length);
  const model = new RowModel(objective, point);
  // In order of their clusters, the rows need only one sum at a time.
  const ends = new Int32Array(clusters.length + 1);
  for (const cluster of clusters) ends[cluster + 1]++;
  for (let k = 1; k < ends.length; k++) ends[k] += ends[k - 1];
  const order = new Int32Array(clusters.length);
  for (let row = 0; row < clusters.length; row++) order[ends[clusters[row]]++] = row;
  await model.visitRows((row, weight) => {
    model.addScore(objective.dataset.outcomes[row], weight);
    if (row !== order[ends[clusters[row]] - 1]) return;
    model.sum.addSquareTo(products, 1 / objective.totals.weight);
    model.sum.clear();
  }, order);
  return products;
}

/** Binary and linear: the hat matrix's diagonal over each row's weight. `inverse` is of the mean expected information. */
export async function leverages(
  objective: Objective,
  point: Float64Array,
  inverse: Float64Array,
): Promise<Float64Array> {
  const result = new Float64Array(objective.dataset.matrix.rows);
  const model = new RowModel(objective, point);
  await model.visitRows((row) => {
    const slope = model.slope(1, 0);
    const information = objective.isQuadratic ? 1 : (slope / model.fitted[0]) * (slope / model.fitted[1]) || 0;
    result[row] = (information * model.indexForm(0, inverse)) / objective.totals.weight;
  });
  return result;
}
