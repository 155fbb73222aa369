import { addThresholdCurvatures, interceptSign, sharesScore, writeThresholdBorder } from "../families/ordinal.js";
import type { ExactGramSum } from "../matrix/window.js";
import type { Collector, Pass } from "./pass.js";

/** The exact Hessian of the mean loss, in f64. The rows and columns of predictor `skipped` stay 0. */
export function hessianCollector(pass: Pass, skipped: number | undefined): Collector<Float64Array> {
  const { workspace, window, frame, family, intercepts, totalWeight } = pass;
  const { columns } = window;
  const pairs: { c: number; d: number; gram: ExactGramSum }[] = [];
  for (let c = 0; c < family.predictors; c++) {
    for (let d = 0; d <= c; d++) {
      if (c !== skipped && d !== skipped && (c === d || family.couples?.(c, d)))
        pairs.push({ c, d, gram: window.exactGram() });
    }
  }
  const shared = sharesScore(family);
  const scratch = workspace.doubles(frame.stride * (shared ? intercepts : 1));
  const border = shared ? window.rowSums(intercepts) : undefined;
  const corner = shared ? new Float64Array(intercepts * intercepts) : undefined;

  const add = (): void => {
    for (const { c, d, gram } of pairs) {
      const cross = c === d ? undefined : family.crossCurvatures?.(frame, c, d, scratch);
      gram.add(cross ?? frame.curvatures.at(c * frame.stride));
    }
    if (!border || !corner) return;
    writeThresholdBorder(frame, intercepts, scratch);
    border.add(scratch.address, frame.stride);
    addThresholdCurvatures(frame, intercepts, corner);
  };

  const finish = (): Float64Array => {
    const slopes = family.predictors * columns;
    const size = slopes + intercepts;
    const hessian = new Float64Array(size * size);
    const share = 1 / totalWeight;
    const set = (a: number, b: number, total: number): void => {
      hessian[a * size + b] = hessian[b * size + a] = total * share;
    };
    const sign = interceptSign(family);
    for (const { c, d, gram } of pairs) {
      const { side } = gram;
      const totals = gram.lower.values;
      for (let a = 0; a < columns; a++) {
        for (let b = 0; b <= a; b++) {
          set(c * columns + a, d * columns + b, totals[a * side + b]);
          if (c !== d) set(c * columns + b, d * columns + a, totals[a * side + b]);
        }
      }
      if (shared || !intercepts) continue;
      for (let a = 0; a < columns; a++) {
        set(c * columns + a, slopes + d, sign * totals[columns * side + a]);
        set(d * columns + a, slopes + c, sign * totals[columns * side + a]);
      }
      set(slopes + c, slopes + d, totals[columns * side + columns]);
    }
    const borderTotals = border?.read();
    for (let j = 0; borderTotals && corner && j < intercepts; j++) {
      for (let a = 0; a < columns; a++) set(slopes + j, a, borderTotals[j * columns + a]);
      for (let k = 0; k <= j; k++) set(slopes + j, slopes + k, corner[j * intercepts + k]);
    }
    return hessian;
  };

  return { effort: (pairs.length * columns) / 2, add, finish };
}
