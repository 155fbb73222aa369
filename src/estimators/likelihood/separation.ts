// Whether a likelihood has a finite maximum. It has none exactly when some direction makes no
// margin worse and some margin better (Albert and Anderson 1984).

import { addScaled, indicesWhere, largest, pick, scale, tabulate } from "../../core/vectors.js";
import { binaryFamily } from "../../families/binary.js";
import { logit } from "../../families/links/logit.js";
import { Cholesky } from "../../linalg/cholesky.js";
import { Dense } from "../../matrix/dense.js";
import type { Matrix } from "../../matrix/matrix.js";
import { columnMoments } from "../../matrix/moments.js";
import { streamed } from "../../matrix/streamed.js";
import { type Dataset, totalsOf } from "../../objectives/dataset.js";
import { GlmObjective } from "../../objectives/glm.js";
import { hessianAt, type Likelihood } from "../../objectives/likelihood.js";
import { type NewtonSolution, newton } from "../../solvers/newton.js";
import { EXACT } from "../../solvers/solver.js";

/** A basis of the directions in which parameters can diverge, each with a largest margin of 1. */
export type Divergence = Float64Array[] | "complete" | "undecided";

/** A direction is flat when its curvature has fallen to this share of what it is without coefficients. */
const FLAT = 1e-6;

/** A margin below this, along a direction whose largest is 1, is what is left of the solver's error. */
export const NEGLIGIBLE = 1e-6;

/**
 * Only below this is a part of a direction set to 0. Across a narrow gap, a diverging direction is the small difference
 * of two flat ones, whose errors cancel only if they are kept.
 */
const ROUNDING = 1e-8;

/** Smaller problems that still cannot tell, or that hold more values, leave the question undecided. */
const MOST_DEPTH = 8;
const MOST_VALUES = 5e7;

/** For each direction, its least margin or 0, and its largest in size: all from one pass. */
async function marginRanges(
  objective: Likelihood,
  directions: Float64Array[],
): Promise<{ least: number; top: number }[]> {
  const ranges = directions.map(() => ({ least: 0, top: 0 }));
  for await (const part of objective.parts()) {
    for (const [j, range] of ranges.entries()) {
      const margins = await part.margins(directions[j]);
      range.top = Math.max(range.top, largest(margins));
      for (let k = 0; k < margins.length; k++) if (margins[k] < range.least) range.least = margins[k];
    }
  }
  return ranges;
}

/**
 * The gradient is a sum of the margins' normals with positive multipliers, and an exact Newton step changes those
 * multipliers so that the sum is 0. If they stay positive, no direction can improve all margins (Stiemke's lemma).
 */
export async function provesOverlap(objective: Likelihood, { step }: NewtonSolution): Promise<boolean> {
  const [{ top }] = await marginRanges(objective, [step]);
  return top < (objective.family.separability?.safeStep ?? Infinity);
}

/**
 * For a solution at the tightest tolerance. Divergence is only possible along the directions that have gone flat, and
 * those touch only the margins that are fitted perfectly. Whether these margins can all grow at once is the same
 * question for a smaller binary model, which serves in place of a linear program.
 */
export async function findDivergence(objective: Likelihood, solution: NewtonSolution, depth = 0): Promise<Divergence> {
  if (objective.provesSeparation(solution.value)) return "complete";
  if (!solution.converged || depth > MOST_DEPTH) return "undecided";
  // Rows that only just overlap look flat too, so each level asks for less curvature than the one before.
  const flat = await flatDirections(objective, solution.hessian, FLAT / (1 << (2 * depth)));
  const ranges = await marginRanges(objective, flat);
  const directions = flat.flatMap((direction, j) => (ranges[j].top > 0 ? [scale(direction, 1 / ranges[j].top)] : []));
  if (!directions.length) return depth < 2 || (await provesOverlap(objective, solution)) ? [] : "undecided";

  let isTooLarge = false;
  async function* parts(): AsyncIterable<Dataset<Matrix>> {
    for await (const part of objective.parts()) {
      const touched = await touchedMargins(part, directions);
      isTooLarge ||= !touched;
      if (touched?.matrix.rows) yield touched;
    }
  }
  let rows = 0;
  let last: Dataset<Matrix> | undefined;
  for await (const part of parts()) {
    rows += part.matrix.rows;
    last = part;
  }
  if (isTooLarge || !last) return "undecided";
  const family = binaryFamily(logit);
  const smaller = new GlmObjective(
    rows > last.matrix.rows ? { ...last, matrix: streamed(rows, last.matrix, parts) } : last,
    { family, intercept: false, monitor: objective.monitor },
    { ...totalsOf(last, family), weight: rows },
  );
  const inner = await findDivergence(smaller, await newton(smaller, undefined, EXACT), depth + 1);
  if (typeof inner === "string") return inner === "complete" ? directions : inner;
  return inner.map((shares) => {
    const direction = new Float64Array(objective.layout.size);
    for (const [j, share] of shares.entries())
      if (Math.abs(share) > NEGLIGIBLE) addScaled(direction, share, directions[j]);
    return direction;
  });
}

