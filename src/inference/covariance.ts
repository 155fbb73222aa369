// The matrices that standard errors come from. All are means over the weight, like the objective.

import { addScaled, tabulate } from "../core/vectors.js";
import type { Family } from "../families/family.js";
import { isFlexible, squareBoundSlopes } from "../families/ordinal.js";
import { congruent, times } from "../linalg/symmetric.js";
import { GRAM_BLOCK_ROWS } from "../matrix/passes.js";
import { fitted } from "../objectives/fitted.js";
import { hessianCollector } from "../objectives/hessian.js";
import { Objective } from "../objectives/objective.js";
import { RowModel } from "./row-model.js";

/** Whether the Hessian does not depend on the outcomes, so that observed and expected information are one. */
export function isCanonical(family: Family): boolean {
  const { kind, link, levels } = family;
  return kind === "linear" || kind === "multinomial" || (link === "logit" && levels === 2 && !isFlexible(family));
}

/** The expected Hessian: that of each outcome in turn, weighted by its fitted probability. */
export async function expectedInformation(objective: Objective, point: Float64Array): Promise<Float64Array> {
  if (isCanonical(objective.family)) return (await objective.withHessian(point)).hessian;
  const { dataset, settings, totals, parameterCount } = objective;
  const { levels } = objective.family;
  const { rows } = dataset.matrix;
  const information = new Float64Array(parameterCount * parameterCount);
  if (isFlexible(objective.family)) {
    const model = new RowModel(objective, point);
    await model.visitRows((_, weight) => model.addInformation(information, weight / totals.weight));
    return information;
  }
  const { probabilities } = await fitted(objective, point);
  for (let level = 0; level < levels; level++) {
    const weights = tabulate(rows, (i) => (dataset.weights?.[i] ?? 1) * probabilities[i * levels + level]);
    const supposed = new Objective(
      { ...dataset, weights, outcomes: new Int32Array(rows).fill(level) },
      settings,
      totals,
    );
    addScaled(information, 1, (await supposed.withHessian(point)).hessian);
  }
  return information;
}

/** inverse × Σ score scoreᵀ × inverse (White 1980). The sum is a Hessian's, with products of slopes for curvatures. */
export async function sandwich(
  objective: Objective,
  point: Float64Array,
  inverse: Float64Array,
): Promise<Float64Array> {
  const { collected: meat } = await objective.pass(
    point,
    true,
    (pass) => {
      const { frame, family } = pass;
      const writeProducts = (c: number, d: number, out: Float64Array, start: number): void => {
        const slopes = frame.slopes.values;
        for (let i = 0; i < frame.rows; i++)
          out[start + i] = slopes[c * frame.stride + i] * slopes[d * frame.stride + i];
      };
      const crossCurvatures: Family["crossCurvatures"] = (_, c, d, scratch) => {
        writeProducts(c, d, scratch.values, 0);
        return scratch.address;
      };
      const collector = hessianCollector({ ...pass, family: { ...family, crossCurvatures } }, objective.settings.base);
      const add = (first: number): void => {
        for (let c = 0; c < family.predictors; c++) writeProducts(c, c, frame.curvatures.values, c * frame.stride);
        if (family.kind === "ordinal") squareBoundSlopes(frame);
        collector.add(first);
      };
      return { ...collector, add };
    },
    GRAM_BLOCK_ROWS,
  );
  return congruent(meat, objective.parameterCount, (vector) => times(inverse, vector));
}
