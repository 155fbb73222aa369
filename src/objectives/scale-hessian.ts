// The Hessian of an ordinal model with a scale and parallel lines. It takes three Gram matrices for any number of levels.

import { inOrdinalForm } from "../families/ordinal.js";
import { GRAM_BLOCK_ROWS } from "../matrix/passes.js";
import { sumHessian } from "./hessian.js";
import type { Collector, PassModel } from "./pass.js";

/**
 * For a model of the `scaled` form, at a point whose thresholds all have the same coefficients. The derivatives by those
 * shared coefficients stand in the place of the first threshold's, and the other thresholds' are 0.
 */
export function scaleHessianCollector({ dataset, family, layout }: PassModel): Collector<Float64Array> {
  const { columns, coefficients, intercepts, size } = layout;
  const scale = family.predictors - 1;
  const open: Collector<Float64Array>["open"] = (pass) => {
    const { workspace, window, frame, totalWeight } = pass;
    const { stride } = frame;
    const location = sumHessian({ ...pass, family: inOrdinalForm(family, "parallel") }, [[0, 0]], "second derivatives");
    const [byScale, byBoth] = [window.exactGram(), window.exactGram()];
    const byThreshold = window.rowSums(scale);
    const mixed = workspace.doubles(scale * stride);

    const add = (first: number, count: number): void => {
      workspace.kernels.writeSharedCurvatures(frame.address, count, mixed.address);
      location.add(first, count);
      byBoth.add(mixed.address);
      byScale.add(frame.curvatures.at(scale * stride));
      for (let j = 0; j < scale; j++)
        workspace.kernels.writeCrossCurvatures(frame.address, count, scale, j, mixed.at(j * stride), 0);
      byThreshold.add(mixed.address, stride);
    };

    const finish = (): Float64Array => {
      const hessian = new Float64Array(size * size);
      const set = (a: number, b: number, value: number): void => {
        hessian[a * size + b] = hessian[b * size + a] = value;
      };
      const ofLocation = location.finish();
      const side = columns + intercepts;
      const indexOf = (k: number): number => (k < columns ? k : coefficients + k - columns);
      for (let a = 0; a < side; a++) for (let b = 0; b <= a; b++) set(indexOf(a), indexOf(b), ofLocation[a * side + b]);
      const [ofScale, ofBoth, ofThresholds] = [byScale.read(), byBoth.read(), byThreshold.read()];
      for (let a = 0; a < columns; a++) {
        const row = scale * columns + a;
        for (let b = 0; b < columns; b++) {
          set(row, b, ofBoth[a * (columns + 1) + b] / totalWeight);
          set(row, scale * columns + b, ofScale[a * (columns + 1) + b] / totalWeight);
        }
        // A threshold moves its bound the opposite way to η.
        for (let j = 0; j < intercepts; j++) set(row, coefficients + j, -ofThresholds[j * columns + a] / totalWeight);
      }
      return hessian;
    };
    return { add, finish };
  };
  return { effort: (1.5 * dataset.matrix.stored) / dataset.matrix.rows, blockRows: GRAM_BLOCK_ROWS, open };
}
