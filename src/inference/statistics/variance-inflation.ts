// Generalised variance inflation factors (Fox and Monette 1992).
import { exp } from "../../core/elementary.js";
import { indicesWhere } from "../../core/vectors.js";
import { leftOut } from "../../core/warning.js";
import { Cholesky } from "../../linalg/cholesky.js";
import { submatrix } from "../../linalg/symmetric.js";
import type { Problem } from "../../problem/problem.js";
import type { Inflation } from "../../results/summary.js";
import { blockFactor } from "../goodness.js";
import { termsOf } from "./term-tests.js";

/** A pivot below this share of its variance leaves a factor fewer than four digits. */
const LEAST_PIVOT = 1e-12;

/** det(a term's block of V) × det(its block of V⁻¹), where V is the slopes' covariance under the model. */
export function inflationFactors(problem: Problem, covariance: Float64Array): Inflation[] | undefined {
  const { columns, parameterCount: n } = problem.objective;
  const kept = indicesWhere(columns, (j) => covariance[j * (n + 1)] > 0);
  const size = kept.length;
  const terms = termsOf(problem)
    .map(({ name, start, end }) => ({ name, places: indicesWhere(size, (k) => kept[k] >= start && kept[k] < end) }))
    .filter(({ places }) => places.length);
  if (terms.length < 2) return undefined;
  const factor = blockFactor(covariance, kept, LEAST_PIVOT);
  if (!factor) {
    problem.warnings.push(leftOut("Variance inflation", "the columns are so collinear that it is above 1e12"));
    return undefined;
  }
  const slopes = submatrix(covariance, n, kept);
  const precision = factor.inverse();
  return terms.map(({ name, places }) => {
    const df = places.length;
    const logOf = (matrix: Float64Array): number => Cholesky.of(submatrix(matrix, size, places), df).logDeterminant();
    const logFactor = logOf(slopes) + logOf(precision);
    return { term: name, vif: exp(logFactor), df, adjusted: exp(logFactor / (2 * df)) };
  });
}
