// Whether a likelihood has a finite maximum. It has none exactly when some direction makes no
// margin worse and some margin better (Albert and Anderson 1984).

import { addScaled, indicesWhere, largest, moved, pick, scale } from "../../core/vectors.js";
import { binaryFamily } from "../../families/binary.js";
import { logit } from "../../families/links/logit.js";
import { dampedFactor, type SymmetricMatrix } from "../../linalg/symmetric-matrix.js";
import { Dense } from "../../matrix/dense.js";
import type { Matrix } from "../../matrix/matrix.js";
import { streamed } from "../../matrix/streamed.js";
import { type Dataset, totalsOf } from "../../objectives/dataset.js";
import { GlmObjective } from "../../objectives/glm.js";
import type { Likelihood } from "../../objectives/likelihood.js";
import { evaluateForNewton } from "../../objectives/objective.js";
import { type NewtonSolution, newton } from "../../solvers/newton.js";
import { EXACT } from "../../solvers/solver.js";
import type { OneSided } from "./one-sided.js";

/** A basis of the directions in which parameters can diverge, each with a largest margin of 1. */
export type Divergence = Float64Array[] | "complete" | "undecided";

/** The diverging directions. A fit that is completely separated or undecided lists none. */
export function directionsOf(divergence: Divergence): Float64Array[] {
  return typeof divergence === "string" ? [] : divergence;
}

/** A direction is flat when its curvature has fallen to this share of what it is without coefficients. */
export const FLAT = 1e-6;

/** A margin below this, along a direction whose largest is 1, is what is left of the solver's error. */
export const NEGLIGIBLE = 1e-6;

/** That error can come near this where finite parameters are nearly flat too. */
const COARSE = 1e-4;

/**
 * Only below this is a part of a direction set to 0. Across a narrow gap, a diverging direction is the small difference
 * of two flat ones, whose errors cancel only if they are kept.
 */
const ROUNDING = 1e-8;

/** Smaller problems that still cannot tell, or that hold more values, leave the question undecided. */
const MOST_DEPTH = 8;
const MOST_VALUES = 5e7;

/** A margin this many times a ray's error is freed by it, and one of this size has no curvature left. */
const CLEAR = 100;

/** A row whose margins are past this has neither a gradient nor a curvature left. */
const UNDERFLOW = 750;

/** The one-sided directions are listed one by one in up to this many numbers, and otherwise as their sum. */
const MOST_LISTED = 3e7;

/** Leaves out the margins that are above a bound along some direction. */
export interface MarginFilter {
  direction: Float64Array;
  above: number;
}

/** Among a direction's margins that pass the filter: the least, or 0, and the largest in size. `overall` is of them all. */
interface MarginRange {
  least: number;
  top: number;
  overall: number;
}

/** The range of each direction's margins, all from one pass. */
export async function marginRanges(
  objective: Likelihood,
  directions: Float64Array[],
  filter?: MarginFilter,
): Promise<MarginRange[]> {
  const ranges = directions.map(() => ({ least: 0, top: 0, overall: 0 }));
  if (directions.length === 0) return ranges;
  for await (const part of objective.parts()) {
    const filtering = filter && (await part.margins(filter.direction));
    for (const [j, range] of ranges.entries()) {
      const margins = await part.margins(directions[j]);
      widen(range, margins, filtering, filter?.above ?? 0);
    }
  }
  return ranges;
}

/** Whether a step moves each margin that passes the filter by less than a limit. */
export async function movesLessThan(
  limit: number,
  objective: Likelihood,
  step: Float64Array,
  filter?: MarginFilter,
): Promise<boolean> {
  if (objective.marginBound && (await objective.marginBound(step)) < limit) return true;
  return (await marginRanges(objective, [step], filter))[0].top < limit;
}

/** Takes some margins into a range. Those whose `filtering` margin is `above` a bound count only overall. */
function widen(range: MarginRange, margins: Float64Array, filtering: Float64Array | undefined, above: number): void {
  let { least, top, overall } = range;
  for (let k = 0; k < margins.length; k++) {
    const size = Math.abs(margins[k]);
    if (!(size <= overall)) overall = Math.max(overall, size);
    if (filtering !== undefined && filtering[k] > above) continue;
    if (!(size <= top)) top = Math.max(top, size);
    if (margins[k] < least) least = margins[k];
  }
  Object.assign(range, { least, top, overall });
}

