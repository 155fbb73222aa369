// R's basis of natural cubic splines: cubic B-splines without the first, rotated so that the second derivative is 0 at both
// boundary knots (Hastie 1992, "Generalized additive models", section 7.4).

import { addScaled, dot } from "../../core/vectors.js";

const ORDER = 4;

/** A spline's columns between two knots: column j is the sum of coefficients[p][j] ((x - origin) / unit)^p. */
export interface SplinePiece {
  origin: number;
  unit: number;
  coefficients: Float64Array[];
}

/** The B-splines on one interval, as polynomials in the distance from its start, by the Cox-de Boor recurrence. */
function bSplinesOn(interval: number, knots: number[]): Float64Array[] {
  const at = (k: number): number => knots[Math.min(Math.max(k - (ORDER - 1), 0), knots.length - 1)] - knots[interval];
  const count = knots.length + ORDER - 2;
  let powers = Array.from({ length: ORDER }, () => new Float64Array(count + 1));
  powers[0][interval + ORDER - 1] = 1;
  for (let degree = 1; degree < ORDER; degree++) {
    const lower = powers;
    /** The coefficient of u^p in (u - root) B_j(u) / span. */
    const part = (p: number, j: number, root: number, span: number): number =>
      span > 0 ? ((p > 0 ? lower[p - 1][j] : 0) - root * lower[p][j]) / span : 0;
    powers = lower.map((row, p) =>
      row.map((_, j) =>
        j === count
          ? 0
          : part(p, j, at(j), at(j + degree) - at(j)) -
            part(p, j + 1, at(j + degree + 1), at(j + degree + 1) - at(j + 1)),
      ),
    );
  }
  return powers.map((row) => row.slice(1, count));
}

/** The d-th derivative of a piece's columns at a distance from its start. */
function derivativeAt(powers: Float64Array[], d: number, distance: number): Float64Array {
  const total = new Float64Array(powers[0].length);
  for (let p = d, power = 1; p < ORDER; p++, power *= distance) {
    const falling = d === 0 ? 1 : d === 1 ? p : p * (p - 1);
    addScaled(total, falling * power, powers[p]);
  }
  return total;
}

/** Makes a function that multiplies by Qᵀ of the constraints' QR factorisation, with LINPACK's signs, and drops their parts. */
function nullSpaceProjection(constraints: Float64Array[]): (vector: Float64Array) => Float64Array {
  const reflectors: Float64Array[] = [];
  const reflect = (vector: Float64Array): Float64Array => {
    const result = vector.slice();
    for (const [k, reflector] of reflectors.entries())
      addScaled(result, -dot(reflector, result) / reflector[k], reflector);
    return result;
  };
  for (const [k, constraint] of constraints.entries()) {
    const rest = reflect(constraint).fill(0, 0, k);
    const length = Math.sqrt(dot(rest, rest)) * (rest[k] < 0 ? -1 : 1);
    reflectors.push(rest.map((value, j) => value / length + Number(j === k)));
  }
  return (vector) => reflect(vector).slice(constraints.length);
}

/** Each list of knots is worked out once, so that scoring one row stays cheap. */
const knownPieces = new WeakMap<number[], SplinePiece[]>();

/** For rising knots, the boundaries included: a line below the first, a cubic from each to the next, and a line from the last. */
export function splinePieces(knots: number[]): SplinePiece[] {
  let pieces = knownPieces.get(knots);
  if (pieces) return pieces;
  const last = knots.length - 1;
  const unit = knots[last] - knots[0];
  const scaled = knots.map((knot) => (knot - knots[0]) / unit);
  const cubics = scaled.slice(1).map((_, interval) => bSplinesOn(interval, scaled));
  const atStart = (d: number): Float64Array => derivativeAt(cubics[0], d, 0);
  const atEnd = (d: number): Float64Array => derivativeAt(cubics[last - 1], d, 1 - scaled[last - 1]);
  const project = nullSpaceProjection([atStart(2), atEnd(2)]);
  pieces = [[atStart(0), atStart(1)], ...cubics, [atEnd(0), atEnd(1)]].map((powers, k) => ({
    origin: knots[Math.max(k - 1, 0)],
    unit,
    coefficients: powers.map(project),
  }));
  knownPieces.set(knots, pieces);
  return pieces;
}
