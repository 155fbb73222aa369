import { type Family, interceptSign, sharesPredictor } from "../families/family.js";
import type { Objective } from "./objective.js";

/** Adds a constant to one linear predictor, by way of the intercepts that it has. */
export function addConstant(family: Family, intercepts: Float64Array, predictor: number, constant: number): void {
  for (let k = 0; k < intercepts.length; k++)
    if (k === predictor || sharesPredictor(family)) intercepts[k] += interceptSign(family) * constant;
}

/**
 * Takes a point to another set of `columns`. For each linear predictor, `convert` writes the new coefficients, and
 * returns the constant that the intercept must then make up.
 */
export function convertPoint(
  { family, layout }: Objective,
  point: Float64Array,
  columns: number,
  convert: (coefficients: Float64Array, out: Float64Array) => number,
): Float64Array {
  const firstIntercept = family.predictors * columns;
  const result = new Float64Array(firstIntercept + layout.intercepts);
  result.set(point.subarray(layout.coefficients), firstIntercept);
  for (let c = 0; c < family.predictors; c++) {
    const coefficients = point.subarray(c * layout.columns, (c + 1) * layout.columns);
    const constant = convert(coefficients, result.subarray(c * columns, (c + 1) * columns));
    addConstant(family, result.subarray(firstIntercept), c, constant);
  }
  return result;
}
