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

/** The parameters of a Hessian that are stored in full: all but those of a large factor. */
export function denseParameters({ layout, family, largeFactor }: RowObjective): number {
  return layout.size - family.predictors * (largeFactor?.levels ?? 0);
}

/** The cost of eliminating a large factor's levels: their sums with the other columns, and the Schur complement. */
function eliminationCost({ shape, family, largeFactor }: RowObjective, grams: number): number {
  if (!largeFactor) return 0;
  const { levels } = largeFactor;
  const width = (family.predictors * largeFactor.firstCell(levels)) / levels;
  return COSTS.sparseProduct * (3 * grams * shape.stored + family.predictors * levels * width * (width / 2 + 20));
}

export function costsOf(objective: RowObjective): Costs {
  const { shape, family } = objective;
  const { rows, columns, stored, indexed, isSparse, valueBytes } = shape;
  const { predictors } = family;
  const perRow = stored / rows;
  const product = 1 + ((COSTS.sparseProduct - 1) * indexed) / (stored || 1);
  const pass = rows * (perRow * product * (2 * predictors + 3) * (isSparse ? 1 : valueBytes / 8) + family.kernel.cost);
  const rowGram = (product * perRow * (perRow + 12)) / 2;
  // Between thresholds only neighbouring linear predictors are coupled.
  const coupled = family.hasThresholds ? 2 * predictors - 1 : (predictors * (predictors + 1)) / 2;
  const grams = family.isMultiLabel ? predictors : coupled;
  const share = family.isQuadratic ? COSTS.sketchShare.constant : COSTS.sketchShare.varying;
  const affordable = (share * pass) / predictors / (rowGram / 2 + 200);
  const sketchRows =
    shape.isCoded && predictors === 1
      ? rows
      : Math.min(rows, Math.max(COSTS.sketchRowsPerColumn * columns, affordable));
  return {
    pass,
    hessian: rows * grams * rowGram + eliminationCost(objective, grams) + factorCost(denseParameters(objective)),
    sketchRows,
    sketch: (sketchRows * rowGram) / (isSparse ? 1 : 2) + factorCost(columns),
    factor: factorCost(columns),
  };
}
