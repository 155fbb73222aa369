// Chooses among the solvers, by the problem's shape and penalty.

import { log } from "../core/elementary.js";
import { ExactPart } from "../objectives/curvature.js";
import type { GlmObjective } from "../objectives/glm.js";
import type { Objective, RowObjective } from "../objectives/objective.js";
import { costsOf, denseParameters } from "./costs.js";
import { dualAscent, suitsDual } from "./dual-ascent.js";
import { weakColumns } from "./flat-directions.js";
import { type LbfgsStart, lbfgs } from "./lbfgs.js";
import { type NewtonSolution, newton } from "./newton.js";
import { solvePastOutliers } from "./outliers.js";
import { passesForRowSpace, solveInRowSpace, startsInRowSpace } from "./row-space.js";
import { sampledPoint, sampledStart } from "./sampling.js";
import { EXACT, type Solution, type Solver, type SolverOptions, TIGHTEST } from "./solver.js";
import { solveOnColumns } from "./subset.js";
import { ELIMINATION, NEWTON, ROW_SPACE, SMALL_PASS } from "./tuning.js";
import { releaseWarmStart, type WarmStart } from "./warm-start.js";

/** Both costs are those of one Newton step's progress. */
const newtonSolver: Solver = {
  cost: (objective) => (denseParameters(objective) <= NEWTON.mostParameters ? costsOf(objective).hessian : Infinity),
  async solve(objective, start, options) {
    // Least squares is solved in one step from anywhere.
    const point =
      start || objective.family.isQuadratic ? start?.point : (await ownStart(objective, options, sampledPoint)).point;
    return withExactPartIfNeeded(
      objective,
      { ...(await newton(objective, point, { ...options, hasFallback: true })), lbfgs: start?.lbfgs },
      options,
    );
  },
};

/** There L-BFGS goes on from its last evaluation and preconditioner, while Newton's method would begin with a Hessian. */
const isOnRidgePath = ({ keepsState, lasso }: SolverOptions): boolean => !!keepsState && !lasso;

/** The passes of L-BFGS that one Hessian saves. */
function passesSaved(objective: RowObjective, options: SolverOptions): number {
  const { lasso, tolerance } = options;
  const { isStreamed, isSparse, columns } = objective.shape;
  const { streamed, denseLasso, sketched, largeFactor, leastSquares } = NEWTON.passesSaved;
  if (isStreamed) return streamed;
  if (objective.largeFactor) return largeFactor;
  if (isOnRidgePath(options)) return 0;
  if (isSparse) return sketched;
  if (lasso) return denseLasso;
  if (!objective.family.isQuadratic) return sketched;
  // Least squares needs just one Hessian, and each pass shrinks its gap by about the sketch's rows for each column.
  const passes = log(tolerance) / log(Math.min(columns / costsOf(objective).sketchRows, 0.5));
  return leastSquares * (passes - 1);
}

const lbfgsSolver: Solver = {
  cost(objective, options) {
    const cheap = isOnRidgePath(options) ? NEWTON.cheapOnPath : NEWTON.cheapHessian;
    return Math.max(cheap, passesSaved(objective, options) * costsOf(objective).pass);
  },
  async solve(objective, start, options) {
    const { pass, hessian } = costsOf(objective);
    let solution = await lbfgsWhileQuicker(objective, start, options);
    const hasNewton = denseParameters(objective) <= NEWTON.mostParametersOnRequest;
    if (!hasNewton || solution.iterations * pass < hessian)
      solution = await withExactPartIfNeeded(objective, solution, options);
    const { converged, iterations } = solution;
    // A long run is the one most likely to misjudge its gap, and an exact check then adds little to its cost.
    const isTrusted = converged && (iterations < NEWTON.longRun || iterations * pass < hessian);
    if (isTrusted || iterations >= options.maxIterations || !hasNewton) return solution;
    const finished = {
      ...(await finishByNewton(objective, solution, { ...options, hasFallback: true })),
      lbfgs: solution.lbfgs,
    };
    return withExactPartIfNeeded(objective, finished, options);
  },
};

/**
 * Where a run has stopped short among weakly penalised columns: L-BFGS from there, with their exact Gram matrix. Its steps
 * make up even for the digits that this matrix lacks.
 */
async function withExactPartIfNeeded(
  objective: RowObjective,
  earlier: Solution,
  options: SolverOptions,
): Promise<Solution> {
  const { converged, diagonal, value, point, iterations } = earlier;
  if (converged || !diagonal || iterations >= options.maxIterations) return earlier;
  const columns = weakColumns(objective, options, { value, diagonal });
  if (columns.length === 0) return earlier;
  releaseWarmStart(earlier);
  const rest = {
    ...options,
    maxIterations: Math.min(options.maxIterations - iterations, Math.max(EXACT.maxIterations, patienceOf(objective))),
  };
  const solution = await lbfgs(objective, { point, exactPart: new ExactPart(columns) }, { ...rest, keepsState: false });
  return { ...solution, iterations: iterations + solution.iterations };
}

