// Chooses among the solvers, by the problem's shape and penalty.

import type { Objective, RowObjective } from "../objectives/objective.js";
import { costsOf } from "./costs.js";
import { type LbfgsStart, lbfgs } from "./lbfgs.js";
import { type NewtonSolution, newton } from "./newton.js";
import { sampledStart } from "./sampling.js";
import { type Solution, type Solver, type SolverOptions, TIGHTEST } from "./solver.js";
import { solveOnColumns } from "./subset.js";
import { NEWTON, SMALL_PASS } from "./tuning.js";
import type { WarmStart } from "./warm-start.js";

/** Both costs are those of one Newton step's progress. */
const newtonSolver: Solver = {
  cost: (objective) => (objective.layout.size <= NEWTON.mostParameters ? costsOf(objective).hessian : Infinity),
  async solve(objective, start, options) {
    const point = start?.point ?? (options.lasso ? undefined : (await sampledStart(objective)).point);
    return { ...(await newton(objective, point, options)), lbfgs: start?.lbfgs };
  },
};

const lbfgsSolver: Solver = {
  cost(objective, { lasso }) {
    const { isStreamed, isSparse } = objective.shape;
    const { streamed, denseLasso, sketched } = NEWTON.passesSaved;
    const passes = isStreamed ? streamed : lasso && !isSparse ? denseLasso : sketched;
    return Math.max(NEWTON.cheapHessian, passes * costsOf(objective).pass);
  },
  async solve(objective, start, options) {
    const solution = await lbfgsWhileQuicker(objective, start, options);
    const { converged, iterations } = solution;
    // A long run is the one most likely to misjudge its gap, and an exact check then adds little to its cost.
    const { pass, hessian } = costsOf(objective);
    const isTrusted = converged && (iterations < NEWTON.longRun || iterations * pass < hessian);
    if (isTrusted || iterations >= options.maxIterations || objective.layout.size > NEWTON.mostParametersOnRequest) {
      return solution;
    }
    return { ...(await finishByNewton(objective, solution, options)), lbfgs: solution.lbfgs };
  },
};

/** Among equals the first is chosen. */
const SOLVERS = [lbfgsSolver, newtonSolver];

function cheapestSolver(objective: RowObjective, options: SolverOptions): Solver {
  return SOLVERS.reduce((best, other) =>
    other.cost(objective, options) < best.cost(objective, options) ? other : best,
  );
}

/** Minimises the objective, with any lasso, over all its columns. */
export function minimize(
  objective: RowObjective,
  start: WarmStart | undefined,
  options: SolverOptions,
): Promise<Solution> {
  const occupied = objective.occupiedColumns();
  if (occupied) return solveOnColumns(minimize, objective, occupied, start, options);
  return cheapestSolver(objective, options).solve(objective, start, options);
}

/** Minimises an objective without a lasso, and ends with a Newton step, so that the exact Hessian is at hand. */
export async function minimizeWithHessian(objective: RowObjective, options: SolverOptions): Promise<NewtonSolution> {
  if (objective.family.isQuadratic) return newton(objective, undefined, options);
  if (cheapestSolver(objective, options) === newtonSolver) {
    return newton(objective, (await sampledStart(objective)).point, options);
  }
  return finishByNewton(
    objective,
    await lbfgsWhileQuicker(objective, undefined, { ...options, isChecked: true }),
    options,
  );
}

/** L-BFGS, for as long as it is likely to be quicker than Newton's method. */
export async function lbfgsWhileQuicker(
  objective: RowObjective,
  start: WarmStart | undefined,
  options: SolverOptions,
): Promise<Solution> {
  const begin: LbfgsStart = start ?? (options.lasso ? {} : await sampledStart(objective));
  const { pass, hessian } = costsOf(objective);
  const { iterations, hessians } = NEWTON.patience;
  const patience =
    objective.layout.size <= NEWTON.mostParametersOnRequest ? iterations + (hessians * hessian) / pass : Infinity;
  return lbfgs(objective, begin, {
    ...options,
    maxIterations: Math.min(options.maxIterations, patience),
    isChecked: options.isChecked || !!begin.preconditioner,
  });
}

/** Newton's method from where another solver ended, within the iterations that are left. */
export async function finishByNewton(
  objective: Objective,
  earlier: Solution,
  options: SolverOptions,
): Promise<NewtonSolution> {
  const maxIterations = options.maxIterations - earlier.iterations;
  const solution = await newton(objective, earlier.point, { ...options, maxIterations });
  return { ...solution, iterations: earlier.iterations + solution.iterations };
}

/**
 * The default options. A gap g leaves an estimate at most √(2 n g) standard errors off, so a tolerance of 1e-5 / n keeps
 * that below a hundredth. A small fit goes on until the digits run out.
 */
export function solverOptionsFor(
  objective: RowObjective,
  cases: number,
  { tolerance, maxIterations = 10_000 }: Partial<Record<"tolerance" | "maxIterations", number | undefined>>,
): SolverOptions {
  const { pass, hessian } = costsOf(objective);
  const isSmall = pass < SMALL_PASS && Math.min(hessian / 50, 10 * pass) < SMALL_PASS;
  const usual = isSmall ? TIGHTEST : Math.min(1e-10, 1e-5 / Math.max(objective.shape.rows, cases));
  return { tolerance: tolerance ?? usual, maxIterations };
}
