// Maximum likelihood with its checks: aliased columns, ill-conditioning and separation.
import type { Status } from "../core/summary.js";
import { addScaled, moved, scale } from "../core/vectors.js";
import { ordinalFamily } from "../families/ordinal.js";
import { binaryFamily } from "../families/single.js";
import type { Cholesky } from "../linalg/cholesky.js";
import type { Basis, RescaledBasis } from "../objectives/basis.js";
import type { Objective } from "../objectives/objective.js";
import { type Goal, type Solution, splitsCompletely, TIGHTEST } from "../solvers/goal.js";
import { approach, finishByNewton, prefersNewton } from "../solvers/minimize.js";
import { type NewtonSolution, newton } from "../solvers/newton.js";
import { sampledStart } from "../solvers/sampling.js";
import { independentBasis } from "./aliasing.js";
import { type Divergence, findDivergence, judgeDrift, judgeFarOut, provesOverlap } from "./separation.js";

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

/** A solution with its inverse Hessian. `isSound` is false where that is singular or nearly so. */
async function solve(
  objective: Objective,
  goal: Goal,
): Promise<{ solution: NewtonSolution; inverse: Float64Array; isSound: boolean }> {
  let solution: NewtonSolution;
  // The exact Hessian is needed in any case, and for least squares it is all that is needed.
  if (objective.isQuadratic) solution = await newton(objective, undefined, goal);
  else if (prefersNewton(objective, goal))
    solution = await newton(objective, (await sampledStart(objective)).start, goal);
  else
    solution = await finishByNewton(
      objective,
      await approach(objective, undefined, { ...goal, isChecked: true }),
      goal,
    );
  if (objective.family.link === "cauchit") solution = await bestOfStarts(objective, solution, newton, objective, goal);
  return { solution, ...invert(objective, solution) };
}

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

/** Under complete separation, lengthens the point until the likelihood is as good as its supremum. */
async function saturate(objective: Objective, solution: Solution): Promise<Solution> {
  let { point, value } = solution;
  for (let k = 0; k < 60 && value * objective.totals.weight > 1e-10; k++) {
    ({ point, value } = await objective.evaluate(scale(point.slice(), 2), true));
  }
  return { ...solution, point, value };
}

async function conclude(found: Omit<Maximum, "status">): Promise<Maximum> {
  const { basis, divergence, aliased, inverse } = found;
  const { objective } = basis;
  const solution = divergence === "complete" ? await saturate(objective, found.solution) : found.solution;
  const diverges = divergence === "complete" || (divergence !== "undecided" && divergence.length > 0);
  const status = diverges ? "separated" : solution.converged && divergence !== "undecided" ? "converged" : "stopped";
  const { value, iterations, converged } = solution;
  const point = againstBase(objective, solution.point);
  return { basis, solution: { point, value, iterations, converged }, status, aliased, divergence, inverse };
}

/** Hears each iterate, on the user's columns. */
type Observer = Goal["observe"];

function observed({ objective, toUser }: Basis, goal: Goal, observe: Observer): Goal {
  return { ...goal, observe: observe && ((point) => observe(toUser(againstBase(objective, point)))) };
}

/** With exact Hessians. */
export async function maximize(given: RescaledBasis, goal: Goal, observe?: Observer): Promise<Maximum> {
  const goalIn = (basis: Basis): Goal => observed(basis, goal, observe);
  const first = await solve(given.objective, goalIn(given));
  const independent = first.isSound ? undefined : await independentBasis(given);
  const basis = independent ?? given;
  const { objective } = basis;
  let { solution, inverse, isSound } = independent ? await solve(objective, goalIn(basis)) : first;

  const overlaps = async (): Promise<boolean> => isSound && provesOverlap(objective, solution);
  let divergence: Divergence = [];
  if (splitsCompletely(objective, goal, solution.value)) divergence = "complete";
  else if (solution.converged && !objective.isQuadratic && !(await overlaps())) {
    solution = await finishByNewton(objective, solution, { ...goalIn(basis), tolerance: TIGHTEST });
    // The last step is taken unseen, and along a flat direction it may be long enough to do harm.
    if ((await objective.evaluate(solution.point, true)).value > 1.000001 * solution.value)
      solution.point = moved(solution.point, -1, solution.step);
    ({ inverse, isSound } = invert(objective, solution));
    if (!(await overlaps())) divergence = await findDivergence(objective, solution);
  }
  const isOpen = divergence === "undecided" || (divergence !== "complete" && !solution.converged);
  if (isOpen && objective.family.link !== "logit" && solution.iterations < goal.maxIterations) {
    // Separation does not depend on the link, and Newton's method never gets to the end of a heavy tail.
    const twin = logitTwin(objective);
    divergence = await findDivergence(twin, await newton(twin, undefined, { ...goal, tolerance: TIGHTEST }));
  }
  return conclude({ basis, solution, aliased: independent?.aliased ?? [], divergence, inverse });
}

/** The gaps between which a large model's drift is measured. */
const DRIFT_FROM = 1e-9;
const DRIFT_TO = 1e-13;

/** Without a Hessian, and so without a check for aliased columns. */
export async function maximizeLarge(basis: RescaledBasis, given: Goal, observe?: Observer): Promise<Maximum> {
  const { objective } = basis;
  const goal = observed(basis, given, observe);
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
  return conclude({ basis, solution, aliased: [], divergence });
}
