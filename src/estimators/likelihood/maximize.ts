// Maximum likelihood with its checks: aliased columns, ill-conditioning and separation.

import { moved } from "../../core/vectors.js";
import type { Factorization } from "../../linalg/cholesky.js";
import type { Basis, RescaledBasis } from "../../objectives/basis.js";
import type { GlmObjective } from "../../objectives/glm.js";
import type { Likelihood } from "../../objectives/likelihood.js";
import type { Status } from "../../results/summary.js";
import { finishByNewton, minimizeWithHessian } from "../../solvers/minimize.js";
import { type NewtonSolution, newton } from "../../solvers/newton.js";
import { EXACT, type Solution, type SolverOptions, TIGHTEST } from "../../solvers/solver.js";
import { independentBasis } from "./aliasing.js";
import { pinOneSided } from "./beside-one-sided.js";
import { alongHeavyTail } from "./heavy-tail.js";
import { invert } from "./inversion.js";
import { OneSided } from "./one-sided.js";
import { bestNeighbour, bestOfStarts, underLogit } from "./restarts.js";
import { type Divergence, findDivergence, isAtSupremum, listed, provesOverlap } from "./separation.js";

/** Where a fit without a penalty ended, and what its checks found. */
export interface Maximum {
  basis: Basis<Likelihood>;
  /** In that basis. A softmax's base level has only zeros. */
  point: Float64Array;
  /** The mean loss. */
  value: number;
  iterations: number;
  status: Status;
  /** The user's columns that were dropped. */
  aliased: number[];
  divergence: Divergence;
  /** The inverse Hessian of the mean loss, with zeros for held parameters. Left out where a large factor was eliminated. */
  inverse?: Float64Array | undefined;
  /** The factor of that Hessian. Left out by a solver that forms none. */
  factor?: Factorization | undefined;
  /** Whether both are of a Hessian in which each diverging direction was given some curvature. */
  isPinned?: boolean;
}

/** Ends with Newton's method, since the checks and the standard errors need the exact Hessian. */
async function solve(
  objective: GlmObjective,
  oneSided: OneSided | undefined,
  options: SolverOptions,
  start?: Float64Array,
): Promise<NewtonSolution> {
  const adjustStart = oneSided && ((start: Float64Array) => oneSided.farFrom(start));
  const solution = await minimizeWithHessian(objective, adjustStart ? { ...options, adjustStart } : options, start);
  return objective.family.isConvex ? solution : bestOfStarts(objective, solution, newton, objective, options);
}

function statusOf(divergence: Divergence, converged: boolean): Status {
  if (divergence === "undecided") return "stopped";
  if (divergence === "complete" || divergence.length > 0) return "separated";
  return converged ? "converged" : "stopped";
}

/** Under complete separation the point is doubled, at most this often, until the loss of all rows is below that. */
const SUPREMUM = { doublings: 60, loss: 1e-10 };

/** Gives a solution its status, and the form in which it is reported. */
export async function conclude(
  basis: Basis<Likelihood>,
  solution: Solution,
  {
    divergence,
    inverse,
    factor,
    aliased = [],
  }: Pick<Maximum, "divergence" | "inverse" | "factor"> & { aliased?: number[] | undefined },
): Promise<Maximum> {
  const { objective } = basis;
  let { point, value } = solution;
  if (divergence === "complete") {
    for (let k = 0; k < SUPREMUM.doublings && value * objective.totals.weight > SUPREMUM.loss; k++) {
      ({ point, value } = await objective.evaluate(moved(point, 1, point), true));
    }
  }
  const { iterations, converged } = solution;
  return {
    basis,
    point: objective.identified(point),
    value,
    iterations,
    status: statusOf(divergence, converged),
    aliased,
    divergence,
    inverse,
    factor,
  };
}

/** The options of a solver that works in a basis, where the given ones observe points on the user's columns. */
export function optionsIn({ objective, toUser }: Basis, options: SolverOptions): SolverOptions {
  const { observe } = options;
  return observe ? { ...options, observe: (point) => observe(toUser(objective.identified(point))) } : options;
}

/**
 * With exact Hessians. The basis's objective may have a large factor. `start`, on the user's columns, serves only where
 * there is one finite maximum: anywhere else the estimates would depend on it.
 */
export async function maximize(given: RescaledBasis, options: SolverOptions, start?: Float64Array): Promise<Maximum> {
  const oneSided = await OneSided.of(given.objective);
  const maximizeFrom = async (point: Float64Array | undefined): Promise<Maximum> =>
    checkSeparation(await solveIndependent(point, given, oneSided, options), given.user, options);
  if (start && !oneSided && given.objective.family.isConvex) {
    const warm = await maximizeFrom(given.objective.identified(given.fromUser(start)));
    if (warm.status === "converged") return warm;
  }
  return maximizeFrom(undefined);
}

