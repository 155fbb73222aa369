// The ordinal model with nominal and scale terms: P(y <= j) = F((threshold j - x·b_j - offset) / exp(z·t)).
// A point has a row of coefficients for each threshold, a row for the scale, and the thresholds.

import { log } from "../core/elementary.js";
import type { Monitor } from "../core/monitor.js";
import { indicesWhere, range, scale } from "../core/vectors.js";
import type { Family } from "../families/family.js";
import type { Role } from "../results/summary.js";
import type { Dataset, Totals } from "./dataset.js";
import type { HessianEvaluation, PointEvaluation } from "./evaluation.js";
import type { GlmObjective } from "./glm.js";
import type { Layout } from "./layout.js";
import type { FittedValues, Likelihood } from "./likelihood.js";
import { groupScoreProducts, RowModel, untied } from "./row-model.js";

/** For each parameter, the index of the one whose value it has, or -1 if it is 0. A column without a role is left out. */
export function tiesOf({ columns, coefficients, size }: Layout, roles: (Role | undefined)[]): Int32Array {
  return range(size).map((k) => {
    if (k >= coefficients) return k;
    const role = roles[k % columns];
    const isInScaleRow = k >= coefficients - columns;
    if (!role || (role === "scale") !== isInScaleRow) return -1;
    return role === "location" ? k % columns : k;
  });
}

/** The mean loss of that model, for rows in memory. The kernels know no scale, so the rows are summed here. */
export class LocationScaleLikelihood implements Likelihood {
  readonly family: Family;
  readonly layout: Layout;
  readonly monitor: Monitor;
  readonly dataset: Dataset;
  readonly totals: Totals;
  readonly nullLoss: number;
  readonly heldParameters: number[];

  /** `untiedModel` has the rows and the family, and is used only for its linear predictors. */
  constructor(
    private readonly untiedModel: GlmObjective,
    readonly ties: Int32Array,
  ) {
    this.family = untiedModel.family;
    this.layout = untiedModel.layout;
    this.monitor = untiedModel.monitor;
    this.dataset = untiedModel.dataset;
    this.totals = untiedModel.totals;
    this.nullLoss = untiedModel.nullLoss;
    this.heldParameters = [...indicesWhere(ties.length, (k) => ties[k] !== k)];
  }

  nullPoint(): Float64Array {
    return this.untiedModel.nullPoint();
  }

  identified(point: Float64Array): Float64Array {
    return point;
  }

  provesSeparation(value: number): boolean {
    return this.untiedModel.provesSeparation(value);
  }

  evaluate(point: Float64Array): Promise<PointEvaluation> {
    return this.withHessian(point);
  }

  /**
   * With g the gradient of log p, u the link arguments and z the gradient of the scale's log, a row's Hessian is
   * (g + z)(g + z)ᵀ + (Σ u ∂p/∂u / p - 1) z zᵀ - Σ ∂²p/∂u² ∇u ∇uᵀ / p.
   */
  async withHessian(point: Float64Array): Promise<HessianEvaluation> {
    const { family, dataset, totals } = this;
    const gradient = new Float64Array(point.length);
    const hessian = new Float64Array(point.length * point.length);
    const model = new RowModel(this, point);
    const { sum, linkArguments } = model;
    let value = 0;
    // What the additions lose (Kahan 1965), which would otherwise hide the last steps' gains from the line search.
    let lost = 0;
    await model.visitRows((row, weight) => {
      const level = dataset.outcomes[row];
      const probability = model.fitted[level];
      const loss = -weight * log(probability) - lost;
      lost = value + loss - value - loss;
      value += loss;
      sum.clear();
      model.addScore(level, 1).addTo(gradient, -weight);
      model.addLogScale(1).addSquareTo(hessian, weight);
      let scaleCurvature = -1;
      for (let j = Math.max(level - 1, 0); j <= level && j < linkArguments.length; j++) {
        const second = family.secondDerivative?.(model, level, j) as number;
        scaleCurvature += (linkArguments[j] * family.derivative(model, level, j)) / probability;
        sum.clear();
        model.addLinkArgument(j, 1).addSquareTo(hessian, (-weight * second) / probability);
      }
      sum.clear();
      model.addLogScale(1).addSquareTo(hessian, weight * scaleCurvature);
    });
    const share = 1 / totals.weight;
    return {
      point,
      value: value >= 0 ? value * share : Infinity,
      gradient: scale(gradient, share),
      hessian: scale(hessian, share),
    };
  }

  async *parts(): AsyncIterable<Likelihood> {
    yield this;
  }

  reweighted(weights: Float64Array): Likelihood {
    return new LocationScaleLikelihood(this.untiedModel.reweighted(weights), this.ties);
  }

  async expectedInformation(point: Float64Array): Promise<Float64Array> {
    const information = new Float64Array(point.length * point.length);
    const model = new RowModel(this, point);
    await model.visitRows((_, weight) => model.addInformation(information, weight / this.totals.weight));
    return information;
  }

  scoreProducts(point: Float64Array, groups?: Int32Array): Promise<Float64Array> {
    return groupScoreProducts(this, point, groups);
  }

  margins(direction: Float64Array): Promise<Float64Array> {
    return this.untiedModel.margins(untied(direction, this.ties));
  }

  fittedValues(point: Float64Array): Promise<FittedValues> {
    return this.untiedModel.fittedValues(untied(point, this.ties));
  }
}
