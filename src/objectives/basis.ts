import { copyOf, dot, zeros } from "../core/vectors.js";
import { interceptSign, sharesScore } from "../families/ordinal.js";
import { combined } from "../matrix/dense.js";
import { conditioning } from "../matrix/moments.js";
import type { Objective } from "./glm.js";

/** An objective on columns that suit a solver, and the way from its points to those on the user's columns. */
export interface Basis {
  objective: Objective;
  /** A linear map, so it serves directions and covariances too. */
  toUser(point: Float64Array): Float64Array;
}

/** A basis whose column j is (the user's column j - shifts[j]) * scales[j]. */
export interface RescaledBasis extends Basis {
  shifts: Float64Array;
  scales: Float64Array;
  fromUser(point: Float64Array): Float64Array;
}

/**
 * Takes a point to another set of `columns`. For each predictor, `convert` writes the new slopes, and returns the
 * constant that the intercept must then make up.
 */
export function convertPoint(
  from: Objective,
  point: Float64Array,
  columns: number,
  convert: (slopes: Float64Array, out: Float64Array) => number,
): Float64Array {
  const { family, intercepts } = from;
  const slopes = family.predictors * columns;
  const result = zeros(slopes + intercepts);
  result.set(point.subarray(from.slopes), slopes);
  for (let c = 0; c < family.predictors; c++) {
    const own = point.subarray(c * from.columns, (c + 1) * from.columns);
    const shift = interceptSign(family) * convert(own, result.subarray(c * columns, (c + 1) * columns));
    for (let k = 0; k < intercepts; k++) if (k === c || sharesScore(family)) result[slopes + k] += shift;
  }
  return result;
}

/** The user's own columns. */
export function plainBasis(objective: Objective): RescaledBasis {
  const shifts = zeros(objective.columns);
  return { objective, shifts, scales: zeros(objective.columns).fill(1), toUser: copyOf, fromUser: copyOf };
}

/** Shifts and scales a basis's columns further. Shifts need an intercept. */
export function rescaledBasis(
  earlier: RescaledBasis,
  moreShifts: Float64Array,
  moreScales: Float64Array,
): RescaledBasis {
  const objective = earlier.objective.with({}, earlier.objective.dataset.matrix.rescaled(moreShifts, moreScales));
  const { columns } = objective;
  const { shifts, scales } = combined(earlier, moreShifts, moreScales);
  return {
    objective,
    shifts,
    scales,
    toUser: (point) =>
      convertPoint(objective, point, columns, (slopes, out) => {
        for (let j = 0; j < columns; j++) out[j] = slopes[j] * scales[j];
        return -dot(out, shifts);
      }),
    fromUser: (point) =>
      convertPoint(objective, point, columns, (slopes, out) => {
        for (let j = 0; j < columns; j++) out[j] = slopes[j] / scales[j];
        return dot(slopes, shifts);
      }),
  };
}

/** The user's columns, but with those that would cost digits centred and scaled. */
export function conditionedBasis(objective: Objective): RescaledBasis {
  const change = conditioning(objective.dataset.matrix, objective.intercepts > 0);
  return change ? rescaledBasis(plainBasis(objective), change.shifts, change.scales) : plainBasis(objective);
}
