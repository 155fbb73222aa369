// The lasso on many columns: solves on a few of them, until a pass over all finds no other that should be in use.

import { power } from "../core/elementary.js";
import { indicesWhere, largest, pick } from "../core/vectors.js";
import type { Objective, RowObjective } from "../objectives/objective.js";
import { minimize } from "./minimize.js";
import { evaluateStart, type Solution, type SolverOptions } from "./solver.js";
import { solveOnColumns } from "./subset.js";
import { WORKING_SET } from "./tuning.js";
import { type ColumnSubset, evaluationAtEnd, releaseWarmStart, type WarmStart } from "./warm-start.js";

/** The options of a fit with a lasso. */
export type LassoOptions = SolverOptions & { lasso: Float64Array };

/** A start that has the gradient which screens the columns. */
export type ScreenedStart = WarmStart & { gradient: Float64Array };

/**
 * For each column, its largest |gradient| / penalty, or Infinity if it is in use. Above 1, a column at 0 violates the
 * Karush-Kuhn-Tucker conditions.
 */
export function kktViolations(
  { layout }: Objective,
  { point, gradient }: Pick<ScreenedStart, "point" | "gradient">,
  lasso: Float64Array,
): Float64Array {
  const violations = new Float64Array(layout.columns);
  for (let start = 0; start < layout.coefficients; start += layout.columns) {
    for (let j = 0; j < layout.columns; j++) {
      const k = start + j;
      violations[j] = Math.max(violations[j], point[k] ? Infinity : Math.abs(gradient[k]) / lasso[k] || 0);
    }
  }
  return violations;
}

/** Whether a set has all the columns whose violation is above a bound. */
export function holdsAll(columns: Int32Array, violations: Float64Array, bound: number): boolean {
  const outside = violations.slice();
  for (const j of columns) outside[j] = 0;
  return largest(outside) <= bound;
}

function isWorthCopying(objective: RowObjective, columns: Int32Array): boolean {
  const { isSparse, stored, columns: all } = objective.shape;
  const { worthCopying, valuesPerColumn } = WORKING_SET;
  const share = objective.shareOfValuesIn(columns);
  if (!isSparse) return share < worthCopying.dense;
  return share * stored + valuesPerColumn * columns.length < worthCopying.sparse * (stored + valuesPerColumn * all);
}

/**
 * The columns to solve on, unless they are not worth copying: the last set, if it will do; or those in use and the worst
 * violators, twice as many in all, as in Bertrand and others (2022). The least size grows with the `round`, which rules
 * out cycling between sets.
 */
export function workingSet(
  objective: RowObjective,
  violations: Float64Array,
  round: number,
  last: ColumnSubset | undefined,
): Int32Array | undefined {
  const { fewColumns, largestFirstSize, growth, near, reusedUntil } = WORKING_SET;
  if (round === 0 && last?.whole.sharesMatrixWith(objective) && holdsAll(last.columns, violations, reusedUntil)) {
    return last.columns;
  }
  const firstSize = Math.min(Math.max(fewColumns, objective.shape.rows >> 1), largestFirstSize);
  const leastSize = Math.ceil(firstSize * power(growth, round));
  const candidates = indicesWhere(violations.length, (j) => violations[j] > near);
  const sorted = pick(violations, candidates).sort();
  const inUse = sorted.filter((value) => value === Infinity).length;
  const cutoff = sorted[Math.max(sorted.length - Math.max(2 * inUse, leastSize), 0)];
  const columns = candidates.filter((j) => violations[j] >= cutoff);
  return isWorthCopying(objective, columns) ? columns : undefined;
}

/** A start with its gradient. Sparse rows are often solved on whole, so L-BFGS is left able to resume from that pass. */
async function screen(objective: RowObjective, start: WarmStart | undefined): Promise<ScreenedStart> {
  if (start?.gradient) return start as ScreenedStart;
  if (!objective.shape.isSparse) {
    const { point, gradient } = await evaluateStart(objective, start?.point, (at) => objective.evaluate(at));
    return { ...start, point, gradient };
  }
  const evaluation = await evaluateStart(objective, start?.point, (at) => objective.withCurvature(at));
  const { point, gradient, curvature, value } = evaluation;
  releaseWarmStart(start);
  return { point, gradient, subset: start?.subset, lbfgs: { objective, evaluation, curvature, curvatureValue: value } };
}

/** Minimises an objective with a lasso. The solution keeps its state, whatever the options say. */
export async function minimizeLasso(
  objective: RowObjective,
  start: WarmStart | undefined,
  given: LassoOptions,
): Promise<Solution> {
  const options = { ...given, keepsState: true };
  const { lasso } = options;
  const { rows, columns: all } = objective.shape;
  const { fewColumns, roughTolerance, continuation } = WORKING_SET;
  if (all <= fewColumns) return minimize(objective, start, options);

  let current = await screen(objective, start);
  let violations = kktViolations(objective, current, lasso);
  let iterations = 0;
  if (rows < all && violations.some((value) => value > continuation.from && value < 1e300)) {
    const larger = lasso.map((penalty) => continuation.factor * penalty);
    const nearer = await minimizeLasso(objective, current, { ...options, tolerance: roughTolerance, lasso: larger });
    iterations = nearer.iterations;
    current = { ...nearer, gradient: nearer.gradient ?? (await objective.evaluate(nearer.point)).gradient };
    violations = kktViolations(objective, current, lasso);
  }
  for (let round = 0; ; round++) {
    const columns = workingSet(objective, violations, round, current.subset);
    const rest = { ...options, maxIterations: options.maxIterations - iterations };
    if (!columns) {
      const whole = await minimize(objective, current, rest);
      const gradient = evaluationAtEnd(objective, whole)?.gradient;
      return { subset: current.subset, ...whole, iterations: iterations + whole.iterations, gradient };
    }
    const isRough = options.tolerance < roughTolerance && !holdsAll(columns, violations, 1);
    const part = await solveOnColumns(
      minimize,
      objective,
      columns,
      current,
      isRough ? { ...rest, tolerance: roughTolerance } : rest,
    );
    iterations += Math.max(part.iterations, 1);
    current = { ...part, gradient: (await objective.evaluate(part.point)).gradient };
    violations = kktViolations(objective, current, lasso);
    const isComplete = !isRough && holdsAll(columns, violations, 1);
    if (isComplete || iterations >= options.maxIterations) {
      return { ...part, gradient: current.gradient, iterations, converged: isComplete && part.converged };
    }
  }
}
