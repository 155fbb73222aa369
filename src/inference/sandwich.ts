// The sandwich covariance, bread × Σ score scoreᵀ × bread (White 1980), and its clustered form (Liang and Zeger 1986).

import { addScaled, indicesWhere, scale } from "../core/vectors.js";
import { leftOut, type Warning, warning } from "../core/warning.js";
import { column, phrase } from "../core/wording.js";
import type { LikelihoodFit } from "../estimators/estimator.js";
import { inverseInformation } from "../estimators/likelihood/information.js";
import type { Maximum } from "../estimators/likelihood/maximize.js";
import { directionsOf } from "../estimators/likelihood/separation.js";
import { congruent, times } from "../linalg/symmetric.js";
import { OuterProducts } from "../matrix/outer-products.js";
import { visitScores } from "../objectives/row-model.js";
import { caseCount, type Problem } from "../problem/problem.js";
import { repeatsOf } from "../problem/weights.js";
import { FULL_LEVERAGE, leverages } from "./leverage.js";
import type { ParameterSpace } from "./parameter-space.js";
import { surveyMeat } from "./survey.js";

/** With fewer clusters, clustered standard errors are known to run too small. */
const FEWEST_CLUSTERS = 30;

/** A sum that is this share of its largest term has about five digits left. */
const CANCELLED = 1e-11;

/** Below this share, the sandwich is summed again in a way that keeps its digits, if that takes at most so many products. */
const ILL_CONDITIONED = 1e-6;
const MOST_PRODUCTS = 1e10;

/** Whether the scores are those of rows or clusters in the whole parameter space, and few enough. */
function canSumInfluences(
  { grouping, survey, clusters, objective }: Problem,
  { indices, bread }: ParameterSpace,
): boolean {
  return (
    !grouping &&
    !survey &&
    !indices &&
    (clusters?.levels.length ?? objective.shape.rows) * bread.length <= MOST_PRODUCTS
  );
}

/**
 * Σ u uᵀ over the influences u = bread × score. That is the sandwich too, but its rounding error grows only with the bread's
 * condition number, and not with the square of that.
 */
function influenceProducts(point: Float64Array, bread: Float64Array): ParameterSpace["scoreProducts"] {
  const n = point.length;
  return async (part, groups) => {
    const products = new OuterProducts(n);
    const influence = new Float64Array(n);
    await visitScores(part, point, groups, (score) => {
      influence.fill(0);
      score.forEach((index, value) => {
        addScaled(influence, value, bread.subarray(index * n, (index + 1) * n));
      });
      products.addDense(influence);
    });
    return scale(products.read(), 1 / part.totals.weight);
  };
}

/** Σ score scoreᵀ as a mean over the weight, with hc3's division by 1 - leverage. A row of leverage 1 has no score. */
async function meatOf(problem: Problem, maximum: Maximum, space: ParameterSpace): Promise<Float64Array> {
  const { options, clusters } = problem;
  const { point } = maximum;
  const { objective } = maximum.basis;
  if (problem.survey) return surveyMeat(problem.survey, objective, point);
  if (problem.grouping) return objective.scoreProducts(point, clusters?.codes);
  const inverse = options.covariance === "hc3" ? await inverseInformation(maximum, "expected") : undefined;
  const meat = new Float64Array(space.bread.length);
  for await (const part of objective.parts()) {
    const { matrix, weights } = part.dataset;
    const hats = inverse && (await leverages(part, point, inverse));
    const frequencies = clusters ? undefined : repeatsOf(problem, part.dataset);
    const scoreWeights = new Float64Array(matrix.rows);
    for (let i = 0; i < matrix.rows; i++) {
      const weight = weights ? weights[i] : 1;
      const repeats = frequencies?.[i] ?? 1;
      const unexplained = hats ? 1 - (hats[i] * weight) / repeats : 1;
      if (!(unexplained > FULL_LEVERAGE)) continue;
      // A row that stands for m cases adds m squares of one case's score, so it is weighted as √m cases.
      scoreWeights[i] = weight / Math.sqrt(repeats) / unexplained;
    }
    addScaled(meat, 1, await space.scoreProducts(part.reweighted(scoreWeights), clusters?.codes));
  }
  return meat;
}

/** The covariance and its meat in the maximum's basis; or nothing, with a warning. */
export async function sandwichCovariance(
  problem: Problem,
  maximum: LikelihoodFit,
  space: ParameterSpace,
  warn: (warning: Warning) => void,
): Promise<{ covariance: Float64Array; meat: Float64Array } | undefined> {
  const { covariance: kind } = problem.options;
  const cases = caseCount(problem);
  // A survey's meat has each stratum's own factor, and its tests their own degrees of freedom.
  const clusters = problem.survey ? undefined : problem.clusters?.levels.length;
  let factor = (clusters ? clusters / (clusters - 1) : 1) / maximum.basis.objective.totals.weight;
  if (kind === "hc1") factor *= (clusters ? cases - 1 : cases) / (cases - maximum.parameters);
  if (clusters && clusters < FEWEST_CLUSTERS) {
    const { cluster } = problem.options;
    const counted = phrase`${clusters} clusters${typeof cluster === "string" ? phrase` of ${column(cluster)}` : ""}`;
    warn(warning("few-clusters", phrase`With only ${counted}, the standard errors and p-values tend to be too small.`));
  }
  if (!(factor > 0 && factor < Infinity)) {
    warn(leftOut("Every standard error", `the cases are too few, where ${kind} is not defined`));
    return undefined;
  }
  const meat = await meatOf(problem, maximum, space);
  const { bread } = space;
  const n = Math.sqrt(bread.length);
  const directions = directionsOf(maximum.divergence);
  // A diverging parameter's scores vanish, and the finite terms do not rest on it.
  const finite = indicesWhere(n, (j) => directions.every((direction) => direction[space.basisIndices?.[j] ?? j] === 0));
  const diagonal = Array.from(finite, (j) => j * (n + 1));
  let sandwich = congruent(meat, n, (vector) => times(bread, vector));
  const isBelow = (share: number) => (k: number) => sandwich[k] < share * bread[k] * meat[k] * bread[k];
  if (diagonal.some(isBelow(ILL_CONDITIONED)) && canSumInfluences(problem, space))
    sandwich = await meatOf(problem, maximum, { ...space, scoreProducts: influenceProducts(maximum.point, bread) });
  // A variance that is mostly rounding is marked as negative, which carries over to the user's terms that rest on it.
  for (const k of diagonal.filter(isBelow(CANCELLED))) sandwich[k] = -bread[k];
  return { covariance: scale(sandwich, factor), meat };
}
