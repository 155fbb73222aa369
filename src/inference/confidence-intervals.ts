// Profile-likelihood confidence intervals: where the signed root of the profile deviance reaches a normal quantile.

import { criticalValue } from "../core/distributions.js";
import { leftOut, type Warning } from "../core/warning.js";
import { quoteList } from "../core/wording.js";
import type { LikelihoodFit, Refit } from "../estimators/estimator.js";
import { caseCount, type Problem, parameterNamer } from "../problem/problem.js";

const MOST_REFITS = 40;

/** The search ends once the root is this near its target. One more Newton step then gives about eight digits. */
const ROOT_TOLERANCE = 1e-4;

/** A profile whose limit is within this share of Wald's half-width from Wald's limit is nearly quadratic. */
const NEARLY_QUADRATIC = 0.1;

/** A profile whose root at 0 is below this is flat. */
const FLAT = 1e-4;

/** The root of twice the log-likelihood that a refit loses. */
function rootOfDeviance(fit: LikelihoodFit, { value }: Refit, cases: number): number {
  return Math.sqrt(Math.max(2 * cases * (value - fit.value), 0));
}

/** One parameter's interval: infinite where the root never gets there, and NaN where that was not found. */
async function profileInterval(
  fit: LikelihoodFit,
  index: number,
  /** Left out for a parameter that diverges. */
  estimate: number | undefined,
  /** The fit with the parameter at 0. */
  atZero: Refit | undefined,
  critical: number,
  cases: number,
): Promise<{ lower: number; upper: number }> {
  const variance = await fit.roughVariance(index);
  const halfWidth = critical * Math.sqrt(variance / cases);
  const rootOf = (refit: Refit): number => rootOfDeviance(fit, refit, cases);

  let lastPoint: Float64Array | undefined;

  /** Newton's method on the root, which is nearly straight, within what is known to bracket the limit. */
  const search = async (side: -1 | 1, guess?: { shift: number; start: Float64Array | undefined }): Promise<number> => {
    let inside = estimate ?? -side * Infinity;
    let outside = side * Infinity;
    let value = estimate === undefined ? 0 : estimate + side * halfWidth + (guess?.shift ?? 0);
    let start = guess?.start;
    for (let tries = 0; tries < MOST_REFITS && Number.isFinite(value); tries++) {
      const found = await fit.refit({ fixed: { index, value }, start });
      // A start from which one fit stopped short would stop the nearer ones too.
      start = found?.point;
      if (!found) {
        value = (value + inside) / 2;
        continue;
      }
      lastPoint = found.point;
      const root = rootOf(found);
      const step = ((critical - root) * root) / (cases * (found.derivative as number));
      if (Math.abs(critical - root) < ROOT_TOLERANCE) return value + step;
      if (root < critical) inside = value;
      else outside = value;
      // A bracket that closes short of the limit ends at a refit that found a lesser maximum, so it is opened again.
      if (root < critical && Math.abs(outside - inside) < Math.min(halfWidth, Math.abs(step)) / 30)
        outside = side * Infinity;
      const reach = 2 * (halfWidth + Math.abs(value - (estimate ?? 0)));
      const next = value + Math.max(-reach, Math.min(step, reach));
      if (side * (next - inside) > 0 && side * (outside - next) > 0) value = next;
      else if (Number.isFinite(inside + outside)) value = (inside + outside) / 2;
      else value += Math.sign(critical - root) * side * reach;
    }
    return NaN;
  };
  if (estimate !== undefined) {
    const lower = await search(-1);
    // To second order, both limits lie as far from Wald's, and the other parameters curve the same way at both.
    const shift = lower - (estimate - halfWidth);
    const isRegular = fit.status === "converged" && Math.abs(shift) < NEARLY_QUADRATIC * halfWidth;
    return { lower, upper: await search(1, isRegular ? { shift, start: lastPoint } : undefined) };
  }

  // A diverging parameter's profile is flat everywhere, or else falls for ever to one side.
  if (!atZero) return { lower: NaN, upper: NaN };
  if (rootOf(atZero) < FLAT) return { lower: -Infinity, upper: Infinity };
  return (atZero.derivative as number) < 0
    ? { lower: await search(-1), upper: Infinity }
    : { lower: -Infinity, upper: await search(1) };
}

/**
 * The lower and upper limit of each parameter in turn; and the signed root of each one's likelihood-ratio test of 0, whose
 * p-value agrees with those limits. Each is `null` where there is none.
 */
export async function profileIntervals(
  problem: Problem,
  fit: LikelihoodFit,
  warn: (warning: Warning) => void,
): Promise<{ limits: (number | null)[]; roots: (number | null)[] }> {
  const estimates = fit.basis.toUser(fit.point);
  const critical = criticalValue(problem.options.confidence ?? 0.95);
  const cases = caseCount(problem);
  const nameOf = parameterNamer(problem);
  const limits = new Array<number>(2 * estimates.length).fill(NaN);
  const roots = new Array<number>(estimates.length).fill(NaN);
  const failed = new Set<string>();
  for (const [index, estimate] of estimates.entries()) {
    problem.objective.monitor.beginTask("profile", index, estimates.length);
    if (!((await fit.roughVariance(index)) > 0)) continue;
    const diverges = fit.diverging.includes(index);
    const atZero = await fit.refit({ fixed: { index, value: 0 } });
    const { lower, upper } = await profileInterval(
      fit,
      index,
      diverges ? undefined : estimate,
      atZero,
      critical,
      cases,
    );
    if (Number.isNaN(lower) || Number.isNaN(upper)) failed.add(nameOf(index));
    limits.splice(2 * index, 2, lower, upper);
    const root = atZero ? rootOfDeviance(fit, atZero, cases) : NaN;
    if (!diverges) roots[index] = estimate < 0 ? -root : root;
    else if (root >= FLAT) roots[index] = upper === Infinity ? root : -root;
  }
  if (failed.size > 0)
    warn(leftOut(`A profile confidence limit of ${quoteList([...failed])}`, "the likelihood is too flat to find it"));
  const orNull = (value: number): number | null => (Number.isFinite(value) ? value : null);
  return { limits: limits.map(orNull), roots: roots.map(orNull) };
}
