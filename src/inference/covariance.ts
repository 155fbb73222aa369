// The matrices that standard errors come from. All are means over the weight, like the objective.

import { addScaled, tabulate } from "../core/vectors.js";
import type { Family } from "../families/family.js";
import { isFlexible } from "../families/ordinal.js";
import { fitted } from "../objectives/fitted.js";
import { Objective } from "../objectives/glm.js";
import { RowModel } from "../objectives/row-model.js";

/** Whether the Hessian does not depend on the outcomes, so that observed and expected information are one. */
export function isCanonical(family: Family): boolean {
  const { kind, link, levels } = family;
  return kind === "linear" || kind === "multinomial" || (link === "logit" && levels === 2 && !isFlexible(family));
}

/** matrix += factor × v vᵀ. */
export function addSquare(matrix: Float64Array, factor: number, v: Float64Array): void {
  for (let k = 0; k < v.length; k++) if (v[k]) addScaled(matrix.subarray(k * v.length), factor * v[k], v);
}

/** The observed information: by default that of the model without slopes, by which curvatures are judged. */
export async function hessianAt(objective: Objective, point = objective.nullPoint()): Promise<Float64Array> {
  return (await objective.withHessian(point)).hessian;
}

/** The expected Hessian: that of each outcome in turn, weighted by its fitted probability. */
export async function expectedInformation(objective: Objective, point: Float64Array): Promise<Float64Array> {
  if (isCanonical(objective.family)) return hessianAt(objective, point);
  const { settings, totals, parameterCount } = objective;
  const { levels } = objective.family;
  const information = new Float64Array(parameterCount * parameterCount);
  if (isFlexible(objective.family)) {
    const model = new RowModel(objective, point);
    await model.visitRows((_, weight) => model.addInformation(information, weight / totals.weight));
    return information;
  }
  for await (const part of objective.parts()) {
    const { dataset } = part;
    const { rows } = dataset.matrix;
    const { probabilities } = await fitted(part, point);
    for (let level = 0; level < levels; level++) {
      const weights = tabulate(rows, (i) => (dataset.weights?.[i] ?? 1) * probabilities[i * levels + level]);
      const supposed = new Objective(
        { ...dataset, weights, outcomes: new Int32Array(rows).fill(level) },
        settings,
        totals,
      );
      addScaled(information, 1, await hessianAt(supposed, point));
    }
  }
  return information;
}
