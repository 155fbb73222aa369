// The profile-likelihood confidence interval of a random intercept's standard deviation σ.

import { criticalValue } from "../../core/distributions.js";
import type { MarginalLikelihood } from "../../objectives/groups/random-intercept.js";
import { EXACT } from "../../solvers/solver.js";
import type { Maximum } from "../likelihood/maximize.js";
import { LARGEST_SD, solveMarginal } from "./marginal-solver.js";

const MOST_REFITS = 30;

/** The search ends once the root of the deviance is this near its target. One more Newton step then gives about six digits. */
const ROOT_TOLERANCE = 1e-3;

/** `atZero` is the least loss without the random intercept. An end of the interval that was not found is left out. */
export async function sdInterval(
  likelihood: MarginalLikelihood,
  { point, value }: Pick<Maximum, "point" | "value">,
  atZero: number,
  confidence: number,
): Promise<{ lower: number | undefined; upper: number | undefined }> {
  const held = likelihood.with({ holdsSd: true });
  const cases = likelihood.totals.weight;
  const critical = criticalValue(confidence);
  const last = point.length - 1;
  const estimate = point[last];
  const rootOf = (loss: number): number => Math.sqrt(Math.max(2 * cases * (loss - value), 0));
  const width = (critical * (estimate + 1)) / Math.sqrt(2 * likelihood.groups.starts.length);

  /** Newton's method on that root, between a σ that is inside the interval and one that is outside. */
  const search = async (first: number, bound: number): Promise<number | undefined> => {
    let [inside, outside, sd] = [estimate, bound, first];
    let start = point;
    for (let tries = 0; tries < MOST_REFITS && sd < LARGEST_SD; tries++) {
      const found = await solveMarginal(held, Float64Array.from([...start.subarray(0, last), sd]), EXACT);
      const { value: loss, gradient } = await likelihood.evaluate(found.point);
      const root = rootOf(loss);
      const next = sd + ((critical - root) * root) / (cases * gradient[last]);
      if (Math.abs(critical - root) < ROOT_TOLERANCE) return found.converged ? next : undefined;
      if (root < critical) inside = sd;
      else outside = sd;
      const isBetween = (next - inside) * (outside - next) > 0;
      sd = Math.min(isBetween ? next : (inside + outside) / 2, 2 * sd);
      start = found.point;
    }
    return undefined;
  };
  return {
    lower: rootOf(atZero) <= critical ? 0 : await search(Math.max(estimate - width, estimate / 2), 0),
    upper: await search(estimate + width, Infinity),
  };
}
