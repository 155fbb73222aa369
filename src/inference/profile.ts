// The likelihood with some of the user's parameters held at a value, and the limits that follow from it.

import { addScaled, dot, tabulate } from "../core/vectors.js";
import { solveScore } from "../estimators/firth.js";
import { againstBase, bestOfStarts, type Maximum } from "../estimators/likelihood/maximize.js";
import { EXACT } from "../estimators/likelihood/separation.js";
import { Cholesky } from "../linalg/cholesky.js";
import { times } from "../linalg/symmetric.js";
import { type Evaluated, Objective } from "../objectives/glm.js";
import { newton } from "../solvers/newton.js";
import type { Solution } from "../solvers/solver.js";
import { addSquare, hessianAt } from "./covariance.js";

/** Adds stiffness / 2 × (row · point - target)² to a loss. */
interface Spring {
  row: Float64Array;
  stiffness: number;
  target: number;
}

/** A spring is this many times as stiff as the loss. What it yields is allowed for, but for about 1 / STIFF². */
const STIFF = 1e7;

/**
 * A likelihood that is flat at its top curves again further out, about as the null model's does. So springs and steps
 * go by a variance of at most this many times the null model's.
 */
const FLATTEST = 100;

class Held extends Objective {
  constructor(
    private readonly free: Objective,
    private readonly springs: Spring[],
  ) {
    // Like a ridge, springs keep Newton's method from stopping as soon as it has split the rows.
    super(free.dataset, { ...free.settings, ridge: new Float64Array(free.columns) }, free.totals);
  }

  override get redundant(): number[] {
    return this.free.redundant;
  }

  override nullPoint(): Float64Array {
    return againstBase(this, super.nullPoint());
  }

  override async evaluate(point: Float64Array): Promise<Evaluated> {
    return this.addSprings(await this.free.evaluate(point, true));
  }

  override async withHessian(point: Float64Array): Promise<Evaluated & { hessian: Float64Array }> {
    return this.addSprings(await this.free.withHessian(point));
  }

  private addSprings<T extends Evaluated & { hessian?: Float64Array }>(evaluated: T): T {
    const { point, gradient, hessian } = evaluated;
    for (const { row, stiffness, target } of this.springs) {
      const stretch = dot(row, point) - target;
      evaluated.value += (stiffness * stretch * stretch) / 2;
      addScaled(gradient, stiffness * stretch, row);
      if (hessian) addSquare(hessian, stiffness, row);
    }
    return evaluated;
  }
}

/** Parameters are named by their places in a point on the user's columns. Losses are means, with any Firth's penalty. */
export interface Profile {
  /** The least loss of all. */
  best: number;
  /** The variance of a parameter for one case: roughly where the likelihood is flat, and 0 if it is not estimated. */
  variance(place: number): number;
  /** The least loss with some parameters at `target`, and its slope by that. Nothing if the fit stops short. */
  at(
    places: ArrayLike<number>,
    target: number,
    start?: Float64Array,
  ): Promise<{ point: Float64Array; value: number; slope: number } | undefined>;
}

/** Holds parameters by springs, since each may be a mix of those that the solver sees. */
export async function profileOf({ basis, solution, status, inverse, firth }: Maximum): Promise<Profile> {
  const objective = firth?.objective ?? basis.objective;
  const n = objective.parameterCount;
  const nullPoint = againstBase(objective, objective.nullPoint());
  // Far along a diverging direction there is no curvature left to steer by, so each fit starts anew.
  const origin = status === "separated" ? nullPoint : undefined;
  const atNull = Cholesky.damped(await hessianAt(objective, nullPoint), n).inverse();
  const images = Array.from({ length: n }, (_, j) => basis.toUser(tabulate(n, (k) => +(k === j))));
  const rowOf = (place: number): Float64Array => tabulate(n, (j) => images[j][place]);
  const variance = (place: number): number => {
    const row = rowOf(place);
    const [own, usual] = [origin ? atNull : (inverse as Float64Array), atNull].map((each) =>
      dot(row, times(each, row)),
    );
    return Math.min(own, FLATTEST * usual || own);
  };
  const best = (firth ?? solution).value;
  // Where the least loss is 0, the springs' rounding keeps a fit that has reached it from converging.
  const isSettled = ({ converged, value }: Solution): boolean => converged || Math.abs(value - best) < 1e-10;
  return {
    best,
    variance,
    async at(places, target, start = solution.point) {
      const springs = Array.from(places, (k) => ({ row: rowOf(k), stiffness: STIFF / variance(k), target }));
      const held = new Held(objective, springs);
      let found = await (firth ? solveScore : newton)(held, origin ?? start, EXACT);
      // A target far from the origin may be easier to reach from the last one.
      if (origin && !isSettled(found)) found = await newton(held, start, EXACT);
      if (objective.family.link === "cauchit") found = await bestOfStarts(objective, found, newton, held, EXACT);
      let value = found.value;
      let slope = 0;
      for (const { row, stiffness } of springs) {
        const slack = target - dot(row, found.point);
        // Taking up the slack would cost twice the spring's energy, and the value has that once.
        value += (stiffness * slack * slack) / 2;
        slope += stiffness * slack;
      }
      return isSettled(found) ? { point: found.point, value, slope } : undefined;
    },
  };
}

/**
 * Where the root of the profile deviance reaches `critical`, below and above: infinite where it never does, and NaN
 * where that was not found. `estimate` is left out for a parameter that diverges.
 */
export async function profileLimits(
  profile: Profile,
  place: number,
  estimate: number | undefined,
  critical: number,
  cases: number,
): Promise<number[]> {
  const unit = critical * Math.sqrt(profile.variance(place) / cases);
  const rootOf = (value: number): number => Math.sqrt(Math.max(2 * cases * (value - profile.best), 0));

  /** Newton's method on the root, which is nearly straight, within what is known to bracket the limit. */
  const search = async (side: number): Promise<number> => {
    let inside = estimate ?? -side * Infinity;
    let outside = side * Infinity;
    let target = estimate === undefined ? 0 : estimate + side * unit;
    let start: Float64Array | undefined;
    for (let tries = 0; tries < 40 && Number.isFinite(target); tries++) {
      const found = await profile.at([place], target, start);
      // A start from which one fit stopped short would stop the nearer ones too.
      start = found?.point;
      if (!found) {
        target = (target + inside) / 2;
        continue;
      }
      const root = rootOf(found.value);
      const step = ((critical - root) * root) / (cases * found.slope);
      if (Math.abs(critical - root) < 1e-5) return target + step;
      if (root < critical) inside = target;
      else outside = target;
      // A bracket that closes short of the limit ends at a refit that found a lesser maximum, so it is opened again.
      if (root < critical && Math.abs(outside - inside) < Math.min(unit, Math.abs(step)) / 30)
        outside = side * Infinity;
      const reach = 2 * (unit + Math.abs(target - (estimate ?? 0)));
      const next = target + Math.max(-reach, Math.min(step, reach));
      if (side * (next - inside) > 0 && side * (outside - next) > 0) target = next;
      else if (Number.isFinite(inside + outside)) target = (inside + outside) / 2;
      else target += Math.sign(critical - root) * side * reach;
    }
    return NaN;
  };
  if (estimate !== undefined) return [await search(-1), await search(1)];

  // A diverging parameter's profile is flat everywhere, or else falls for ever to one side.
  const atZero = await profile.at([place], 0);
  if (!atZero) return [NaN, NaN];
  if (rootOf(atZero.value) < 1e-4) return [-Infinity, Infinity];
  return atZero.slope < 0 ? [await search(-1), Infinity] : [-Infinity, await search(1)];
}
