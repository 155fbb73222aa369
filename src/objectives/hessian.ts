import { zeros } from "../core/vectors.js";
import { interceptSign, sharesScore } from "../families/ordinal.js";
import { GRAM_BLOCK_ROWS } from "../matrix/passes.js";
import { gramStart } from "../matrix/window.js";
import { type Collector, type Pass, type Subject, thresholdSums } from "./pass.js";

/**
 * The exact Hessian of the mean loss, in f64. The rows and columns of a multinomial base level stay 0. With `isOuter`,
 * products of each row's first derivatives stand in for its second ones.
 */
export function hessianCollector(
  { dataset: { matrix }, family, settings: { base } }: Subject,
  isOuter = false,
): Collector<Float64Array> {
  const pairs: [number, number][] = [];
  for (let c = 0; c < family.predictors; c++) {
    // A row of an ordinal model meets only two neighbouring scores.
    for (let d = family.kind === "ordinal" ? Math.max(c - 1, 0) : 0; d <= c; d++)
      if (c !== base && d !== base) pairs.push([c, d]);
  }
  const effort = (pairs.length * matrix.stored) / matrix.rows / 2;
  return { effort, blockRows: GRAM_BLOCK_ROWS, open: (pass) => sumHessian(pass, pairs, isOuter) };
}

function sumHessian(
  pass: Pass,
  pairs: [number, number][],
  isOuter: boolean,
): ReturnType<Collector<Float64Array>["open"]> {
  const { workspace, window, frame, family, intercepts, totalWeight } = pass;
  const { columns } = window;
  const grams = pairs.map(() => window.exactGram());
  const shared = sharesScore(family);
  const scratch = workspace.doubles(frame.stride * (shared ? intercepts : 1)).address;
  const border = shared ? window.rowSums(intercepts) : undefined;
  const thresholds = shared ? thresholdSums(pass, scratch) : undefined;

  const add = (): void => {
    if (isOuter) workspace.kernels.squareGradients(frame.address, frame.rows);
    for (const [k, [c, d]] of pairs.entries()) {
      if (c !== d) workspace.kernels.writeCrossCurvatures(frame.address, frame.rows, c, d, scratch, +isOuter);
      grams[k].add(c === d ? frame.curvatures.at(c * frame.stride) : scratch);
    }
    thresholds?.add();
    border?.add(scratch, frame.stride);
  };

  const finish = (): Float64Array => {
    const slopes = family.predictors * columns;
    const size = slopes + intercepts;
    const hessian = zeros(size * size);
    const share = 1 / totalWeight;
    const set = (a: number, b: number, total: number): void => {
      hessian[a * size + b] = hessian[b * size + a] = total * share;
    };
    const sign = interceptSign(family);
    const constant = gramStart(columns);
    for (const [k, [c, d]] of pairs.entries()) {
      const totals = grams[k].lower();
      for (let a = 0; a < columns; a++) {
        for (let b = 0, start = gramStart(a); b <= a; b++) {
          set(c * columns + a, d * columns + b, totals[start + b]);
          if (c !== d) set(c * columns + b, d * columns + a, totals[start + b]);
        }
      }
      if (shared || !intercepts) continue;
      for (let a = 0; a < columns; a++) {
        set(c * columns + a, slopes + d, sign * totals[constant + a]);
        set(d * columns + a, slopes + c, sign * totals[constant + a]);
      }
      set(slopes + c, slopes + d, totals[constant + columns]);
    }
    const borderTotals = border?.read();
    const corner = thresholds?.read();
    for (let j = 0; borderTotals && corner && j < intercepts; j++) {
      for (let a = 0; a < columns; a++) set(slopes + j, a, borderTotals[j * columns + a]);
      hessian.set(corner.subarray(j * intercepts, (j + 1) * intercepts), (slopes + j) * size + slopes);
    }
    return hessian;
  };

  return { add, finish };
}
