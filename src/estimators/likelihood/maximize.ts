// Maximum likelihood with its checks: aliased columns, ill-conditioning and separation.

import { addScaled, largest, moved } from "../../core/vectors.js";
import { ordinalFamily } from "../../families/ordinal.js";
import { binaryFamily } from "../../families/single.js";
import type { Cholesky } from "../../linalg/cholesky.js";
import type { Basis, RescaledBasis } from "../../objectives/basis.js";
import type { Objective } from "../../objectives/glm.js";
import type { Status } from "../../results/summary.js";
import { approach, finishByNewton, prefersNewton } from "../../solvers/minimize.js";
import { type NewtonSolution, newton } from "../../solvers/newton.js";
import { sampledStart } from "../../solvers/sampling.js";
import { type Goal, type Solution, splitsCompletely, TIGHTEST } from "../../solvers/solver.js";
import { independentBasis } from "./aliasing.js";
import { type Divergence, EXACT, findDivergence, judgeDrift, judgeFarOut, provesOverlap } from "./separation.js";

/** Where a fit without a penalty ended, and what its checks found. */
export interface Maximum {
  /** The basis that the solution's point is in. A multinomial model's base level has only zeros there. */
  basis: Basis;
  solution: Solution;
  status: Status;
  /** The user's columns that were dropped. */
  aliased: number[];
  divergence: Divergence;
  /** The inverse Hessian of the mean loss, with zeros for redundant parameters. */
  inverse?: Float64Array | undefined;
  /** Under Firth's correction: the objective whose root the solution is, and its value there. */
  firth?: { objective: Objective; value: number };
}

/** Past this variance inflation, the normal equations give fewer than nine digits. */
const MOST_INFLATION = 1e7;

/** The same model under the logit link. */
function logitTwin(objective: Objective): Objective {
  const { kind, link, levels, predictors } = objective.family;
  if (link === "logit") return objective;
  return objective.with({
    family: kind === "binary" ? binaryFamily("logit") : ordinalFamily(levels, "logit", predictors === 1),
  });
}

/** Other starts are tried up to this many rows × parameters. The more rows, the less a few outlying ones can decide. */
const MOST_SEARCHED = 2e4;

/** Multiples of the logit's estimate. The longer a start, the more rows the cauchit gives up as outliers. */
const CAUCHIT_STARTS = [0.3, 1, 3, 10, 30, 100];

/**
 * For a `loss` that is not convex: the best of `found` and what `solver` reaches from the logit's estimate of the
 * `plain` model. Only the first run and a better end are observed.
 */
export async function bestOfStarts<T extends Solution>(
  plain: Objective,
  found: T,
  solver: (loss: Objective, start: Float64Array, goal: Goal) => Promise<T>,
  loss: Objective,
  goal: Goal,
): Promise<T> {
  if (plain.dataset.matrix.rows * plain.parameterCount > MOST_SEARCHED || found.iterations >= goal.maxIterations)
    return found;
  const twin = logitTwin(plain);
  const quiet = { ...goal, observe: undefined, isSilent: true };
  const { point } = await newton(twin, undefined, { ...quiet, tolerance: 1e-4 });
  for (const multiple of twin === plain ? [1] : CAUCHIT_STARTS) {
    const start = againstBase(plain, point).map((value) => value * multiple);
    const other = await solver(loss, start, quiet);
    // A smaller gain is the same maximum again.
    if (other.value < found.value - 1e-7) {
      found = other;
      goal.observe?.(found.point);
    }
  }
  return found;
}

/** Ends with Newton's method, since the checks and the errors need the exact Hessian. */
async function solve(objective: Objective, goal: Goal): Promise<NewtonSolution> {
  const solution = await (objective.isQuadratic
    ? newton(objective, undefined, goal)
    : prefersNewton(objective, goal)
      ? newton(objective, (await sampledStart(objective)).start, goal)
      : finishByNewton(objective, await approach(objective, undefined, { ...goal, isChecked: true }), goal));
  return objective.family.link === "cauchit" ? bestOfStarts(objective, solution, newton, objective, goal) : solution;
}

/** The inverse Hessian. `isSound` is false where the Hessian is singular or nearly so. */
function invert(objective: Objective, solution: NewtonSolution): { inverse: Float64Array; isSound: boolean } {
  const factor = solution.factor as Cholesky;
  const inverse = factor.inverse();
  let isSound = factor.damping === 0 && factor.dropped === objective.redundant.length;
  for (let j = 0; j < inverse.length; j += factor.n + 1) isSound &&= solution.hessian[j] * inverse[j] < MOST_INFLATION;
  return { inverse, isSound };
}

/** Subtracts a multinomial model's base level from every level, which changes no probability. */
export function againstBase(
  { settings: { base }, family, columns, slopes, intercepts }: Objective,
  point: Float64Array,
): Float64Array {
  if (base === undefined) return point;
  const result = point.slice();
  for (let c = 0; c < family.predictors; c++) {
    addScaled(
      result.subarray(c * columns, (c + 1) * columns),
      -1,
      point.subarray(base * columns, (base + 1) * columns),
    );
    if (intercepts) result[slopes + c] -= point[slopes + base];
  }
  return result;
}

