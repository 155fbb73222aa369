import { scale } from "../core/vectors.js";
import type { Family } from "../families/family.js";
import type { Accumulator } from "../matrix/chunked-sum.js";
import type { Window } from "../matrix/window.js";
import { NONE } from "../wasm/kernels.js";
import type { Workspace } from "../wasm/workspace.js";
import type { Dataset } from "./dataset.js";
import type { Frame } from "./frame.js";

/** What a collector knows of the objective beforehand. */
export interface Subject {
  dataset: Dataset;
  family: Family;
  settings: { base?: number | undefined };
}

/** What a pass over the rows has at hand. */
export interface Pass {
  workspace: Workspace;
  window: Window;
  frame: Frame;
  family: Family;
  /** 0 for a model without any. */
  intercepts: number;
  totalWeight: number;
  /** The rows in earlier parts. */
  before: number;
}

/** Something more to sum in the same pass as the value and the gradient. */
export interface Collector<T> {
  /** Multiplications for each stored value. */
  effort: number;
  /** The rows that it wants in a block. */
  blockRows?: number;
  /** `add` is called for each block, once its losses are in the frame. */
  open(pass: Pass): Omit<Accumulator<T>, "window">;
}

/** The Hessian by thresholds that share one score, and each row's second derivatives by them and the score. */
export function thresholdSums(
  { workspace, frame, intercepts, totalWeight }: Pass,
  border = NONE,
): { add(): void; read(): Float64Array } {
  const sums = workspace.sums(3 * intercepts + 3);
  const read = (): Float64Array => {
    const corner = new Float64Array(intercepts * intercepts);
    const byLevel = sums.values;
    for (let j = 0; j < intercepts; j++) {
      corner[j * (intercepts + 1)] = byLevel[3 * j] + byLevel[3 * j + 4];
      if (j) corner[j * (intercepts + 1) - 1] = corner[j * (intercepts + 1) - intercepts] = byLevel[3 * j + 2];
    }
    return scale(corner, 1 / totalWeight);
  };
  return { add: () => workspace.kernels.addThresholdCurvatures(frame.address, frame.rows, sums.address, border), read };
}
