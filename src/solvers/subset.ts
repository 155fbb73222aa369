import { pick } from "../core/vectors.js";
import type { RowObjective } from "../objectives/objective.js";
import type { Solution, Solver, SolverOptions } from "./solver.js";
import type { WarmStart } from "./warm-start.js";

/** Solves on a copy of some columns, with the coefficients of all others at 0. */
export async function solveOnColumns(
  solve: Solver["solve"],
  objective: RowObjective,
  columns: Int32Array,
  start: WarmStart | undefined,
  options: SolverOptions,
): Promise<Solution> {
  const indices = objective.layout.indicesOfSubset(columns);
  const expand = (part: Float64Array): Float64Array => {
    const point = new Float64Array(objective.layout.size);
    for (let k = 0; k < indices.length; k++) point[indices[k]] = part[k];
    return point;
  };
  const earlier = start?.subset;
  const isSame =
    earlier?.whole.sharesMatrixWith(objective) &&
    earlier.columns.length === columns.length &&
    earlier.columns.every((j, k) => j === columns[k]);
  const copy = objective.onColumns(columns, isSame ? earlier?.copy : undefined);
  const { lasso, observe } = options;
  const { point, value, iterations, converged, lbfgs } = await solve(
    copy,
    start && { point: pick(start.point, indices), lbfgs: start.lbfgs },
    { ...options, lasso: lasso && pick(lasso, indices), observe: observe && ((part) => observe(expand(part))) },
  );
  return { point: expand(point), value, iterations, converged, lbfgs, subset: { whole: objective, columns, copy } };
}
