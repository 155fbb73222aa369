// Changes of the columns that leave the model as it is, but suit a solver better.

import { dot, indicesWhere, pick, tabulate } from "../core/vectors.js";
import { combined } from "../matrix/dense.js";
import { columnMoments, conditioning, inspectedSizes, valueError } from "../matrix/moments.js";
import { convertPoint } from "./convert-point.js";
import type { GlmObjective } from "./glm.js";
import type { Likelihood } from "./likelihood.js";

/** An objective on other columns, and the way from its points to those on the user's columns. */
export interface Basis<T extends Likelihood = GlmObjective> {
  objective: T;
  /** A linear map, so it serves directions and covariances too. */
  toUser(point: Float64Array): Float64Array;
}

/** A basis whose column j is (the user's column j - shifts[j]) * scales[j]. */
export interface RescaledBasis extends Basis {
  /** The objective on the user's columns. */
  user: GlmObjective;
  shifts: Float64Array;
  scales: Float64Array;
  fromUser(point: Float64Array): Float64Array;
}

/** The user's own columns. */
export function plainBasis(objective: GlmObjective): RescaledBasis {
  const { columns } = objective.layout;
  const copy = (point: Float64Array): Float64Array => point.slice();
  return {
    objective,
    user: objective,
    shifts: new Float64Array(columns),
    scales: new Float64Array(columns).fill(1),
    toUser: copy,
    fromUser: copy,
  };
}

/** Shifts and scales a basis's columns further. Shifts need an intercept. */
export function rescaledBasis(
  earlier: RescaledBasis,
  moreShifts: Float64Array,
  moreScales: Float64Array,
): RescaledBasis {
  const objective = earlier.objective.with({}, earlier.objective.dataset.matrix.rescaled(moreShifts, moreScales));
  const { columns } = objective.layout;
  const { shifts, scales } = combined(earlier, moreShifts, moreScales);
  return {
    objective,
    user: earlier.user,
    shifts,
    scales,
    toUser: (point) =>
      convertPoint(objective, point, columns, (coefficients, out) => {
        for (let j = 0; j < columns; j++) out[j] = coefficients[j] * scales[j];
        return -dot(out, shifts);
      }),
    fromUser: (point) =>
      convertPoint(objective, point, columns, (coefficients, out) => {
        for (let j = 0; j < columns; j++) out[j] = scales[j] && coefficients[j] / scales[j];
        return dot(coefficients, shifts);
      }),
  };
}

/** The user's columns, but with those that would cost digits centred and scaled. */
export function conditionedBasis(objective: GlmObjective): RescaledBasis {
  const change = conditioning(objective.dataset.matrix, objective.layout.intercepts > 0);
  return change ? rescaledBasis(plainBasis(objective), change.shifts, change.scales) : plainBasis(objective);
}

/**
 * The basis that a fit starts from: `conditionedBasis`, in which a column that is constant but for rounding would be scaled
 * up until that looked like data. Its scale becomes 0, which leaves its coefficient at 0.
 */
export async function fittingBasis(given: GlmObjective): Promise<RescaledBasis> {
  const basis = conditionedBasis(given);
  const { objective, shifts, scales } = basis;
  const { matrix, weights } = objective.dataset;
  if (shifts.every((shift) => shift === 0)) return basis;
  const noise = shifts.map((shift, j) => valueError(matrix) * Math.abs(shift * scales[j]));
  const centred = indicesWhere(shifts.length, (j) => shifts[j] !== 0);
  const { largest } = inspectedSizes(matrix);
  if (centred.every((j) => largest[j] > 10 * noise[j])) return basis;
  const { squares } = await columnMoments(matrix, weights, objective.monitor);
  const isNoise = (j: number): boolean => squares[j] > 0 && Math.sqrt(squares[j]) <= noise[j];
  if (!centred.some(isNoise)) return basis;
  return rescaledBasis(
    basis,
    new Float64Array(shifts.length),
    tabulate(shifts.length, (j) => Number(!isNoise(j))),
  );
}

/** A basis on some of another's columns. Its points stay on those columns, as they are scaled. */
export function narrowed({ objective, shifts, scales }: RescaledBasis, columns: Int32Array): RescaledBasis {
  return { ...plainBasis(objective.onColumns(columns)), shifts: pick(shifts, columns), scales: pick(scales, columns) };
}
