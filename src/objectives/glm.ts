import type { Monitor } from "../core/monitor.js";
import { dot, pick, scale, tabulate, zeros } from "../core/vectors.js";
import type { Family } from "../families/family.js";
import { interceptSign } from "../families/ordinal.js";
import type { Accumulator } from "../matrix/chunked-sum.js";
import { columnMoments } from "../matrix/moments.js";
import { blockRowsFor, products, readArrays } from "../matrix/passes.js";
import { partsOf } from "../matrix/streamed.js";
import { sumBlocks } from "../matrix/summation.js";
import type { Floats, Region } from "../wasm/workspace.js";
import { type Curvature, diagonalCollector, type Sketch, sketchCollector } from "./curvature.js";
import { type Dataset, drawSample, type Totals, totalsOf } from "./dataset.js";
import { Frame } from "./frame.js";
import { hessianCollector } from "./hessian.js";
import type { Collector } from "./pass.js";

/** The objective at a point. The value is Infinity outside the domain, so a line search backs off. */
export interface Evaluated {
  point: Float64Array;
  value: number;
  gradient: Float64Array;
}

export interface ObjectiveSettings {
  family: Family;
  intercept: boolean;
  /** The ridge penalty of each column, if any. */
  ridge?: Float64Array | undefined;
  /** Multinomial: the level whose parameters Newton's method holds still, when no penalty settles them. */
  base?: number | undefined;
  monitor: Monitor;
  /** For rows in memory: where each pass leaves the weighted loss's derivative by each score, in the order of `scores`. */
  residuals?: Float64Array;
}

/** Twice that of a normal column. A dummy variable is above it once its level has less than a sixth of the rows. */
const EVEN_KURTOSIS = 6;

/**
 * The weighted mean loss plus ridge; solvers add the lasso. A point holds the slopes, predictor by predictor, and then
 * the intercepts.
 */
export class Objective {
  readonly family: Family;
  readonly monitor: Monitor;
  readonly columns: number;
  readonly slopes: number;
  readonly intercepts: number;
  readonly parameterCount: number;

  constructor(
    readonly dataset: Dataset,
    readonly settings: ObjectiveSettings,
    readonly totals: Totals = totalsOf(dataset, settings.family.levels),
  ) {
    this.family = settings.family;
    this.monitor = settings.monitor;
    this.columns = dataset.matrix.columns;
    this.slopes = this.family.predictors * this.columns;
    this.intercepts = settings.intercept ? this.family.intercepts : 0;
    this.parameterCount = this.slopes + this.intercepts;
  }

  /** Whether one Newton step reaches the optimum. */
  get isQuadratic(): boolean {
    return this.family.kind === "linear";
  }

  /** About the loss's second derivative by a score, where there are no slopes. */
  get typicalCurvature(): number {
    const { shares } = this.totals;
    return this.isQuadratic ? 1 : (1 - dot(shares, shares)) / Math.max(this.family.predictors, 2);
  }

  /** The parameters that may be held still without changing the minimum, since the others can make up for them. */
  get redundant(): number[] {
    if (this.family.kind !== "multinomial") return [];
    const { base } = this.settings;
    const slopes = base === undefined ? [] : Array.from({ length: this.columns }, (_, j) => base * this.columns + j);
    return this.intercepts ? [...slopes, this.slopes + (base ?? 0)] : slopes;
  }

  /** No slopes, and about the best intercepts for that. */
  nullPoint(): Float64Array {
    const point = zeros(this.parameterCount);
    if (!this.intercepts) return point;
    const shift = this.isQuadratic ? 0 : interceptSign(this.family) * this.totals.meanOffset;
    point.set(
      this.family.nullIntercepts(this.totals.shares).map((value) => value - shift),
      this.slopes,
    );
    return point;
  }

  /** One pass over the rows. `exact` takes f32 values' products in f64. */
  evaluate(point: Float64Array, exact = false): Promise<Evaluated> {
    return this.pass(point, exact);
  }

  /** The same pass, with the exact Hessian. */
  async withHessian(point: Float64Array): Promise<Evaluated & { hessian: Float64Array }> {
    const { ridge } = this.settings;
    const { value, gradient, collected: hessian } = await this.pass(point, true, hessianCollector(this));
    for (let j = 0; ridge && j < this.slopes; j++) hessian[j * (this.parameterCount + 1)] += ridge[j % this.columns];
    return { point, value, gradient, hessian };
  }

  /** Σ score scoreᵀ over the total weight, where a row's score is the gradient of its weighted loss. */
  async scoreProducts(point: Float64Array): Promise<Float64Array> {
    return (await this.pass(point, true, hessianCollector(this, true))).collected;
  }

  /** The same pass, with the loss's diagonal curvature or, if asked for, a sketch of its Gram matrices. */
  async withCurvature(point: Float64Array, sketch?: Sketch): Promise<Evaluated & { curvature: Curvature }> {
    const {
      value,
      gradient,
      collected: curvature,
    } = await this.pass(point, false, sketch ? sketchCollector(this, sketch) : diagonalCollector(this));
    return { point, value, gradient, curvature };
  }

  /** The scores without intercepts or offsets: all rows for the first predictor, then for the next. */
  scores(point: Float64Array): Promise<Float64Array> {
    return products(this.dataset.matrix, point, this.family.predictors, this.monitor);
  }

  /** A point's intercepts, or zeros for a model without any. */
  interceptsOf(point: Float64Array): Float64Array {
    return this.intercepts ? point.slice(this.slopes) : zeros(this.family.intercepts);
  }

