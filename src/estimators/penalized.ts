import { type Problem, solverOptionsOf } from "../problem/problem.js";
import type { Solution, SolverOptions } from "../solvers/solver.js";
import { type Estimation, type Estimator, type Fit, stoppedWarning } from "./estimator.js";
import type { PenalizedLoss } from "./penalized-loss.js";
import { solveFromStart } from "./penalized-start.js";
import { isPenalized, type Penalty } from "./penalty.js";
import { standardizationOf } from "./standardization.js";

/** The optimum of the loss with a ridge, a lasso or both. */
export const penalizedEstimator: Estimator = {
  appliesTo: ({ penalty }) => isPenalized(penalty),
  fit: (estimation) => fitPenalized(estimation, solverOptionsOf(estimation.problem)),
};

/** The penalised fit, with the given options for its solver. */
export async function fitPenalized(
  { problem, penalty, penalizedLoss, recorder, start }: Estimation,
  options: SolverOptions,
): Promise<Fit> {
  const loss = await penalizedLoss();
  const observe = recorder?.observer((point) => loss.toUser(point));
  const warm = start && (await solveFromStart(loss, penalty, options, start));
  return penalizedFit(problem, loss, penalty, warm ?? (await loss.solve(penalty, { ...options, observe })));
}

/** A penalised solution as a fit. */
export async function penalizedFit(
  problem: Problem,
  loss: PenalizedLoss,
  penalty: Penalty,
  solution: Solution,
): Promise<Fit> {
  const { l1, l2 } = penalty;
  const { value, iterations, converged } = solution;
  return {
    problem,
    point: loss.toUser(await loss.reported(penalty, solution)),
    value,
    iterations,
    status: converged ? "converged" : "stopped",
    penalty: { l1, l2, standardize: standardizationOf(problem) },
    warnings: converged ? [] : [stoppedWarning(iterations)],
  };
}
