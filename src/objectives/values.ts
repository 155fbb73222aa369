// The objective at several points from one pass over the rows, without its gradient.

import { openProducts } from "../matrix/matrix.js";
import { blockRowsFor } from "../matrix/passes.js";
import { sumBlocks } from "../matrix/summation.js";
import { Frame } from "./frame.js";
import type { GlmObjective } from "./glm.js";

/** The weighted mean loss plus any ridge, at each point. */
export async function valuesAt(objective: GlmObjective, points: Float64Array[]): Promise<number[]> {
  const { dataset, family, layout, monitor, totals } = objective;
  const { predictors, intercepts } = family;
  const losses = await sumBlocks(dataset, monitor, predictors * points.length, (part) => (workspace) => {
    const blockRows = blockRowsFor(part.matrix, undefined, predictors);
    const window = openProducts(part.matrix, workspace, { blockRows, exact: true });
    const frame = new Frame(workspace, family, part, blockRows);
    const regions = points.map((point) => ({
      coefficients: window.vectors(point, predictors),
      interceptValues: workspace.copy(point.subarray(layout.coefficients), intercepts),
      lossSums: workspace.sums(intercepts + 1),
    }));
    return {
      window,
      add(first, count) {
        frame.load(first, count);
        for (const { coefficients, interceptValues, lossSums } of regions) {
          window.multiply(coefficients, predictors, frame.linearPredictors.address, frame.stride);
          workspace.kernels.addLossSums(frame.address, count, interceptValues.address, lossSums.address);
        }
      },
      finish: () => regions.map(({ lossSums }) => lossSums.values[intercepts]),
    };
  });
  const unusedGradient = new Float64Array(layout.size);
  return points.map((point, k) => losses[k] / totals.weight + objective.addRidge(point, unusedGradient));
}
