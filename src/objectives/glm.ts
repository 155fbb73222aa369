// The objective of a generalised linear model, whose passes over the rows run in the kernels.

import { extended } from "../core/extended.js";
import type { Monitor } from "../core/monitor.js";
import { once } from "../core/once.js";
import { addScaled, largest, pick, scale, tabulate } from "../core/vectors.js";
import { classCount, type Family, gramCount, interceptSign } from "../families/family.js";
import type { ColumnMeans } from "../matrix/column-means.js";
import { LargeFactor } from "../matrix/large-factor.js";
import type { MatrixShape } from "../matrix/matrix.js";
import { columnMoments, inspectedSizes } from "../matrix/moments.js";
import { largestProduct, products, rowSums } from "../matrix/passes.js";
import { heldRows, inMemory, partsOf } from "../matrix/streamed.js";
import { arrowCollector, arrowShapeOf } from "./arrow-hessian.js";
import {
  type Curvature,
  diagonalCollector,
  type ExactPart,
  gramCollector,
  type Sketch,
  sketchCollector,
} from "./curvature.js";
import { type Dataset, type Totals, totalsOf } from "./dataset.js";
import { GlmDual } from "./dual.js";
import type { HessianEvaluation, NewtonEvaluation, PointEvaluation } from "./evaluation.js";
import { denseScores, meanProducts, suitsDenseScores } from "./group-scores.js";
import { type HessianTerms, hessianCollector } from "./hessian.js";
import { Layout } from "./layout.js";
import { type FittedValues, hessianAt, type Likelihood } from "./likelihood.js";
import type { Dual, Objective, RowObjective, RowSpace } from "./objective.js";
import { type Collector, type PassResult, runPass } from "./pass.js";
import { groupScoreProducts } from "./row-model.js";
import { rowSpaceOf } from "./row-space.js";
import { drawSample } from "./sample.js";

/** All but the rows. */
export interface GlmSettings {
  family: Family;
  intercept: boolean;
  monitor: Monitor;
  /** The ridge penalty of each column, if any. */
  ridge?: Float64Array | undefined;
  /** Of a softmax: the level whose parameters are held still, when no penalty settles them. */
  base?: number | undefined;
  /** Whether evaluations have `residuals`. */
  keepsResiduals?: boolean;
  /** Of the matrix, or of one that it has some rows of. */
  largeFactor?: LargeFactor | undefined;
  /** The means of the problem's columns, which a pass over its rows sums on the way. */
  columnMeans?: ColumnMeans | undefined;
}

/** Twice that of a normal column. A dummy variable is above it once its level has less than a sixth of the rows. */
const EVEN_KURTOSIS = 6;

/** The rows from which the share of the values in some columns is estimated. */
const INSPECTED_ROWS = 200;

/** The weighted mean loss of a family at η = Xβ + intercept + offset, plus any ridge. */
export class GlmObjective implements RowObjective, Likelihood {
  readonly family: Family;
  readonly layout: Layout;
  readonly monitor: Monitor;
  readonly ridge: Float64Array | undefined;
  readonly largeFactor: LargeFactor | undefined;
  readonly withArrowHessian: Objective["withArrowHessian"];

  constructor(
    readonly dataset: Dataset,
    readonly settings: GlmSettings,
    readonly totals: Totals = totalsOf(dataset, settings.family),
  ) {
    this.family = settings.family;
    this.monitor = settings.monitor;
    this.ridge = settings.ridge;
    this.layout = new Layout(settings.family, dataset.matrix.columns, settings.intercept);
    this.largeFactor = settings.largeFactor;
    this.withArrowHessian = settings.largeFactor && this.arrowEvaluator(settings.largeFactor);
  }

  get shape(): MatrixShape {
    return this.dataset.matrix;
  }

  get nullLoss(): number {
    return this.totals.nullModel.loss;
  }

  /** The loss's second derivative by one η, where there are no coefficients. */
  get nullCurvature(): { typical: number; greatest: number } {
    return this.family.curvatureAt(this.totals.nullModel.means);
  }

  get heldParameters(): number[] {
    if (!this.family.isShiftInvariant) return [];
    const { base } = this.settings;
    const { columns, coefficients, intercepts } = this.layout;
    const held = base === undefined ? [] : Array.from({ length: columns }, (_, j) => base * columns + j);
    return intercepts ? [...held, coefficients + (base ?? 0)] : held;
  }

  nullPoint(): Float64Array {
    const { size, coefficients, intercepts } = this.layout;
    const { means, offset } = this.totals.nullModel;
    const point = new Float64Array(size);
    const start = this.family.interceptsFor(means);
    for (let k = 0; k < intercepts; k++) point[coefficients + k] = start[k] - interceptSign(this.family) * offset;
    return point;
  }

  identified(point: Float64Array): Float64Array {
    const { base } = this.settings;
    if (base === undefined) return point;
    const { columns, coefficients, intercepts } = this.layout;
    const result = point.slice();
    for (let c = 0; c < this.family.predictors; c++) {
      for (let j = 0; j < columns; j++) result[c * columns + j] -= point[base * columns + j];
      if (intercepts) result[coefficients + c] -= point[coefficients + base];
    }
    return result;
  }

