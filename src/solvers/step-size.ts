// What gd and sgd need to choose a step of their own.
import { largest, sum, tabulate } from "../core/vectors.js";
import { columnMoments } from "../matrix/moments.js";
import { type RescaledBasis, rescaledBasis } from "../objectives/basis.js";
import { canScaleSteps } from "../objectives/epoch.js";
import type { GlmObjective } from "../objectives/glm.js";
import { GRADIENT_DESCENT } from "./tuning.js";

/** Columns on which one step size suits all coefficients. */
export interface Standardized {
  basis: RescaledBasis;
  /** Where scaling the columns would take a copy of them: the squared scales, to multiply each one's steps by instead. */
  stepScales?: Float64Array | undefined;
  /** A step that does not overshoot a typical row's own optimum: 1 / that row's curvature, at its greatest. */
  rowStep: number;
}

/** Centres and scales the columns. A run that `isBrief` would spend much of its time on exact moments. */
export async function standardized(
  basis: RescaledBasis,
  ridge: Float64Array | undefined,
  isBrief: boolean,
): Promise<Standardized> {
  const { objective } = basis;
  const { layout, monitor, totals, shape } = objective;
  const { typical, greatest } = objective.nullCurvature;
  const measured = await measuredRows(objective, isBrief);
  const { matrix, weights } = measured.dataset;
  const raw = await columnMoments(matrix, weights, monitor);
  // Centring a column that is mostly 0 gains little, and would fill it.
  const shifts = raw.means.map((mean, j) =>
    layout.intercepts && Math.abs(mean) > (shape.isSparse ? 2 * raw.deviations[j] : 0) ? mean : 0,
  );
  const isShifted = shifts.some(Boolean);
  const ones = shifts.map(() => 1);
  const { squares, fourths } = isShifted ? await columnMoments(matrix.rescaled(shifts, ones), weights, monitor) : raw;
  // A column that is seldom other than 0 keeps the size of its values, or one row's step would throw it far off.
  const sizes = squares.map((square, j) => {
    const spread = shifts[j] && !raw.deviations[j] ? 0 : square;
    return spread && Math.max(spread, fourths[j] / spread / 10);
  });
  // One that a sample has missed gets the shortest steps of any.
  const unseen = measured === objective ? 0 : largest(sizes);
  const scales = tabulate(sizes.length, (j) => {
    const size = sizes[j] || unseen;
    return size ? 1 / Math.sqrt(size + (ridge ? ridge[j] : 0) / typical) : 1;
  });
  const squaredLength = 1 + sum(squares.map((square, j) => square * scales[j] * scales[j]));
  const rowStep = shape.rows / (greatest * squaredLength * totals.weight);
  if (isShifted || !canScaleSteps(objective)) return { basis: rescaledBasis(basis, shifts, scales), rowStep };
  return { basis, stepScales: scales.map((scale) => scale * scale), rowStep };
}

/** The rows that the columns' moments are taken from. */
async function measuredRows(objective: GlmObjective, isBrief: boolean): Promise<GlmObjective> {
  const { rows, isSparse } = objective.shape;
  if (rows < 10 * GRADIENT_DESCENT.measuredRows || (isSparse && !isBrief)) return objective;
  const { sample, isEven } = await objective.sample(GRADIENT_DESCENT.measuredRows);
  return isEven || isSparse ? sample : objective;
}
