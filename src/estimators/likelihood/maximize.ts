// Maximum likelihood with its checks: aliased columns, ill-conditioning and separation.

import { largest, moved } from "../../core/vectors.js";
import type { Cholesky } from "../../linalg/cholesky.js";
import type { Basis, RescaledBasis } from "../../objectives/basis.js";
import type { GlmObjective } from "../../objectives/glm.js";
import type { Likelihood } from "../../objectives/likelihood.js";
import type { Objective } from "../../objectives/objective.js";
import type { Status } from "../../results/summary.js";
import { finishByNewton, lbfgsWhileQuicker, minimizeWithHessian } from "../../solvers/minimize.js";
import { type NewtonSolution, newton } from "../../solvers/newton.js";
import { EXACT, type Solution, type SolverOptions, TIGHTEST } from "../../solvers/solver.js";
import { independentBasis } from "./aliasing.js";
import { bestOfStarts, underLogit } from "./restarts.js";
import { type Divergence, findDivergence, judgeDrift, judgeFarOut, provesOverlap } from "./separation.js";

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
  /** The inverse Hessian of the mean loss, with zeros for held parameters. */
  inverse?: Float64Array | undefined;
}

/** Past this variance inflation, the normal equations give fewer than nine digits. */
const MOST_INFLATION = 1e7;

/** Ends with Newton's method, since the checks and the standard errors need the exact Hessian. */
async function solve(objective: GlmObjective, options: SolverOptions): Promise<NewtonSolution> {
  const solution = await minimizeWithHessian(objective, options);
  return objective.family.isConvex ? solution : bestOfStarts(objective, solution, newton, objective, options);
}

/** The inverse Hessian. `isSound` is false where the Hessian is singular or nearly so. */
function invert(objective: Objective, solution: NewtonSolution): { inverse: Float64Array; isSound: boolean } {
  const factor = solution.factor as Cholesky;
  const inverse = factor.inverse();
  let isSound = factor.damping === 0 && factor.dropped === objective.heldParameters.length;
  for (let j = 0; j < inverse.length; j += factor.n + 1) isSound &&= solution.hessian[j] * inverse[j] < MOST_INFLATION;
  return { inverse, isSound };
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
  { divergence, inverse, aliased = [] }: Pick<Maximum, "divergence" | "inverse"> & { aliased?: number[] | undefined },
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
  };
}

/** The options of a solver that works in a basis, where the given ones observe points on the user's columns. */
function optionsIn({ objective, toUser }: Basis, options: SolverOptions): SolverOptions {
  const { observe } = options;
  return observe ? { ...options, observe: (point) => observe(toUser(objective.identified(point))) } : options;
}

/**
 * A heavy tail leaves a gap of about 1 / t at a linear predictor of t, so a tight fit can go very far. Past this,
 * estimates that cancel on the user's columns would cost the other rows their digits.
 */
const FARTHEST = 1e9;

/** With exact Hessians. */
export async function maximize(given: RescaledBasis, options: SolverOptions): Promise<Maximum> {
  let solution = await solve(given.objective, optionsIn(given, options));
  let inverted = invert(given.objective, solution);
  const independent = inverted.isSound ? undefined : await independentBasis(given);
  const basis = independent ?? given;
  const { objective } = basis;
  const inBasis = optionsIn(basis, options);
  if (independent) {
    solution = await solve(objective, inBasis);
    inverted = invert(objective, solution);
  }

  const overlaps = async (): Promise<boolean> => inverted.isSound && provesOverlap(objective, solution);
  let divergence: Divergence = [];
  if (objective.provesSeparation(solution.value)) divergence = "complete";
  else if (solution.converged && objective.family.separability && !(await overlaps())) {
    solution = await finishByNewton(objective, solution, { ...inBasis, tolerance: TIGHTEST });
    // The last step is taken unseen, and along a flat direction it may be long enough to do harm.
    if ((await objective.evaluate(solution.point, true)).value > 1.000001 * solution.value) {
      solution.point = moved(solution.point, -1, solution.step);
    }
    inverted = invert(objective, solution);
    if (!(await overlaps())) divergence = await findDivergence(objective, solution);
  }
  const isOpen = divergence === "undecided" || (divergence !== "complete" && !solution.converged);
  const convex = underLogit(objective);
  if (isOpen && convex !== objective && solution.iterations < options.maxIterations) {
    // Separation does not depend on the link, and Newton's method never gets to the end of a heavy tail.
    divergence = await findDivergence(convex, await newton(convex, undefined, EXACT));
  }
  const diverges = Array.isArray(divergence) && divergence.length > 0;
  if (diverges && !objective.family.isConvex && largest(solution.point) > FARTHEST) {
    solution = await solve(objective, { ...inBasis, tolerance: 0.1 / FARTHEST });
  }
  return conclude(basis, solution, { divergence, inverse: inverted.inverse, aliased: independent?.aliased });
}

/** The gaps between which a large model's drift is measured. */
const DRIFT_FROM = 1e-9;
const DRIFT_TO = 1e-13;

/** Without a Hessian, and so without a check for aliased columns. */
export async function maximizeLarge(basis: RescaledBasis, given: SolverOptions): Promise<Maximum> {
  const { objective } = basis;
  const { separability } = objective.family;
  const options = optionsIn(basis, given);
  const near = await lbfgsWhileQuicker(
    objective,
    undefined,
    separability ? { ...options, tolerance: DRIFT_FROM } : options,
  );
  let solution = near;
  let divergence: Divergence = [];
  if (near.converged && separability) {
    const maxIterations = options.maxIterations - near.iterations;
    const nearer = await lbfgsWhileQuicker(objective, near, { ...options, tolerance: DRIFT_TO, maxIterations });
    solution = { ...nearer, iterations: near.iterations + nearer.iterations };
    divergence = await judgeDrift(objective, objective.identified(moved(nearer.point, -1, near.point)));
    const farOut = await judgeFarOut(objective, objective.identified(nearer.point));
    if (farOut.length) divergence = [...(typeof divergence === "string" ? [] : divergence), ...farOut];
  }
  if (objective.provesSeparation(solution.value)) divergence = "complete";
  return conclude(basis, solution, { divergence });
}
