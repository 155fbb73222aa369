import type { Matrix } from "../matrix/matrix.js";
import type { Curvature } from "../objectives/curvature.js";
import type { Evaluated, Objective } from "../objectives/glm.js";
import type { StepMemory } from "./lbfgs-history.js";
import type { Visited } from "./preconditioner-schedule.js";

/** Where L-BFGS last was, on which objective, and what it knew there. `builtAt` is the value at `curvature`. */
export interface Descent {
  objective: Objective;
  evaluated: Evaluated;
  curvature: Curvature;
  builtAt: number;
  memory?: StepMemory;
}

/** What one fit leaves for the next along a path of penalties, which has the same rows and the same loss. */
export interface Trail {
  /** The last copy of some columns, and the matrix that they are from. */
  subset?: { whole: Matrix; columns: Int32Array; copy: Matrix };
  descent?: Descent;
}

/** The last descent, if it was on an objective's own matrix. */
export function descentOn({ dataset }: Objective, { descent }: Trail = {}): Descent | undefined {
  return descent?.objective.dataset.matrix === dataset.matrix ? descent : undefined;
}

/** Along a path, the curvature is taken anew once the objective has changed by this share. */
const PATH_CHANGE = 0.15;

/** The start of a path's next fit, with the curvature that the last one had, if that will still do. */
export async function resume(
  objective: Objective,
  start: Float64Array,
  { objective: last, evaluated, curvature, builtAt, memory }: Descent,
): Promise<Visited | undefined> {
  if (Math.abs(evaluated.value - builtAt) > PATH_CHANGE * builtAt) return undefined;
  const changeRidge = (point: Float64Array, gradient: Float64Array): number =>
    last.addRidge(point, gradient, -1) + objective.addRidge(point, gradient);
  memory?.amend(changeRidge);
  if (start.some((value, k) => value !== evaluated.point[k]))
    return { ...(await objective.evaluate(start)), curvature };
  const gradient = evaluated.gradient.slice();
  return { point: start, value: evaluated.value + changeRidge(start, gradient), gradient, curvature };
}
