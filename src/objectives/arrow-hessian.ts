// The exact Hessian of a model with a large factor, as an arrow matrix.

import { scale } from "../core/vectors.js";
import { interceptSign, sharesPredictor } from "../families/family.js";
import { ArrowMatrix, type ArrowShape, NOWHERE } from "../matrix/arrow.js";
import type { LargeFactor } from "../matrix/large-factor.js";
import { openProducts } from "../matrix/matrix.js";
import { GRAM_BLOCK_ROWS } from "../matrix/passes.js";
import { coupledPredictors, type HessianTerms, sumHessian } from "./hessian.js";
import type { Collector, PassModel } from "./pass.js";

/** The linear predictors that have parameters: all but a softmax's base level. */
function freePredictors({ family, settings }: PassModel): number[] {
  return Array.from({ length: family.predictors }, (_, c) => c).filter((c) => c !== settings.base);
}

/** The intercepts that a level's rows of the border have. */
function borderIntercepts(model: PassModel): number[] {
  const { family, layout } = model;
  if (!layout.intercepts) return [];
  return sharesPredictor(family) ? Array.from({ length: layout.intercepts }, (_, k) => k) : freePredictors(model);
}

/** A row of the border has its level's other columns for each linear predictor, and then the intercepts. */
export function arrowShapeOf(model: PassModel, factor: LargeFactor): ArrowShape {
  const { layout, family } = model;
  const { start, levels, others } = factor;
  const predictors = freePredictors(model);
  const intercepts = borderIntercepts(model);
  const blockSize = predictors.length;
  const levelIndices = new Int32Array(levels * blockSize);
  const denseIndices = layout.indicesOfSubset(others);
  const indptr = new Int32Array(levelIndices.length + 1);
  const otherCells = factor.firstCell(levels) - 2 * levels;
  const indices = new Int32Array(blockSize * (blockSize * otherCells + levels * intercepts.length));
  const present = new Int32Array(others.length);
  for (let level = 0, row = 0, end = 0; level < levels; level++) {
    const count = factor.writeOthersOf(level, present);
    for (const c of predictors) {
      levelIndices[row] = c * layout.columns + start + level;
      for (const d of predictors) for (let k = 0; k < count; k++) indices[end++] = d * others.length + present[k];
      for (const k of intercepts) indices[end++] = family.predictors * others.length + k;
      indptr[++row] = end;
    }
  }
  const positions = new Int32Array(layout.size).fill(NOWHERE);
  for (let row = 0; row < levelIndices.length; row++) positions[levelIndices[row]] = ~row;
  for (let row = 0; row < denseIndices.length; row++) positions[denseIndices[row]] = row;
  return { n: layout.size, blockSize, levelIndices, denseIndices, positions, indptr, indices };
}

/** The exact Hessian of the mean loss, as an arrow matrix of a given shape. */
export function arrowCollector(
  model: PassModel,
  factor: LargeFactor,
  shape: ArrowShape,
  terms: HessianTerms = "second derivatives",
): Collector<ArrowMatrix> {
  const { family, dataset } = model;
  const pairs = coupledPredictors(model);
  const open: Collector<ArrowMatrix>["open"] = (pass) => {
    const { workspace, frame, window, intercepts, totalWeight } = pass;
    const split = factor.split(pass.matrix);
    const plan = { blockRows: window.blockRows, exact: true };
    const others = openProducts(split.others, workspace, plan);
    const crossProducts = split.crossProducts.open(workspace, plan);
    const byPair = pairs.map(() => crossProducts.rowSums(1));
    const byThreshold = sharesPredictor(family) ? crossProducts.rowSums(intercepts) : undefined;
    const corner = sumHessian({ ...pass, window: others }, pairs, terms, {
      addPair: (k, weights) => byPair[k].add(weights, 0),
      addThresholds: (weights) => byThreshold?.add(weights, frame.stride),
    });
    return {
      add(first, count) {
        others.load(first, count);
        crossProducts.load(first, count);
        corner.add(first, count);
      },
      finish() {
        const sums = byPair.map((pair) => scale(pair.read(), 1 / totalWeight));
        const thresholdSums = byThreshold && scale(byThreshold.read(), 1 / totalWeight);
        return assemble(model, factor, shape, { pairs, sums, thresholdSums }, corner.finish());
      },
    };
  };
  return {
    effort: pairs.length * (4 + dataset.matrix.stored / dataset.matrix.rows / 2),
    blockRows: GRAM_BLOCK_ROWS,
    open,
  };
}

/** The sums in each cell of the factor: for each pair of linear predictors, and for each threshold in turn. */
interface CellSums {
  pairs: [number, number][];
  sums: Float64Array[];
  thresholdSums: Float64Array | undefined;
}

function assemble(
  model: PassModel,
  factor: LargeFactor,
  shape: ArrowShape,
  { pairs, sums, thresholdSums }: CellSums,
  corner: Float64Array,
): ArrowMatrix {
  const { blockSize, indptr } = shape;
  const predictors = freePredictors(model);
  const intercepts = borderIntercepts(model).length;
  const sign = interceptSign(model.family);
  const cells = factor.firstCell(factor.levels);
  const blocks = new Float64Array(shape.levelIndices.length * blockSize);
  const border = new Float64Array(shape.indices.length);
  /** Fills the part of each level's row a that belongs to predictor b. */
  const fill = (a: number, b: number, values: Float64Array): void => {
    for (let level = 0, first = 0; level < factor.levels; level++) {
      const next = factor.firstCell(level + 1);
      const count = next - first - 2;
      const row = level * blockSize + a;
      const firstIntercept = indptr[row + 1] - intercepts;
      for (let k = 0; k < count; k++) border[indptr[row] + b * count + k] = values[first + k];
      if (thresholdSums)
        for (let k = 0; k < intercepts; k++) border[firstIntercept + k] = thresholdSums[k * cells + next - 2];
      else if (intercepts) border[firstIntercept + b] = sign * values[next - 2];
      blocks[row * blockSize + b] = values[next - 1];
      first = next;
    }
  };
  for (const [k, pair] of pairs.entries()) {
    const [a, b] = pair.map((c) => predictors.indexOf(c));
    fill(a, b, sums[k]);
    if (a !== b) fill(b, a, sums[k]);
  }
  return new ArrowMatrix(shape, blocks, border, corner);
}
