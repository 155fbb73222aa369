import { dot, moved } from "../core/vectors.js";
import { Cholesky } from "../linalg/cholesky.js";
import type { PointEvaluation } from "../objectives/evaluation.js";
import type { Objective } from "../objectives/objective.js";
import { reportIteration, type Solution, type SolverOptions } from "./solver.js";

/** A decrement at which the estimates have about ten digits. */
const SETTLED = 1e-21;
const MOST_ITERATIONS = 1000;

/** The range in which a secant's step length is trusted. */
const SECANT = { shortest: 0.1, longest: 4 };

/**
 * Finds a root of an objective's gradient, and needs no value to fall. Its Hessian may leave out a part of the gradient's
 * derivative, so a step's length comes from the last one's secant (Barzilai and Borwein 1988), and is halved while it
 * overshoots.
 */
export async function fisherScoring(
  objective: Objective,
  start: Float64Array,
  options: SolverOptions,
): Promise<Solution> {
  let current = await objective.withHessian(start);
  let earlier: PointEvaluation | undefined;
  for (let iterations = 0; ; iterations++) {
    const { point, value, gradient, hessian } = current;
    const factor = Cholesky.damped(hessian, point.length);
    const step = factor.solve(gradient);
    const decrement = dot(gradient, step);
    const here = { point, value, iterations, converged: decrement < SETTLED && value < Infinity };
    reportIteration(objective, options, iterations, here, decrement);
    if (here.converged || iterations >= Math.min(options.maxIterations, MOST_ITERATIONS)) return here;
    let length = 1;
    if (earlier) {
      const change = moved(gradient, -1, earlier.gradient);
      const secant = dot(moved(point, -1, earlier.point), change) / dot(change, factor.solve(change));
      if (secant > SECANT.shortest) length = Math.min(secant, SECANT.longest);
    }
    earlier = current;
    for (; ; length /= 2) {
      if (length < 1e-20) return here;
      current = await objective.withHessian(moved(point, -length, step));
      if (current.value < Infinity && dot(current.gradient, step) > -decrement / 2) break;
    }
  }
}
