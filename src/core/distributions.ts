// Upper tails, each computed directly, and from functions that give the same bits in every runtime.

import { exp, log, millsRatio } from "./elementary.js";
import { rootOf } from "./roots.js";

const LOG_ROOT_TWO_PI = 0.9189385332046728;
/** From here on, the first term left out of Stirling's series is below 3e-16. */
const STIRLING_FROM = 15;
/** A series or fraction ends when a step changes it by this share: a few roundings. */
const SETTLED = 1e-15;
/** Near the middle of a distribution the steps grow as the root of the degrees of freedom. This allows for 1e12. */
const MOST_STEPS = 1e7;

/** The standard normal density. */
export function normalDensity(x: number): number {
  return exp(-0.5 * x * x - LOG_ROOT_TWO_PI);
}

/** The standard normal distribution function. */
export function normalCdf(x: number): number {
  const tail = normalDensity(x) * millsRatio(Math.min(Math.abs(x), 99));
  return x < 0 ? tail : 1 - tail;
}

const stirling = (x: number): number => (x - 0.5) * log(x) - x + LOG_ROOT_TWO_PI;

/** log Γ(x) less Stirling's approximation of it (DLMF 5.11.1). */
function stirlingError(x: number): number {
  if (x < STIRLING_FROM) return logGamma(x) - stirling(x);
  const r = 1 / (x * x);
  return (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r * (1 / 1680 - r / 1188)))) / x;
}

/** log Γ(x), for x > 0. */
export function logGamma(x: number): number {
  if (x === 1 || x === 2) return 0;
  let shifted = x;
  let product = 1;
  while (shifted > 0 && shifted < STIRLING_FROM) product *= shifted++;
  return shifted > 0 ? stirling(shifted) + stirlingError(shifted) - log(product) : NaN;
}

/**
 * count * log(count / mean) + mean - count, given `excess` = mean - count. Densities built from it and from
 * `stirlingError` subtract no large logarithms, as in Loader's saddle-point form of the binomial.
 */
function halfDeviance(count: number, mean: number, excess: number): number {
  const ratio = excess / (count + mean);
  if (Math.abs(ratio) > 0.1) return excess - count * log(mean / count);
  let series = 0;
  for (let k = 19; k > 1; k -= 2) series = (series + 1 / k) * ratio * ratio;
  return ratio * (excess - 2 * count * series);
}

/** b(0) + a(1) / (b(1) + a(2) / (b(2) + ...)), by Lentz's method. */
function continuedFraction(a: (m: number) => number, b: (m: number) => number): number {
  let value = b(0);
  let numerators = value;
  let denominators = 0;
  for (let m = 1; m < MOST_STEPS; m++) {
    numerators = b(m) + a(m) / numerators;
    denominators = 1 / (b(m) + a(m) * denominators);
    value *= numerators * denominators;
    if (!(Math.abs(numerators * denominators - 1) > SETTLED)) break;
  }
  return value;
}

/** P(X > statistic) for a chi-square variable X. */
export function chiSquareTail(statistic: number, df: number): number {
  if (statistic <= 0) return 1;
  if (statistic === Infinity) return 0;
  const a = df / 2;
  const x = statistic / 2;
  // x^a e^-x / Γ(a).
  const front = Math.sqrt(a) * exp(-LOG_ROOT_TWO_PI - stirlingError(a) - halfDeviance(a, x, x - a));
  if (x > a + 1) {
    // Legendre's fraction for the upper incomplete gamma function.
    const fraction = continuedFraction(
      (m) => m * (a - m),
      (m) => x - a + 2 * m + 1,
    );
    return front / fraction;
  }
  // The lower tail's series. That tail is not near 1 here, so the subtraction loses nothing.
  let term = 1 / a;
  let sum = term;
  for (let m = 1; m < MOST_STEPS && term > SETTLED * sum; m++) {
    term *= x / (a + m);
    sum += term;
  }
  return 1 - front * sum;
}

/**
 * The incomplete beta ratio I_x(a, b), given y = 1 - x and `gap` = ay - bx >= 0. The fraction is that of DiDonato and
 * Morris (1992), which takes the gap as given, and so stays exact when x is within 1e-8 of 1.
 */
function betaRatio(a: number, b: number, x: number, y: number, gap: number): number {
  const n = a + b;
  const errors = stirlingError(n) - stirlingError(a) - stirlingError(b);
  // x^a y^b / B(a, b).
  const front =
    Math.sqrt((a * b) / n) * exp(errors - LOG_ROOT_TWO_PI - halfDeviance(a, n * x, -gap) - halfDeviance(b, n * y, gap));
  const inner = (m: number): number => m && (m * (b - m) * x) / (a + 2 * m - 1);
  const fraction = continuedFraction(
    (m) => (inner(m) * (a + m - 1) * (n + m - 1) * x) / (a + 2 * m - 1),
    (m) => m + inner(m) + ((a + m) * (gap + 1 + m * (1 + y))) / (a + 2 * m + 1),
  );
  return front / fraction;
}

/** P(X > statistic) for an F variable X. */
export function fTail(statistic: number, df: number, dfResidual: number): number {
  if (statistic <= 0) return 1;
  if (statistic === Infinity) return 0;
  const a = dfResidual / 2;
  const b = df / 2;
  const x = a / b / (a / b + statistic);
  const y = statistic / (a / b + statistic);
  const gap = b * (x * (statistic - 1));
  return gap >= 0 ? betaRatio(a, b, x, y, gap) : 1 - betaRatio(b, a, y, x, -gap);
}

/** Past this a statistic's square may overflow, and Student's tail falls as a plain power of it. */
const FAR = 1e100;

/** P(|X| > |statistic|) for a normal variable X, or for Student's t if `df` is given. */
export function twoSidedP(statistic: number, df?: number): number {
  const size = Math.abs(statistic);
  if (df === undefined) return Math.min(2 * normalCdf(-size), 1);
  return size > FAR ? twoSidedP(FAR, df) * exp(df * log(FAR / size)) : fTail(size * size, 1, df);
}

/** The statistic whose `twoSidedP` is 1 - confidence. */
export function criticalValue(confidence: number, df?: number): number {
  if (df !== undefined) return rootOf((t) => 1 - confidence - twoSidedP(Math.max(t, 0), df));
  // Newton's method on the log of the tail. That is concave, so seven steps from above reach the last bit.
  const logTail = log((1 - confidence) / 2);
  let z = Math.sqrt(-2 * logTail);
  for (let step = 0; step < 7; step++) {
    const ratio = millsRatio(z);
    z += (log(ratio) - 0.5 * z * z - LOG_ROOT_TWO_PI - logTail) * ratio;
  }
  return z;
}
