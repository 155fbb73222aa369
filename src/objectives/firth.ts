// Firth's (1993) adjusted score, which removes the estimates' first-order bias and keeps them finite.

import { addScaled } from "../core/vectors.js";
import { modelsOneEvent } from "../families/family.js";
import { Cholesky } from "../linalg/cholesky.js";
import type { HessianEvaluation, PointEvaluation } from "./evaluation.js";
import type { GlmObjective } from "./glm.js";
import { runPass } from "./pass.js";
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

  async withHessian(point: Float64Array): Promise<HessianEvaluation> {
    const { likelihood, cases, family } = this;
    const { value, gradient, hessian } = family.isCanonical
      ? await likelihood.withHessian(point)
      : { ...(await likelihood.evaluate(point, true)), hessian: await likelihood.expectedInformation(point) };
    const factor = Cholesky.of(hessian, point.length);
    if (factor.dropped > this.heldParameters.length) return { point, value: Infinity, gradient, hessian };
    const adjustmentAt = modelsOneEvent(family) ? binaryAdjustment : adjustmentByRows;
    const adjustment = await adjustmentAt(likelihood, point, factor.inverse());
    addScaled(gradient, -1 / (2 * cases * likelihood.totals.weight), adjustment);
    return { point, value: value - factor.logDeterminant() / (2 * cases), gradient, hessian };
  }
}

/** The score that the rows gain if each count or level gains tr(V ∇²μ), for a matrix V (Kosmidis 2014). */
async function adjustmentByRows(
  likelihood: GlmObjective,
  point: Float64Array,
  inverse: Float64Array,
): Promise<Float64Array> {
  const { secondDerivative, intercepts } = likelihood.family;
  const adjustment = new Float64Array(point.length);
  const model = new RowModel(likelihood, point);
  const { sum, fitted } = model;
  const variances = new Float64Array(secondDerivative ? intercepts : 0);
  await model.visitRows((_, weight) => {
    for (let j = 0; j < variances.length; j++) variances[j] = model.linkArgumentForm(j, inverse);
    for (let c = 0; c < fitted.length; c++) {
      sum.clear();
      model.addFitted(c, 1, model.varianceOf(c));
      // For a softmax, ∇²p is p g gᵀ less a multiple of p, which adds nothing to the score.
      let gain = secondDerivative ? 0 : fitted[c] * sum.quadraticForm(inverse);
      if (secondDerivative)
        for (let j = 0; j < variances.length; j++) gain += secondDerivative(model, c, j) * variances[j];
      sum.addTo(adjustment, weight * gain);
    }
  });
  return adjustment;
}

/** `adjustmentByRows` for a binary model, in the kernels. */
async function binaryAdjustment(
  likelihood: GlmObjective,
  point: Float64Array,
  inverse: Float64Array,
): Promise<Float64Array> {
  const { columns, size } = likelihood.layout;
  const { stored, rows } = likelihood.shape;
  // Without an intercept, the constant column has no variance.
  const form = new Float64Array((columns + 1) * (columns + 1));
  for (let a = 0; a < size; a++) form.set(inverse.subarray(a * size, (a + 1) * size), a * (columns + 1));
  const { collected } = await runPass(likelihood, point, true, {
    effort: stored / rows / 2,
    open({ workspace, window, frame }) {
      const writeVariances = window.quadraticForms(form);
      const intercept = workspace.copy(point.subarray(columns), 1).address;
      const byRow = workspace.doubles(frame.stride).address;
      const byColumn = window.rowSums(1);
      const total = workspace.sums(1);
      return {
        add() {
          writeVariances(byRow);
          workspace.kernels.writeFirthAdjustments(frame.address, frame.rows, intercept, byRow, total.address);
          byColumn.add(byRow, 0);
        },
        finish: () => Float64Array.of(...byColumn.read(), total.values[0]).slice(0, size),
      };
    },
  });
  return collected;
}
