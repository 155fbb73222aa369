// Maximises the marginal likelihood of a random intercept, with as many quadrature points as that needs.

import { dot, moved, range, sum } from "../../core/vectors.js";
import { Cholesky, type Factorization } from "../../linalg/cholesky.js";
import { submatrix } from "../../linalg/symmetric.js";
import type { HessianEvaluation, PointEvaluation } from "../../objectives/evaluation.js";
import type { MarginalLikelihood } from "../../objectives/groups/random-intercept.js";
import type { Objective } from "../../objectives/objective.js";
import { PenalizedObjective } from "../../objectives/penalized.js";
import { type NewtonSolution, newton } from "../../solvers/newton.js";
import type { SolverOptions } from "../../solvers/solver.js";

/** The numbers of points that are tried in turn. */
export const POINTS = [7, 11, 17, 27, 43, 69, 111, 181, 301];

/**
 * A rule is enough once the next moves the estimates by less than this many standard errors, and the log-likelihood by
 * less than this. The next rule's result is the one that is reported, and is better still.
 */
const ENOUGH = { shift: 1e-4, logLik: 1e-3 };

/** The value and the derivatives each have their own error of quadrature, so they cannot agree to the last digit. */
const TOLERANCE = 1e-12;

/** While the rule is still being chosen, it will do to come this near to the greatest log-likelihood, within so many iterations. */
const ROUGH = { logLik: 0.02, maxIterations: 10 };

/** The rounds that improve the starting σ, and the least that it may be: 0 is a stationary point. */
const START = { rounds: 3, leastSd: 0.02 };

/** A σ past this, on the scale of any link, is on its way to infinity. */
export const LARGEST_SD = 40;

/** A σ that runs away under a rule of this many points is not brought back by more. */
const RUNAWAY_POINTS = 43;

/** A solve from nearby that takes longer than this is lost in the error of quadrature. */
const MOST_ITERATIONS = 25;

/**
 * The loss is not convex in σ. This has the same value and gradient, and a Hessian whose corner is raised until a Newton
 * step goes downhill and at most doubles σ. At a minimum that changes nothing.
 */
class ConvexInSd extends PenalizedObjective {
  constructor(
    private readonly inner: Objective,
    start: Float64Array,
  ) {
    super(inner, start);
  }

  evaluate(point: Float64Array): Promise<PointEvaluation> {
    return this.inner.evaluate(point);
  }

  async withHessian(point: Float64Array): Promise<HessianEvaluation> {
    const evaluation = await this.inner.withHessian(point);
    const { hessian, gradient, value } = evaluation;
    const last = point.length - 1;
    if (this.heldParameters.length > 0 || !Number.isFinite(value)) return evaluation;
    const border = hessian.subarray(last * (last + 1), -1);
    // With the other parameters at their best for each σ, these are the curvature and the slope along it.
    const shares = last ? Cholesky.damped(submatrix(hessian, last + 1, range(last)), last).solve(border) : border;
    const curvature = hessian[hessian.length - 1] - dot(shares, border);
    const slope = gradient[last] - dot(shares, gradient, last);
    const least = point[last] ? Math.abs(slope / point[last]) : 0;
    hessian[hessian.length - 1] += Math.max(Math.abs(curvature), least) - curvature;
    return evaluation;
  }
}

/** Newton's method for a marginal likelihood, with or without constraints. */
export function solveMarginal(
  objective: Objective,
  start: Float64Array,
  options: SolverOptions,
): Promise<NewtonSolution> {
  const tolerance = Math.max(options.tolerance, TOLERANCE);
  const maxIterations = Math.min(options.maxIterations, MOST_ITERATIONS);
  return newton(new ConvexInSd(objective, start), start, { ...options, tolerance, maxIterations });
}

/** A start for σ, with the other parameters as they are: MacKay's (1992) fixed point, σ² = Σ mode² / Σ (1 - shrinkage). */
export async function startingSd(likelihood: MarginalLikelihood, others: Float64Array): Promise<number> {
  let sd = 1;
  for (let round = 0; round < START.rounds; round++) {
    const { modes, deviations } = await likelihood.modesAt(Float64Array.from([...others, sd]));
    const ratio = dot(modes, modes) / sum(deviations.map((deviation) => 1 - deviation * deviation));
    sd = Math.min(Math.max(sd * Math.sqrt(ratio) || 0, START.leastSd), 2 * sd);
  }
  return sd;
}

/** Where the search ended. */
export interface MarginalSolution {
  likelihood: MarginalLikelihood;
  solution: NewtonSolution;
  /** By how many standard errors the last increase of the points moved the estimates. */
  shift: number;
}

/** Solves with ever more points, until more would change nothing. */
export async function maximizeMarginal(
  given: MarginalLikelihood,
  start: Float64Array,
  options: SolverOptions,
): Promise<MarginalSolution> {
  const cases = given.totals.weight;
  let likelihood = given.with({ points: POINTS[0] });
  let point = start;
  let iterations = 0;
  let shift = Infinity;
  const solve = async (tolerance: number, most: number): Promise<NewtonSolution> => {
    const maxIterations = Math.min(most, options.maxIterations - iterations);
    const found = await solveMarginal(likelihood, point, { tolerance, maxIterations });
    iterations += found.iterations;
    point = found.point;
    return found;
  };
  let fine = await likelihood.evaluate(point);
  for (const points of POINTS.slice(1)) {
    const rough = await solve(ROUGH.logLik / (cases * fine.value), ROUGH.maxIterations);
    const coarse = point === fine.point ? fine : await likelihood.evaluate(point);
    likelihood = given.with({ points });
    fine = await likelihood.evaluate(point);
    const change = moved(fine.gradient, -1, coarse.gradient);
    shift = Math.sqrt(cases * Math.abs(dot(change, (rough.factor as Factorization).solve(change))));
    const isEnough = shift < ENOUGH.shift && cases * Math.abs(fine.value - coarse.value) < ENOUGH.logLik;
    // A rule that is enough far from the maximum need not be so there.
    if (isEnough && rough.converged) break;
    if (points > RUNAWAY_POINTS && Math.abs(point[point.length - 1]) > LARGEST_SD)
      return { likelihood, solution: { ...rough, iterations, converged: false }, shift };
  }
  const solution = await solve(TOLERANCE, options.maxIterations);
  return { likelihood, solution: { ...solution, iterations }, shift };
}
