import { scale } from "../core/vectors.js";
import { type Address, NONE } from "../wasm/kernels.js";
import type { Pass } from "./pass.js";

/**
 * Sums the Hessian by thresholds that share one linear predictor, which is tridiagonal. Each row's second derivatives by
 * them and that predictor go to `border`, if there is one.
 */
export function thresholdSums(
  { workspace, frame, intercepts, totalWeight }: Pass,
  border = NONE,
): { sums: Address; add(): void; read(): Float64Array } {
  const sums = workspace.sums(3 * (intercepts + 1));
  const read = (): Float64Array => {
    const hessian = new Float64Array(intercepts * intercepts);
    // For each level: the second derivatives by its upper threshold, by its lower, and by both.
    const byLevel = sums.values;
    for (let j = 0; j < intercepts; j++) {
      hessian[j * intercepts + j] = byLevel[3 * j] + byLevel[3 * (j + 1) + 1];
      if (j === 0) continue;
      hessian[j * intercepts + j - 1] = byLevel[3 * j + 2];
      hessian[(j - 1) * intercepts + j] = byLevel[3 * j + 2];
    }
    return scale(hessian, 1 / totalWeight);
  };
  return {
    sums: sums.address,
    add: () => workspace.kernels.addThresholdCurvatures(frame.address, frame.rows, sums.address, border),
    read,
  };
}

/** Room for the kernels' table of a row's bounds. See assembly/fitted/bounds.ts. */
export function boundTable({ workspace, family }: Pass): Address {
  return workspace.doubles(8 * family.intercepts).address;
}
