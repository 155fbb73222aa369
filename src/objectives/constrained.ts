// Linear constraints on the parameters, by the quadratic penalty method (Nocedal and Wright 2006, section 17.1).

import { addScaled, dot } from "../core/vectors.js";
import { addOuterProduct } from "../linalg/symmetric.js";
import type { HessianEvaluation, PointEvaluation } from "./evaluation.js";
import type { Objective } from "./objective.js";
import { PenalizedObjective } from "./penalized.js";

/** Adds weight / 2 × (row · point - target)² to a loss. */
export interface QuadraticPenalty {
  row: Float64Array;
  weight: number;
  target: number;
}

/** An objective with some combinations of its parameters held near their targets. */
export class ConstrainedObjective extends PenalizedObjective {
  constructor(
    private readonly free: Objective,
    private readonly penalties: QuadraticPenalty[],
    start: Float64Array,
  ) {
    super(free, start);
  }

  async evaluate(point: Float64Array): Promise<PointEvaluation> {
    return this.addPenalties(await this.free.evaluate(point, true));
  }

  async withHessian(point: Float64Array): Promise<HessianEvaluation> {
    return this.addPenalties(await this.free.withHessian(point));
  }

  private addPenalties<T extends PointEvaluation & { hessian?: Float64Array }>(evaluation: T): T {
    const { point, gradient, hessian } = evaluation;
    for (const { row, weight, target } of this.penalties) {
      const violation = dot(row, point) - target;
      evaluation.value += (weight * violation * violation) / 2;
      addScaled(gradient, weight * violation, row);
      if (hessian) addOuterProduct(hessian, weight, row);
    }
    return evaluation;
  }
}
