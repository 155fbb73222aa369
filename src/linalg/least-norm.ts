// The shortest vector without a negative element, among those that some moves lead to.
import { addScaled, dot, largest, scale, tabulate, unitVector } from "../core/vectors.js";

/** A move that earlier ones explain but for this share of the longest one's length adds nothing. */
const DEPENDENT = 1e-7;

/** The search ends once no element changes by this share of the largest. One that is as small as the second is 0. */
const SETTLED = 1e-14;
const ZERO = 1e-9;

const MOST_SWEEPS = 20_000;

/** A move of length 1, and the multiples of the given ones that make it. */
interface Axis {
  move: Float64Array;
  multiples: Float64Array;
}

/** Modified Gram-Schmidt. */
function orthonormal(moves: Float64Array[]): Axis[] {
  const longest = Math.sqrt(moves.reduce((most, move) => Math.max(most, dot(move, move)), 0));
  const axes: Axis[] = [];
  for (const [t, given] of moves.entries()) {
    const [move, multiples] = [given.slice(), unitVector(moves.length, t)];
    for (const axis of axes) {
      const along = dot(move, axis.move);
      addScaled(move, -along, axis.move);
      addScaled(multiples, -along, axis.multiples);
    }
    const length = Math.sqrt(dot(move, move));
    if (length > DEPENDENT * longest)
      axes.push({ move: scale(move, 1 / length), multiples: scale(multiples, 1 / length) });
  }
  return axes;
}

/**
 * Minimises the length of start + Σ multiple × move, subject to no element being below 0, as none of the start's is. This is
 * Hildreth's (1957) method: coordinate ascent on each bound's multiplier, from the shortest vector without bounds.
 */
export function shortestWithinSigns(
  start: Float64Array,
  moves: Float64Array[],
): { shortest: Float64Array; multiples: Float64Array } {
  const axes = orthonormal(moves);
  const position = tabulate(axes.length, (a) => -dot(start, axes[a].move));
  const normals = Array.from(start, (_, j) => tabulate(axes.length, (a) => axes[a].move[j]));
  const squares = normals.map((normal) => dot(normal, normal));
  const bounded = [...squares.keys()].filter((j) => squares[j] > DEPENDENT * DEPENDENT);
  const multipliers = new Float64Array(start.length);
  const size = largest(start);
  for (let sweep = 0, change = Infinity; change > SETTLED * size && sweep < MOST_SWEEPS; sweep++) {
    change = 0;
    for (const j of bounded) {
      const step = Math.max(-multipliers[j], -(start[j] + dot(normals[j], position)) / squares[j]);
      if (step === 0) continue;
      multipliers[j] += step;
      addScaled(position, step, normals[j]);
      change = Math.max(change, Math.abs(step) * squares[j]);
    }
  }
  const shortest = start.slice();
  for (const j of bounded) {
    const value = start[j] + dot(normals[j], position);
    shortest[j] = value > ZERO * size ? value : 0;
  }
  const multiples = new Float64Array(moves.length);
  for (const [a, axis] of axes.entries()) addScaled(multiples, position[a], axis.multiples);
  return { shortest, multiples };
}
