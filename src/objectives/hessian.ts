import { interceptSign, sharesPredictor } from "../families/family.js";
import { GRAM_BLOCK_ROWS } from "../matrix/passes.js";
import { gramStart } from "../matrix/window.js";
import { type Address, NONE } from "../wasm/kernels.js";
import type { Collector, Pass, PassModel } from "./pass.js";
import { boundTable, thresholdSums } from "./thresholds.js";

/**
 * With `outer products`, products of each row's first derivatives stand in for its second ones. With `expected`, their means
 * over the levels do, in a binary or ordinal model with one linear predictor.
 */
export type HessianTerms = "second derivatives" | "outer products" | "expected";

/** Hears, for each block, where the rows' second derivatives are: by the kth pair of predictors, and by the thresholds. */
export interface CurvatureListener {
  addPair(k: number, weights: Address): void;
  addThresholds(weights: Address): void;
}

/** The pairs of linear predictors c >= d whose block of the Hessian is not 0. A softmax's base level is in none. */
export function coupledPredictors({ family, settings: { base } }: PassModel): [number, number][] {
  const pairs: [number, number][] = [];
  for (let c = 0; c < family.predictors; c++) {
    // Between thresholds, a row meets only two neighbouring linear predictors. A scale meets them all.
    const first = family.hasThresholds && c < family.intercepts ? Math.max(c - 1, 0) : 0;
    for (let d = family.isMultiLabel ? c : first; d <= c; d++) if (c !== base && d !== base) pairs.push([c, d]);
  }
  return pairs;
}

/** The exact Hessian of the mean loss, in f64 and row-major. */
export function hessianCollector(
  model: PassModel,
  terms: HessianTerms = "second derivatives",
): Collector<Float64Array> {
  const { stored, rows } = model.dataset.matrix;
  const pairs = coupledPredictors(model);
  const effort = (pairs.length * stored) / rows / 2;
  return { effort, blockRows: GRAM_BLOCK_ROWS, open: (pass) => sumHessian(pass, pairs, terms) };
}

/** Writes a multiple of a Gram matrix's first `columns` rows and columns, in full, to rows that lie `pitch` apart. */
function writeGram(lower: Float64Array, columns: number, factor: number, target: Float64Array, pitch: number): void {
  for (let a = 0; a < columns; a++) {
    for (let b = 0, start = gramStart(a); b <= a; b++)
      target[a * pitch + b] = target[b * pitch + a] = factor * lower[start + b];
  }
}

/** Sums the Hessian by the columns in a pass's window, and the intercepts. */
export function sumHessian(
  pass: Pass,
  pairs: [number, number][],
  terms: HessianTerms,
  listener?: CurvatureListener,
): ReturnType<Collector<Float64Array>["open"]> {
  const isOuter = terms === "outer products";
  const { workspace, window, frame, family, intercepts, totalWeight } = pass;
  const { columns } = window;
  const grams = pairs.map(() => window.exactGram());
  const isShared = sharesPredictor(family);
  const scratch = workspace.doubles(frame.stride * (isShared ? intercepts : 1)).address;
  const border = isShared ? window.rowSums(intercepts) : undefined;
  const thresholds = isShared ? thresholdSums(pass, scratch) : undefined;
  const table = terms === "expected" ? boundTable(pass) : undefined;

  const add = (): void => {
    if (isOuter) workspace.kernels.squareGradients(frame.address, frame.rows);
    if (table) {
      const corner = thresholds?.sums ?? NONE;
      workspace.kernels.addExpectedCurvatures(frame.address, frame.rows, pass.interceptValues, table, corner, scratch);
    }
    for (const [k, [c, d]] of pairs.entries()) {
      if (c !== d) workspace.kernels.writeCrossCurvatures(frame.address, frame.rows, c, d, scratch, Number(isOuter));
      const weights = c === d ? frame.curvatures.at(c * frame.stride) : scratch;
      grams[k].add(weights);
      listener?.addPair(k, weights);
    }
    if (!table) thresholds?.add();
    border?.add(scratch, frame.stride);
    listener?.addThresholds(scratch);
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
      writeGram(totals, columns, share, hessian.subarray(c * columns * size + d * columns), size);
      if (c !== d) writeGram(totals, columns, share, hessian.subarray(d * columns * size + c * columns), size);
      if (isShared || !intercepts) continue;
      for (let a = 0; a < columns; a++) {
        if (d < intercepts) set(c * columns + a, firstIntercept + d, sign * totals[constant + a]);
        if (c < intercepts) set(d * columns + a, firstIntercept + c, sign * totals[constant + a]);
      }
      // A scale has no intercept.
      if (c < intercepts) set(firstIntercept + c, firstIntercept + d, totals[constant + columns]);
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
