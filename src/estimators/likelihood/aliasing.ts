// Tells aliased columns from ill-conditioned ones, and puts the latter in a form that the normal equations can solve.

import { addScaled, indicesWhere, range, tabulate } from "../../core/vectors.js";
import { Cholesky } from "../../linalg/cholesky.js";
import { submatrix } from "../../linalg/symmetric.js";
import { gram, products, productsSync } from "../../matrix/passes.js";
import { mapParts, partsOf } from "../../matrix/streamed.js";
import { type Basis, convertPoint, type RescaledBasis } from "../../objectives/basis.js";

/** A column is weak when earlier ones explain all but this share of its sum of squares. */
const WEAK = 1e-5;

/** The relative error of a value: of fifteen printed digits for f64, and a few roundings for f32. */
const DOUBLE_ERROR = 1e-13;
const SINGLE_ERROR = 2e-7;

/** Each round gains about five digits for the columns that it reaches. */
const MOST_ROUNDS = 40;

/**
 * Replaces each weak column by its residual on earlier ones, computed from the rows, until none is weak: Gram-Schmidt
 * with reorthogonalisation, on the few columns that need it. A column is aliased if its residual is within the
 * rounding error of the values that it was made from. Gives nothing if all columns are sound as they are.
 */
export async function independentBasis(basis: RescaledBasis): Promise<(Basis & { aliased: number[] }) | undefined> {
  const { objective, shifts, scales } = basis;
  const { monitor, totals } = objective;
  const { columns, intercepts } = objective.layout;
  const { matrix, weights } = objective.dataset;
  const error = matrix.valueBytes === 4 ? SINGLE_ERROR : DOUBLE_ERROR;
  const aliased = new Set<number>();
  // A replaced column as a combination of the original ones, with the constant last; and its values in the last part that
  // was read, without the constant.
  const replaced = new Map<number, { values: Float64Array; combination: Float64Array }>();
  const addCombination = (target: Float64Array, factor: number, j: number): void => {
    const combination = replaced.get(j)?.combination;
    if (combination) addScaled(target, factor, combination);
    else target[j] += factor;
  };

  let current = matrix;
  let kept = range(columns);
  let sizes: Float64Array | undefined;
  const noise = (combination: Float64Array): number =>
    error * combination.reduce((total, share, j) => total + Math.abs(share) * (sizes as Float64Array)[j], 0);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const side = kept.length + 1;
    const crossProducts = await gram(current, weights, monitor);
    sizes ??= tabulate(
      side,
      (j) =>
        Math.sqrt(crossProducts[j * (side + 1)]) +
        (j < columns ? Math.abs(shifts[j] * scales[j]) * Math.sqrt(totals.weight) : 0),
    );
    const order = [...(intercepts ? [kept.length] : []), ...kept.keys()];
    const original = order.map((k) => kept[k] ?? columns);
    const ordered = submatrix(crossProducts, side, order);
    const factor = Cholesky.of(ordered, order.length, (k) => {
      const residual = replaced.get(original[k]);
      const least = residual ? noise(residual.combination) : error * (sizes as Float64Array)[original[k]];
      return Math.max(WEAK * ordered[k * (order.length + 1)], least * least);
    });
    if (!factor.dropped) break;

    const weak = [...indicesWhere(order.length, (k) => factor.squaredPivot(k) === 0)].map((k) => {
      const combination = new Float64Array(columns + 1);
      for (const [i, share] of factor.nullVector(k).entries())
        if (share) addCombination(combination, share, original[i]);
      return { k, combination, squares: 0 };
    });
    const fresh: typeof replaced = new Map();
    for await (const part of partsOf(objective.dataset)) {
      for (const column of weak) {
        const { k, combination } = column;
        if (ordered[k * (order.length + 1)] === 0) continue;
        const values = await products(part.matrix, combination, 1, monitor);
        column.squares = values.reduce((total, product, i) => {
          const value = product + combination[columns];
          return total + (part.weights?.[i] ?? 1) * value * value;
        }, column.squares);
        if (Math.sqrt(column.squares) > noise(combination)) fresh.set(original[k], { values, combination });
      }
    }
    for (const { k } of weak) if (!fresh.has(original[k])) aliased.add(original[k]);
    for (const [j, column] of fresh) replaced.set(j, column);
    const left = indicesWhere(columns, (j) => !aliased.has(j));
    const positions = indicesWhere(left.length, (k) => replaced.has(left[k]));
    const residuals = [...left].flatMap((j) => replaced.get(j) ?? []);
    kept = left;
    current = mapParts(matrix, (part) => {
      const residualValues = residuals.map(({ values, combination }) =>
        part === matrix ? values : productsSync(part, combination),
      );
      const narrow = left.length < columns ? part.selectColumns(left) : part;
      return residualValues.length
        ? narrow.replaceColumns(positions, (row, k) => residualValues[k][row] + residuals[k].combination[columns])
        : narrow;
    });
    if (!fresh.size) break;
  }
  if (current === matrix) return undefined;

  const independent = objective.with({}, current);
  const expand = (coefficients: Float64Array, out: Float64Array): number => {
    const total = new Float64Array(columns + 1);
    for (let k = 0; k < kept.length; k++) addCombination(total, coefficients[k], kept[k]);
    out.set(total.subarray(0, columns));
    return total[columns];
  };
  return {
    objective: independent,
    aliased: [...indicesWhere(columns, (j) => aliased.has(j))],
    toUser: (point) => basis.toUser(convertPoint(independent, point, columns, expand)),
  };
}
