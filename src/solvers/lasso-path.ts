// Several close penalties of a path, solved on one working set and then checked in one pass over all columns.

import { scale } from "../core/vectors.js";
import { rowSums } from "../matrix/passes.js";
import type { Objective } from "../objectives/glm.js";
import { minimize } from "./minimize.js";
import type { Goal } from "./solver.js";
import { solveOnColumns } from "./subset.js";
import { descentOn } from "./warm-start.js";
import { holdsAll, type LassoSolution, minimizeLasso, type Screened, urgencies, workingSet } from "./working-set.js";

/** One penalty of a path: the objective with its ridge, and each parameter's lasso. */
export interface Stage {
  objective: Objective;
  lasso: Float64Array;
}

/**
 * Solves stages in turn, up to the first that needs a column from outside the set; or none, if no set is worth copying.
 * The matrix must be in memory, and `earlier` is the solution before them.
 */
export async function solveStages(stages: Stage[], earlier: Screened, goal: Goal): Promise<LassoSolution[]> {
  const { objective, lasso } = stages[stages.length - 1];
  const { dataset, family, totals, slopes, monitor } = objective;
  const columns = workingSet(objective, urgencies(objective, earlier, lasso), 0, goal.trail);
  if (!columns) return [];
  const solutions: LassoSolution[] = [];
  const length = family.predictors * dataset.matrix.rows;
  const residuals = new Float64Array(stages.length * length);
  for (const [k, stage] of stages.entries()) {
    const solve: typeof minimize = async (smaller, start, own) => {
      const part = await minimize(smaller, start, own);
      // L-BFGS usually ends at the point of its last pass, which has then left the residuals.
      if (part.point === start || !part.converged || descentOn(smaller, goal.trail)?.evaluated.point !== part.point)
        await smaller.evaluate(part.point);
      return part;
    };
    const recording = stage.objective.with({ residuals: residuals.subarray(k * length) });
    const { point } = solutions[k - 1] ?? earlier;
    solutions.push(await solveOnColumns(solve, recording, columns, point, { ...goal, lasso: stage.lasso }));
  }
  const gradients = scale(await rowSums(dataset.matrix, residuals, monitor), 1 / totals.weight);
  for (const [k, solution] of solutions.entries()) {
    const stage = stages[k];
    solution.screened = { point: solution.point, gradient: gradients.subarray(k * slopes, (k + 1) * slopes) };
    if (!holdsAll(columns, urgencies(objective, solution.screened, stage.lasso), 1))
      return [
        ...solutions.slice(0, k),
        await minimizeLasso(stage.objective, solution, { ...goal, lasso: stage.lasso }),
      ];
  }
  return solutions;
}