/** L-BFGS on all columns, for as long as that is likely to be the quicker; and then the span of the rows. */
const rowSpaceSolver: Solver = {
  cost(objective, options) {
    if (startsInRowSpace(objective, options)) return 0;
    return passesForRowSpace(objective, options) < Infinity ? lbfgsSolver.cost(objective, options) : Infinity;
  },
  async solve(objective, start, options) {
    const solvers = { solve: objective.family.isQuadratic ? newtonSolver.solve : minimize, check: lbfgsSolver.solve };
    if (start?.spanned || startsInRowSpace(objective, options))
      return solveInRowSpace(solvers, objective, start, options);
    const patience = Math.ceil(ROW_SPACE.patience * passesForRowSpace(objective, options));
    const brief = { ...options, maxIterations: Math.min(options.maxIterations, patience) };
    const first = await lbfgsSolver.solve(objective, start, brief);
    const maxIterations = options.maxIterations - first.iterations;
    if (first.converged || maxIterations <= 0) return first;
    const solution = await solveInRowSpace(solvers, objective, first, { ...options, maxIterations });
    return { ...solution, iterations: first.iterations + solution.iterations };
  },
};

const dualSolver: Solver = {
  cost: (objective, options) => (suitsDual(objective, options) ? 0 : Infinity),
  async solve(objective, start, options) {
    if (start?.spanned) return rowSpaceSolver.solve(objective, start, options);
    releaseWarmStart(start);
    const dual = await dualAscent(objective, start?.point, options);
    const maxIterations = options.maxIterations - dual.iterations;
    if (dual.converged || maxIterations <= 0) return dual;
    const rest = dual.value < objective.nullLoss ? { point: dual.point } : start && { point: start.point };
    const primal = cheapestSolver(objective, options, [rowSpaceSolver, lbfgsSolver]);
    const solution = await primal.solve(objective, rest, { ...options, maxIterations });
    return { ...solution, iterations: dual.iterations + solution.iterations };
  },
};

/** Among equals the first is chosen. */
const SOLVERS = [rowSpaceSolver, lbfgsSolver, newtonSolver, dualSolver];

function cheapestSolver(objective: RowObjective, options: SolverOptions, solvers = SOLVERS): Solver {
  return solvers.reduce((best, other) =>
    other.cost(objective, options) < best.cost(objective, options) ? other : best,
  );
}

/** The same objective with its largest factor eliminated from the Hessian, if that pays. A lasso needs the whole Hessian. */
export async function withElimination(objective: GlmObjective): Promise<GlmObjective> {
  const { shape, family, layout } = objective;
  if (!shape.isSparse || layout.size < ELIMINATION.fewestParameters) return objective;
  const room = Math.floor((NEWTON.mostParametersOnRequest - layout.intercepts) / family.predictors);
  const fitsWhole = layout.size <= NEWTON.mostParameters;
  const eliminated = await objective.eliminating(
    fitsWhole ? Math.floor(layout.columns / 2) : Math.min(room, layout.columns - 1),
  );
  const { largeFactor } = eliminated;
  const cells = largeFactor ? family.predictors ** 2 * largeFactor.firstCell(largeFactor.levels) : Infinity;
  const pays = cells <= ELIMINATION.mostCells && costsOf(eliminated).hessian < costsOf(objective).hessian;
  return pays ? eliminated : objective;
}

/** Minimises the objective, with any lasso, over all its columns. */
export async function minimize(
  objective: RowObjective,
  start: WarmStart | undefined,
  options: SolverOptions,
): Promise<Solution> {
  const occupied = objective.largeFactor ? undefined : objective.occupiedColumns();
  if (occupied) return solveOnColumns(minimize, objective, occupied, start, options);
  const solver = cheapestSolver(objective, options);
  let last = await solver.solve(objective, start, options);
  return solvePastOutliers(objective, last, options, async (point, rest) => {
    releaseWarmStart(last);
    last = await solver.solve(objective, { point }, rest);
    return last;
  });
}

/** Minimises an objective without a lasso, and ends with a Newton step, so that the exact Hessian is at hand. */
export async function minimizeWithHessian(
  objective: RowObjective,
  options: SolverOptions,
  start?: Float64Array,
): Promise<NewtonSolution> {
  if (objective.family.isQuadratic) return newton(objective, undefined, options);
  const solution =
    cheapestSolver(objective, options) === newtonSolver
      ? await newton(objective, start ?? (await ownStart(objective, options, sampledPoint)).point, options)
      : await finishByNewton(
          objective,
          await lbfgsWhileQuicker(objective, start && { point: start }, { ...options, isChecked: true }),
          options,
        );
  return solvePastOutliers(objective, solution, options, (point, rest) => newton(objective, point, rest));
}

/** The start of a solver that was given none. */
async function ownStart(
  objective: RowObjective,
  { lasso, adjustStart }: SolverOptions,
  fromSample: (objective: RowObjective) => Promise<LbfgsStart>,
): Promise<LbfgsStart> {
  const start = lasso ? {} : await fromSample(objective);
  return adjustStart ? { ...start, point: adjustStart(start.point ?? objective.nullPoint()) } : start;
}

/** The iterations after which L-BFGS gives way to Newton's method, if that can take over. */
function patienceOf(objective: RowObjective): number {
  if (denseParameters(objective) > NEWTON.mostParametersOnRequest) return Infinity;
  const { pass, hessian } = costsOf(objective);
  return NEWTON.patience.iterations + (NEWTON.patience.hessians * hessian) / pass;
}

/** L-BFGS, for as long as it is likely to be quicker than Newton's method. */
async function lbfgsWhileQuicker(
  objective: RowObjective,
  start: WarmStart | undefined,
  options: SolverOptions,
): Promise<Solution> {
  const begin: LbfgsStart = start ?? (await ownStart(objective, options, sampledStart));
  return lbfgs(objective, begin, {
    ...options,
    maxIterations: Math.min(options.maxIterations, patienceOf(objective)),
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