/** Gives a maximum its status, and the form in which it is reported. */
export async function conclude(
  basis: Basis,
  { point, value, iterations, converged }: Solution,
  divergence: Divergence,
  inverse?: Float64Array,
  aliased: number[] = [],
): Promise<Maximum> {
  const { objective } = basis;
  // Under complete separation, a longer point brings the likelihood as good as to its supremum.
  for (let k = 0; divergence === "complete" && k < 60 && value * objective.totals.weight > 1e-10; k++)
    ({ point, value } = await objective.evaluate(moved(point, 1, point), true));
  const status =
    divergence === "undecided"
      ? "stopped"
      : divergence === "complete" || divergence.length
        ? "separated"
        : converged
          ? "converged"
          : "stopped";
  const solution = { point: againstBase(objective, point), value, iterations, converged };
  return { basis, solution, status, aliased, divergence, inverse };
}

/** The goal for a solver that works in a basis, where the given one observes points on the user's columns. */
function goalIn({ objective, toUser }: Basis, goal: Goal): Goal {
  const { observe } = goal;
  return observe ? { ...goal, observe: (point) => observe(toUser(againstBase(objective, point))) } : goal;
}

/**
 * The cauchit's tail leaves a gap of about 1 / t at a score of t, so a tight fit can go very far. Past this, estimates
 * that cancel on the user's columns would cost the other rows their digits.
 */
const FARTHEST = 1e9;

/** With exact Hessians. */
export async function maximize(given: RescaledBasis, goal: Goal): Promise<Maximum> {
  let solution = await solve(given.objective, goalIn(given, goal));
  let inverted = invert(given.objective, solution);
  const independent = inverted.isSound ? undefined : await independentBasis(given);
  const basis = independent ?? given;
  const { objective } = basis;
  if (independent) {
    solution = await solve(objective, goalIn(basis, goal));
    inverted = invert(objective, solution);
  }

  const overlaps = (): Promise<boolean> | false => inverted.isSound && provesOverlap(objective, solution);
  let divergence: Divergence = [];
  if (splitsCompletely(objective, goal, solution.value)) divergence = "complete";
  else if (solution.converged && !objective.isQuadratic && !(await overlaps())) {
    solution = await finishByNewton(objective, solution, { ...goalIn(basis, goal), tolerance: TIGHTEST });
    // The last step is taken unseen, and along a flat direction it may be long enough to do harm.
    if ((await objective.evaluate(solution.point, true)).value > 1.000001 * solution.value)
      solution.point = moved(solution.point, -1, solution.step);
    inverted = invert(objective, solution);
    if (!(await overlaps())) divergence = await findDivergence(objective, solution);
  }
  const isOpen = divergence === "undecided" || (divergence !== "complete" && !solution.converged);
  if (isOpen && objective.family.link !== "logit" && solution.iterations < goal.maxIterations) {
    // Separation does not depend on the link, and Newton's method never gets to the end of a heavy tail.
    const twin = logitTwin(objective);
    divergence = await findDivergence(twin, await newton(twin, undefined, EXACT));
  }
  if (
    objective.family.link === "cauchit" &&
    Array.isArray(divergence) &&
    divergence.length &&
    largest(solution.point) > FARTHEST
  )
    solution = await solve(objective, { ...goalIn(basis, goal), tolerance: 0.1 / FARTHEST });
  return conclude(basis, solution, divergence, inverted.inverse, independent?.aliased);
}

/** The gaps between which a large model's drift is measured. */
const DRIFT_FROM = 1e-9;
const DRIFT_TO = 1e-13;

/** Without a Hessian, and so without a check for aliased columns. */
export async function maximizeLarge(basis: RescaledBasis, given: Goal): Promise<Maximum> {
  const { objective } = basis;
  const goal = goalIn(basis, given);
  const near = await approach(objective, undefined, objective.isQuadratic ? goal : { ...goal, tolerance: DRIFT_FROM });
  let solution = near;
  let divergence: Divergence = [];
  if (near.converged && !objective.isQuadratic) {
    const nearer = await approach(objective, near.point, {
      ...goal,
      tolerance: DRIFT_TO,
      maxIterations: goal.maxIterations - near.iterations,
    });
    solution = { ...nearer, iterations: near.iterations + nearer.iterations };
    divergence = await judgeDrift(objective, againstBase(objective, moved(nearer.point, -1, near.point)));
    const farOut = await judgeFarOut(objective, againstBase(objective, nearer.point));
    if (farOut.length) divergence = [...(typeof divergence === "string" ? [] : divergence), ...farOut];
  }
  if (splitsCompletely(objective, goal, solution.value)) divergence = "complete";
  return conclude(basis, solution, divergence);
}
