import { refuseData } from "../../core/error.js";
import { addScaled, dot, scale } from "../../core/vectors.js";
import { quote } from "../../core/wording.js";
import type { Variable } from "../design.js";
import { codeValues } from "../levels.js";

type Basis = NonNullable<Variable["basis"]>;

/** x, x², and so on. */
export function rawBasis(degree: number): Basis {
  return Array.from({ length: degree }, () => [0, 0, 1]);
}

/** Polynomials that are orthonormal over the given values, as R's `poly` makes them, by Stieltjes's recurrence. */
export function orthogonalBasis(name: string, x: Float64Array, degree: number): Basis {
  const distinct = codeValues(x, degree).levels.length;
  if (distinct <= degree) {
    refuseData(`${quote(name)} needs more than ${degree} different values, and has ${distinct}; lower the degree.`);
  }
  const basis: Basis = [];
  let previous: Float64Array = new Float64Array(x.length);
  let current: Float64Array = new Float64Array(x.length).fill(1);
  for (let k = 0; k < degree; k++) {
    const times = (center: number): Float64Array => current.map((value, row) => (x[row] - center) * value);
    // Measured from one of the values, so that a timestamp keeps its digits.
    const center = x[0] + dot(times(x[0]), current) / dot(current, current);
    const next = times(center);
    const back = k ? dot(next, previous) / dot(previous, previous) : 0;
    addScaled(next, -back, previous);
    const length = Math.sqrt(dot(next, next));
    if (!(length > 0 && length < Infinity)) refuseData(`${quote(name)} cannot be computed; rescale the column.`);
    basis.push([center, back, length]);
    previous = current;
    current = scale(next, 1 / length);
  }
  return basis;
}
