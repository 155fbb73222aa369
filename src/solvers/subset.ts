import { pick } from "../core/vectors.js";
import type { Objective } from "../objectives/glm.js";
import type { Goal, Solution } from "./solver.js";

type Solver = (objective: Objective, start: Float64Array | undefined, goal: Goal) => Promise<Solution>;

/** Solves on a copy of some columns, with the slopes of all others at 0. */
export async function solveOnColumns(
  solve: Solver,
  objective: Objective,
  columns: Int32Array,
  start: Float64Array | undefined,
  goal: Goal,
): Promise<Solution> {
  const places = objective.placesOf(columns);
  const expand = (part: Float64Array): Float64Array => {
    const point = new Float64Array(objective.parameterCount);
    for (let k = 0; k < places.length; k++) point[places[k]] = part[k];
    return point;
  };
  const { trail = {} } = goal;
  const { subset } = trail;
  const whole = objective.dataset.matrix;
  const isSame =
    subset?.whole === whole &&
    subset.columns.length === columns.length &&
    subset.columns.every((j, k) => j === columns[k]);
  const smaller = objective.onColumns(columns, isSame ? subset.copy : undefined);
  trail.subset = { whole, columns, copy: smaller.dataset.matrix };
  const part = await solve(smaller, start && pick(start, places), {
    ...goal,
    lasso: goal.lasso && pick(goal.lasso, places),
    observe: goal.observe && ((point) => goal.observe?.(expand(point))),
  });
  return { point: expand(part.point), value: part.value, iterations: part.iterations, converged: part.converged };
}
