// Profile-likelihood limits of a fit's parameters.

import { criticalValue } from "../core/distributions.js";
import { leftOut } from "../core/warning.js";
import { quoteList } from "../core/wording.js";
import type { Maximum } from "../estimators/likelihood/maximize.js";
import type { Problem } from "../problem/problem.js";
import { profileLimits, profileOf } from "./profile.js";
import { caseCount } from "./standard-errors.js";

/** The lower and upper limit of each parameter in turn, with `null` where there is none. */
export async function limitsOf(
  problem: Problem,
  maximum: Maximum,
  diverging: number[],
  nameAt: (place: number) => string,
): Promise<(number | null)[]> {
  const { options, ties, warnings, objective } = problem;
  const profile = await profileOf(maximum);
  const point = maximum.basis.toUser(maximum.solution.point);
  const critical = criticalValue(options.confidence ?? 0.95);
  const limits: number[] = [];
  const failed = new Set<string>();
  for (const [k, estimate] of point.entries()) {
    objective.monitor.beginTask("profile", k, point.length);
    const own =
      (ties?.[k] ?? k) === k && profile.variance(k) > 0
        ? await profileLimits(profile, k, diverging.includes(k) ? undefined : estimate, critical, caseCount(problem))
        : [-Infinity, Infinity];
    if (own.some(Number.isNaN)) failed.add(nameAt(k));
    limits.push(...own);
  }
  if (failed.size)
    warnings.push(leftOut(`A profile limit of ${quoteList([...failed])}`, "the likelihood is too flat to find it"));
  return limits.map((limit) => (Number.isFinite(limit) ? limit : null));
}
