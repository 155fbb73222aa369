// What gd and sgd need to choose a step of their own.
import { sum } from "../core/vectors.js";
import { columnMoments } from "../matrix/moments.js";
import { type RescaledBasis, rescaledBasis } from "../objectives/basis.js";
import { GRADIENT_DESCENT } from "./tuning.js";

/**
 * Columns on which one step size suits all coefficients, and a step that does not overshoot a typical row's own optimum:
 * 1 / that row's curvature, at its greatest.
 */
export async function standardized(
  basis: RescaledBasis,
  ridge: Float64Array | undefined,
): Promise<{ basis: RescaledBasis; rowStep: number }> {
  const { objective } = basis;
  const { layout, monitor, totals } = objective;
  const { typical, greatest } = objective.nullCurvature;
  const { rows, isSparse } = objective.dataset.matrix;
  const drawn =
    isSparse || rows < 10 * GRADIENT_DESCENT.measuredRows
      ? undefined
      : await objective.sample(GRADIENT_DESCENT.measuredRows);
  const { matrix, weights } = (drawn?.isEven ? drawn.sample : objective).dataset;
  const raw = await columnMoments(matrix, weights, monitor);
  // Centring a column that is mostly 0 gains little, and would fill it.
  const shifts = raw.means.map((mean, j) =>
    layout.intercepts && Math.abs(mean) > (isSparse ? 2 * raw.deviations[j] : 0) ? mean : 0,
  );
  const ones = shifts.map(() => 1);
  const { squares, fourths } = shifts.some(Boolean)
    ? await columnMoments(matrix.rescaled(shifts, ones), weights, monitor)
    : raw;
  // A column that is seldom other than 0 keeps the size of its values, or one row's step would throw it far off.
  const scales = squares.map((square, j) => {
    const spread = shifts[j] && !raw.deviations[j] ? 0 : square;
    const size = spread && Math.max(spread, fourths[j] / spread / 10) + (ridge?.[j] ?? 0) / typical;
    return size ? 1 / Math.sqrt(size) : 1;
  });
  const squaredLength = 1 + sum(squares.map((square, j) => square * scales[j] * scales[j]));
  return { basis: rescaledBasis(basis, shifts, scales), rowStep: rows / (greatest * squaredLength * totals.weight) };
}
