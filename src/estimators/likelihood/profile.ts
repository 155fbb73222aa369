// The likelihood with some of the user's parameters held at a value.

import { dot, tabulate, unitVector } from "../../core/vectors.js";
import { Cholesky } from "../../linalg/cholesky.js";
import { times } from "../../linalg/symmetric.js";
import { ConstrainedObjective } from "../../objectives/constrained.js";
import { hessianAt } from "../../objectives/likelihood.js";
import type { Objective } from "../../objectives/objective.js";
import { EXACT, type Solution, type SolverOptions } from "../../solvers/solver.js";
import { inverseInformation } from "./information.js";
import type { Maximum } from "./maximize.js";
import { type HeldMinimum, minimumNearby } from "./nearby.js";
import { bestOfStarts, isSearched } from "./restarts.js";

/** An objective to be profiled, its least value, and its solver. */
export interface Profiled {
  objective: Objective;
  value: number;
  solve(objective: Objective, start: Float64Array, options: SolverOptions): Promise<Solution>;
}

/** Parameters are named by their indices in a point on the user's columns. */
export interface Profile {
  /** See `LikelihoodFit.roughVariance`. */
  variance(index: number): number;
  /** The least value with some parameters at `target`, and its derivative by that. Nothing if the fit stops short. */
  at(indices: number[], target: number, start?: Float64Array): Promise<HeldMinimum | undefined>;
}

/** A constraint's penalty has this many times the loss's curvature. What it yields is allowed for, but for about 1 / this². */
const PENALTY_WEIGHT = 1e7;

/**
 * A likelihood that is flat at its top curves again further out, about as the null model's does. So penalties and steps
 * go by a variance of at most this many times the null model's.
 */
const FLATTEST = 100;

/** Holds parameters by quadratic penalties, since each may be a mix of those that the solver sees. */
export async function profileOf(
  maximum: Maximum,
  { objective, value: best, solve }: Profiled,
  diverging: readonly number[],
): Promise<Profile> {
  const { basis, status, inverse, divergence } = maximum;
  const n = objective.layout.size;
  const nullPoint = basis.objective.identified(basis.objective.nullPoint());
  // Far along a diverging direction there is no curvature left to steer by, so each fit starts anew.
  const isSeparated = status === "separated";
  const inverseAtNull = Cholesky.damped(await hessianAt(objective, nullPoint), n).inverse();
  const images = Array.from({ length: n }, (_, j) => basis.toUser(unitVector(n, j)));
  const rowOf = (index: number): Float64Array => tabulate(n, (j) => images[j][index]);
  const variance = (index: number): number => {
    const row = rowOf(index);
    const atNull = dot(row, times(inverseAtNull, row));
    const atMaximum = isSeparated ? atNull : dot(row, times(inverse as Float64Array, row));
    return Math.min(atMaximum, FLATTEST * atNull || atMaximum);
  };
  // Where the least loss is 0, the penalties' rounding keeps a fit that has reached it from converging.
  const isSettled = ({ converged, value }: Solution): boolean => converged || Math.abs(value - best) < 1e-10;

  // Firth's penalty can add a second maximum to few rows, and to many it adds next to no curvature.
  const isNearLikelihood = objective === basis.objective || !isSearched(basis.objective);
  const isRegular = isNearLikelihood && objective.family.isConvex && !objective.family.hasScale;
  const free = isRegular &&
    status !== "stopped" &&
    inverse &&
    typeof divergence !== "string" && {
      value: best,
      inverse: await inverseInformation(maximum, "observed"),
      divergence,
    };

  const at: Profile["at"] = async (indices, target, start = maximum.point) => {
    if (free && indices.length === 1 && !diverging.includes(indices[0])) {
      const nearby = await minimumNearby(objective, free, { row: rowOf(indices[0]), target }, start);
      if (nearby) return nearby;
    }
    const penalties = indices.map((index) => ({ row: rowOf(index), weight: PENALTY_WEIGHT / variance(index), target }));
    const constrained = new ConstrainedObjective(objective, penalties, nullPoint);
    let found = await solve(constrained, isSeparated ? nullPoint : start, EXACT);
    // A target far from the null point may be easier to reach from the last one, and so is the end of a heavy tail.
    if (isSeparated && !(isSettled(found) && objective.family.isConvex)) {
      const other = await solve(constrained, start, EXACT);
      if (!isSettled(found) || (isSettled(other) && other.value < found.value)) found = other;
    }
    if (!objective.family.isConvex) found = await bestOfStarts(basis.objective, found, solve, constrained, EXACT);
    if (!isSettled(found)) return undefined;
    let { value } = found;
    let derivative = 0;
    for (const { row, weight } of penalties) {
      const slack = target - dot(row, found.point);
      // Taking up the slack would cost twice the penalty, and the value has that once.
      value += (weight * slack * slack) / 2;
      derivative += weight * slack;
    }
    return { point: found.point, value, derivative };
  };
  return { variance, at };
}
