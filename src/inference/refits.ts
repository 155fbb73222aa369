// The smaller and larger models that likelihood-ratio tests compare a fit with.

import { indicesWhere, moved, pick } from "../core/vectors.js";
import { narrowed } from "../estimators/likelihood/aliasing.js";
import { type Maximum, maximize } from "../estimators/likelihood/maximize.js";
import { EXACT } from "../estimators/likelihood/separation.js";
import { isFlexible, ordinalFamily } from "../families/ordinal.js";
import { Cholesky } from "../linalg/cholesky.js";
import { submatrix, times } from "../linalg/symmetric.js";
import { plainBasis, type RescaledBasis } from "../objectives/basis.js";
import { fitted } from "../objectives/fitted.js";
import type { Objective } from "../objectives/glm.js";
import { NEWTON_PARAMETERS } from "../solvers/costs.js";
import { quasiNewton } from "../solvers/lbfgs.js";
import { newton } from "../solvers/newton.js";

/** A model's least mean loss, and the parameters that it estimates. */
export interface Refit {
  value: number;
  parameters: number;
}

/** The parameters of an objective that are not held still. */
export function estimatedParameters(objective: Objective): number {
  return objective.parameterCount - objective.redundant.length;
}

/** A full fit, in the form that it is compared in. */
export function refitOf({ basis, solution }: Maximum): Refit {
  return { value: solution.value, parameters: estimatedParameters(basis.objective) };
}

/** Among `count` slopes in rows of `columns`, the places of the columns from `start` up to `end`. */
export function placesOfColumns(count: number, columns: number, start: number, end: number): Int32Array {
  return indicesWhere(count, (k) => k % columns >= start && k % columns < end);
}

/** The intercepts and the offset alone. */
export async function nullFit(objective: Objective): Promise<Refit> {
  const { family } = objective;
  const empty = objective
    .onColumns(new Int32Array(0))
    .with(isFlexible(family) ? { family: ordinalFamily(family.levels, family.link) } : {});
  return { value: (await newton(empty, undefined, EXACT)).value, parameters: estimatedParameters(empty) };
}

/** The model without the columns from `start` up to `end`, or nothing if its fit stops short. */
export async function withoutColumns(
  given: RescaledBasis,
  full: Maximum,
  start: number,
  end: number,
): Promise<Refit | undefined> {
  const { objective } = given;
  if (full.basis === given && full.status === "converged" && full.inverse) {
    // The full model's inverse Hessian, conditioned on the dropped slopes being 0, is nearly the smaller model's.
    const { inverse, solution } = full;
    const dropped = placesOfColumns(objective.slopes, objective.columns, start, end);
    const corner = Cholesky.damped(submatrix(inverse, objective.parameterCount, dropped), dropped.length);
    const project = (vector: Float64Array): Float64Array => {
      const pull = new Float64Array(vector.length);
      for (const [k, value] of corner.solve(pick(vector, dropped)).entries()) pull[dropped[k]] = value;
      const projected = moved(vector, -1, times(inverse, pull));
      for (const k of dropped) projected[k] = 0;
      return projected;
    };
    const fixed = { apply: (gradient: Float64Array) => project(times(inverse, gradient)), isReliable: true };
    const smaller = await quasiNewton(
      objective,
      { start: project(solution.point), fixed },
      { tolerance: 1e-14, maxIterations: 25 },
    );
    if (smaller.converged)
      return { value: smaller.value, parameters: estimatedParameters(objective) - dropped.length + corner.dropped };
  }
  const kept = indicesWhere(objective.columns, (j) => j < start || j >= end);
  const smaller = await maximize(narrowed(given, kept), EXACT);
  return smaller.status === "stopped" ? undefined : refitOf(smaller);
}

/** An ordinal model with a slope for each threshold, or the reason why it has no valid maximum. */
export async function withoutParallelLines(objective: Objective): Promise<Refit | string> {
  const { levels, link } = objective.family;
  const general = objective.with({ family: ordinalFamily(levels, link, false) });
  if (general.parameterCount > NEWTON_PARAMETERS)
    return `its general model has more than ${NEWTON_PARAMETERS} parameters`;
  const maximum = await maximize(plainBasis(general), { ...EXACT, maxIterations: 100 });
  if (maximum.status !== "converged") return "its general model has no finite maximum, as happens when cells are empty";
  const { probabilities } = await fitted(maximum.basis.objective, maximum.solution.point);
  return probabilities.some((probability) => probability < 0)
    ? "the lines of its general model cross, which gives negative probabilities"
    : refitOf(maximum);
}
