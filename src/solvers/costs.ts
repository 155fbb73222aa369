// Rough costs, in f64 multiplications inside a dense tile, from which the solver is chosen.
import type { Objective } from "../objectives/glm.js";

/** The most parameters whose Hessian is formed unasked: 32 MB. */
export const NEWTON_PARAMETERS = 2000;

/** The most whose Hessian is formed at all, on request or when nothing else converges: 200 MB. */
export const MOST_NEWTON_PARAMETERS = 5000;

/** Work below this cost takes under a millisecond. */
export const CHEAP = 5e6;

export interface Costs {
  /** Value and gradient. */
  pass: number;
  /** The exact Hessian and its factor. */
  hessian: number;
  /** The rows worth sketching a Gram matrix from, and the cost of one such with its factor. */
  sketchRows: number;
  sketch: number;
  /** That factor alone. */
  factor: number;
}

/** A sparse product finds its operand through an index, and uses one lane. */
const SPARSE_PRODUCT = 8;

export function costsOf({ dataset, family, columns, parameterCount }: Objective): Costs {
  const { rows, stored, isSparse, valueBytes } = dataset.matrix;
  const { predictors } = family;
  const perRow = stored / rows;
  const product = isSparse ? SPARSE_PRODUCT : 1;
  const loss = family.kind === "ordinal" ? 250 : 40 * predictors;
  const pass = rows * (perRow * product * (2 * predictors + 3) * (isSparse ? 1 : valueBytes / 8) + loss);
  const rowGram = (product * perRow * (perRow + 12)) / 2;
  const grams = family.kind === "multinomial" ? (predictors * (predictors + 1)) / 2 : 2 * predictors - 1;
  const cube = (size: number): number => size * size * (size / 3 + 100);
  // Eight rows a column bring the error of a Gram matrix to a third. More are taken while they cost little. Least squares
  // needs fewer, since its curvature is the same everywhere.
  const share = family.kind === "linear" ? 0.08 : 0.3;
  const sketchRows = Math.min(rows, Math.max(8 * columns, (share * pass) / predictors / (rowGram / 2 + 200)));
  return {
    pass,
    hessian: rows * grams * rowGram + cube(parameterCount),
    sketchRows,
    sketch: (sketchRows * rowGram) / (isSparse ? 1 : 2) + cube(columns),
    factor: cube(columns),
  };
}
