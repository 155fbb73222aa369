// Rough costs, in f64 multiplications inside a dense tile, from which the solver is chosen.
import { gramCount } from "../families/family.js";
import type { MatrixShape } from "../matrix/matrix.js";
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

/** A row's cost in a product with one vector, and in a Gram matrix. */
function rowCosts({
  rows,
  stored,
  indexed,
  isSparse,
  valueBytes,
  crossing,
}: MatrixShape): Record<"product" | "gram", number> {
  if (crossing) {
    const { numbers, codes } = crossing;
    const lookups = (codes * (numbers + codes + 1)) / 2;
    return {
      product: numbers + COSTS.sparseProduct * codes,
      gram: numbers * (numbers + 3) + COSTS.sparseProduct * lookups,
    };
  }
  const product = (stored + (COSTS.sparseProduct - 1) * indexed) / rows;
  return { product: product * (isSparse ? 1 : valueBytes / 8), gram: (product * (stored / rows + 12)) / 2 };
}

/** Whether a preconditioner takes the Gram matrix of all rows, since drawing some would cost as much. */
export function sketchesAllRows({ shape, family }: RowObjective): boolean {
  return !!shape.isCoded && family.predictors === 1;
}

export function costsOf(objective: RowObjective): Costs {
  const { shape, family } = objective;
  const { rows, columns, isSparse } = shape;
  const { predictors } = family;
  const { product, gram: rowGram } = rowCosts(shape);
  const pass = rows * (product * (2 * predictors + 3) + family.kernel.cost);
  const grams = gramCount(family);
  const share = family.isQuadratic ? COSTS.sketchShare.constant : COSTS.sketchShare.varying;
  const affordable = (share * pass) / predictors / (rowGram / 2 + 200);
  const sketchRows = sketchesAllRows(objective)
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
