import { interceptSign, sharesPredictor } from "../families/family.js";
import { GRAM_BLOCK_ROWS } from "../matrix/passes.js";
import { gramStart } from "../matrix/window.js";
import type { Collector, Pass, PassModel } from "./pass.js";
import { thresholdSums } from "./thresholds.js";

/**
 * The exact Hessian of the mean loss, in f64. The rows and columns of a softmax's base level stay 0. With
 * `outer products`, products of each row's first derivatives stand in for its second ones.
 */
export function hessianCollector(
  { dataset: { matrix }, family, settings: { base } }: PassModel,
  terms: "second derivatives" | "outer products" = "second derivatives",
): Collector<Float64Array> {
  const pairs: [number, number][] = [];
  for (let c = 0; c < family.predictors; c++) {
    // Between thresholds, a row meets only two neighbouring linear predictors.
    for (let d = family.hasThresholds ? Math.max(c - 1, 0) : 0; d <= c; d++)
      if (c !== base && d !== base) pairs.push([c, d]);
  }
  const effort = (pairs.length * matrix.stored) / matrix.rows / 2;
  return { effort, blockRows: GRAM_BLOCK_ROWS, open: (pass) => sumHessian(pass, pairs, terms === "outer products") };
}

function sumHessian(
  pass: Pass,
  pairs: [number, number][],
  isOuter: boolean,
): ReturnType<Collector<Float64Array>["open"]> {
  const { workspace, window, frame, family, intercepts, totalWeight } = pass;
  const { columns } = window;
  const grams = pairs.map(() => window.exactGram());
  const isShared = sharesPredictor(family);
  const scratch = workspace.doubles(frame.stride * (isShared ? intercepts : 1)).address;
  const border = isShared ? window.rowSums(intercepts) : undefined;
  const thresholds = isShared ? thresholdSums(pass, scratch) : undefined;

  const add = (): void => {
    if (isOuter) workspace.kernels.squareGradients(frame.address, frame.rows);
    for (const [k, [c, d]] of pairs.entries()) {
      if (c !== d) workspace.kernels.writeCrossCurvatures(frame.address, frame.rows, c, d, scratch, Number(isOuter));
      grams[k].add(c === d ? frame.curvatures.at(c * frame.stride) : scratch);
    }
    thresholds?.add();
    border?.add(scratch, frame.stride);
  };

  const finish = (): Float64Array => {
    const firstIntercept = family.predictors * columns;
    const size = firstIntercept + intercepts;
    const hessian = new Float64Array(size * size);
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
      if (isShared || !intercepts) continue;
      for (let a = 0; a < columns; a++) {
        set(c * columns + a, firstIntercept + d, sign * totals[constant + a]);
        set(d * columns + a, firstIntercept + c, sign * totals[constant + a]);
      }
      set(firstIntercept + c, firstIntercept + d, totals[constant + columns]);
    }
    const borderTotals = border?.read();
    const thresholdHessian = thresholds?.read();
    if (!borderTotals || !thresholdHessian) return hessian;
    for (let j = 0; j < intercepts; j++) {
      for (let a = 0; a < columns; a++) set(firstIntercept + j, a, borderTotals[j * columns + a]);
      hessian.set(
        thresholdHessian.subarray(j * intercepts, (j + 1) * intercepts),
        (firstIntercept + j) * size + firstIntercept,
      );
    }
    return hessian;
  };

  return { add, finish };
}
