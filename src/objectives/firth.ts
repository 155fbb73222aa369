// Firth's (1993) adjusted score, which removes the estimates' first-order bias and keeps them finite.

import { addScaled, tabulate } from "../core/vectors.js";
import { interceptSign } from "../families/family.js";
import { Cholesky } from "../linalg/cholesky.js";
import type { Address } from "../wasm/kernels.js";
import type { HessianEvaluation, PointEvaluation } from "./evaluation.js";
import type { GlmObjective } from "./glm.js";
import { coupledPredictors } from "./hessian.js";
import type { Layout } from "./layout.js";
import { type Collector, type Pass, runPass } from "./pass.js";
import { PenalizedObjective } from "./penalized.js";
import { boundTable } from "./thresholds.js";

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
    const terms = family.isCanonical ? "second derivatives" : "expected";
    const { value, gradient, hessian } = await likelihood.withHessian(point, terms);
    const factor = Cholesky.of(hessian, point.length);
    if (factor.dropped > this.heldParameters.length) return { point, value: Infinity, gradient, hessian };
    const { collected: adjustment } = await runPass(
      likelihood,
      point,
      true,
      adjustmentCollector(likelihood, factor.inverse()),
    );
    addScaled(gradient, -1 / (2 * cases * likelihood.totals.weight), adjustment);
    return { point, value: value - factor.logDeterminant() / (2 * cases), gradient, hessian };
  }
}

/** The score that the rows gain if each count or level gains tr(V ∇²μ), for a covariance V of the parameters. */
function adjustmentCollector(likelihood: GlmObjective, covariance: Float64Array): Collector<Float64Array> {
  const { family, layout, shape } = likelihood;
  const openVariances = family.isShiftInvariant ? softmaxVariances : linkArgumentVariances;
  return {
    effort: (coupledPredictors(likelihood).length * shape.stored) / shape.rows / 2 + family.intercepts,
    open(pass) {
      const { workspace, window, frame, interceptValues } = pass;
      const variances = workspace.doubles(family.intercepts * frame.stride).address;
      const writeVariances = openVariances(pass, likelihood, covariance);
      const table = boundTable(pass);
      const byCoefficient = window.rowSums(family.predictors);
      const byIntercept = workspace.sums(family.intercepts);
      return {
        add() {
          writeVariances(variances);
          workspace.kernels.addFirthAdjustments(
            frame.address,
            frame.rows,
            interceptValues,
            table,
            variances,
            byIntercept.address,
          );
          byCoefficient.add(frame.gradients.address, frame.stride);
        },
        finish() {
          const adjustment = new Float64Array(layout.size);
          byCoefficient.writeTo(adjustment);
          adjustment.set(byIntercept.values.subarray(0, layout.intercepts), layout.coefficients);
          return adjustment;
        },
      };
    },
  };
}

/** Writes a block's variances, one array for each intercept, over zeros. See assembly/fitted/firth.ts. */
type WriteVariances = (out: Address) => void;

/** For one linear predictor: the variance of each intercept ± x·β is xᵀ Var(β) x ± 2 x·Cov(β, intercept) + Var(intercept). */
function linkArgumentVariances(
  { workspace, window, frame }: Pass,
  { family, layout }: GlmObjective,
  covariance: Float64Array,
): WriteVariances {
  const { columns, size } = layout;
  const withIntercept = (j: number, index: number): number =>
    layout.intercepts ? covariance[(columns + j) * size + index] : 0;
  const twice = 2 * interceptSign(family);
  const crossTerms = window.vectors(
    tabulate(family.intercepts * columns, (k) => twice * withIntercept(Math.floor(k / columns), k % columns)),
    family.intercepts,
  );
  const ofIntercepts = workspace.copy(tabulate(family.intercepts, (j) => withIntercept(j, columns + j))).address;
  const ofPredictor = workspace.doubles(frame.stride).address;
  const writeForms = window.quadraticForms(blockOf(covariance, layout, 0, 0, false));
  return (out) => {
    window.multiply(crossTerms, family.intercepts, out, frame.stride);
    writeForms(ofPredictor);
    workspace.kernels.addOwnVariances(frame.address, frame.rows, ofPredictor, ofIntercepts, out);
  };
}

/** A softmax's levels interact, so each pair of linear predictors has a covariance that counts. */
function softmaxVariances(
  { workspace, window, frame }: Pass,
  likelihood: GlmObjective,
  covariance: Float64Array,
): WriteVariances {
  const { layout } = likelihood;
  const pairs = coupledPredictors(likelihood);
  const forms = pairs.map(([c, d]) => window.quadraticForms(blockOf(covariance, layout, c, d, layout.intercepts > 0)));
  const ofPair = workspace.doubles(frame.stride).address;
  return (out) => {
    for (const [k, [c, d]] of pairs.entries()) {
      forms[k](ofPair);
      workspace.kernels.addSoftmaxCovariances(frame.address, frame.rows, c, d, ofPair, out);
    }
  };
}

/** The covariances of the coefficients of linear predictors c and d. The last row and column are their intercepts', or 0. */
function blockOf(
  covariance: Float64Array,
  { columns, coefficients, size }: Layout,
  c: number,
  d: number,
  withIntercepts: boolean,
): Float64Array {
  const side = columns + 1;
  const block = new Float64Array(side * side);
  for (let a = 0; a < columns + Number(withIntercepts); a++) {
    const row = size * (a < columns ? c * columns + a : coefficients + c);
    block.set(covariance.subarray(row + d * columns, row + (d + 1) * columns), a * side);
    if (withIntercepts) block[a * side + columns] = covariance[row + coefficients + d];
  }
  return block;
}
