// Cheap stand-ins for the Hessian, which leave out what couples one predictor to another.

import { nearestPowerOfTwo } from "../core/elementary.js";
import { scale, sum, tabulate } from "../core/vectors.js";
import { sharesPredictor } from "../families/family.js";
import type { Matrix } from "../matrix/matrix.js";
import { type GramSum, gramStart } from "../matrix/window.js";
import type { Collector, Pass, PassModel } from "./pass.js";
import { thresholdSums } from "./thresholds.js";

/** One predictor's means over the rows of w, wx, wx² and perhaps w(x, 1)ᵀ(x, 1), where w is a row's curvature. */
export interface CurvatureBlock {
  total: number;
  sums: Float64Array;
  squares: Float64Array;
  /** A lower triangle, whose rows start at `gramStart`. */
  gram?: Float64Array;
  /** Such a triangle in f64, for the columns of an `ExactPart` alone. */
  exact?: { columns: Int32Array; gram: Float64Array };
}

/** Some columns whose Gram matrices are wanted exactly. It keeps its last copy of them. */
export class ExactPart {
  private last: { matrix: Matrix; copy: Matrix } | undefined;

  constructor(readonly columns: Int32Array) {}

  /** Nothing if the part has all columns, so that the pass's own window serves. */
  copyFrom(matrix: Matrix): Matrix | undefined {
    if (this.columns.length === matrix.columns) return undefined;
    if (this.last?.matrix !== matrix) this.last = { matrix, copy: matrix.selectColumns(this.columns) };
    return this.last.copy;
  }
}

export interface Curvature {
  blocks: CurvatureBlock[];
  /** The Hessian by the thresholds, where several share one linear predictor. */
  thresholdHessian: Float64Array | undefined;
}

/** Sums what needs no predictor. */
function rowTotals(pass: Pass): {
  add(): void;
  totalOf(c: number): number;
  thresholdHessian(): Curvature["thresholdHessian"];
} {
  const { workspace, frame, family, totalWeight } = pass;
  const blockTotals = workspace.sums(family.predictors);
  const thresholds = sharesPredictor(family) ? thresholdSums(pass) : undefined;
  return {
    add() {
      workspace.kernels.addCurvatureTotals(frame.address, frame.rows, blockTotals.address);
      thresholds?.add();
    },
    totalOf: (c) => blockTotals.values[c] / totalWeight,
    thresholdHessian: () => thresholds?.read(),
  };
}

/** The diagonal, and the Gram matrices of any `part`, for which the pass must be exact. */
export function diagonalCollector({ family: { predictors } }: PassModel, part?: ExactPart): Collector<Curvature> {
  const open: Collector<Curvature>["open"] = (pass) => {
    const { window, frame, totalWeight } = pass;
    const squared = window.squared();
    const [sums, squares] = [window.rowSums(predictors), squared.rowSums(predictors)];
    const totals = rowTotals(pass);
    const partWindow = part?.copyFrom(pass.matrix)?.open(pass.workspace, { blockRows: window.blockRows, exact: true });
    const grams = part ? Array.from({ length: predictors }, () => (partWindow ?? window).exactGram()) : [];
    return {
      add(first, count) {
        totals.add();
        partWindow?.load(first, count);
        for (const [c, gram] of grams.entries()) gram.add(frame.curvatures.at(c * frame.stride));
        squared.load(first, count);
        sums.add(frame.curvatures.address, frame.stride);
        squares.add(frame.curvatures.address, frame.stride);
      },
      finish() {
        const [allSums, allSquares] = [sums, squares].map((sum) => scale(sum.read(), 1 / totalWeight));
        const blocks = Array.from({ length: predictors }, (_, c) => ({
          total: totals.totalOf(c),
          sums: allSums.subarray(c * window.columns, (c + 1) * window.columns),
          squares: allSquares.subarray(c * window.columns, (c + 1) * window.columns),
          ...(part && { exact: { columns: part.columns, gram: scale(grams[c].lower().slice(), 1 / totalWeight) } }),
        }));
        return { blocks, thresholdHessian: totals.thresholdHessian() };
      },
    };
  };
  return { effort: 2 * predictors, open };
}

/** A multiple of a Gram matrix, as a predictor's block. */
function blockOfGram(sum: GramSum, columns: number, factor: number): CurvatureBlock {
  const constant = gramStart(columns);
  const gram = scale(sum.lower().slice(), factor);
  const squares = tabulate(columns, (j) => gram[gramStart(j) + j]);
  return { total: gram[constant + columns], sums: gram.subarray(constant, constant + columns), squares, gram };
}

