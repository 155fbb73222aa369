// Several close penalties of a path, solved on one working set and then checked in one pass over all columns.

import type { RowObjective } from "../objectives/objective.js";
import { minimize } from "./minimize.js";
import type { Solution, Solver, SolverOptions } from "./solver.js";
import { solveOnColumns } from "./subset.js";
import { evaluationAtEnd } from "./warm-start.js";
import { holdsAll, kktViolations, minimizeLasso, type ScreenedStart, workingSet } from "./working-set.js";

/** One penalty of a path: the objective with its ridge, and each parameter's lasso. */
export interface Stage {
  objective: RowObjective;
  lasso: Float64Array;
}

/**
 * Solves stages in turn, up to the first that needs a column from outside the set; or none, if no set is worth copying.
 * The rows must be in memory, and `earlier` is the solution before them. Only the last solution has a state to go on from.
 */
export async function solveStages(
  stages: Stage[],
  earlier: ScreenedStart,
  options: SolverOptions,
): Promise<Solution[]> {
  const { objective, lasso } = stages[stages.length - 1];
  const { coefficients } = objective.layout;
  const columns = workingSet(objective, kktViolations(objective, earlier, lasso), 0, earlier.subset);
  if (!columns) return [];

  const length = objective.family.predictors * objective.shape.rows;
  const residuals = new Float64Array(stages.length * length);
  const solutions: Solution[] = [];
  for (const [k, stage] of stages.entries()) {
    const solveKeepingResiduals: Solver["solve"] = async (copy, start, copyOptions) => {
      const keeping = copy.keepingResiduals();
      const part = await minimize(keeping, start, copyOptions);
      // L-BFGS usually ends at the point of its last pass.
      const known = evaluationAtEnd(keeping, part)?.residuals ?? (await keeping.evaluate(part.point)).residuals;
      residuals.set(known as Float64Array, k * length);
      return part;
    };
    const stageOptions = { ...options, lasso: stage.lasso };
    solutions.push(
      await solveOnColumns(solveKeepingResiduals, stage.objective, columns, solutions.at(-1) ?? earlier, stageOptions),
    );
  }

  const gradients = await objective.gradientsOf(residuals);
  const { lbfgs } = solutions[solutions.length - 1];
  for (const [k, stage] of stages.entries()) {
    const screened = { ...solutions[k], lbfgs, gradient: gradients.subarray(k * coefficients, (k + 1) * coefficients) };
    solutions[k] = screened;
    if (holdsAll(columns, kktViolations(objective, screened, stage.lasso), 1)) continue;
    return [
      ...solutions.slice(0, k),
      await minimizeLasso(stage.objective, screened, { ...options, lasso: stage.lasso }),
    ];
  }
  return solutions;
}
