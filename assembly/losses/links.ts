// A link is a distribution function F. Everything is taken from log F, which stays finite where F underflows.
import { cauchyTail, exp, expm1, log, log1p, millsRatio } from "../simd/elementary";
import { addProduct } from "../simd/lanes";

/** In the order of LINKS in src/scoring/links.ts. */
export enum Link {
  Logit,
  Probit,
  Cloglog,
  Loglog,
  Cauchit,
}

/** What the last call of a tail function found at t: log F, its derivative, and minus its second derivative. */
export let logTail = f64x2.splat(0);
export let hazard = f64x2.splat(0);
export let bend = f64x2.splat(0);

/** Past this, exp(t) or a product of two such could overflow, and no loss there is of use but to be refused. */
const LARGEST_EXPONENT: f64 = 300;

/** Sets the tail of F at t, but in the `mirrored` lanes that of G(t) = 1 - F(-t), which is F's upper tail. */
export function setTails(link: i32, t: v128, mirrored: v128): void {
  if (link == Link.Logit) inline.always(setLogitTail(t));
  else if (link == Link.Probit) setProbitTail(t);
  else if (link == Link.Cauchit) setCauchitTail(t);
  else setGumbelTails(t, link == Link.Cloglog ? mirrored : v128.not(mirrored));
}

/** The two log-log links mirror each other. The others are their own mirrors. */
function setGumbelTails(t: v128, isLoglog: v128): void {
  setCloglogTail(t);
  const rate = exp(f64x2.pmin(f64x2.neg(t), f64x2.splat(LARGEST_EXPONENT)));
  logTail = v128.bitselect(f64x2.neg(rate), logTail, isLoglog);
  hazard = v128.bitselect(rate, hazard, isLoglog);
  bend = v128.bitselect(rate, bend, isLoglog);
}

function isNegative(t: v128): v128 {
  return f64x2.lt(t, f64x2.splat(0));
}

/** log F from F and 1 - F, whichever is the more exact. */
function logOfTail(lower: v128, upper: v128): v128 {
  const lost = f64x2.div(f64x2.sub(f64x2.sub(f64x2.splat(1), lower), upper), lower);
  return f64x2.add(log(lower), v128.and(lost, f64x2.gt(lower, f64x2.splat(0.5))));
}

/** Sets all of the logit's tail but the log, and returns the odds of the less likely side, exp(-|t|). */
export function setLogitSlopes(t: v128): v128 {
  const odds = inline.always(exp(f64x2.neg(f64x2.abs(t))));
  const larger = f64x2.div(f64x2.splat(1), f64x2.add(f64x2.splat(1), odds));
  const smaller = f64x2.mul(odds, larger);
  hazard = v128.bitselect(larger, smaller, isNegative(t));
  bend = f64x2.mul(smaller, larger);
  return odds;
}

function setLogitTail(t: v128): void {
  const odds = inline.always(setLogitSlopes(t));
  const larger = f64x2.div(f64x2.splat(1), f64x2.add(f64x2.splat(1), odds));
  logTail = f64x2.sub(f64x2.pmin(t, f64x2.splat(0)), inline.always(log1p(odds, larger)));
}

function setProbitTail(t: v128): void {
  const logRootTwoPi = f64x2.splat(0.9189385332046728);
  const logDensity = f64x2.sub(f64x2.mul(f64x2.mul(t, t), f64x2.splat(-0.5)), logRootTwoPi);
  const density = exp(logDensity);
  const ratio = millsRatio(f64x2.abs(t));
  const smaller = f64x2.mul(density, ratio);
  const larger = f64x2.sub(f64x2.splat(1), smaller);
  logTail = v128.bitselect(f64x2.add(logDensity, log(ratio)), logOfTail(larger, smaller), isNegative(t));
  hazard = v128.bitselect(f64x2.div(f64x2.splat(1), ratio), f64x2.div(density, larger), isNegative(t));
  bend = f64x2.mul(hazard, f64x2.add(hazard, t));
}

function setCloglogTail(t: v128): void {
  const bounded = f64x2.pmin(f64x2.pmax(t, f64x2.splat(-LARGEST_EXPONENT)), f64x2.splat(LARGEST_EXPONENT));
  const rate = exp(bounded);
  const upper = exp(f64x2.neg(rate));
  const lower = f64x2.neg(expm1(f64x2.neg(rate), upper));
  // Far below 0, log F is t itself.
  logTail = f64x2.add(logOfTail(lower, upper), f64x2.pmin(f64x2.sub(t, bounded), f64x2.splat(0)));
  hazard = f64x2.div(f64x2.mul(rate, upper), lower);
  bend = f64x2.pmax(f64x2.mul(hazard, f64x2.add(f64x2.sub(hazard, f64x2.splat(1)), rate)), f64x2.splat(0));
}

function setCauchitTail(t: v128): void {
  const one = f64x2.splat(1);
  const size = f64x2.pmin(f64x2.abs(t), f64x2.splat(1e140));
  const smaller = cauchyTail(size);
  const larger = f64x2.sub(one, smaller);
  const lower = v128.bitselect(smaller, larger, isNegative(t));
  const spread = addProduct<f64>(one, size, size);
  logTail = logOfTail(lower, v128.bitselect(larger, smaller, isNegative(t)));
  hazard = f64x2.div(f64x2.splat(1 / Math.PI), f64x2.mul(spread, lower));
  bend = f64x2.mul(hazard, f64x2.add(hazard, f64x2.div(f64x2.add(t, t), spread)));
}
