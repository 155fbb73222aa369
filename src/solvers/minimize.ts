// Chooses a method by the problem's shape and penalty. A sample only finds a start: all rows judge convergence.
import { sharesScore } from "../families/ordinal.js";
import { Cholesky } from "../linalg/cholesky.js";
import type { Objective } from "../objectives/objective.js";
import { costsOf, NEWTON_PARAMETERS } from "./costs.js";
import type { Goal, Solution } from "./goal.js";
import { newton } from "./newton.js";
import { type Preconditioning, quasiNewton } from "./quasi-newton.js";

/** A Hessian below this cost takes under a millisecond. */
const CHEAP = 5e6;

/** L-BFGS that has not converged by the time it has spent as much as this many Newton steps gives way to them. */
const PATIENCE = 6;

/** Whether Newton's method alone is the quickest, given a good start. */
export function prefersNewton(objective: Objective, goal: Goal): boolean {
  const { pass, hessian } = costsOf(objective);
  const passes = goal.lasso ? (objective.isQuadratic ? 10 : 8) : 0.5;
  return objective.parameterCount <= NEWTON_PARAMETERS && (hessian < CHEAP || hessian < passes * pass);
}

function preconditioning(objective: Objective, goal: Goal): Preconditioning {
  const { pass, sketch, sketchRows } = costsOf(objective);
  const entries = objective.slopes * objective.columns;
  const pays = sketch < Math.max(40 * pass, 20 * CHEAP) && entries < 2e7;
  return pays && !goal.lasso ? { sketchRows, cost: 1 + sketch / pass } : { cost: 2 };
}

/** A start from the optimum of a sample, with the curvature there, if the rows are many enough for that to pay. */
export async function sampledStart(
  objective: Objective,
): Promise<{ start?: Float64Array } & Pick<Preconditioning, "guide" | "isEven" | "fixed">> {
  const { rows } = objective.dataset.matrix;
  const { columns, parameterCount } = objective;
  const size = Math.max(2000, Math.min(500 * columns, 25_000, rows / 12));
  // With fewer rows for each parameter, a sample's optimum is too far off to save a pass.
  if (rows < 4 * size || size < 25 * parameterCount) return {};
  const { sample, isEven } = await objective.sample(size);
  // The sample's optimum is itself off by a gap of parameters / rows, so there is no use in getting much closer.
  const goal = { tolerance: (0.1 * parameterCount) / size, maxIterations: 40 };
  const { point } = await quasiNewton(sample, undefined, goal, { ...preconditioning(sample, goal), isEven });
  if (!sharesScore(objective.family))
    return { start: point, isEven, guide: (await sample.withCurvature(point)).curvature };
  // A sketch would miss how thresholds and slopes move together. The sample may miss a rare level, so Newton checks.
  const factor = Cholesky.damped((await sample.withHessian(point)).hessian, parameterCount);
  return { start: point, fixed: { apply: (gradient) => factor.solve(gradient), isReliable: false } };
}

/** L-BFGS, for as long as it is likely to be quicker than Newton's method. */
export async function approach(
  objective: Objective,
  given: Float64Array | undefined,
  goal: Goal,
  isChecked = false,
): Promise<Solution> {
  const { start = given, ...near } = given || goal.lasso ? {} : await sampledStart(objective);
  const { pass, hessian } = costsOf(objective);
  const patience = objective.parameterCount <= NEWTON_PARAMETERS ? 20 + (PATIENCE * hessian) / pass : Infinity;
  const limited = { ...goal, maxIterations: Math.min(goal.maxIterations, patience) };
  return quasiNewton(objective, start, limited, {
    ...preconditioning(objective, goal),
    ...near,
    isChecked: isChecked || !!near.fixed,
  });
}

/** Newton's method from where another method ended, within the iterations that are left. */
export async function finishByNewton(objective: Objective, earlier: Solution, goal: Goal): ReturnType<typeof newton> {
  const solution = await newton(objective, earlier.point, {
    ...goal,
    maxIterations: goal.maxIterations - earlier.iterations,
  });
  return { ...solution, iterations: earlier.iterations + solution.iterations };
}

/** Minimises the objective, with any lasso, over all its columns. */
export async function minimize(objective: Objective, start: Float64Array | undefined, goal: Goal): Promise<Solution> {
  if (prefersNewton(objective, goal))
    return newton(objective, start ?? (goal.lasso ? undefined : (await sampledStart(objective)).start), goal);
  const solution = await approach(objective, start, goal);
  const isFinal =
    solution.converged || solution.iterations >= goal.maxIterations || objective.parameterCount > NEWTON_PARAMETERS;
  return isFinal ? solution : finishByNewton(objective, solution, goal);
}