/**
 * The gradient is a sum of the margins' normals with positive multipliers, and an exact Newton step changes those
 * multipliers so that the sum is 0. If they stay positive, no direction can improve all margins (Stiemke's lemma). Rows
 * with a huge cell may have dropped out of the sum. The others prove it alone, if they still give every coefficient about
 * its `usual` curvature. A caller may ask for a step that is shorter than the proof needs.
 */
export async function provesOverlap(
  objective: Likelihood,
  { point, step, diagonal }: NewtonSolution,
  usual?: () => Float64Array,
  safeStep = objective.family.separability?.safeStep ?? Infinity,
): Promise<boolean> {
  if (await movesLessThan(safeStep, objective, step)) return true;
  const { columns, coefficients } = objective.layout;
  const least = usual?.().map((curvature) => FLAT * curvature);
  const isCurved =
    least && diagonal?.subarray(0, coefficients).every((value, k) => value === 0 || value > least[k % columns]);
  return !!isCurved && movesLessThan(safeStep, objective, step, { direction: point, above: UNDERFLOW });
}

/** Diverging estimates may cancel so heavily that rounding stops the solver, with no more than this share left to gain. */
const LOST_IN_ROUNDING = 1e-7;

/** Whether a solution is near enough to the least loss for its flat directions to show. */
export function isAtSupremum({ converged, gap, value }: NewtonSolution): boolean {
  return converged || gap < LOST_IN_ROUNDING * value;
}

/**
 * For a solution at the tightest tolerance. Divergence is only possible along the directions that have gone flat, and
 * those touch only the margins that are fitted perfectly. Whether these margins can all grow at once is the same
 * question for a smaller binary model, which serves in place of a linear program.
 */
export async function findDivergence(
  objective: Likelihood,
  solution: NewtonSolution,
  oneSided?: OneSided,
): Promise<Divergence> {
  if (objective.provesSeparation(solution.value)) return "complete";
  const directions = await otherDirections(objective, solution, oneSided);
  if (!directions) return "undecided";
  return oneSided ? [...listed(objective, oneSided), ...directions] : directions;
}

/** The one-sided directions, as a divergence has them. */
export function listed({ layout }: Likelihood, oneSided: OneSided): Float64Array[] {
  return oneSided.pivots.length * layout.size <= MOST_LISTED ? oneSided.each() : [oneSided.together];
}

/** For a separated solution: the diverging directions other than the one-sided ones, and a ray that frees all that any does. */
export async function findRay(
  objective: Likelihood,
  solution: NewtonSolution,
  oneSided: OneSided | undefined,
): Promise<Finding | undefined> {
  const directions = await otherDirections(objective, solution, oneSided);
  if (!directions) return undefined;
  if (directions.length === 0) return { directions, ray: oneSided?.together };
  const among = await searchAmong(objective, oneSided ? [...directions, oneSided.together] : directions, 0);
  return { directions, ray: among?.ray };
}

/** Diverging directions; and, where a smaller model found them, one that improves every margin that any of them does. */
interface Finding {
  directions: Float64Array[];
  ray?: Float64Array | undefined;
}

/**
 * The diverging directions other than the one-sided ones, without their errors; or nothing if they cannot be told.
 * Beside a narrow gap, the smaller model may have taken those errors for margins, and its ray then frees too few. So a ray
 * that heeds only coarse margins is tried too, and its directions stand if they are more, and all of them diverge.
 */
async function otherDirections(
  objective: Likelihood,
  solution: NewtonSolution,
  oneSided?: OneSided,
): Promise<Float64Array[] | undefined> {
  const found = await search(objective, solution, oneSided, 0);
  if (!found) return undefined;
  const pivots = oneSided?.pivots ?? [];
  const together = oneSided ? [oneSided.together] : [];
  const exact = found.ray && (await sharpened(objective, found.ray, pivots));
  if (!exact) return found.directions;
  if (exact.length + together.length >= found.directions.length) return exact;
  const coarse = await searchAmong(objective, found.directions, 0, COARSE);
  const more = coarse?.ray && (await sharpened(objective, coarse.ray, pivots));
  if (!more || more.length <= exact.length) return exact;
  const confirmed = await searchAmong(objective, [...more, ...together], 0);
  return confirmed?.directions.length === more.length + together.length ? more : exact;
}