/** A solution on columns that are independent, with what is known of them. */
interface Solved {
  basis: Basis;
  aliased: number[] | undefined;
  oneSided: OneSided | undefined;
  solution: NewtonSolution;
  inverted: ReturnType<typeof invert>;
}

/** Solves on the given columns; and again on independent ones, if the Hessian shows that they are not. */
async function solveIndependent(
  start: Float64Array | undefined,
  given: RescaledBasis,
  givenOneSided: OneSided | undefined,
  options: SolverOptions,
): Promise<Solved> {
  const solveOn = async (basis: Basis, oneSided: OneSided | undefined, rest: SolverOptions): Promise<Solved> => {
    const solution = await solve(
      basis.objective,
      oneSided,
      optionsIn(basis, rest),
      basis === given ? start : undefined,
    );
    return { basis, aliased: undefined, oneSided, solution, inverted: invert(basis.objective, solution) };
  };
  // Other factors are often nested in a large one, which its first Hessian shows.
  const endsIfSingular = !!given.objective.largeFactor && given.objective.family.isConvex;
  const first = await solveOn(given, givenOneSided, endsIfSingular ? { ...options, endsIfSingular } : options);
  if (first.inverted.isSound) return first;
  const independent = await independentBasis(given);
  if (!independent) return endsIfSingular && !first.solution.converged ? solveOn(given, givenOneSided, options) : first;
  const oneSided = await OneSided.of(independent.objective);
  return { ...(await solveOn(independent, oneSided, options)), aliased: independent.aliased };
}

/**
 * The Hessian is of the point before the last step. Where the likelihood is flat, even a step that gains nothing may move
 * a margin by more than this, and a standard error with it.
 */
const SETTLED_STEP = 1e-6;

/** The maximum, with any separation. A solution that does not prove overlap is first taken to the tightest tolerance. */
async function checkSeparation(solved: Solved, user: GlmObjective, options: SolverOptions): Promise<Maximum> {
  const { basis, aliased, oneSided } = solved;
  let { solution, inverted } = solved;
  const { objective } = basis;
  const inBasis = optionsIn(basis, options);

  const overlaps = async (mostStep?: number): Promise<boolean> =>
    !oneSided && inverted.isSound && provesOverlap(objective, solution, () => objective.usualCurvatures(), mostStep);
  const mostStep = options.tolerance <= TIGHTEST ? SETTLED_STEP : (objective.family.separability?.safeStep ?? 0);
  const concludeWith = (
    divergence: Divergence,
    { inverse, factor }: Pick<Maximum, "inverse" | "factor">,
  ): Promise<Maximum> =>
    conclude(basis, solution, { divergence, inverse: objective.largeFactor ? undefined : inverse, factor, aliased });
  let divergence: Divergence = [];
  if (objective.provesSeparation(solution.value)) divergence = "complete";
  else if (isAtSupremum(solution) && objective.family.separability && !(await overlaps(mostStep))) {
    const pinned = oneSided && (await pinOneSided(objective, solution, oneSided, mostStep));
    if (pinned) return { ...(await concludeWith(listed(objective, oneSided), pinned)), isPinned: true };
    solution = await finishByNewton(objective, solution, { ...inBasis, tolerance: TIGHTEST });
    // The last step is taken unseen, and along a flat direction it may be long enough to do harm.
    if ((await objective.evaluate(solution.point, true)).value > 1.000001 * solution.value) {
      solution.point = moved(solution.point, -1, solution.step);
    }
    inverted = invert(objective, solution);
    if (!(await overlaps())) divergence = await findDivergence(objective, solution, oneSided);
  }
  const isOpen = divergence === "undecided" || (divergence !== "complete" && !solution.converged);
  const convex = underLogit(objective);
  if (isOpen && convex !== objective && solution.iterations < options.maxIterations) {
    // Separation does not depend on the link, and Newton's method never gets to the end of a heavy tail.
    divergence = await findDivergence(convex, await newton(convex, undefined, EXACT), oneSided);
  }
  if (!objective.family.isConvex && convex !== objective && Array.isArray(divergence)) {
    solution =
      divergence.length > 0
        ? ((await alongHeavyTail(basis, user, oneSided, inBasis)) ?? solution)
        : await bestNeighbour(objective, solution, objective, inBasis);
    inverted = invert(objective, solution);
  }
  return concludeWith(divergence, { inverse: inverted.inverse, factor: solution.factor });
}
