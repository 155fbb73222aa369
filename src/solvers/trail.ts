import type { Matrix } from "../matrix/matrix.js";
import type { Curvature } from "../objectives/curvature.js";
import type { Evaluated, Objective } from "../objectives/objective.js";
import type { StepMemory } from "./memory.js";
import type { Visited } from "./surveyor.js";

/** What one fit leaves for the next along a path of penalties, which has the same rows and the same loss. */
export interface Trail {
  /** The last copy of some of the matrix's columns. */
  subset?: { columns: Int32Array; matrix: Matrix };
  /** Where L-BFGS last was, on which objective, and what it knew there. `builtAt` is the value at `curvature`. */
  descent?: { objective: Objective; evaluated: Evaluated; curvature: Curvature; builtAt: number; memory: StepMemory };
}

/** The trails of one path, by matrix. */
export type Trails = WeakMap<Matrix, Trail>;

/** An objective's trail. Outside a path it is a new one, which nobody will read. */
export function trailOf({ dataset: { matrix } }: Objective, trails: Trails | undefined): Trail {
  const trail = trails?.get(matrix) ?? {};
  trails?.set(matrix, trail);
  return trail;
}

/** Along a path, the curvature is taken anew once the objective has changed by this share. */
const PATH_CHANGE = 0.15;

/** The start of a path's next fit, with the curvature that the last one had, if that will still do. */
export async function resume(
  objective: Objective,
  start: Float64Array,
  { objective: last, evaluated, curvature, builtAt, memory }: NonNullable<Trail["descent"]>,
): Promise<Visited | undefined> {
  if (Math.abs(evaluated.value - builtAt) > PATH_CHANGE * builtAt) return undefined;
  const changeRidge = (point: Float64Array, gradient: Float64Array): number =>
    last.addRidge(point, gradient, -1) + objective.addRidge(point, gradient);
  memory.amend(changeRidge);
  if (start.some((value, k) => value !== evaluated.point[k]))
    return { ...(await objective.evaluate(start)), curvature };
  const gradient = evaluated.gradient.slice();
  return { point: start, value: evaluated.value + changeRidge(start, gradient), gradient, curvature };
}
