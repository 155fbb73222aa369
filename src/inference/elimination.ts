// The covariance of the other parameters beside a large factor, at a cost that is linear in its levels.
//
// With the information [D B; Bᵀ C] of matrix/arrow.ts, their part of its inverse is that of S = C - Bᵀ D⁻¹ B. A score s
// moves their estimates by S⁻¹ times its efficient part, (its part for them) - Bᵀ D⁻¹ (its part for the levels). So the
// sandwich of the whole model is, for them, that of S and the efficient scores (Frisch and Waugh 1933).

import { indicesWhere, pick, scale } from "../core/vectors.js";
import type { LikelihoodFit } from "../estimators/estimator.js";
import { directionsOf } from "../estimators/likelihood/separation.js";
import { SparseSum } from "../linalg/sparse-sum.js";
import { addOuterProduct } from "../linalg/symmetric.js";
import { ArrowCholesky, type ArrowMatrix, NOWHERE } from "../matrix/arrow.js";
import { OuterProducts } from "../matrix/outer-products.js";
import type { GlmObjective } from "../objectives/glm.js";
import type { Likelihood } from "../objectives/likelihood.js";
import { evaluateForNewton } from "../objectives/objective.js";
import { visitScores } from "../objectives/row-model.js";
import type { Problem } from "../problem/problem.js";
import { sparseOf } from "./contrasts/directions.js";
import type { ParameterSpace } from "./parameter-space.js";

/** The factor of the information at the maximum itself. Each diverging direction is pinned, as in `inverseInformation`. */
async function exactFactor({ basis, point, divergence }: LikelihoodFit): Promise<ArrowCholesky> {
  const objective = basis.objective as GlmObjective;
  const hessian = (await evaluateForNewton(objective, point)).hessian as ArrowMatrix;
  const { columns, coefficients } = objective.layout;
  const curvatures = objective.usualCurvatures();
  for (const direction of directionsOf(divergence)) {
    // A direction among the levels alone does not reach the others.
    let size = 0;
    const normal = Float64Array.from(hessian.denseIndices, (k) => {
      const value = direction[k] * (k < coefficients ? curvatures[k % columns] : objective.nullCurvature.typical);
      size += value * direction[k];
      return value;
    });
    if (size > 0) addOuterProduct(hessian.dense, 1 / size, normal);
  }
  return hessian.factor();
}

/** The user's index of each parameter of the maximum's basis, which lacks the aliased columns. */
function userIndexer({ objective }: Problem, { basis, aliased }: LikelihoodFit): (index: number) => number {
  const isAliased = new Set(aliased);
  const kept = indicesWhere(objective.layout.columns, (j) => !isAliased.has(j));
  const { columns, coefficients } = basis.objective.layout;
  return (k) =>
    k < coefficients
      ? Math.floor(k / columns) * objective.layout.columns + kept[k % columns]
      : objective.layout.coefficients + k - coefficients;
}

/** Σ s sᵀ over the efficient scores s of the rows, or of groups of them, as a mean over the weight. */
async function efficientScoreProducts(
  factor: ArrowCholesky,
  regression: Float64Array,
  part: Likelihood,
  point: Float64Array,
  groups?: Int32Array,
): Promise<Float64Array> {
  const { positions, indptr, indices, denseIndices } = factor.shape;
  const products = new OuterProducts(denseIndices.length);
  const efficient = new SparseSum(denseIndices.length);
  const addEntry = (index: number, value: number): void => {
    const position = positions[index];
    if (position === NOWHERE) return;
    if (position >= 0) efficient.add(position, value);
    else
      for (let k = indptr[~position]; k < indptr[~position + 1]; k++) efficient.add(indices[k], -regression[k] * value);
  };
  await visitScores(part, point, groups, (score) => {
    score.forEach(addEntry);
    products.add(efficient);
    efficient.clear();
  });
  return scale(products.read(), 1 / part.totals.weight);
}

/** The parameters other than those of the large factor that the solver eliminated. */
export async function besideLargeFactor(
  problem: Problem,
  maximum: LikelihoodFit,
  isExact: boolean,
): Promise<ParameterSpace> {
  const { basis, point, status } = maximum;
  const isAtHand =
    (status === "converged" || maximum.isPinned) &&
    (!isExact || basis.objective.family.isQuadratic) &&
    maximum.factor instanceof ArrowCholesky;
  const factor = isAtHand ? (maximum.factor as ArrowCholesky) : await exactFactor(maximum);
  const { denseIndices, levelIndices } = factor.shape;
  const bread = factor.denseInverse();
  const regression = factor.regression();
  const userIndexOf = userIndexer(problem, maximum);
  const indices = denseIndices.map(userIndexOf);

  // `toUser` takes a pass over all parameters, so its matrix for these is found once.
  const isMixed = new Uint8Array(levelIndices.length);
  const levels = levelIndices.map(userIndexOf);
  const unit = new Float64Array(point.length);
  const images = Array.from(denseIndices, (k) => {
    unit[k] = 1;
    const image = basis.toUser(unit);
    unit[k] = 0;
    for (let row = 0; row < levels.length; row++) if (image[levels[row]] !== 0) isMixed[row] = 1;
    return sparseOf(pick(image, indices));
  });
  return {
    indices,
    basisIndices: denseIndices,
    bread,
    toUser(vector) {
      const result = new Float64Array(indices.length);
      for (const [k, image] of images.entries())
        for (let j = 0; j < image.indices.length; j++) result[image.indices[j]] += vector[k] * image.values[j];
      return result;
    },
    scoreProducts: (part, groups) => efficientScoreProducts(factor, regression, part, point, groups),
    otherVariances() {
      for (const k of levelIndices) unit[k] = 1;
      const scales = basis.toUser(unit);
      const inverse = factor.levelVariances(regression, bread);
      // A level that is part of an ill-conditioned column's residual would need its covariance with that column too.
      const variances = inverse.map((variance, row) =>
        isMixed[row] ? NaN : variance * scales[levels[row]] * scales[levels[row]],
      );
      return { indices: levels, variances };
    },
  };
}