/** The margins that some directions change, as rows that are all events; or nothing if they are too many. */
async function touchedMargins(part: Likelihood, directions: Float64Array[]): Promise<Dataset<Matrix> | undefined> {
  const { length } = directions;
  let sizes = new Float64Array(0);
  for (const direction of directions)
    sizes = (await part.margins(direction)).map((margin, k) => Math.max(Math.abs(margin), sizes[k] ?? 0));
  const touched = indicesWhere(sizes.length, (k) => sizes[k] > NEGLIGIBLE);
  if (touched.length * length > MOST_VALUES) return undefined;
  const data = new Float64Array(touched.length * length);
  for (const [j, direction] of directions.entries()) {
    pick(await part.margins(direction), touched).forEach((margin, k) => {
      if (Math.abs(margin) > ROUNDING) data[k * length + j] = margin;
    });
  }
  return { matrix: Dense.fromFlat(data, touched.length, length), outcomes: new Uint8Array(touched.length).fill(1) };
}

/**
 * A direction for each parameter that has lost all but a `share` of its curvature. All the other parameters make up for
 * it, later ones too, so that these directions span every one that has no curvature at all.
 */
async function flatDirections(objective: Likelihood, hessian: Float64Array, share: number): Promise<Float64Array[]> {
  const n = objective.layout.size;
  const atNull = await hessianAt(objective);
  const reference = Cholesky.damped(atNull, n);
  const factor = Cholesky.of(hessian, n, (j) => share * reference.squaredPivot(j));
  const sizes = tabulate(n, (j) => Math.sqrt(Math.abs(atNull[j * (n + 1)])));
  const { heldParameters } = objective;
  const directions: Float64Array[] = [];
  for (let j = 0; j < n; j++) {
    if (factor.squaredPivot(j) > 0 || heldParameters.includes(j)) continue;
    const direction = scale(factor.solve(hessian.subarray(j * n, (j + 1) * n)), -1);
    direction[j] = 1;
    const top = largest(direction.map((value, k) => value * sizes[k]));
    directions.push(direction.map((value, k) => (Math.abs(value) * sizes[k] > ROUNDING * top ? value : 0)));
  }
  return directions;
}

/**
 * For a model too large for its Hessian. `drift` is how far the parameters moved while the gap fell by several orders
 * of magnitude: next to nothing if the maximum is finite, and along a diverging direction if it is not.
 */
export async function judgeDrift(objective: Likelihood, drift: Float64Array): Promise<Divergence> {
  const [{ least, top }] = await marginRanges(objective, [drift]);
  if (top < 0.1) return [];
  if (least < -0.01 * top) return "undecided";
  const longest = largest(drift);
  return [drift.map((value) => (Math.abs(value) > 0.01 * longest ? value / top : 0))];
}

/** A function from a parameter's index to the size of the values, other than 0, that it multiplies. */
export async function parameterSizes({ layout, dataset, monitor }: Likelihood): Promise<(k: number) => number> {
  const { columns, coefficients } = layout;
  const { squares, fourths } = await columnMoments(dataset.matrix, dataset.weights, monitor);
  return (k) => (k < coefficients ? Math.sqrt(fourths[k % columns] / squares[k % columns]) : 1);
}

/** A parameter that moves its rows' linear predictors this far leaves them next to no loss. */
const FAR = 8;

/**
 * L-BFGS can throw parameters so far that no gradient is left to drift by. Where a level is one-sided, the signs of
 * those that are far out make a diverging direction, which the margins then prove.
 */
export async function judgeFarOut(objective: Likelihood, point: Float64Array): Promise<Float64Array[]> {
  const sizeAt = await parameterSizes(objective);
  const signs = point.map((value, k) => (Math.abs(value) * sizeAt(k) > FAR ? Math.sign(value) / sizeAt(k) : 0));
  const [{ least, top }] = await marginRanges(objective, [signs]);
  return top > NEGLIGIBLE && least > -NEGLIGIBLE * top ? [scale(signs, 1 / top)] : [];
}
