import { addThresholdCurvatures, interceptSign, sharesScore, writeThresholdBorder } from "../families/ordinal.js";
import type { GramSum } from "../matrix/window.js";
import type { Collector, Pass } from "./pass.js";

/** The exact Hessian of the mean loss, in f64. The rows and columns of predictor `skipped` stay 0. */
export function hessianCollector(pass: Pass, skipped: number | undefined): Collector<Float64Array> {
  const { workspace, window, frame, family, intercepts, totalWeight } = pass;
  const { columns } = window;
  const pairs: { c: number; d: number; gram: GramSum }[] = [];
  for (let c = 0; c < family.predictors; c++) {
    for (let d = 0; d <= c; d++) {
      if (c !== skipped && d !== skipped && (c === d || family.couples(c, d)))
        pairs.push({ c, d, gram: window.exactGram() });
    }
  }
  const shared = sharesScore(family);
  const scratch = workspace.doubles(frame.stride * (shared ? intercepts : 1));
  const border = shared ? window.rowSums(intercepts) : undefined;
  const corner = new Float64Array(shared ? intercepts * intercepts : 0);

  const add = (): void => {
    for (const { c, d, gram } of pairs) {
      gram.add(c === d ? frame.curvatures.at(c * frame.stride) : family.crossCurvatures(frame, c, d, scratch));
    }
    if (!border) return;
    writeThresholdBorder(frame, intercepts, scratch);
    border.add(scratch.address, frame.stride);
    addThresholdCurvatures(frame, intercepts, corner);
  };

  const finish = (): Float64Array => {
    const slopes = family.predictors * columns;
    const size = slopes + intercepts;
    const hessian = new Float64Array(size * size);
    const set = (a: number, b: number, total: number): void => {
      hessian[a * size + b] = hessian[b * size + a] = total / totalWeight;
    };
    const sign = interceptSign(family);
    const constant = columns * (columns + 1);
    for (const { c, d, gram } of pairs) {
      const totals = gram.read();
      for (let a = 0; a < columns; a++) {
        for (let b = c === d ? a : 0; b < columns; b++)
          set(c * columns + a, d * columns + b, totals[a * (columns + 1) + b]);
      }
      if (shared || !intercepts) continue;
      for (let a = 0; a < columns; a++) {
        set(c * columns + a, slopes + d, sign * totals[constant + a]);
        set(d * columns + a, slopes + c, sign * totals[constant + a]);
      }
      set(slopes + c, slopes + d, totals[constant + columns]);
    }
    const borderTotals = border?.read();
    for (let j = 0; borderTotals && j < intercepts; j++) {
      for (let a = 0; a < columns; a++) set(slopes + j, a, borderTotals[j * columns + a]);
      for (let k = 0; k <= j; k++) set(slopes + j, slopes + k, corner[j * intercepts + k]);
    }
    return hessian;
  };

  return { effort: (pairs.length * columns) / 2, add, finish };
}
