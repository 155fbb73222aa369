// Other starts for a likelihood that may have several maxima.
import { scale } from "../../core/vectors.js";
import { logit } from "../../families/links/logit.js";
import { GlmObjective } from "../../objectives/glm.js";
import type { Likelihood } from "../../objectives/likelihood.js";
import type { Objective } from "../../objectives/objective.js";
import { newton } from "../../solvers/newton.js";
import type { Solution, SolverOptions } from "../../solvers/solver.js";

/** Other starts are tried up to this many rows × parameters. The more rows, the less a few outlying ones can decide. */
const MOST_SEARCHED = 2e4;

/** Multiples of the logit's estimate. The longer a start, the more rows a heavy-tailed link gives up as outliers. */
const START_MULTIPLES = [0.3, 1, 3, 10, 30, 100];

/** Then multiples of the best so far, which gives up other rows than the logit's estimate does. */
const BEST_MULTIPLES = [3, 10];

/** A smaller gain is the same maximum again. */
const LEAST_GAIN = 1e-7;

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
  if (plain.dataset.matrix.rows * plain.layout.size > MOST_SEARCHED || found.iterations >= options.maxIterations)
    return found;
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
  await tryFrom(plain.identified(point), plain.family.isConvex ? [1] : START_MULTIPLES);
  if (!plain.family.isConvex) await tryFrom(best.point, BEST_MULTIPLES);
  return best;
}
