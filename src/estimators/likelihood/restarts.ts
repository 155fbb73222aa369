// Other starts for a likelihood that may have several maxima.
import { moved, scale, unitVector } from "../../core/vectors.js";
import { logit } from "../../families/links/logit.js";
import type { Factorization } from "../../linalg/cholesky.js";
import { GlmObjective } from "../../objectives/glm.js";
import type { Likelihood } from "../../objectives/likelihood.js";
import type { Objective } from "../../objectives/objective.js";
import { type NewtonSolution, newton } from "../../solvers/newton.js";
import type { Solution, SolverOptions } from "../../solvers/solver.js";

/** Other starts are tried up to this many rows × parameters. The more rows, the less a few outlying ones can decide. */
const MOST_SEARCHED = 2e4;

/** Starts: multiples of the logit's estimate, and then of the best so far, which may fit other rows closely. */
interface Multiples {
  ofLogit: number[];
  ofBest: number[];
}

/** The longer a start, the more rows a heavy-tailed link gives up as outliers. */
const FOR_HEAVY_TAILS: Multiples = { ofLogit: [0.3, 1, 3, 10, 30, 100], ofBest: [3, 10] };

/** The maxima of a convex loss with Firth's penalty differ in how far they shrink the estimate, which may be diverging. */
const FOR_SHRINKAGE: Multiples = { ofLogit: [1, 0.3, 0.1, 0.03], ofBest: [3] };

/** Up to so many rows × parameters, there are more starts, so many standard errors from the best maximum. */
const NEIGHBOURS = { mostSearched: 2500, errors: [-10, -3, 3, 10] };

/** A smaller gain is the same maximum again. */
const LEAST_GAIN = 1e-7;

/** Whether a likelihood has so few rows that other starts are tried. */
export function isSearched({ dataset, layout }: Likelihood): boolean {
  return dataset.matrix.rows * layout.size <= MOST_SEARCHED;
}

/** The same model under the logit link; or itself, if it has that link or no choice. */
export function underLogit<T extends Likelihood>(likelihood: T): T | GlmObjective {
  const { family } = likelihood;
  const hasChoice = likelihood instanceof GlmObjective && family.withLink && family.link !== logit;
  return hasChoice ? likelihood.with({ family: family.withLink?.(logit) }) : likelihood;
}

/**
 * For a `loss` that is not convex: the best of `found` and what `solve` reaches from the logit's estimate of the `plain`
 * model. Only the first run and a better end are observed.
 */
export async function bestOfStarts<T extends Solution>(
  plain: Likelihood,
  found: T,
  solve: (loss: Objective, start: Float64Array, options: SolverOptions) => Promise<T>,
  loss: Objective,
  options: SolverOptions,
): Promise<T> {
  if (!isSearched(plain) || found.iterations >= options.maxIterations) return found;
  const convex = underLogit(plain);
  const quiet = { ...options, observe: undefined, isSilent: true };
  const { point } = await newton(convex, undefined, { ...quiet, tolerance: 1e-4 });
  let best = found;
  const tryFrom = async (start: Float64Array, multiples: number[]): Promise<void> => {
    for (const multiple of multiples) {
      const other = await solve(loss, scale(start.slice(), multiple), quiet);
      if (!(other.value < best.value - LEAST_GAIN)) continue;
      best = other;
      options.observe?.(best.point);
    }
  };
  const { ofLogit, ofBest } = plain.family.isConvex ? FOR_SHRINKAGE : FOR_HEAVY_TAILS;
  await tryFrom(plain.identified(point), ofLogit);
  await tryFrom(best.point, ofBest);
  return best;
}

/**
 * For a `loss` that is not convex: the best of `found` and the maxima around it. Each parameter in turn is moved some
 * standard errors to either side, with the others following as their covariance says, until a whole round gains nothing.
 */
export async function bestNeighbour(
  plain: Likelihood,
  found: NewtonSolution,
  loss: Objective,
  options: SolverOptions,
): Promise<NewtonSolution> {
  const { size } = plain.layout;
  if (plain.dataset.matrix.rows * size > NEIGHBOURS.mostSearched || !found.converged) return found;
  const quiet = { ...options, observe: undefined, isSilent: true };
  let best = found;
  for (let j = 0, untried = size; untried > 0; j = (j + 1) % size, untried--) {
    const { point, factor } = best;
    const covariances = (factor as Factorization).solve(unitVector(size, j));
    if (!(covariances[j] > 0)) continue;
    const oneError = scale(covariances, 1 / Math.sqrt(covariances[j] * plain.totals.weight));
    for (const errors of NEIGHBOURS.errors) {
      const other = await newton(loss, moved(point, errors, oneError), quiet);
      if (!(other.converged && other.value < best.value - LEAST_GAIN)) continue;
      best = other;
      untried = size + 1;
      options.observe?.(best.point);
    }
  }
  return best;
}
