import { dot, moved, scale } from "../core/vectors.js";
import type { Factorization } from "../linalg/cholesky.js";
import { dampedFactor, type SymmetricMatrix } from "../linalg/symmetric-matrix.js";
import type { NewtonEvaluation } from "../objectives/evaluation.js";
import { evaluateForNewton, inFull, type Objective } from "../objectives/objective.js";
import { lassoValue, minimizeLassoModel } from "./lasso.js";
import { backtrack, openingLength } from "./line-search.js";
import {
  allowedGap,
  evaluateStart,
  hasNoMinimum,
  reportIteration,
  type Solution,
  type SolverOptions,
} from "./solver.js";

/** A solution, with what the last iteration knew. Held parameters have 0 in the Hessian. */
export interface NewtonSolution extends Solution {
  hessian: SymmetricMatrix;
  /** Left out under a lasso. */
  factor: Factorization | undefined;
  step: Float64Array;
  /** What that step promised to gain. */
  gap: number;
}

/** Below this relative gap, a decrement that has stopped falling is rounding error and not a lack of progress. */
const ROUNDING_GAP = 1e-10;

/** Where earlier columns leave this share of each unexplained, a step of least squares misses by under that share of the value. */
const INDEPENDENT = 1e-4;
const INDEPENDENT_ERROR = 1e-9;

/** Even under separation, where a step gains only a factor of e, the gap is gone long before this. */
const MOST_ITERATIONS = 200;

/** After so many iterations without progress, the Hessian of nearly collinear columns has too few digits to steer by. */
const MOST_STALLS = 10;

/** Sets the gradient and the Hessian's rows and columns to 0 for some parameters, so that no step moves them. Returns the diagonal. */
function holdStill({ hessian, gradient }: NewtonEvaluation, parameters: readonly number[]): Float64Array {
  // Curvature that has underflowed beside a gradient that has not must not pass for an empty column.
  const diagonal = hessian.diagonal();
  const hasZero = diagonal.includes(0);
  if (hasZero) hessian.addToDiagonal(diagonal.map((value, j) => (value ? 0 : Math.abs(gradient[j]))));
  for (const j of parameters) {
    gradient[j] = 0;
    hessian.clear(j);
  }
  return hasZero || parameters.length > 0 ? hessian.diagonal() : diagonal;
}

/** Newton's method with the exact Hessian and a line search; with a lasso, proximal Newton. */
export async function newton(
  objective: Objective,
  start: Float64Array | undefined,
  options: SolverOptions,
): Promise<NewtonSolution> {
  const { lasso } = options;
  const { isQuadratic } = objective.family;
  const withHessian = async (point: Float64Array): Promise<NewtonEvaluation> =>
    lasso ? inFull(await objective.withHessian(point)) : evaluateForNewton(objective, point);
  let current = await evaluateStart(objective, start, withHessian);
  let factor: Factorization | undefined;
  let leastGap = Infinity;
  let stalls = 0;
  for (let iterations = 0; ; iterations++) {
    const diagonal = holdStill(current, objective.heldParameters);
    const { point, gradient, hessian } = current;
    const value = current.value + lassoValue(lasso, point);
    const allowed = allowedGap(objective, options.tolerance, value);
    if (!lasso && !(isQuadratic && factor)) factor = dampedFactor(hessian, diagonal);
    const model = lasso && minimizeLassoModel(hessian.dense, gradient, point, lasso, allowed / 1e3);
    const step = model ? moved(model.target, -1, point) : scale((factor as Factorization).solve(gradient), -1);
    const target = model ? model.target : moved(point, 1, step);
    const slope = dot(gradient, step) + lassoValue(lasso, target) - lassoValue(lasso, point);
    const gap = Math.abs(slope) / (lasso ? 1 : 2);
    reportIteration(objective, options, iterations, { point, value }, gap);

    stalls = gap < 0.9 * leastGap ? 0 : stalls + 1;
    leastGap = Math.min(leastGap, gap);
    const isRounding = (isQuadratic && !lasso) || gap <= allowedGap(objective, ROUNDING_GAP, value);
    const converged = model?.isExact !== false && (gap <= allowed || (stalls >= 2 && isRounding));
    const here = { point, value, iterations, converged, hessian, diagonal, factor, step, gap };
    // A step that gains next to nothing is safe to take unseen, and doubles the correct digits.
    if (converged && isRounding && !isQuadratic && !options.isWary)
      return { ...here, point: target, value: Math.max(value - gap, 0) };
    if (converged && (iterations > 0 || !isQuadratic)) return here;
    if (options.endsIfSingular && iterations === 0 && factor?.damping) return here;
    if (options.hasFallback && stalls >= MOST_STALLS && (lasso || factor?.damping) && objective.family.isConvex)
      return here;
    if (iterations >= Math.min(options.maxIterations, MOST_ITERATIONS) || hasNoMinimum(objective, options, value))
      return here;

    if (isQuadratic) {
      const isWellConditioned = point.every((_, j) => factor && factor.squaredPivot(j) > INDEPENDENT * diagonal[j]);
      if (isWellConditioned && INDEPENDENT_ERROR * value < options.tolerance * (value - gap))
        return { ...here, point: target, value: value - gap, iterations: iterations + 1, converged: true };
      // Further steps are iterative refinement, whose gains the value is too coarse to show.
      current = { ...(await objective.evaluate(target, true)), hessian };
      continue;
    }
    const firstLength = iterations || start || lasso ? 1 : openingLength(objective, slope);
    const found = await backtrack({ value, slope, noise: 1e-13, lasso, firstLength }, (length) => {
      const trial = length === 1 ? target : moved(point, length, step);
      return length === firstLength ? withHessian(trial) : objective.evaluate(trial, true);
    });
    if (!found) return { ...here, converged: isRounding };
    current =
      found.length === firstLength ? (found.evaluation as NewtonEvaluation) : await withHessian(found.evaluation.point);
  }
}
