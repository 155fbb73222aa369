// Chooses a method by the problem's shape and penalty.
import type { Objective } from "../objectives/glm.js";
import { CHEAP, costsOf, MOST_NEWTON_PARAMETERS, NEWTON_PARAMETERS } from "./costs.js";
import { quasiNewton } from "./lbfgs.js";
import { newton } from "./newton.js";
import { sampledStart } from "./sampling.js";
import type { Goal, Solution } from "./solver.js";
import { solveOnColumns } from "./subset.js";

/** L-BFGS that has not converged by the time it has spent as much as this many Newton steps gives way to them. */
const PATIENCE = 3;
const LONG_RUN = 20;

/** Whether Newton's method alone is the quickest, given a good start. */
export function prefersNewton(objective: Objective, goal: Goal): boolean {
  const { pass, hessian } = costsOf(objective);
  const { parts, isSparse } = objective.dataset.matrix;
  // Reading batches again costs far more than a pass in memory, and Newton's method needs the fewest passes. Under a
  // lasso L-BFGS has only the diagonal, which does little for dense columns.
  const passes = parts ? 50 : goal.lasso && !isSparse ? 9 : 0.5;
  return objective.parameterCount <= NEWTON_PARAMETERS && (hessian < CHEAP || hessian < passes * pass);
}

/** L-BFGS, for as long as it is likely to be quicker than Newton's method. */
export async function approach(objective: Objective, start: Float64Array | undefined, goal: Goal): Promise<Solution> {
  const head = start || goal.lasso ? { start } : await sampledStart(objective);
  const { pass, hessian } = costsOf(objective);
  const patience = objective.parameterCount <= MOST_NEWTON_PARAMETERS ? 20 + (PATIENCE * hessian) / pass : Infinity;
  return quasiNewton(objective, head, {
    ...goal,
    maxIterations: Math.min(goal.maxIterations, patience),
    isChecked: goal.isChecked || !!head.fixed,
  });
}

/** Newton's method from where another ended, within the iterations that are left. */
export async function finishByNewton(objective: Objective, earlier: Solution, goal: Goal): ReturnType<typeof newton> {
  const maxIterations = goal.maxIterations - earlier.iterations;
  const solution = await newton(objective, earlier.point, { ...goal, maxIterations });
  return { ...solution, iterations: earlier.iterations + solution.iterations };
}

/** Minimises the objective, with any lasso, over all its columns. */
export async function minimize(objective: Objective, start: Float64Array | undefined, goal: Goal): Promise<Solution> {
  const occupied = objective.dataset.matrix.occupiedColumns?.();
  if (occupied) return solveOnColumns(minimize, objective, occupied, start, goal);
  if (prefersNewton(objective, goal)) {
    return newton(objective, start ?? (goal.lasso ? undefined : (await sampledStart(objective)).start), goal);
  }
  const solution = await approach(objective, start, goal);
  // A long run is the one most likely to misjudge its gap, and an exact check then adds little to its cost.
  const { pass, hessian } = costsOf(objective);
  const isTrusted = solution.converged && (solution.iterations < LONG_RUN || solution.iterations * pass < hessian);
  const isFinal =
    isTrusted || solution.iterations >= goal.maxIterations || objective.parameterCount > MOST_NEWTON_PARAMETERS;
  return isFinal ? solution : finishByNewton(objective, solution, goal);
}