  provesSeparation(value: number): boolean {
    const { weight, leastWeight } = this.totals;
    const ownSideLoss = this.family.separability?.ownSideLoss;
    return !!ownSideLoss && !this.ridge && !this.dataset.offsets && value * weight < ownSideLoss * leastWeight;
  }

  evaluate(point: Float64Array, exact = false): Promise<PointEvaluation> {
    return this.pass(point, exact);
  }

  async withHessian(point: Float64Array, terms?: HessianTerms): Promise<HessianEvaluation> {
    const { ridge } = this;
    const { size, coefficients, columns } = this.layout;
    const { collected: hessian, ...evaluation } = await this.pass(point, true, hessianCollector(this, terms));
    if (ridge) for (let j = 0; j < coefficients; j++) hessian[j * (size + 1)] += ridge[j % columns];
    return extended(evaluation, { hessian });
  }

  async withCurvature(
    point: Float64Array,
    more?: Sketch | ExactPart | "all rows",
  ): Promise<PointEvaluation & { curvature: Curvature }> {
    const isSketch = typeof more === "object" && "guide" in more;
    const collector =
      more === "all rows"
        ? gramCollector(this)
        : isSketch
          ? sketchCollector(this, more)
          : diagonalCollector(this, more);
    const { collected: curvature, ...evaluation } = await this.pass(point, !!more && !isSketch, collector);
    return extended(evaluation, { curvature });
  }

  usualCurvatures(): Float64Array {
    const { typical } = this.nullCurvature;
    return inspectedSizes(this.dataset.matrix).usual.map(
      (size, j) => typical * size * size + (this.ridge ? this.ridge[j] : 0),
    );
  }

  addRidge(point: Float64Array, gradient: Float64Array, factor = 1): number {
    const { ridge } = this;
    const { columns, coefficients } = this.layout;
    if (!ridge) return 0;
    let value = 0;
    for (let start = 0; start < coefficients; start += columns) {
      for (let j = 0; j < columns; j++) {
        const derivative = factor * ridge[j] * point[start + j];
        gradient[start + j] += derivative;
        value += derivative * point[start + j];
      }
    }
    return value / 2;
  }

  /** The same responses with other settings or predictors. */
  with(changes: Partial<GlmSettings>, matrix = this.dataset.matrix): GlmObjective {
    const largeFactor = matrix === this.dataset.matrix ? this.largeFactor : undefined;
    return new GlmObjective({ ...this.dataset, matrix }, { ...this.settings, largeFactor, ...changes }, this.totals);
  }

  /** The same objective with its `largeFactor`, if it has one that leaves at most so many other columns. */
  async eliminating(mostOthers: number): Promise<GlmObjective> {
    const largeFactor = this.largeFactor
      ? undefined
      : await LargeFactor.of(this.dataset.matrix, mostOthers, gramCount(this.family));
    return largeFactor ? this.with({ largeFactor }) : this;
  }

  onColumns(columns: Int32Array, copy?: RowObjective): GlmObjective {
    const matrix = copy instanceof GlmObjective ? copy.dataset.matrix : this.dataset.matrix.selectColumns(columns);
    return this.with({ ridge: this.ridge && pick(this.ridge, columns) }, matrix);
  }

  dual(): Dual {
    return new GlmDual(this);
  }

  rowSpace(): Promise<RowSpace> {
    return rowSpaceOf(this, inMemory(this.dataset.matrix), (matrix, ridge) => this.with({ ridge }, matrix));
  }

  sharesMatrixWith(other: RowObjective): boolean {
    return other instanceof GlmObjective && other.dataset.matrix === this.dataset.matrix;
  }

  occupiedColumns(): Int32Array | undefined {
    const { matrix } = this.dataset;
    return matrix.isStreamed ? undefined : matrix.occupiedColumns?.();
  }

  shareOfValuesIn(columns: Int32Array): number {
    const matrix = heldRows(this.dataset.matrix);
    if (!matrix.isSparse) return columns.length / matrix.columns;
    const chosen = new Set(columns);
    const { read, indices = [] } = matrix.reader();
    let inside = 0;
    let all = 0;
    for (let i = 0; i < matrix.rows; i += Math.ceil(matrix.rows / INSPECTED_ROWS)) {
      const count = read(i);
      all += count;
      for (let k = 0; k < count; k++) if (chosen.has(indices[k])) inside++;
    }
    return inside / (all || 1);
  }

  /** A sample can be separated where the data are not, so each column gets a ridge worth two rows at its values' size. */
  async sample(rows: number): Promise<{ sample: GlmObjective; isEven: boolean }> {
    const dataset = drawSample(this.dataset, this.totals, classCount(this.family), rows);
    const { squares, fourths } = await columnMoments(dataset.matrix, dataset.weights, this.monitor);
    const twoRows = (2 * this.nullCurvature.typical) / rows;
    const ridge = squares.map((square, j) => (this.ridge?.[j] ?? 0) + (twoRows * fourths[j]) / (square || 1));
    const isEven = squares.every((square, j) => fourths[j] < EVEN_KURTOSIS * square * square);
    const settings = { ...this.settings, ridge, base: undefined, keepsResiduals: false, largeFactor: undefined };
    return { sample: new GlmObjective(dataset, settings), isEven };
  }

