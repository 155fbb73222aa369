// Gauss-Hermite rules for the standard normal density.

import { log } from "../../core/elementary.js";
import { memoized } from "../../core/once.js";

/** ∫ g(t) φ(t) dt ≈ Σ weight × g(node). An adaptive rule needs each weight over φ(node), whose log is kept without √(2π). */
export interface QuadratureRule {
  nodes: Float64Array;
  /** log weight + node² / 2. */
  logFactors: Float64Array;
}

/** Newton's method from within a sixth of the roots' spacing has all digits after this many steps. */
const NEWTON_STEPS = 7;

/** The orthonormal Hermite polynomial of a degree, its derivative, and the sum of the squares of all lower ones. */
function hermite(degree: number, t: number): { value: number; derivative: number; squares: number } {
  let previous = 0;
  let value = 1;
  let squares = 0;
  for (let k = 0; k < degree; k++) {
    squares += value * value;
    const next = (t * value - Math.sqrt(k) * previous) / Math.sqrt(k + 1);
    previous = value;
    value = next;
  }
  return { value, derivative: Math.sqrt(degree) * previous, squares };
}

/** For an odd number of points up to 301, past which the polynomials' squares overflow. */
export const gaussHermite = memoized((points: number): QuadratureRule => {
  const middle = points >> 1;
  const nodes = new Float64Array(points);
  // No two roots are nearer than about π / √points.
  const spacing = 1 / Math.sqrt(points);
  let isPositive = hermite(points, spacing).value > 0;
  for (let found = 0, step = 2; found < middle; step++) {
    if (hermite(points, step * spacing).value > 0 === isPositive) continue;
    isPositive = !isPositive;
    let root = (step - 0.5) * spacing;
    for (let k = 0; k < NEWTON_STEPS; k++) {
      // Dividing the polynomial by e^(t² / 4) leaves its roots, and makes it nearly a sine.
      const { value, derivative } = hermite(points, root);
      root -= value / (derivative - (root / 2) * value);
    }
    nodes[middle + ++found] = root;
    nodes[middle - found] = -root;
  }
  // The weight is the reciprocal of that sum of squares (Christoffel).
  return { nodes, logFactors: nodes.map((node) => (node * node) / 2 - log(hermite(points, node).squares)) };
});
