// The inverse of a link is a distribution function F. Everything is taken from log F, which stays finite where F
// underflows. A "tail" is three vectors, `pitch` bytes apart: log F(t), the hazard h = F′ / F, and -h′.
import { cauchyTail, exp, expm1, log, log1p, millsRatio } from "../simd/elementary";
import { addProduct } from "../simd/lanes";

/** The `kernelId` of each link in src/families/links. */
export enum Link {
  Logit = 0,
  Probit = 1,
  Cloglog = 2,
  Loglog = 3,
  Cauchit = 4,
}

/** Past this, exp(t) or a product of two such could overflow, and no loss there is of use but to be refused. */
const LARGEST_EXPONENT: f64 = 300;

/** Writes the tail of F at t, but in the `mirrored` lanes that of G(t) = 1 - F(-t), which is F's upper tail. */
export function writeTail(link: i32, t: v128, mirrored: v128, out: usize, pitch: usize): void {
  if (link == Link.Logit) writeLogitTail(t, out, pitch);
  else if (link == Link.Probit) writeProbitTail(t, out, pitch);
  else if (link == Link.Cauchit) writeCauchitTail(t, out, pitch);
  else writeGumbelTail(t, link == Link.Cloglog ? mirrored : v128.not(mirrored), out, pitch);
}

function storeTail(out: usize, pitch: usize, logTail: v128, hazard: v128, curvature: v128): void {
  v128.store(out, logTail);
  v128.store(out + pitch, hazard);
  v128.store(out + 2 * pitch, curvature);
}

export function isNegative(t: v128): v128 {
  return f64x2.lt(t, f64x2.splat(0));
}

/** log F from F and 1 - F, whichever is the more exact. */
function logOfTail(lower: v128, upper: v128): v128 {
  const lost = f64x2.div(f64x2.sub(f64x2.sub(f64x2.splat(1), lower), upper), lower);
  return f64x2.add(log(lower), v128.and(lost, f64x2.gt(lower, f64x2.splat(0.5))));
}

/** F(t) = 1 / (1 + e^-t), from the odds of the less likely side, e^-|t|. */
function writeLogitTail(t: v128, out: usize, pitch: usize): void {
  const odds = inline.always(exp(f64x2.neg(f64x2.abs(t))));
  const larger = f64x2.div(f64x2.splat(1), f64x2.add(f64x2.splat(1), odds));
  const smaller = f64x2.mul(odds, larger);
  const logTail = f64x2.sub(f64x2.pmin(t, f64x2.splat(0)), inline.always(log1p(odds, larger)));
  storeTail(out, pitch, logTail, v128.bitselect(larger, smaller, isNegative(t)), f64x2.mul(smaller, larger));
}

/** The normal distribution, from its density and Mills' ratio. */
function writeProbitTail(t: v128, out: usize, pitch: usize): void {
  const logRootTwoPi = f64x2.splat(0.9189385332046728);
  const logDensity = f64x2.sub(f64x2.mul(f64x2.mul(t, t), f64x2.splat(-0.5)), logRootTwoPi);
  const density = exp(logDensity);
  const ratio = millsRatio(f64x2.abs(t));
  const smaller = f64x2.mul(density, ratio);
  const larger = f64x2.sub(f64x2.splat(1), smaller);
  const logTail = v128.bitselect(f64x2.add(logDensity, log(ratio)), logOfTail(larger, smaller), isNegative(t));
  const hazard = v128.bitselect(f64x2.div(f64x2.splat(1), ratio), f64x2.div(density, larger), isNegative(t));
  storeTail(out, pitch, logTail, hazard, f64x2.mul(hazard, f64x2.add(hazard, t)));
}

/** The two log-log links mirror each other: F(t) = 1 - exp(-e^t), and in the `isLoglog` lanes F(t) = exp(-e^-t). */
function writeGumbelTail(t: v128, isLoglog: v128, out: usize, pitch: usize): void {
  const bounded = f64x2.pmin(f64x2.pmax(t, f64x2.splat(-LARGEST_EXPONENT)), f64x2.splat(LARGEST_EXPONENT));
  const rate = exp(bounded);
  const upper = exp(f64x2.neg(rate));
  const lower = f64x2.neg(expm1(f64x2.neg(rate), upper));
  // Far below 0, log F is t itself.
  const logTail = f64x2.add(logOfTail(lower, upper), f64x2.pmin(f64x2.sub(t, bounded), f64x2.splat(0)));
  const hazard = f64x2.div(f64x2.mul(rate, upper), lower);
  const curvature = f64x2.pmax(f64x2.mul(hazard, f64x2.add(f64x2.sub(hazard, f64x2.splat(1)), rate)), f64x2.splat(0));

  const loglogRate = exp(f64x2.pmin(f64x2.neg(t), f64x2.splat(LARGEST_EXPONENT)));
  storeTail(
    out,
    pitch,
    v128.bitselect(f64x2.neg(loglogRate), logTail, isLoglog),
    v128.bitselect(loglogRate, hazard, isLoglog),
    v128.bitselect(loglogRate, curvature, isLoglog),
  );
}

/** F(t) = 1/2 + atan(t) / π. */
function writeCauchitTail(t: v128, out: usize, pitch: usize): void {
  const one = f64x2.splat(1);
  const size = f64x2.pmin(f64x2.abs(t), f64x2.splat(1e140));
  const smaller = cauchyTail(size);
  const larger = f64x2.sub(one, smaller);
  const lower = v128.bitselect(smaller, larger, isNegative(t));
  const spread = addProduct<f64>(one, size, size);
  const logTail = logOfTail(lower, v128.bitselect(larger, smaller, isNegative(t)));
  const hazard = f64x2.div(f64x2.splat(1 / Math.PI), f64x2.mul(spread, lower));
  storeTail(out, pitch, logTail, hazard, f64x2.mul(hazard, f64x2.add(hazard, f64x2.div(f64x2.add(t, t), spread))));
}
