// One row's fitted values under a model, and their gradients by its parameters, which the delta method needs.

import { exp } from "../../core/elementary.js";
import type { Rows } from "../../design/design.js";
import { interceptSign, type RowFit } from "../../families/family.js";
import type { SparseVector } from "./directions.js";
import { type Estimates, freeCoefficient } from "./estimates.js";

/** What it takes to predict. */
export type PredictionModel = Pick<Estimates, "family" | "columns" | "roles" | "valueAt">;

/** A model looking at one row at a time. */
export class FittedRow implements RowFit {
  /** The linear predictors, with any intercepts and offset, but without thresholds. */
  readonly eta: Float64Array;
  readonly linkArguments: Float64Array;
  readonly fitted: Float64Array;
  /** After `differentiate`: the derivatives by each linear predictor, and by each intercept or threshold. */
  readonly byPredictor: Float64Array;
  readonly byIntercept: Float64Array;
  private readonly intercepts: Float64Array;
  private inverseScale = 1;

  constructor(private readonly model: PredictionModel) {
    const { family, columns } = model;
    this.eta = new Float64Array(family.predictors);
    this.byPredictor = new Float64Array(family.predictors);
    this.linkArguments = new Float64Array(family.intercepts);
    this.byIntercept = new Float64Array(family.intercepts);
    this.intercepts = this.byIntercept.map((_, k) => model.valueAt(family.predictors * columns + k));
    this.fitted = new Float64Array(family.levels || 1);
  }

  /** Predicts from the linear predictors in `eta`. */
  predict(): void {
    const { eta, intercepts, linkArguments } = this;
    const { family } = this.model;
    if (family.hasScale) this.inverseScale = exp(-eta[eta.length - 1]);
    for (let j = 0; j < intercepts.length; j++) {
      linkArguments[j] = family.hasThresholds
        ? (intercepts[j] - eta[eta.length > 1 ? j : 0]) * this.inverseScale
        : eta[j];
    }
    family.writeFitted(eta, intercepts, this.fitted, 0);
  }

  /** Sets `byPredictor` and `byIntercept` to the derivatives of fitted value c, by the chain rule. */
  differentiate(c: number): void {
    const { byPredictor, byIntercept, linkArguments } = this;
    const { family } = this.model;
    const last = byPredictor.length - 1;
    for (let p = 0; p <= last; p++) byPredictor[p] = 0;
    for (let j = 0; j < byIntercept.length; j++) {
      const derivative = family.derivative(this, c, j);
      byIntercept[j] = derivative * this.inverseScale;
      byPredictor[last > 0 ? j : 0] += interceptSign(family) * byIntercept[j];
      if (family.hasScale) byPredictor[last] -= derivative * linkArguments[j];
    }
  }

  /** Sets them to the derivatives of the one linear predictor of a family without thresholds. */
  differentiateLinearPredictor(): void {
    this.byPredictor[0] = this.byIntercept[0] = 1;
  }

  /** The gradient by the free parameters that those derivatives give, for the row whose `count` values were last read. */
  gradient({ values, indices }: Rows, count: number): SparseVector {
    const { byPredictor, byIntercept, model } = this;
    const gradient: SparseVector = { indices: [], values: [] };
    const add = (index: number, value: number): void => {
      if (index < 0 || value === 0) return;
      // The thresholds share a location term's coefficient, so its entries come one after another.
      if (gradient.indices.at(-1) === index) gradient.values[gradient.values.length - 1] += value;
      else {
        gradient.indices.push(index);
        gradient.values.push(value);
      }
    };
    for (let k = 0; k < count; k++) {
      for (let p = 0; p < byPredictor.length; p++)
        add(freeCoefficient(model, p, indices ? indices[k] : k), values[k] * byPredictor[p]);
    }
    for (let j = 0; j < byIntercept.length; j++) add(byPredictor.length * model.columns + j, byIntercept[j]);
    return gradient;
  }
}