/** The diverging directions other than the one-sided ones. Nothing if that cannot be decided. */
async function search(
  objective: Likelihood,
  solution: NewtonSolution,
  oneSided: OneSided | undefined,
  depth: number,
): Promise<Finding | undefined> {
  if (!isAtSupremum(solution) || depth > MOST_DEPTH) return undefined;
  // Rows that only just overlap look flat too, so each level asks for less curvature than the one before.
  const share = FLAT / (1 << (2 * depth));
  const flat = await freeAndOpen(objective, solution, oneSided, share);
  if (!flat) return undefined;
  if (flat.open.length === 0)
    return oneSided || depth < 2 || (await provesOverlap(objective, solution)) ? { directions: flat.free } : undefined;
  const searchIn = async ({ free, open }: FlatDirections): Promise<Finding | undefined> => {
    const among = await searchAmong(objective, oneSided ? [...open, oneSided.together] : open, depth);
    return among && { directions: [...free, ...among.directions], ray: among.ray };
  };
  const found = await searchIn(flat);
  if (found || depth > 0) return found;
  // Finite directions that are nearly flat can leave the smaller model too ill-conditioned to solve, so it is tried without.
  const flatter = await freeAndOpen(objective, solution, oneSided, share / CLEAR);
  const again = flatter?.open.length ? await searchIn(flatter) : undefined;
  return again?.directions.length ? again : oneSided && { directions: flat.free };
}

/** A flat direction is `free` if it moves only margins that the one-sided ones improve, and otherwise `open` to question. */
interface FlatDirections {
  free: Float64Array[];
  open: Float64Array[];
}

async function freeAndOpen(
  objective: Likelihood,
  { hessian }: NewtonSolution,
  oneSided: OneSided | undefined,
  share: number,
): Promise<FlatDirections | undefined> {
  const flat = await flatDirections(objective, hessian, share, oneSided?.pivots ?? []);
  if (!flat) return undefined;
  const free: Float64Array[] = [];
  const open: Float64Array[] = [];
  const ranges = await marginRanges(objective, flat, oneSided && { direction: oneSided.together, above: 0 });
  for (const [j, { top, overall }] of ranges.entries())
    if (overall > 0) (top <= NEGLIGIBLE * overall ? free : open).push(scale(flat[j], 1 / overall));
  return { free, open };
}

/**
 * Directions from a solution are as inexact as its finite parameters are flat. Far along a ray from the null point, the
 * freed margins have no curvature and all others have plenty, so the flat directions there are exact.
 */
async function sharpened(
  objective: Likelihood,
  ray: Float64Array,
  pinned: number[],
): Promise<Float64Array[] | undefined> {
  const [{ least, top }] = await marginRanges(objective, [ray]);
  const error = Math.max(-least, Number.EPSILON * CLEAR * top);
  if (!objective.family.isCanonical || top <= CLEAR * error) return undefined;
  let leastFreed = top;
  for await (const part of objective.parts())
    for (const margin of await part.margins(ray)) if (margin > CLEAR * error) leastFreed = Math.min(leastFreed, margin);
  const { value, hessian } = await evaluateForNewton(objective, moved(objective.nullPoint(), CLEAR / leastFreed, ray));
  if (!Number.isFinite(value)) return undefined;
  // Among nearly collinear columns, rounding gives a flat direction more than the smaller share of its curvature. So the
  // larger share comes first, and stands if its directions move no margin but the freed ones.
  let directions: Float64Array[] | undefined;
  for (const share of [FLAT, FLAT * FLAT * CLEAR]) {
    const flat = await flatDirections(objective, hessian, share, pinned);
    const ranges = await marginRanges(objective, flat ?? [], { direction: ray, above: CLEAR * error });
    directions = flat?.flatMap((one, j) => (ranges[j].overall > 0 ? [scale(one, 1 / ranges[j].overall)] : []));
    if (flat && ranges.every(({ top, overall }) => top <= ROUNDING * overall)) break;
  }
  return directions;
}

