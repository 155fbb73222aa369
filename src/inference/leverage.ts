// How much single rows and clusters decide of a fit.

import { indicesWhere, tabulate } from "../core/vectors.js";
import type { LikelihoodFit } from "../estimators/estimator.js";
import { inverseInformation } from "../estimators/likelihood/information.js";
import { Cholesky } from "../linalg/cholesky.js";
import type { Likelihood } from "../objectives/likelihood.js";
import { RowModel } from "../objectives/row-model.js";
import { caseCount, type Problem } from "../problem/problem.js";
import { repeatsOf } from "../problem/weights.js";
import { costsOf } from "../solvers/costs.js";

/** A leverage this near 1 is 1. */
export const FULL_LEVERAGE = 1e-8;

/** A squared pivot below this share of its diagonal element has about five digits left. */
const CANCELLED = 1e-11;

/**
 * Squared scores below this share of what the model expects are the solver's error. A family that cannot be separated is
 * solved to the last digit, and its noise may truly differ far more between groups.
 */
const LEAST_SQUARES = { separable: 1e-12, other: 1e-20 };

/** Units are left out one by one only while that costs less than this: a second or two. */
const AFFORDABLE = 1e10;

/**
 * The hat matrix's diagonal over each row's weight: the trace of the row's information times `inverse`, which is that of
 * the mean expected information.
 */
export async function leverages(part: Likelihood, point: Float64Array, inverse: Float64Array): Promise<Float64Array> {
  const result = new Float64Array(part.dataset.matrix.rows);
  const model = new RowModel(part, point);
  const traceOverLevels = (): number =>
    model.fitted.reduce((trace, _, c) => {
      model.sum.clear();
      return trace + model.varianceOf(c) * model.addFitted(c, 1, model.varianceOf(c)).quadraticForm(inverse);
    }, 0);
  const hasOneArgument = model.linkArguments.length === 1 && !part.family.hasScale;
  await model.visitRows((row) => {
    const trace = hasOneArgument ? model.workingWeight() * model.linkArgumentForm(0, inverse) : traceOverLevels();
    result[row] = trace / part.totals.weight;
  });
  return result;
}

/** A basis of the null space of a matrix without its held parameters, in which a pivot below its floor counts as 0. */
function nullVectors(matrix: Float64Array, bread: Float64Array, floorAt: (index: number) => number): Float64Array[] {
  const n = Math.sqrt(matrix.length);
  const isEstimated = (j: number): boolean => bread[j * (n + 1)] > 0;
  const factor = Cholesky.of(matrix, n, (j) => (isEstimated(j) ? floorAt(j) : Number.MAX_VALUE));
  return Array.from(
    indicesWhere(n, (j) => isEstimated(j) && factor.squaredPivot(j) === 0),
    (j) => factor.nullVector(j),
  );
}

/**
 * The directions, in the maximum's basis, of which one row or one cluster alone has any information. The fit makes that
 * unit's score 0 there, so the sandwich sees no variance. They thus lie in the null space of its `meat`, which is quick to
 * find and nearly always empty.
 */
export async function loneDirections(
  problem: Problem,
  maximum: LikelihoodFit,
  { meat, bread, dispersion }: { meat: Float64Array; bread: Float64Array; dispersion: number },
): Promise<Float64Array[]> {
  // Firth's estimates make the adjusted score 0, and not the score itself.
  if (problem.options.firth) return (await withoutEachUnit(problem, maximum, bread)) ?? [];
  const { family, totals } = maximum.basis.objective;
  const n = Math.sqrt(bread.length);
  const lightest = Math.min(totals.weight / caseCount(problem), totals.leastWeight);
  const least = (family.separability ? LEAST_SQUARES.separable : LEAST_SQUARES.other) * dispersion * lightest;
  const found = nullVectors(meat, bread, (j) => Math.max(CANCELLED * meat[j * (n + 1)], least / bread[j * (n + 1)]));
  if (found.length === 0) return [];
  // The scores of G clusters sum to 0, so they span at most G - 1 directions, and then their null space shows nothing.
  const estimated = indicesWhere(n, (j) => bread[j * (n + 1)] > 0).length;
  const isSaturated =
    estimated - found.length >= (problem.clusters?.levels.length ?? Infinity) - (problem.survey?.sizes.length ?? 1);
  return (await withoutEachUnit(problem, maximum, bread)) ?? (isSaturated ? [] : found);
}

/**
 * The same directions, as the null space of the information without each unit whose leverages sum to 1 or more. Nothing
 * where that is too slow.
 */
async function withoutEachUnit(
  problem: Problem,
  maximum: LikelihoodFit,
  bread: Float64Array,
): Promise<Float64Array[] | undefined> {
  const { objective } = maximum.basis;
  const { matrix, weights } = objective.dataset;
  const { point } = maximum;
  const n = point.length;
  if (matrix.isStreamed || problem.grouping || bread.length < n * n) return undefined;
  const hats = await leverages(objective, point, await inverseInformation(maximum, "expected"));
  const { clusters } = problem;
  const repeats = clusters ? undefined : repeatsOf(problem, objective.dataset);
  const unitOf = (row: number): number => clusters?.codes[row] ?? row;
  const sums = new Float64Array(clusters?.levels.length ?? matrix.rows);
  for (let i = 0; i < matrix.rows; i++) sums[unitOf(i)] += (hats[i] * (weights?.[i] ?? 1)) / (repeats?.[i] ?? 1);
  const suspects = indicesWhere(sums.length, (unit) => sums[unit] > 1 - 100 * FULL_LEVERAGE);
  if (suspects.length * (costsOf(problem.objective).hessian + (n * n * n) / 3) > AFFORDABLE) return undefined;
  const whole = await objective.expectedInformation(point);
  const directions: Float64Array[] = [];
  for (const unit of suspects) {
    const others = tabulate(matrix.rows, (i) => (unitOf(i) === unit ? 0 : (weights?.[i] ?? 1)));
    const information = await objective.reweighted(others).expectedInformation(point);
    directions.push(...nullVectors(information, bread, (j) => CANCELLED * whole[j * (n + 1)]));
  }
  return directions;
}
