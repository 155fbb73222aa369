// One row's fitted values and their derivatives by the parameters, for any family.

import { exp } from "../core/elementary.js";
import { sortByGroup } from "../core/groups.js";
import { scale, tabulate } from "../core/vectors.js";
import type { Rows } from "../design/design.js";
import { type Family, interceptSign, type RowFit } from "../families/family.js";
import { SparseSum } from "../linalg/sparse-sum.js";
import { OuterProducts } from "../matrix/outer-products.js";
import { inMemory } from "../matrix/streamed.js";
import type { Likelihood } from "./likelihood.js";

/** A point in which parameter k is the given one's parameter `ties[k]`, or 0 if that is -1. */
export function untied(point: Float64Array, ties: Int32Array | undefined): Float64Array {
  return ties ? tabulate(ties.length, (k) => (ties[k] < 0 ? 0 : point[ties[k]])) : point;
}

/** A model at one point, looking at one row at a time. The rows must be in memory. */
export class RowModel implements RowFit {
  readonly linkArguments: Float64Array;
  readonly fitted: Float64Array;
  /** What the `add` methods add to. */
  readonly sum: SparseSum;
  private readonly family: Family;
  private readonly point: Float64Array;
  private readonly intercepts: Float64Array;
  private readonly eta: Float64Array;
  /** The linear predictor that is the log of the scale, or -1. */
  private readonly scalePredictor: number;
  private readonly rows: Rows;
  private valueCount = 0;
  private inverseScale = 1;

  constructor(
    private readonly likelihood: Likelihood,
    point: Float64Array,
  ) {
    const { family, layout, dataset, ties } = likelihood;
    this.family = family;
    this.point = untied(point, ties);
    this.intercepts = layout.interceptsOf(this.point);
    this.eta = new Float64Array(family.predictors);
    this.linkArguments = new Float64Array(family.intercepts);
    this.fitted = new Float64Array(family.levels || 1);
    this.sum = new SparseSum(point.length);
    this.scalePredictor = family.hasScale ? family.predictors - 1 : -1;
    this.rows = inMemory(dataset.matrix).reader();
  }

  /** Loads each row in turn, in the given order if any, and visits it. */
  async visitRows(visit: (row: number, weight: number) => void, order?: Int32Array): Promise<void> {
    const { dataset, monitor } = this.likelihood;
    for (let k = 0; k < dataset.matrix.rows; k++) {
      const row = order ? order[k] : k;
      this.load(row);
      visit(row, dataset.weights?.[row] ?? 1);
      const size = this.valueCount * this.fitted.length + 10;
      if (monitor.spend(4 * size * size)) await monitor.pause();
    }
  }

  private load(row: number): void {
    const { rows, point, eta, intercepts, scalePredictor, family } = this;
    const { layout, dataset } = this.likelihood;
    const { values, indices } = rows;
    const count = rows.read(row);
    this.valueCount = count;
    for (let c = 0; c < eta.length; c++) {
      const offset = c === scalePredictor ? 0 : (dataset.offsets?.[row] ?? 0);
      let total = offset + (family.hasThresholds ? 0 : intercepts[c]);
      for (let k = 0; k < count; k++) total += values[k] * point[c * layout.columns + (indices ? indices[k] : k)];
      eta[c] = total;
    }
    this.inverseScale = scalePredictor < 0 ? 1 : exp(-eta[scalePredictor]);
    for (let j = 0; j < intercepts.length; j++) {
      this.linkArguments[j] = family.hasThresholds
        ? (intercepts[j] - eta[eta.length > 1 ? j : 0]) * this.inverseScale
        : eta[j];
    }
    family.writeFitted(eta, intercepts, this.fitted, 0);
  }

  /** What the gradient of fitted value c is divided by in the score: its variance, or a level's probability. */
  varianceOf(c: number): number {
    return this.family.variance?.(this.fitted[c]) ?? this.fitted[c];
  }

  /** Adds a multiple of the gradient of link argument j. */
  addLinkArgument(j: number, factor: number): SparseSum {
    const { coefficients, intercepts } = this.likelihood.layout;
    const scaled = factor * this.inverseScale;
    if (intercepts) this.sum.add(coefficients + j, scaled);
    this.addPredictor(this.eta.length > 1 ? j : 0, interceptSign(this.family) * scaled);
    if (this.scalePredictor >= 0) this.addPredictor(this.scalePredictor, -factor * this.linkArguments[j]);
    return this.sum;
  }

  /** Adds the gradient of fitted value c, times `factor` and over `divisor`, which may be as tiny as the gradient. */
  addFitted(c: number, factor: number, divisor = 1): SparseSum {
    for (let j = 0; j < this.linkArguments.length; j++) {
      const derivative = this.family.derivative(this, c, j);
      if (derivative && divisor) this.addLinkArgument(j, factor * (derivative / divisor));
    }
    return this.sum;
  }

  /** Adds a multiple of the score, the gradient of the row's log-likelihood, were its outcome the given one. */
  addScore(outcome: number, factor: number): SparseSum {
    if (this.family.levels) return this.addFitted(outcome, factor, this.fitted[outcome]);
    return this.addFitted(0, factor * (outcome - this.fitted[0]), this.varianceOf(0));
  }

  /** gᵀ matrix g, for the gradient g of link argument j. With a covariance, that is the argument's variance. */
  linkArgumentForm(j: number, matrix: Float64Array): number {
    this.sum.clear();
    return this.addLinkArgument(j, 1).quadraticForm(matrix);
  }

  /** The expected information about the first link argument: Σ (dμ / dη)² / variance over the fitted values. */
  workingWeight(): number {
    let total = 0;
    for (let c = 0; c < this.fitted.length; c++) {
      const derivative = this.family.derivative(this, c, 0);
      total += derivative * (derivative / this.varianceOf(c)) || 0;
    }
    return total;
  }

  private addPredictor(c: number, factor: number): void {
    const { values, indices } = this.rows;
    const { layout, ties } = this.likelihood;
    for (let k = 0; k < this.valueCount; k++) {
      const coefficient = c * layout.columns + (indices ? indices[k] : k);
      const index = ties ? ties[coefficient] : coefficient;
      if (values[k] && index >= 0) this.sum.add(index, factor * values[k]);
    }
  }
}

/** Visits the weighted score of each group of rows, or without groups of each row. */
export async function visitScores(
  likelihood: Likelihood,
  point: Float64Array,
  groups: Int32Array | undefined,
  visit: (score: SparseSum) => void,
): Promise<void> {
  const model = new RowModel(likelihood, point);
  const order = groups && sortByGroup(groups).order;
  let next = 0;
  await model.visitRows((row, weight) => {
    model.addScore(likelihood.dataset.outcomes[row], weight);
    if (order && ++next < order.length && groups[order[next]] === groups[row]) return;
    visit(model.sum);
    model.sum.clear();
  }, order);
}

/** `Likelihood.scoreProducts`, row by row. */
export async function groupScoreProducts(
  likelihood: Likelihood,
  point: Float64Array,
  groups?: Int32Array,
): Promise<Float64Array> {
  const products = new OuterProducts(point.length);
  await visitScores(likelihood, point, groups, (score) => products.add(score));
  return scale(products.read(), 1 / likelihood.totals.weight);
}