/** The directions in which the likelihood rises for ever, among the combinations of some flat ones. */
async function searchAmong(
  objective: Likelihood,
  directions: Float64Array[],
  depth: number,
  negligible = NEGLIGIBLE,
): Promise<Finding | undefined> {
  let isTooLarge = false;
  async function* parts(): AsyncIterable<Dataset<Matrix>> {
    for await (const part of objective.parts()) {
      const touched = await touchedMargins(part, directions, negligible);
      isTooLarge ||= !touched;
      if (touched?.matrix.rows) yield touched;
    }
  }
  let rows = 0;
  let last: Dataset<Matrix> | undefined;
  for await (const part of parts()) {
    rows += part.matrix.rows;
    last = part;
  }
  if (isTooLarge || !last) return undefined;
  const family = binaryFamily(logit);
  const smaller = new GlmObjective(
    rows > last.matrix.rows ? { ...last, matrix: streamed(rows, last.matrix, parts) } : last,
    { family, intercept: false, monitor: objective.monitor },
    { ...totalsOf(last, family), weight: rows },
  );
  const combined = (shares: Float64Array, least: number): Float64Array => {
    const direction = new Float64Array(objective.layout.size);
    for (const [j, share] of shares.entries()) if (Math.abs(share) > least) addScaled(direction, share, directions[j]);
    return direction;
  };
  const solution = await newton(smaller, undefined, EXACT);
  if (smaller.provesSeparation(solution.value)) return { directions, ray: combined(solution.point, 0) };
  const inner = await search(smaller, solution, undefined, depth + 1);
  return (
    inner && {
      directions: inner.directions.map((shares) => combined(shares, NEGLIGIBLE)),
      ray: inner.ray && combined(inner.ray, 0),
    }
  );
}

/** The margins that some directions change, as rows that are all events; or nothing if they are too many. */
async function touchedMargins(
  part: Likelihood,
  directions: Float64Array[],
  negligible: number,
): Promise<Dataset<Matrix> | undefined> {
  const { length } = directions;
  let sizes = new Float64Array(0);
  for (const direction of directions)
    sizes = (await part.margins(direction)).map((margin, k) => Math.max(Math.abs(margin), sizes[k] ?? 0));
  const touched = indicesWhere(sizes.length, (k) => sizes[k] > negligible);
  if (touched.length * length > MOST_VALUES) return undefined;
  const data = new Float64Array(touched.length * length);
  for (const [j, direction] of directions.entries()) {
    pick(await part.margins(direction), touched).forEach((margin, k) => {
      if (Math.abs(margin) > ROUNDING) data[k * length + j] = margin;
    });
  }
  return { matrix: Dense.fromFlat(data, touched.length, length), outcomes: new Uint8Array(touched.length).fill(1) };
}

/**
 * A direction for each parameter that has lost all but a `share` of its curvature. All the other parameters make up for
 * it, later ones too, so that these directions span every one that has no curvature at all, and does not move the
 * `pinned` parameters. They gain curvature in the Hessian itself. Gives nothing if the directions are too many.
 */
async function flatDirections(
  objective: Likelihood,
  hessian: SymmetricMatrix,
  share: number,
  pinned: number[],
): Promise<Float64Array[] | undefined> {
  const n = objective.layout.size;
  const atNull = (await evaluateForNewton(objective, objective.nullPoint())).hessian;
  const reference = dampedFactor(atNull);
  const curvatures = atNull.diagonal().map(Math.abs);
  const pinning = new Float64Array(n);
  for (const k of pinned) pinning[k] = curvatures[k];
  hessian.addToDiagonal(pinning);
  const factor = hessian.factor((j) => share * reference.squaredPivot(j));
  const held = new Set(objective.heldParameters);
  const flat = indicesWhere(n, (j) => factor.squaredPivot(j) === 0 && !held.has(j));
  if (flat.length * n > MOST_VALUES) return undefined;
  const sizes = curvatures.map(Math.sqrt);
  return Array.from(flat, (j) => {
    const direction = scale(factor.solve(hessian.column(j)), -1);
    direction[j] = 1;
    const top = largest(direction.map((value, k) => value * sizes[k]));
    return direction.map((value, k) => (Math.abs(value) * sizes[k] > ROUNDING * top ? value : 0));
  });
}
