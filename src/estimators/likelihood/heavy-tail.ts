// The supremum of a separated likelihood whose link has heavy tails. A freed row keeps a loss of about 1 / t at a linear
// predictor of t, so Newton's method never gets to the end, and those rows pull at the finite terms all the way. Here
// the diverging parameters are put far along a ray at once and held there, and only the others are fitted.

import { addScaled, largest, moved, scale } from "../../core/vectors.js";
import type { Basis } from "../../objectives/basis.js";
import type { GlmObjective } from "../../objectives/glm.js";
import { curvaturesAt } from "../../objectives/parameter-curvatures.js";
import { PinnedObjective } from "../../objectives/pinned.js";
import { type NewtonSolution, newton } from "../../solvers/newton.js";
import { EXACT, type SolverOptions } from "../../solvers/solver.js";
import type { OneSided } from "./one-sided.js";
import { bestNeighbour, bestOfStarts, underLogit } from "./restarts.js";
import { findRay, marginRanges } from "./separation.js";

/** The largest margin that is aimed at. */
const FARTHEST = 1e10;

/** Estimates that cancel cost the other rows digits: the log-likelihood may lose this much to that. */
const ROUNDING_LOSS = 1e-9;

/** But the ray is followed further, at most so many times, until the freed rows lack no more than this. */
const TAIL = { loss: 2e-4, tries: 8, mostGrowth: 30 };

/** Nothing if no ray is found. `user` is the objective on the user's columns. */
export async function alongHeavyTail(
  { objective, toUser }: Basis,
  user: GlmObjective,
  oneSided: OneSided | undefined,
  options: SolverOptions,
): Promise<NewtonSolution | undefined> {
  const convex = underLogit(objective);
  const underConvex = await newton(convex, undefined, EXACT);
  const found = await findRay(convex, underConvex, oneSided);
  if (!found?.ray) return undefined;
  const [{ top }] = await marginRanges(objective, [found.ray]);
  const ray = scale(found.ray, 1 / top);
  const pivots = [...(oneSided?.pivots ?? []), ...pivotsOf(found.directions, await sizesOf(objective))];

  const cancelled = Math.max(
    await cancellation(convex, underConvex.point, ray),
    await cancellation(underLogit(user), toUser(underConvex.point), toUser(ray)),
  );
  const exact = { ...options, tolerance: EXACT.tolerance, observe: undefined };
  let distance = Math.min(FARTHEST, ROUNDING_LOSS / (Number.EPSILON * cancelled));
  for (let tries = 1; ; tries++) {
    const pinned = new PinnedObjective(objective, scale(ray.slice(), distance), pivots);
    const started = await bestOfStarts(objective, await newton(pinned, undefined, exact), newton, pinned, exact);
    const solution = await bestNeighbour(objective, started, pinned, exact);
    const point = pinned.toFree(solution.point);
    const atEnd = await objective.evaluate(moved(point, FARTHEST, ray), true);
    const lacking = (solution.value - atEnd.value) * objective.totals.weight;
    if (lacking <= TAIL.loss || tries === TAIL.tries) {
      options.observe?.(point);
      return { ...solution, point };
    }
    distance *= Math.min((1.5 * lacking) / TAIL.loss, TAIL.mostGrowth);
  }
}

/** For each parameter, the root of its curvature at a point: by default about the size of the values that it multiplies. */
async function sizesOf(objective: GlmObjective, point?: Float64Array): Promise<Float64Array> {
  return (await curvaturesAt(objective, point)).map(Math.sqrt);
}

/** The size of the terms of a ray that cancel in the rows that it does not free, which alone have curvature at the point. */
async function cancellation(objective: GlmObjective, point: Float64Array, ray: Float64Array): Promise<number> {
  const sizes = await sizesOf(objective, point);
  return largest(ray.map((value, k) => value * sizes[k])) * Math.sqrt(objective.totals.weight);
}

/** One parameter for each direction, such that holding them stops all the directions: Gaussian elimination with pivoting. */
function pivotsOf(directions: Float64Array[], sizes: Float64Array): number[] {
  const rows = directions.map((direction) => direction.map((value, k) => value * sizes[k]));
  return rows.map((row, index) => {
    const top = largest(row);
    const pivot = row.findIndex((value) => Math.abs(value) === top);
    for (const later of rows.slice(index + 1)) addScaled(later, -later[pivot] / row[pivot], row);
    return pivot;
  });
}
