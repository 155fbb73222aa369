// What a model must keep of its data, to tell later which contrasts those can estimate.

import { indicesWhere, largest, range, tabulate } from "../../core/vectors.js";
import type { LikelihoodFit } from "../../estimators/estimator.js";
import { interceptSign, sharesPredictor } from "../../families/family.js";
import { Cholesky } from "../../linalg/cholesky.js";
import { submatrix } from "../../linalg/symmetric.js";
import { gram } from "../../matrix/passes.js";
import { conditionedBasis } from "../../objectives/basis.js";
import type { Problem } from "../../problem/problem.js";
import { NEWTON } from "../../solvers/tuning.js";
import { type SparseVector, sparseOf } from "./directions.js";

/** Directions among the coefficients and then the intercepts. A kind is left out where it is not known. */
export interface Estimability {
  /** Those that change no fitted row, because columns are aliased. */
  aliased?: SparseVector[] | undefined;
  /** Those in which the likelihood rises for ever. */
  diverging?: SparseVector[] | undefined;
  /** Those whose robust variance would rest on one row or one cluster. */
  withoutError?: SparseVector[] | undefined;
}

/** The most entries of one kind that a model keeps. */
const MOST_ENTRIES = 100_000;

/** A column's part in an aliased one is rounding error below this share of the largest part. */
const NEGLIGIBLE_PART = 1e-9;

/** Some directions, unless they are too many to keep. */
export function ifFew(directions: SparseVector[]): SparseVector[] | undefined {
  const entries = directions.reduce((total, { indices }) => total + indices.length, 0);
  return entries <= MOST_ENTRIES ? directions : undefined;
}

/** The directions in which a separated fit diverges. Under complete separation every contrast does, so there is no list. */
export function divergingDirections({ divergence, diverging, basis }: LikelihoodFit): SparseVector[] | undefined {
  if (typeof divergence === "string") return undefined;
  const isDiverging = new Set(diverging);
  return ifFew(divergence.map((direction) => sparseOf(basis.toUser(direction), (index) => isDiverging.has(index))));
}

/** For each aliased column and each linear predictor: that column, less its regression on the columns that were kept. */
export async function aliasedDirections(problem: Problem, aliased: number[]): Promise<SparseVector[] | undefined> {
  const { family, layout } = problem.objective;
  const { columns } = layout;
  if (columns > NEWTON.mostParameters || aliased.length * family.predictors > MOST_ENTRIES) return undefined;
  const { objective, shifts, scales } = conditionedBasis(problem.objective);
  // The constant comes last.
  const side = columns + 1;
  const products = await gram(objective.dataset.matrix, objective.dataset.weights, objective.monitor);
  const sizes = tabulate(side, (j) => Math.sqrt(products[j * (side + 1)]));
  const isAliased = new Set(aliased);
  const directions: SparseVector[] = [];
  for (const isScale of family.hasScale ? [false, true] : [false]) {
    const belongs = (j: number): boolean => (problem.roles?.[j] === "scale") === isScale;
    const kept = indicesWhere(side, (j) => (j === columns ? layout.intercepts > 0 : belongs(j) && !isAliased.has(j)));
    const factor = kept.length > 0 ? Cholesky.of(submatrix(products, side, kept), kept.length) : undefined;
    if (factor?.dropped) return undefined;
    const predictors = isScale ? [family.predictors - 1] : range(family.predictors - Number(family.hasScale));
    for (const column of aliased.filter(belongs)) {
      const residual = new Float64Array(side);
      residual[column] = 1;
      const shares = factor?.solve(tabulate(kept.length, (k) => products[column * side + kept[k]])) ?? [];
      for (const [k, j] of kept.entries()) residual[j] = -shares[k];
      const { coefficients, constant } = onUserColumns(residual, sizes, column, shifts, scales);
      for (const c of predictors) {
        const intercepts =
          isScale || constant === 0 ? [] : sharesPredictor(family) ? [...range(layout.intercepts)] : [c];
        directions.push({
          indices: [
            ...coefficients.indices.map((j) => c * columns + j),
            ...intercepts.map((k) => layout.coefficients + k),
          ],
          values: [...coefficients.values, ...intercepts.map(() => interceptSign(family) * constant)],
        });
      }
    }
  }
  return ifFew(directions);
}

/** A combination of the centred and scaled columns and the constant, as one of the user's, without its rounding error. */
function onUserColumns(
  combination: Float64Array,
  sizes: Float64Array,
  column: number,
  shifts: Float64Array,
  scales: Float64Array,
): { coefficients: SparseVector; constant: number } {
  const least = NEGLIGIBLE_PART * largest(combination.map((share, j) => share * sizes[j]));
  const clean = combination.map((share, j) => (j === column || Math.abs(share) * sizes[j] > least ? share : 0));
  const coefficients = sparseOf(scales.map((scale, j) => clean[j] * scale));
  let constant = clean[shifts.length];
  let size = Math.abs(constant);
  for (const [k, j] of coefficients.indices.entries()) {
    constant -= coefficients.values[k] * shifts[j];
    size += Math.abs(coefficients.values[k] * shifts[j]);
  }
  return { coefficients, constant: Math.abs(constant) > NEGLIGIBLE_PART * size ? constant : 0 };
}
