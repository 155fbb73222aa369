// Rough costs, in f64 multiplications inside a dense tile, from which the solver is chosen.
import type { RowObjective } from "../objectives/objective.js";
import { COSTS } from "./tuning.js";

export interface Costs {
  /** Value and gradient. */
  pass: number;
  /** The exact Hessian and its Cholesky factor. */
  hessian: number;
  /** The rows worth sketching a Gram matrix from, and the cost of one such with its factor. */
  sketchRows: number;
  sketch: number;
  /** That factor alone. */
  factor: number;
}

/** The cost of factoring a matrix of some size, and of handling it. */
const factorCost = (size: number): number => size * size * (size / 3 + 100);

export function costsOf({ shape, family, layout }: RowObjective): Costs {
  const { rows, columns, stored, isSparse, valueBytes } = shape;
  const { predictors } = family;
  const perRow = stored / rows;
  const product = isSparse ? COSTS.sparseProduct : 1;
  const pass = rows * (perRow * product * (2 * predictors + 3) * (isSparse ? 1 : valueBytes / 8) + family.kernel.cost);
  const rowGram = (product * perRow * (perRow + 12)) / 2;
  // Between thresholds only neighbouring linear predictors are coupled.
  const grams = family.hasThresholds ? 2 * predictors - 1 : (predictors * (predictors + 1)) / 2;
  const share = family.isQuadratic ? COSTS.sketchShare.constant : COSTS.sketchShare.varying;
  const affordable = (share * pass) / predictors / (rowGram / 2 + 200);
  const sketchRows = Math.min(rows, Math.max(COSTS.sketchRowsPerColumn * columns, affordable));
  return {
    pass,
    hessian: rows * grams * rowGram + factorCost(layout.size),
    sketchRows,
    sketch: (sketchRows * rowGram) / (isSparse ? 1 : 2) + factorCost(columns),
    factor: factorCost(columns),
  };
}
