// What the estimators without a penalty share: their limits, and the way from a maximum to a fit.

import { refuse } from "../../core/error.js";
import { extended } from "../../core/extended.js";
import { once } from "../../core/once.js";
import { indicesWhere } from "../../core/vectors.js";
import type { Warning } from "../../core/warning.js";
import { column, dropColumn, option, type Phrase, phrase, quote } from "../../core/wording.js";
import { columnMoments } from "../../matrix/moments.js";
import type { GlmObjective } from "../../objectives/glm.js";
import type { ColumnRange } from "../../objectives/layout.js";
import { estimatedParameters, isUntied } from "../../objectives/likelihood.js";
import type { Problem } from "../../problem/problem.js";
import { costsOf } from "../../solvers/costs.js";
import { NEWTON } from "../../solvers/tuning.js";
import type { Fit, Refit, Restriction } from "../estimator.js";
import { ADD_RIDGE } from "../penalty.js";
import type { Maximum } from "./maximize.js";
import { type Profiled, profileOf } from "./profile.js";
import { NEGLIGIBLE } from "./separation.js";

/** What an estimator adds to its maximum. */
export interface Refitting {
  /** The objective whose profile gives tests and intervals. */
  profiled: Profiled;
  /** A quicker way to leave columns out than holding their coefficients at 0. */
  withoutColumns?(columns: ColumnRange): Promise<Refit | undefined>;
  /** Default: it has. */
  hasLikelihoodRatios?: boolean;
  /** Default: that of an objective whose rows are summed in JavaScript. */
  refitCost?: number;
  /** For a fit with the status `stopped`. */
  whyStopped(): Warning;
}

/** A refit takes about this many Hessians. */
export const REFIT_STEPS = 5;

/** JavaScript sums rows some twenty times as slowly as the kernels. */
const SLOW_REFIT = 20 * REFIT_STEPS;

/** Refuses a problem with more columns than rows. */
export function checkIdentifiable({ objective, table }: Problem): void {
  const { rows, columns } = objective.shape;
  if (columns <= rows) return;
  const problem = `There are ${columns} columns but only ${rows} usable rows, so no single fit is best.`;
  const widest = table?.encoding.terms.find(({ start, end }) => 2 * (end - start) > columns);
  if (!widest) refuse("too-many-columns", problem, ADD_RIDGE);
  const source = table?.encoding.design.variables.find(({ name }) => name === widest.name)?.value;
  const [maker, remedies] =
    typeof source === "string" ? [phrase`Column ${column(source)}`, [dropColumn(source)]] : [quote(widest.name), []];
  refuse(
    "too-many-columns",
    phrase`${problem} ${maker} makes ${widest.end - widest.start} of them.`,
    ADD_RIDGE,
    ...remedies,
  );
}

/** Refuses a problem that is too large for an estimator that takes a Hessian at every step. `cause` is an option's name, or a phrase. */
export function checkSmall(problem: Problem, cause: string | Phrase): void {
  checkIdentifiable(problem);
  const parameters = estimatedParameters(problem.objective);
  if (parameters <= NEWTON.mostParameters) return;
  refuse(
    "limit",
    phrase`${typeof cause === "string" ? phrase`Option ${option(cause)}` : cause} is limited to ${NEWTON.mostParameters} parameters, and this model needs ${parameters}.`,
    "use fewer terms",
  );
}

/** A maximum as a fit. */
export async function fitAtMaximum(problem: Problem, maximum: Maximum, refitting: Refitting): Promise<Fit> {
  const { basis, value, iterations, status } = maximum;
  const { layout } = problem.objective;
  const { profiled, withoutColumns, hasLikelihoodRatios = true } = refitting;
  const parameters = estimatedParameters(basis.objective);
  const diverging = await divergingParameters(problem.objective, maximum);
  const profile = once(() => profileOf(maximum, profiled, diverging));
  const roughVariance = async (index: number): Promise<number> =>
    isUntied(basis.objective, index) ? (await profile()).variance(index) : 0;

  const hold = async (indices: number[], target: number, start?: Float64Array): Promise<Refit | undefined> => {
    const held = await (await profile()).at(indices, target, start);
    // Any penalty stays that of the full model, so the loss is the full model's plus what the profiled one rises by.
    return held && { ...held, value: value + (held.value - profiled.value), parameters: parameters - indices.length };
  };
  const refit = async (restriction: Restriction): Promise<Refit | undefined> => {
    if ("fixed" in restriction) return hold([restriction.fixed.index], restriction.fixed.value, restriction.start);
    if (withoutColumns) return withoutColumns(restriction.omit);
    const estimated: number[] = [];
    for (const index of layout.indicesIn(restriction.omit)) if ((await roughVariance(index)) > 0) estimated.push(index);
    return hold(estimated, 0);
  };

  const { pass, hessian } = costsOf(problem.objective);
  const refitCost = refitting.refitCost ?? SLOW_REFIT * (hessian + pass);
  return {
    problem,
    point: basis.toUser(maximum.point),
    value,
    iterations,
    status,
    warnings: status === "stopped" ? [refitting.whyStopped()] : [],
    likelihood: extended(maximum, { parameters, diverging, hasLikelihoodRatios, refitCost, refit, roughVariance }),
  };
}

/** The indices, in a point on the user's columns, of the parameters that can diverge. */
async function divergingParameters(
  objective: GlmObjective,
  { basis, divergence, aliased }: Maximum,
): Promise<number[]> {
  if (divergence === "undecided" || (divergence !== "complete" && divergence.length === 0)) return [];
  const { columns, coefficients, size } = objective.layout;
  const held = new Set(objective.heldParameters);
  const isAliased = new Set(aliased);
  const estimated = [...indicesWhere(size, (k) => !held.has(k) && !(k < coefficients && isAliased.has(k % columns)))];
  if (divergence === "complete") return estimated;
  const directions = divergence.map(basis.toUser);
  // A direction that moves one parameter alone has no errors to tell it from.
  const alone = directions.map((direction) => direction.findIndex(Boolean));
  if (directions.every((direction, d) => direction.findLastIndex(Boolean) === alone[d])) {
    const isAlone = new Set(alone);
    return estimated.filter((k) => isAlone.has(k));
  }
  const sizeAt = await parameterSizes(objective);
  return estimated.filter((k) => directions.some((direction) => Math.abs(direction[k]) * sizeAt(k) > 10 * NEGLIGIBLE));
}

/** A function from a parameter's index to the size of the values, other than 0, that it multiplies. */
async function parameterSizes({ layout, dataset, monitor }: GlmObjective): Promise<(k: number) => number> {
  const { columns, coefficients } = layout;
  const { squares, fourths } = await columnMoments(dataset.matrix, dataset.weights, monitor);
  return (k) => (k < coefficients ? Math.sqrt(fourths[k % columns] / squares[k % columns]) : 1);
}
