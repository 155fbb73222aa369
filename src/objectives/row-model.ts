// One row's fitted values and their derivatives by the parameters, for every kind of model.
import { exp } from "../core/elementary.js";
import { sigmoid } from "../core/logistic.js";
import { tabulate } from "../core/vectors.js";
import type { Rows } from "../design/design.js";
import { SparseSum } from "../linalg/sparse-sum.js";
import type { Link } from "../scoring/links.js";
import { writeProbabilities } from "../scoring/probabilities.js";
import type { Objective } from "./glm.js";

/** For each link, the density f = F′, and f′ / f. */
const DENSITIES: Record<Link, [(t: number) => number, (t: number) => number]> = {
  logit: [(t) => sigmoid(t) * sigmoid(-t), (t) => 1 - 2 * sigmoid(t)],
  probit: [(t) => exp(-0.5 * t * t - 0.9189385332046728), (t) => -t],
  cloglog: [(t) => exp(t - exp(t)), (t) => 1 - exp(t)],
  loglog: [(t) => exp(-t - exp(-t)), (t) => exp(-t) - 1],
  cauchit: [(t) => 1 / (Math.PI * (1 + t * t)), (t) => (-2 * t) / (1 + t * t)],
};

/** A point in which parameter k is the given one's parameter `ties[k]`, or 0 if that is -1. */
export function untied(point: Float64Array, ties: Int32Array | undefined): Float64Array {
  return ties ? tabulate(point.length, (k) => (ties[k] < 0 ? 0 : point[ties[k]])) : point;
}

/** A model at one point, looking at one row at a time. */
export class RowModel {
  /** What the link is applied to: the scores, or for an ordinal model (threshold - score) / scale at each threshold. */
  readonly indices: Float64Array;
  /** The probability of each level, or a linear model's mean. */
  readonly fitted: Float64Array;
  /** What the `add` methods add to. */
  readonly sum: SparseSum;
  private readonly point: Float64Array;
  private readonly intercepts: Float64Array;
  private readonly scores: Float64Array;
  private readonly isOrdinal: boolean;
  /** The predictor that is the log of the scale, or -1. */
  private readonly scaleAt: number;
  private rows: Rows;
  private count = 0;
  private shrink = 1;

  constructor(
    private readonly objective: Objective & { ties?: Int32Array },
    point: Float64Array,
  ) {
    const { kind, levels, predictors, intercepts } = objective.family;
    this.point = untied(point, objective.ties);
    this.intercepts = objective.interceptsOf(this.point);
    this.scores = new Float64Array(predictors);
    this.indices = new Float64Array(intercepts);
    this.fitted = new Float64Array(levels || 1);
    this.sum = new SparseSum(point.length);
    this.isOrdinal = kind === "ordinal";
    this.scaleAt = predictors > intercepts ? intercepts : -1;
    this.rows = objective.dataset.matrix.reader();
  }

  /** Loads each row in turn, in the given order if any, and visits it. */
  async visitRows(visit: (row: number, weight: number) => void, order?: Int32Array): Promise<void> {
    const { dataset, monitor } = this.objective;
    for (let k = 0; k < dataset.matrix.rows; k++) {
      const row = order ? order[k] : k;
      this.load(row);
      visit(row, dataset.weights?.[row] ?? 1);
      const size = this.count * this.fitted.length + 10;
      if (monitor.spend(4 * size * size)) await monitor.pause();
    }
  }

  /** Looks at a row. Other `rows` stand in for the objective's predictors from then on. */
  load(row: number, rows = this.rows): void {
    const { point, scores, intercepts, scaleAt, isOrdinal } = this;
    const { columns, family, dataset } = this.objective;
    const { values, indices } = rows;
    const count = rows.read(row);
    this.rows = rows;
    this.count = count;
    for (let c = 0; c < scores.length; c++) {
      let score = (c === scaleAt ? 0 : (dataset.offsets?.[row] ?? 0)) + (isOrdinal ? 0 : intercepts[c]);
      for (let k = 0; k < count; k++) score += values[k] * point[c * columns + (indices ? indices[k] : k)];
      scores[c] = score;
    }
    this.shrink = scaleAt < 0 ? 1 : exp(-scores[scaleAt]);
    for (let j = 0; j < intercepts.length; j++)
      this.indices[j] = isOrdinal ? (intercepts[j] - scores[scaleAt < 0 ? 0 : j]) * this.shrink : scores[j];
    if (family.levels) writeProbabilities(family.kind, family.link, scores, intercepts, this.fitted, 0);
    else this.fitted[0] = scores[0];
  }

  /** The derivative of fitted value c by index j. */
  slope(c: number, j: number): number {
    const { kind, link } = this.objective.family;
    if (kind === "linear") return 1;
    if (kind === "multinomial") return this.fitted[c] * (+(c === j) - this.fitted[j]);
    const sign = this.isOrdinal ? +(j === c) - +(j === c - 1) : 2 * c - 1;
    return sign && sign * DENSITIES[link][0](this.indices[j]);
  }

  /** Binary and ordinal: the second derivative of fitted value c by index j. */
  curvature(c: number, j: number): number {
    const slope = this.slope(c, j);
    return slope && slope * DENSITIES[this.objective.family.link][1](this.indices[j]);
  }

  /** Adds a multiple of the gradient of index j. */
  addIndex(j: number, factor: number): SparseSum {
    const { slopes, intercepts } = this.objective;
    const own = factor * this.shrink;
    if (intercepts) this.sum.add(slopes + j, own);
    this.addPredictor(this.scores.length > 1 ? j : 0, this.isOrdinal ? -own : own);
    return this.addLogScale(-factor * this.indices[j]);
  }

  /** Adds a multiple of the gradient of the scale's log, if there is a scale. */
  addLogScale(factor: number): SparseSum {
    if (this.scaleAt >= 0) this.addPredictor(this.scaleAt, factor);
    return this.sum;
  }

  /** Adds the gradient of fitted value c, times `factor` and over `divisor`, which may be as tiny as the gradient. */
  addFitted(c: number, factor: number, divisor = 1): SparseSum {
    for (let j = 0; j < this.indices.length; j++) {
      const slope = this.slope(c, j);
      if (slope && divisor) this.addIndex(j, factor * (slope / divisor));
    }
    return this.sum;
  }

  /** Adds a multiple of the gradient of the row's log-likelihood, were its outcome the given one. */
  addScore(outcome: number, factor: number): SparseSum {
    return this.objective.isQuadratic
      ? this.addIndex(0, factor * (outcome - this.fitted[0]))
      : this.addFitted(outcome, factor, this.fitted[outcome]);
  }

  /** vᵀ matrix v, for the gradient v of index j. */
  indexForm(j: number, matrix: Float64Array): number {
    this.sum.clear();
    return this.addIndex(j, 1).quadraticForm(matrix);
  }

  /** Adds to a matrix the row's expected information. */
  addInformation(matrix: Float64Array, weight: number): void {
    for (let c = 0; c < this.fitted.length; c++) {
      this.sum.clear();
      this.addScore(c, 1).addSquareTo(matrix, weight * this.fitted[c]);
    }
  }

  private addPredictor(c: number, factor: number): void {
    const { values, indices } = this.rows;
    const { columns, ties } = this.objective;
    for (let k = 0; k < this.count; k++) {
      const own = c * columns + (indices ? indices[k] : k);
      const place = ties ? ties[own] : own;
      if (values[k] && place >= 0) this.sum.add(place, factor * values[k]);
    }
  }
}
