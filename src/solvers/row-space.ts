// A ridge on dense rows with more columns than rows, where iterations on all columns are slow. In the span of the rows, passes
// are cheaper, and Gram matrices and Hessians are small enough to form.

import type { RowObjective } from "../objectives/objective.js";
import { costsOf } from "./costs.js";
import type { Solution, Solver, SolverOptions } from "./solver.js";
import { ROW_SPACE } from "./tuning.js";
import { releaseWarmStart, type WarmStart } from "./warm-start.js";

/** Rounding may hide a small gain from the kernel matrix. Unless the tolerance is loose, the columns themselves must bound it. */
const CHECKED_GAP = 1e-9;
const UNCHECKED_TOLERANCE = 1e-4;

/** The iterations on all columns that cost as much as finding the span of the rows, and a Gram matrix there; or Infinity, if that cannot serve. */
export function passesForRowSpace(objective: RowObjective, { lasso, observe }: SolverOptions): number {
  const { rows, columns, stored, isSparse, isStreamed } = objective.shape;
  const isWide = !isSparse && !isStreamed && columns > ROW_SPACE.columnsPerRow * rows;
  const fits = rows <= ROW_SPACE.mostRows && stored <= ROW_SPACE.mostValues;
  if (!isWide || !fits || lasso || observe || !objective.ridge || objective.ridge.includes(0)) return Infinity;
  const factors = objective.family.predictors * rows * rows * rows;
  return (stored * (rows / 2 + ROW_SPACE.copyCost) + factors) / costsOf(objective).pass;
}

/** Whether the fit is one of a path, whose many fits are sure to repay the span. */
export function startsInRowSpace(objective: RowObjective, options: SolverOptions): boolean {
  const { rows, columns } = objective.shape;
  const { columnsPerRow, passes } = ROW_SPACE.path;
  return !!options.keepsState && columns > columnsPerRow * rows && passesForRowSpace(objective, options) < passes;
}

/** Solves in the span of the rows, which it takes over from the start if that has it. `check` then goes on from there, on all columns. */
export async function solveInRowSpace(
  { solve, check }: Record<"solve" | "check", Solver["solve"]>,
  objective: RowObjective,
  start: WarmStart | undefined,
  options: SolverOptions,
): Promise<Solution> {
  const earlier = start?.spanned?.space.whole.sharesMatrixWith(objective) ? start.spanned : undefined;
  if (!earlier) releaseWarmStart(start);
  const space = earlier?.space ?? (await objective.rowSpace());
  const begin = earlier?.solution ?? (start && { point: space.fromWhole(start.point) });
  const solution = await solve(space.objectiveFor(objective), begin, options);
  const point = space.toWhole(solution.point);
  const spanned = options.keepsState ? { space, solution } : undefined;
  if (solution.converged && options.tolerance >= UNCHECKED_TOLERANCE)
    return { point, value: solution.value, iterations: solution.iterations, converged: true, spanned };
  const checked = await check(
    objective,
    { point },
    {
      ...options,
      tolerance: solution.converged ? Math.max(options.tolerance, CHECKED_GAP) : options.tolerance,
      maxIterations: options.maxIterations - solution.iterations,
      keepsState: false,
    },
  );
  const iterations = solution.iterations + checked.iterations;
  return { ...checked, iterations, spanned };
}