  keepingResiduals(): GlmObjective {
    return this.with({ keepsResiduals: true });
  }

  async gradientsOf(residuals: Float64Array): Promise<Float64Array> {
    return scale(await rowSums(inMemory(this.dataset.matrix), residuals, this.monitor), 1 / this.totals.weight);
  }

  async *parts(): AsyncIterable<GlmObjective> {
    if (!this.dataset.matrix.isStreamed) yield this;
    else for await (const part of partsOf(this.dataset)) yield new GlmObjective(part, this.settings, this.totals);
  }

  reweighted(weights: Float64Array): GlmObjective {
    return new GlmObjective({ ...this.dataset, weights }, this.settings, this.totals);
  }

  async expectedInformation(point: Float64Array): Promise<Float64Array> {
    if (this.family.isCanonical) return hessianAt(this, point);
    const { levels, predictors } = this.family;
    if (predictors === 1) return (await this.withHessian(point, "expected")).hessian;
    // The Hessian of each outcome in turn, weighted by its fitted probability.
    const information = new Float64Array(point.length * point.length);
    for await (const part of this.parts()) {
      const { dataset } = part;
      const { rows } = dataset.matrix;
      const { means } = await part.fittedValues(point);
      for (let level = 0; level < levels; level++) {
        const weights = tabulate(rows, (i) => (dataset.weights?.[i] ?? 1) * means[i * levels + level]);
        const supposed = { ...dataset, weights, outcomes: new Int32Array(rows).fill(level) };
        addScaled(information, 1, await hessianAt(new GlmObjective(supposed, this.settings, this.totals), point));
      }
    }
    return information;
  }

  async scoreProducts(point: Float64Array, groups?: Int32Array): Promise<Float64Array> {
    const { layout } = this;
    if (groups && layout.size > 0 && !this.family.hasThresholds && suitsDenseScores(groups, layout)) {
      const residuals = (await this.keepingResiduals().evaluate(point, true)).residuals as Float64Array;
      const scores = denseScores(inMemory(this.dataset.matrix), residuals, groups, layout);
      return meanProducts(scores, layout.size, this.totals.weight, this.monitor);
    }
    if (groups) return groupScoreProducts(this, point, groups);
    return (await this.pass(point, true, hessianCollector(this, "outer products"))).collected;
  }

  async margins(direction: Float64Array): Promise<Float64Array> {
    const { separability } = this.family;
    if (!separability) return new Float64Array(0);
    return separability.margins(
      this.dataset.outcomes,
      await this.products(direction),
      this.layout.interceptsOf(direction),
    );
  }

  /** A margin is a linear predictor, or the difference of two of them or of one and a threshold. */
  async marginBound(direction: Float64Array): Promise<number> {
    const product = await largestProduct(this.dataset.matrix, direction, this.family.predictors, this.monitor);
    return 2 * (product + largest(this.layout.interceptsOf(direction)));
  }

  async fittedValues(point: Float64Array): Promise<FittedValues> {
    const { family } = this;
    const { offsets, matrix } = this.dataset;
    const { rows } = matrix;
    const width = family.levels || 1;
    const withOffset = family.predictors - Number(family.hasScale);
    const linearPredictors = await this.products(point);
    const intercepts = this.layout.interceptsOf(point);
    const means = new Float64Array(rows * width);
    const eta = new Float64Array(family.predictors);
    for (let i = 0; i < rows; i++) {
      for (let c = 0; c < eta.length; c++) {
        const offset = offsets && c < withOffset ? offsets[i] : 0;
        linearPredictors[c * rows + i] += offset + (family.hasThresholds ? 0 : intercepts[c]);
        eta[c] = linearPredictors[c * rows + i];
      }
      family.writeFitted(eta, intercepts, means, i * width);
    }
    return { linearPredictors, means };
  }

  private arrowEvaluator(factor: LargeFactor): (point: Float64Array) => Promise<NewtonEvaluation> {
    const shape = once(() => arrowShapeOf(this, factor));
    return async (point) => {
      const { ridge } = this;
      const { size, coefficients, columns } = this.layout;
      const { collected: hessian, ...evaluation } = await this.pass(point, true, arrowCollector(this, factor, shape()));
      if (ridge) hessian.addToDiagonal(tabulate(size, (k) => (k < coefficients ? ridge[k % columns] : 0)));
      return extended(evaluation, { hessian });
    };
  }

  /** Xβ, without intercepts or offsets: all rows for the first predictor, then for the next. */
  private products(point: Float64Array): Promise<Float64Array> {
    return products(inMemory(this.dataset.matrix), point, this.family.predictors, this.monitor);
  }

  private async pass<T>(point: Float64Array, exact: boolean, collector?: Collector<T>): Promise<PassResult<T>> {
    const result = await runPass(this, point, exact, collector);
    result.value += this.addRidge(point, result.gradient);
    return result;
  }
}
