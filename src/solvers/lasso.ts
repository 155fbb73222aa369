// The lasso term, Σ lasso[j] |point[j]|, and the quadratic model that Newton's method minimises with it.
import { addScaled, indicesWhere, pick, scale, tabulate, unitVector } from "../core/vectors.js";
import { Cholesky } from "../linalg/cholesky.js";
import { submatrix } from "../linalg/symmetric.js";
import { solverWorkspaces } from "../wasm/workspace-pool.js";

export function lassoValue(lasso: Float64Array | undefined, point: Float64Array): number {
  if (!lasso) return 0;
  let value = 0;
  for (let j = 0; j < point.length; j++) value += lasso[j] * Math.abs(point[j]);
  return value;
}

function softThreshold(value: number, threshold: number): number {
  return Math.abs(value) > threshold ? value - Math.sign(value) * threshold : 0;
}

/** The subgradient of least size, which is 0 exactly at the optimum. */
export function leastSubgradient(
  lasso: Float64Array | undefined,
  point: Float64Array,
  gradient: Float64Array,
): Float64Array {
  if (!lasso) return gradient;
  const least = gradient.slice();
  for (let j = 0; j < point.length; j++)
    least[j] = point[j] ? least[j] + Math.sign(point[j]) * lasso[j] : softThreshold(least[j], lasso[j]);
  return least;
}

const MOST_ROUNDS = 1000;
const SWEEPS_A_ROUND = 8;

/** A conditional variance below this share of the whole one has lost too many digits to steer by. */
const LEAST_VARIANCE = 1e-6;

/** Holding this share of the parameters at 0, one after another, costs about as much as a new factor. */
const MOST_HELD = 0.1;

/**
 * Moves x along the Newton step H⁻¹ descent. A penalised parameter that reaches 0 is held there, and the rest of the step is
 * conditioned on that, which takes one more solve and no new factor. Says whether none had to be held.
 */
function walkWithinOrthant(
  hessian: Float64Array,
  descent: Float64Array,
  x: Float64Array,
  lasso: Float64Array,
): boolean {
  const n = x.length;
  const workspace = solverWorkspaces.take();
  const factor = Cholesky.damped(hessian, n, workspace);
  const step = factor.solve(descent);
  /** For each held parameter: its covariances with all, given those held before it. */
  const held: { index: number; covariances: Float64Array }[] = [];
  let length: number;
  for (;;) {
    const reach = step.map((change, k) => (lasso[k] && change * x[k] < 0 ? -x[k] / change : Infinity));
    length = reach.reduce((least, value) => Math.min(least, value), 1);
    for (let k = 0; k < n; k++) x[k] = reach[k] <= length ? 0 : x[k] + length * step[k];
    const blocked = indicesWhere(n, (k) => reach[k] <= length);
    if (length === 1 || blocked.length !== 1 || held.length >= MOST_HELD * n) break;
    const [index] = blocked;
    const covariances = factor.solve(unitVector(n, index));
    const variance = covariances[index];
    for (const earlier of held) condition(covariances, earlier);
    if (factor.damping || !(covariances[index] > LEAST_VARIANCE * variance)) break;
    held.push({ index, covariances });
    condition(scale(step, 1 - length), { index, covariances });
  }
  solverWorkspaces.giveBack(workspace);
  return length === 1 && held.length === 0;
}

/** Sets one element of a vector to 0, and lets the others make up for it as their covariances with it say. */
function condition(vector: Float64Array, { index, covariances }: { index: number; covariances: Float64Array }): void {
  addScaled(vector, -vector[index] / covariances[index], covariances);
  vector[index] = 0;
}

/**
 * The x that minimises g·(x - point) + ½ (x - point)ᵀH(x - point) + lasso(x). Coordinate sweeps find which
 * parameters are not 0, and their signs. A linear solve then finishes those, however ill-conditioned they are.
 * It ends when a sweep after an exact solve gains less than `negligible`.
 */
export function minimizeLassoModel(
  hessian: Float64Array,
  gradient: Float64Array,
  point: Float64Array,
  lasso: Float64Array,
  negligible: number,
): { target: Float64Array; isExact: boolean } {
  const n = point.length;
  const x = point.slice();
  const modelGradient = gradient.slice();
  const move = (j: number, value: number): void => {
    if (value !== x[j]) addScaled(modelGradient, value - x[j], hessian.subarray(j * n, (j + 1) * n));
    x[j] = value;
  };

  const sweep = (): { gain: number; changed: boolean } => {
    let gain = 0;
    let changed = false;
    for (let j = 0; j < n; j++) {
      const curvature = Math.abs(hessian[j * n + j]);
      if (!curvature) continue;
      const value = softThreshold(x[j] - modelGradient[j] / curvature, lasso[j] / curvature);
      gain += (curvature * (value - x[j]) * (value - x[j])) / 2;
      changed ||= lasso[j] > 0 && Math.sign(value) !== Math.sign(x[j]);
      move(j, value);
    }
    return { gain, changed };
  };

  /** Heads for the optimum with the present signs. Says whether it got there with no parameter reaching 0. */
  const solveSupport = (): boolean => {
    const support = indicesWhere(n, (j) => x[j] !== 0 || !lasso[j]);
    const descent = tabulate(
      support.length,
      (k) => -modelGradient[support[k]] - Math.sign(x[support[k]]) * lasso[support[k]],
    );
    const end = pick(x, support);
    const isWhole = walkWithinOrthant(submatrix(hessian, n, support), descent, end, pick(lasso, support));
    for (let k = 0; k < support.length; k++) move(support[k], end[k]);
    return isWhole;
  };

  let isSolved = false;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    let { gain, changed } = sweep();
    if (isSolved && (!changed || gain <= negligible)) return { target: x, isExact: true };
    for (let k = 1; k < SWEEPS_A_ROUND && changed; k++) ({ changed } = sweep());
    isSolved = solveSupport();
    // A sweep could bring back the parameter that has just left, so first try to finish without it.
    for (let k = 0; k < round && !isSolved; k++) isSolved = solveSupport();
  }
  return { target: x, isExact: false };
}