  /** See `Family.margins`. The likelihood rises for ever along a direction whose margins are all 0 or more. */
  async margins(direction: Float64Array): Promise<Float64Array> {
    return this.family.margins(this.dataset.outcomes, await this.scores(direction), this.interceptsOf(direction));
  }

  /** One pass over the rows, as objectives whose losses add up to this one's. In memory, that is this one alone. */
  async *parts(): AsyncIterable<Objective> {
    for await (const part of partsOf(this.dataset))
      yield part === this.dataset ? this : new Objective(part, this.settings, this.totals);
  }

  /** The same responses with other predictors or settings. */
  with(changes: Partial<ObjectiveSettings>, matrix = this.dataset.matrix): Objective {
    return new Objective({ ...this.dataset, matrix }, { ...this.settings, ...changes }, this.totals);
  }

  /** The objective on some columns, given in rising order. `copy` is a copy of them, if there is one already. */
  onColumns(columns: Int32Array, copy = this.dataset.matrix.selectColumns(columns)): Objective {
    const { ridge } = this.settings;
    return this.with({ ridge: ridge && pick(ridge, columns) }, copy);
  }

  /** Where the parameters of `onColumns(columns)` stand in this objective's points. */
  placesOf(columns: Int32Array): Int32Array {
    const slopes = this.family.predictors * columns.length;
    return new Int32Array(slopes + this.intercepts).map((_, k) =>
      k < slopes
        ? Math.floor(k / columns.length) * this.columns + columns[k % columns.length]
        : this.slopes + k - slopes,
    );
  }

  /**
   * Nearly the same objective on about `rows` rows, spread over the whole data. A sample can be separated where the
   * data are not, so each column gets a ridge worth two rows at the size of its values that are not 0.
   * `isEven` says that no column has rare or outlying values.
   */
  async sample(rows: number): Promise<{ sample: Objective; isEven: boolean }> {
    const { matrix } = this.dataset;
    const dataset = drawSample(
      { ...this.dataset, matrix: matrix.held ?? matrix },
      this.totals,
      this.family.levels,
      rows,
    );
    const { squares, fourths } = await columnMoments(dataset.matrix, dataset.weights, this.monitor);
    const ridge = tabulate(
      this.columns,
      (j) => (this.settings.ridge?.[j] ?? 0) + (((2 * this.typicalCurvature) / rows) * fourths[j]) / (squares[j] || 1),
    );
    const isEven = squares.every((square, j) => fourths[j] < EVEN_KURTOSIS * square * square);
    return { sample: new Objective(dataset, { ...this.settings, ridge, base: undefined }), isEven };
  }

  /** One pass over the rows, in which a collector may sum more. */
  private pass<T>(
    point: Float64Array,
    exact: boolean,
    collector?: Collector<T>,
  ): Promise<Evaluated & { collected: T }> {
    const { dataset, family, slopes, intercepts } = this;
    const { predictors } = family;
    const { residuals } = this.settings;
    const totalWeight = this.totals.weight;
    return sumBlocks(dataset, this.monitor, 2 * predictors + (collector?.effort ?? 0), (part, before) => {
      const { matrix } = part;
      const blockRows = blockRowsFor(matrix, collector?.blockRows, predictors);
      // All slots read one copy, which then stays in each thread's cache.
      let shared: Region<Floats> | undefined;
      return (workspace) => {
        const window = matrix.open(workspace, { blockRows, exact });
        const frame = new Frame(workspace, family, part, blockRows);
        shared ??= window.vectors(point, predictors);
        const coefficients = shared;
        const ownIntercepts = workspace.copy(point.subarray(slopes), family.intercepts);
        const lossSums = workspace.sums(family.intercepts + 1);
        const slopeGradient = window.rowSums(predictors);
        const more = collector?.open({ workspace, window, frame, family, intercepts, totalWeight, before });
        const add = (first: number, count: number): void => {
          frame.load(first, count);
          window.multiply(coefficients, predictors, frame.scores.address, frame.stride);
          workspace.kernels.addLossSums(frame.address, count, ownIntercepts.address, lossSums.address);
          slopeGradient.add(frame.slopes.address, frame.stride);
          more?.add(first, count);
        };
        const read: Accumulator<T>["read"] =
          residuals && ((first, count) => readArrays(frame.slopes, frame.stride, count, residuals, first, matrix.rows));
        const finish = (): Evaluated & { collected: T } => {
          const gradient = zeros(this.parameterCount);
          gradient.set(slopeGradient.read());
          gradient.set(lossSums.values.subarray(0, intercepts), slopes);
          scale(gradient, 1 / totalWeight);
          const value = lossSums.values[family.intercepts] / totalWeight + this.addRidge(point, gradient);
          return { point, value, gradient, collected: more?.finish() as T };
        };
        return { window, add, read, flush: more?.flush, finish };
      };
    });
  }

  /** Adds a multiple of the ridge's gradient, and returns that of its value. */
  addRidge(point: Float64Array, gradient: Float64Array, factor = 1): number {
    const { ridge } = this.settings;
    let value = 0;
    for (let start = 0; ridge && start < this.slopes; start += this.columns) {
      for (let j = 0; j < this.columns; j++) {
        const pull = factor * ridge[j] * point[start + j];
        gradient[start + j] += pull;
        value += pull * point[start + j];
      }
    }
    return value / 2;
  }
}
