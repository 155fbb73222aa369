// The distribution function F of a link, with its density f.
import { Frame } from "../losses/frame";
import { isNegative, Link, writeTail } from "../losses/links";
import { exp } from "../simd/elementary";

/** Returns F(t), and leaves the density at the start of the frame's scratch. See `writeTail` for `mirrored`. */
export function distribution(frame: Frame, t: v128, mirrored: v128): v128 {
  if (frame.link == Link.Logit) {
    const odds = inline.always(exp(f64x2.neg(f64x2.abs(t))));
    const larger = f64x2.div(f64x2.splat(1), f64x2.add(f64x2.splat(1), odds));
    const smaller = f64x2.mul(odds, larger);
    v128.store(frame.scratch, f64x2.mul(smaller, larger));
    return v128.bitselect(smaller, larger, isNegative(t));
  }
  writeTail(frame.link, t, mirrored, frame.scratch, 16);
  const value = exp(v128.load(frame.scratch));
  v128.store(frame.scratch, f64x2.mul(value, v128.load(frame.scratch, 16)));
  return value;
}

/** f′ / f where `distribution` has just returned `value`. With the hazard h = f / F, it is h + h′ / h. */
export function logDensitySlope(frame: Frame, value: v128): v128 {
  if (frame.link == Link.Logit) return f64x2.sub(f64x2.splat(1), f64x2.add(value, value));
  const hazard = v128.load(frame.scratch, 16);
  return f64x2.sub(hazard, f64x2.div(v128.load(frame.scratch, 32), hazard));
}
