// Chooses a method by the problem's shape and penalty. A sample only finds a start: all rows judge convergence.
import { sharesScore } from "../families/ordinal.js";
import { Cholesky } from "../linalg/cholesky.js";
import type { Objective } from "../objectives/objective.js";
import { costsOf, MOST_NEWTON_PARAMETERS, NEWTON_PARAMETERS } from "./costs.js";
import type { Goal, Solution } from "./goal.js";
import { StepMemory } from "./memory.js";
import { newton } from "./newton.js";
import { quasiNewton } from "./quasi-newton.js";
import { solveOnColumns } from "./subset.js";
import type { Preconditioning } from "./surveyor.js";
import { trailOf } from "./trail.js";

/** A Hessian below this cost takes under a millisecond. */
const CHEAP = 5e6;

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

/** The most numbers that the sketches of all predictors may hold. */
const SKETCH_ENTRIES = 2e7;

const DIAGONAL: Preconditioning = { cost: 2 };

/**
 * Begins with the best preconditioner that costs under ten passes, and may go on to the best of all that fit in
 * memory. From the cheapest: the diagonal, one sketch for all predictors, and one for each.
 */
function preconditioning(objective: Objective, goal: Goal): Preconditioning {
  const { pass, sketch, sketchRows } = costsOf(objective);
  const { columns, family } = objective;
  const counts = goal.lasso ? [] : family.kind === "multinomial" ? [1, family.predictors] : [family.predictors];
  const plans = counts
    .filter((count) => count * columns * columns <= SKETCH_ENTRIES)
    .map((count) => ({ sketchRows, isPooled: count < family.predictors, cost: 1 + (count * sketch) / pass }));
  const first = plans.findLast(({ cost }) => (cost - 1) * pass < Math.max(10 * pass, 20 * CHEAP)) ?? DIAGONAL;
  return { ...first, upgrade: plans.at(-1) === first ? undefined : plans.at(-1) };
}

/** A start from the optimum of a sample, with the curvature there, if the rows are many enough for that to pay. */
export async function sampledStart(
  objective: Objective,
): Promise<{ start?: Float64Array } & Pick<Preconditioning, "guide" | "isEven" | "fixed" | "memory">> {
  const { rows, held } = objective.dataset.matrix;
  const { columns, parameterCount } = objective;
  // Least squares has the same curvature everywhere, so its start may be rougher.
  const size = Math.max(
    2000,
    Math.min(500 * columns, objective.isQuadratic ? 10_000 : 25_000, rows / 12, held?.rows ?? rows),
  );
  // With fewer rows for each parameter, a sample's optimum is too far off to save a pass.
  if (rows < 4 * size || size < 25 * parameterCount) return {};
  const { sample, isEven } = await objective.sample(size);
  // The sample's optimum is itself off by a gap of parameters / rows, so there is no use in getting much closer.
  const goal = { tolerance: (0.1 * parameterCount) / size, maxIterations: 40, isSilent: true };

  // Sketches leave out how classes pull on each other. The sample's steps have learnt some of that, so they are kept.
  const memory = objective.family.predictors > 1 ? new StepMemory(costsOf(objective).pass / parameterCount) : undefined;
  const { point } = await quasiNewton(sample, undefined, goal, {
    ...preconditioning(sample, goal),
    isEven,
    memory,
  });
  if (!sharesScore(objective.family))
    return { start: point, isEven, memory, guide: (await sample.withCurvature(point)).curvature };
  // A sketch would miss how thresholds and slopes move together. The sample may miss a rare level, so Newton checks.
  const factor = Cholesky.damped((await sample.withHessian(point)).hessian, parameterCount);
  return { start: point, fixed: { apply: (gradient) => factor.solve(gradient), isReliable: false } };
}

/** The rows that a sketch's guide is taken from. */
const GUIDE_ROWS = 1500;

/** A guide for the first sketch, where a pass over all rows would cost much more. */
async function sampledGuide(
  objective: Objective,
  start = objective.nullPoint(),
): Promise<Pick<Preconditioning, "guide" | "isEven">> {
  const { rows, isSparse } = objective.dataset.matrix;
  if (isSparse || rows < 8 * GUIDE_ROWS) return {};
  const { sample, isEven } = await objective.sample(GUIDE_ROWS);
  return { isEven, guide: (await sample.withCurvature(start)).curvature };
}

/** L-BFGS, for as long as it is likely to be quicker than Newton's method. */
export async function approach(
  objective: Objective,
  given: Float64Array | undefined,
  goal: Goal,
  isChecked = false,
): Promise<Solution> {
  const plan = preconditioning(objective, goal);
  const { start = given, ...near } = given || goal.lasso ? {} : await sampledStart(objective);
  if (!near.guide && !near.fixed && plan.sketchRows && !trailOf(objective, goal.trails).descent)
    Object.assign(near, await sampledGuide(objective, start));
  const { pass, hessian } = costsOf(objective);
  const patience = objective.parameterCount <= MOST_NEWTON_PARAMETERS ? 20 + (PATIENCE * hessian) / pass : Infinity;
  return quasiNewton(
    objective,
    start,
    { ...goal, maxIterations: Math.min(goal.maxIterations, patience) },
    { ...plan, ...near, isChecked: isChecked || !!near.fixed },
  );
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