/** The exact Gram matrix of one linear predictor. */
export function gramCollector({ dataset: { matrix } }: PassModel): Collector<Curvature> {
  const open: Collector<Curvature>["open"] = (pass) => {
    const { window, frame, totalWeight } = pass;
    const gram = window.exactGram();
    const totals = rowTotals(pass);
    return {
      add() {
        totals.add();
        gram.add(frame.curvatures.address);
      },
      finish: () => ({
        blocks: [blockOfGram(gram, window.columns, 1 / totalWeight)],
        thresholdHessian: totals.thresholdHessian(),
      }),
    };
  };
  return { effort: matrix.stored / matrix.rows / 2, open };
}

export interface Sketch {
  /** The curvature at or near the point. */
  guide: Curvature;
  rows: number;
  /** Whether all rows are known to be about as long, so that measuring them would gain nothing. */
  isEven?: boolean | undefined;
  /** Whether one Gram matrix, scaled to each predictor's total curvature, stands for all. */
  isPooled?: boolean | undefined;
}

/** Stands for 1 / 0 where a guide never met a column: any row that has it is then taken. */
const UNSEEN = 1e20;

/**
 * Each predictor's Gram matrix, estimated without bias from some of the rows. A row's chance goes with its curvature
 * times its squared length in units of the guide's diagonal, which is close to its leverage. So rows with a rare level
 * or an outlier are all taken, and rows that are fitted well are passed over.
 */
export function sketchCollector(
  { dataset: { matrix }, family }: PassModel,
  { guide, rows: size, isEven, isPooled }: Sketch,
): Collector<Curvature> {
  const { columns } = matrix;
  const total = sum(guide.blocks.map((block) => block.total));
  const blockTotals = isPooled ? [total] : guide.blocks.map((block) => block.total);
  const inverseSquares = tabulate(columns, (j) => {
    let squares = 0;
    for (const block of guide.blocks) squares += block.squares[j];
    return Math.min(total / squares, UNSEEN);
  });

  const open: Collector<Curvature>["open"] = (pass) => {
    const { workspace, window, frame, totalWeight } = pass;
    const units = window.vectors(inverseSquares, 1);
    const squared = isEven ? undefined : window.squared();
    const [lengths, weights] = [workspace.doubles(frame.stride), workspace.doubles(frame.stride)];
    const rates = workspace.copy(blockTotals.map((part) => size / ((columns + 1) * part * totalWeight)));
    const grams = blockTotals.map(() => window.roughGram());
    const totals = rowTotals(pass);
    lengths.values.fill(columns);

    const add = (first: number, count: number): void => {
      totals.add();
      squared?.load(first, count);
      squared?.multiply(units, 1, lengths.address, 0);
      for (const [c, gram] of grams.entries()) {
        const seed = (pass.rowsBefore + first / window.blockRows + c) | 0;
        workspace.kernels.sampleRows(
          frame.address,
          count,
          isPooled ? -1 : c,
          lengths.address,
          rates.at(c),
          seed,
          weights.address,
        );
        gram.add(weights.address);
      }
    };
    const flush = (): void => {
      for (const gram of grams) gram.flush();
    };
    const finish = (): Curvature => {
      const blockOf = (sketch: GramSum, share: number): CurvatureBlock =>
        blockOfGram(sketch, columns, share / totalWeight);
      const sums = tabulate(family.predictors, totals.totalOf);
      // Predictors of about the same total get the same block, and so share its factor.
      const pooled = new Map<number, CurvatureBlock>();
      const blocks = Array.from(sums, (total, c) => {
        if (!isPooled) {
          const block = blockOf(grams[c], 1);
          // Where a predictor's curvature has fallen far below the guide's, no row may be drawn. Its intercept must still move.
          return { ...block, total: block.total || total };
        }
        const share = nearestPowerOfTwo((sums.length * total) / sum(sums) || 1) / sums.length;
        if (!pooled.has(share)) pooled.set(share, blockOf(grams[0], share));
        return pooled.get(share) as CurvatureBlock;
      });
      return { blocks, thresholdHessian: totals.thresholdHessian() };
    };
    return { add, flush, finish };
  };
  return { effort: 2 + (blockTotals.length * (matrix.stored / matrix.rows) * size) / matrix.rows / 4, open };
}
