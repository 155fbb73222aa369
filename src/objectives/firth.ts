// Firth's (1993) adjusted score, which removes the estimates' first-order bias and keeps them finite.

import { Cholesky } from "../linalg/cholesky.js";
import type { HessianEvaluation, PointEvaluation } from "./evaluation.js";
import type { GlmObjective } from "./glm.js";
import { PenalizedObjective } from "./penalized.js";
import { RowModel } from "./row-model.js";

/**
 * Its gradient is minus the adjusted score, and its Hessian the expected information. Its value has the penalty of
 * Jeffreys' prior, which has that gradient only where the link is canonical.
 */
export class FirthObjective extends PenalizedObjective {
  /** `cases` is the number that the rows stand for. */
  constructor(
    private readonly likelihood: GlmObjective,
    private readonly cases: number,
  ) {
    super(likelihood, likelihood.identified(likelihood.nullPoint()));
  }

  evaluate(point: Float64Array): Promise<PointEvaluation> {
    return this.withHessian(point);
  }

  /** Each observed count or level of each row gains tr(V ∇²μ) / 2, where V is the covariance (Kosmidis 2014). */
  async withHessian(point: Float64Array): Promise<HessianEvaluation> {
    const { likelihood, cases, family } = this;
    const { value, gradient } = await likelihood.evaluate(point, true);
    const hessian = await likelihood.expectedInformation(point);
    const factor = Cholesky.of(hessian, point.length);
    if (factor.dropped > this.heldParameters.length) return { point, value: Infinity, gradient, hessian };
    const inverse = factor.inverse();
    const model = new RowModel(likelihood, point);
    const { sum, fitted } = model;
    const { secondDerivative } = family;
    const variances = new Float64Array(secondDerivative ? family.intercepts : 0);
    await model.visitRows((_, weight) => {
      for (let j = 0; j < variances.length; j++) variances[j] = model.linkArgumentForm(j, inverse);
      for (let c = 0; c < fitted.length; c++) {
        sum.clear();
        model.addFitted(c, 1, model.varianceOf(c));
        // For a softmax, ∇²p is p g gᵀ less a multiple of p, which adds nothing to the score.
        let gain = secondDerivative ? 0 : fitted[c] * sum.quadraticForm(inverse);
        if (secondDerivative)
          for (let j = 0; j < variances.length; j++) gain += secondDerivative(model, c, j) * variances[j];
        sum.addTo(gradient, (-weight * gain) / (2 * cases * likelihood.totals.weight));
      }
    });
    return { point, value: value - factor.logDeterminant() / (2 * cases), gradient, hessian };
  }
}
