import type { Matrix } from "../matrix/matrix.js";
import type { Curvature } from "../objectives/curvature.js";
import type { Evaluated, Objective } from "../objectives/objective.js";
import type { StepMemory } from "./memory.js";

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
