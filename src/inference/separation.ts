// Whether a categorical model's likelihood has a finite maximum. It has none exactly when some direction makes no
// margin worse and some margin better (Albert and Anderson 1984).
import { addScaled, largest, scale } from "../core/vectors.js";
import { binaryFamily } from "../families/single.js";
import { Cholesky } from "../linalg/cholesky.js";
import { Dense } from "../matrix/dense.js";
import { columnMoments } from "../matrix/moments.js";
import { Objective } from "../objectives/objective.js";
import { splitsCompletely, TIGHTEST } from "../solvers/goal.js";
import { type NewtonSolution, newton } from "../solvers/newton.js";

/** A basis of the directions in which parameters can diverge, each with a largest margin of 1. */
export type Divergence = Float64Array[] | "complete" | "undecided";

/** A direction is flat when its curvature has fallen to this share of what it is without slopes. */
const FLAT = 1e-6;

/** A margin below this, along a direction whose largest is 1, is what is left of the solver's error. */
export const NEGLIGIBLE = 1e-6;

const MOST_DEPTH = 8;
const MOST_VALUES = 5e7;

/**
 * The gradient is a sum of the margins' normals with positive multipliers, and an exact Newton step changes those
 * multipliers so that the sum is 0. If they stay positive, no direction can improve all margins (Stiemke's lemma).
 * A logit's or softmax's multiplier falls by a share of at most twice the largest move of a margin, and no other
 * model's by a thousand times that move.
 */
export async function provesOverlap(objective: Objective, { step }: NewtonSolution): Promise<boolean> {
  const { kind, link } = objective.family;
  return largest(await objective.margins(step)) < (kind !== "ordinal" && link === "logit" ? 0.25 : 1e-3);
}

/**
 * For a solution at the tightest tolerance. Divergence is only possible along the directions that have gone flat, and
 * those touch only the margins that are fitted perfectly. Whether these margins can all grow at once is the same
 * question for a smaller binary model, which serves in place of a linear program.
 */
export async function findDivergence(objective: Objective, solution: NewtonSolution, depth = 0): Promise<Divergence> {
  if (splitsCompletely(objective, {}, solution.value)) return "complete";
  if (!solution.converged || depth > MOST_DEPTH) return "undecided";
  const flat = await flatDirections(objective, solution.hessian);
  const touched = new Map<number, number>();
  const entries: { rows: number[]; values: number[] }[] = [];
  const directions: Float64Array[] = [];
  for (const direction of flat) {
    const margins = await objective.margins(direction);
    const top = largest(margins);
    if (!(top > 0)) continue;
    const entry: (typeof entries)[number] = { rows: [], values: [] };
    margins.forEach((margin, k) => {
      if (Math.abs(margin) <= NEGLIGIBLE * top) return;
      if (!touched.has(k)) touched.set(k, touched.size);
      entry.rows.push(touched.get(k) as number);
      entry.values.push(margin / top);
    });
    entries.push(entry);
    directions.push(scale(direction, 1 / top));
    if (touched.size * entries.length > MOST_VALUES || touched.size > MOST_VALUES / 10) return "undecided";
  }
  if (!directions.length) return [];

  const data = new Float64Array(touched.size * entries.length);
  entries.forEach(({ rows, values }, j) => {
    for (let k = 0; k < rows.length; k++) data[rows[k] * entries.length + j] = values[k];
  });
  const smaller = new Objective(
    { matrix: Dense.fromFlat(data, touched.size, entries.length), outcomes: new Uint8Array(touched.size).fill(1) },
    { family: binaryFamily("logit"), intercept: false, monitor: objective.monitor },
  );
  const inner = await findDivergence(
    smaller,
    await newton(smaller, undefined, { tolerance: TIGHTEST, maxIterations: Infinity }),
    depth + 1,
  );
  if (typeof inner === "string") return inner === "complete" ? directions : inner;
  return inner.map((shares) => {
    const direction = new Float64Array(objective.parameterCount);
    for (const [j, share] of shares.entries())
      if (Math.abs(share) > NEGLIGIBLE) addScaled(direction, share, directions[j]);
    return direction;
  });
}

async function flatDirections(objective: Objective, hessian: Float64Array): Promise<Float64Array[]> {
  const n = objective.parameterCount;
  const { hessian: atNull } = await objective.withHessian(objective.nullPoint());
  const reference = Cholesky.damped(atNull, n);
  const factor = Cholesky.of(hessian, n, (j) => FLAT * reference.squaredPivot(j));
  const sizes = new Float64Array(n).map((_, j) => Math.sqrt(Math.abs(atNull[j * (n + 1)])));
  const redundant = new Set(objective.redundant);
  const directions: Float64Array[] = [];
  for (let j = 0; j < n; j++) {
    if (factor.squaredPivot(j) > 0 || redundant.has(j)) continue;
    const direction = factor.nullVector(j);
    const top = largest(direction.map((value, k) => value * sizes[k]));
    directions.push(direction.map((value, k) => (Math.abs(value) * sizes[k] > NEGLIGIBLE * top ? value : 0)));
  }
  return directions;
}

/**
 * For a model too large for its Hessian. `drift` is how far the parameters moved while the gap fell by several orders
 * of magnitude: next to nothing if the maximum is finite, and along a diverging direction if it is not.
 */
export async function judgeDrift(objective: Objective, drift: Float64Array): Promise<Divergence> {
  const margins = await objective.margins(drift);
  const top = largest(margins);
  if (top < 0.1) return [];
  if (margins.some((margin) => margin < -0.01 * top)) return "undecided";
  const longest = largest(drift);
  return [drift.map((value) => (Math.abs(value) > 0.01 * longest ? value / top : 0))];
}

/** A function from a parameter's place to the size of the values, other than 0, that it multiplies. */
export async function parameterSizes({ columns, slopes, dataset, monitor }: Objective): Promise<(k: number) => number> {
  const { squares, fourths } = await columnMoments(dataset.matrix, dataset.weights, monitor);
  return (k) => (k < slopes ? Math.sqrt(fourths[k % columns] / squares[k % columns]) : 1);
}

/** A parameter that moves its rows' scores this far leaves them next to no loss. */
const FAR = 8;

/**
 * L-BFGS can throw parameters so far that no gradient is left to drift by. Where a level is one-sided, the signs of
 * those that are far out make a diverging direction, which the margins then prove.
 */
export async function judgeFarOut(objective: Objective, point: Float64Array): Promise<Float64Array[]> {
  const sizeAt = await parameterSizes(objective);
  const signs = point.map((value, k) => (Math.abs(value) * sizeAt(k) > FAR ? Math.sign(value) / sizeAt(k) : 0));
  const margins = await objective.margins(signs);
  const top = largest(margins);
  return top > NEGLIGIBLE && margins.every((margin) => margin > -NEGLIGIBLE * top) ? [scale(signs, 1 / top)] : [];
}
