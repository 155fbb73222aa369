import { dot, moved, scale } from "../core/vectors.js";
import { Cholesky } from "../linalg/cholesky.js";
import type { Evaluated, Objective } from "../objectives/glm.js";
import { lassoValue, minimizeLassoModel } from "./lasso.js";
import { backtrack, openingLength } from "./line-search.js";
import { allowedGap, begin, type Goal, reportIteration, type Solution, splitsCompletely } from "./solver.js";

/** A solution, with what the last iteration knew. Redundant parameters have 0 in the Hessian. */
export interface NewtonSolution extends Solution {
  hessian: Float64Array;
  /** Left out under a lasso. */
  factor: Cholesky | undefined;
  step: Float64Array;
}

type WithHessian = Evaluated & { hessian: Float64Array };

/** Below this relative gap, a decrement that has stopped falling is rounding error and not a lack of progress. */
const ROUNDING_GAP = 1e-10;

/** Where each column has this share that is its own, a step of least squares misses by under that share of the value. */
const CLEAR = 1e-4;
const CLEAR_ERROR = 1e-9;

/** Even under separation, where a step gains only a factor of e, the gap is gone long before this. */
const MOST_ITERATIONS = 200;

/** Sets the gradient and the Hessian's rows and columns to 0 for some parameters, so that no step moves them. */
function holdStill({ hessian, gradient }: WithHessian, parameters: readonly number[]): void {
  const n = gradient.length;
  // Curvature that has underflowed beside a slope that has not must not pass for an empty column.
  for (let j = 0; j < n; j++) hessian[j * n + j] ||= Math.abs(gradient[j]);
  for (const j of parameters) {
    gradient[j] = 0;
    for (let k = 0; k < n; k++) hessian[j * n + k] = hessian[k * n + j] = 0;
  }
}

/** Newton's method with the exact Hessian and a line search; with a lasso, proximal Newton. */
export async function newton(
  objective: Objective,
  start: Float64Array | undefined,
  goal: Goal,
): Promise<NewtonSolution> {
  const { lasso } = goal;
  const { isQuadratic, redundant } = objective;
  let current = await begin(objective, start, (point) => objective.withHessian(point));
  let factor: Cholesky | undefined;
  let leastGap = Infinity;
  let idle = 0;
  for (let iterations = 0; ; iterations++) {
    holdStill(current, redundant);
    const { point, gradient, hessian } = current;
    const value = current.value + lassoValue(lasso, point);
    const allowed = allowedGap(objective, goal.tolerance, value);
    if (!lasso && !(isQuadratic && factor)) factor = Cholesky.damped(hessian, point.length);
    const model = lasso && minimizeLassoModel(hessian, gradient, point, lasso, allowed / 1e3);
    const step = model ? moved(model.target, -1, point) : scale((factor as Cholesky).solve(gradient), -1);
    const target = model ? model.target : moved(point, 1, step);
    const slope = dot(gradient, step) + lassoValue(lasso, target) - lassoValue(lasso, point);
    const gap = Math.abs(slope) / (lasso ? 1 : 2);
    reportIteration(objective, goal, iterations, { point, value }, gap);

    idle = gap < 0.9 * leastGap ? 0 : idle + 1;
    leastGap = Math.min(leastGap, gap);
    const isRounding = (isQuadratic && !lasso) || gap <= allowedGap(objective, ROUNDING_GAP, value);
    const converged = model?.isExact !== false && (gap <= allowed || (idle >= 2 && isRounding));
    const here = { point, value, iterations, converged, hessian, factor, step };
    // A step that gains next to nothing is safe to take unseen, and doubles the correct digits.
    if (converged && isRounding && !isQuadratic) return { ...here, point: target, value: Math.max(value - gap, 0) };
    if (converged && (iterations > 0 || !isQuadratic)) return here;
    if (iterations >= Math.min(goal.maxIterations, MOST_ITERATIONS) || splitsCompletely(objective, goal, value))
      return here;

    if (isQuadratic) {
      const isClear = point.every((_, j) => factor && factor.squaredPivot(j) > CLEAR * hessian[j * (point.length + 1)]);
      if (isClear && CLEAR_ERROR * value < goal.tolerance * (value - gap))
        return { ...here, point: target, value: value - gap, iterations: iterations + 1, converged: true };
      // Further steps are iterative refinement, whose gains the value is too coarse to show.
      current = { ...(await objective.evaluate(target, true)), hessian };
      continue;
    }
    const first = iterations || start || lasso ? 1 : openingLength(objective, slope);
    const found = await backtrack({ value, slope, noise: 1e-13, lasso, first }, (length) => {
      const trial = length === 1 ? target : moved(point, length, step);
      return length === first ? objective.withHessian(trial) : objective.evaluate(trial, true);
    });
    if (!found) return { ...here, converged: isRounding };
    current =
      found.length === first ? (found.evaluated as WithHessian) : await objective.withHessian(found.evaluated.point);
  }
}
