// Elementary functions on two f64 lanes, from additions, products and quotients alone, so that every runtime gives
// the same bits. src/core/elementary.ts takes the same steps on plain numbers. The compiler inlines only short
// functions by itself, so the longer ones of the hot loops are marked with `inline.always`.
import { addProduct, at } from "./lanes";

/** Taylor's series of (exp(r) - 1 - r) / r²: 1 / (k + 2)!. The first term left out is below 1e-17 for |r| <= log(2) / 2. */
const EXP_SERIES = memory.data<f64>([
  1.0 / 2.0,
  1.0 / 6.0,
  1.0 / 24.0,
  1.0 / 120.0,
  1.0 / 720.0,
  1.0 / 5040.0,
  1.0 / 40320.0,
  1.0 / 362880.0,
  1.0 / 3628800.0,
  1.0 / 39916800.0,
  1.0 / 479001600.0,
  1.0 / 6227020800.0,
]);
/** The series of (2 atanh(s) - 2s) / s³ in s²: 2 / (2k + 3). */
const LOG_SERIES = memory.data<f64>([
  2.0 / 3,
  2.0 / 5,
  2.0 / 7,
  2.0 / 9,
  2.0 / 11,
  2.0 / 13,
  2.0 / 15,
  2.0 / 17,
  2.0 / 19,
  2.0 / 21,
  2.0 / 23,
  2.0 / 25,
]);
/** The series of atan(t) / t in t²: (-1)^k / (2k + 1). */
const ATAN_SERIES = memory.data<f64>([
  1.0 / 1,
  -1.0 / 3,
  1.0 / 5,
  -1.0 / 7,
  1.0 / 9,
  -1.0 / 11,
  1.0 / 13,
  -1.0 / 15,
  1.0 / 17,
  -1.0 / 19,
  1.0 / 21,
  -1.0 / 23,
]);
/** (x + 5) times Mills' ratio, as a polynomial in (x - 5) / (x + 5) through 24 Chebyshev nodes: its low and high half. */
const MILLS_LOW = memory.data<f64>([
  1.9280810471531575, -1.66786659518896, 1.2415470615738775, -0.7859110755465564, 0.4136447157321585,
  -0.17325473408686237, 0.05212550242204108, -0.007503282824110726, -0.001999962068763271, 0.0013658591836822514,
  -0.00014883252059344195, -0.00012473575030704642,
]);
const MILLS_HIGH = memory.data<f64>([
  4.1812674011026156e-5, 9.975019887056722e-6, -6.940506858753588e-6, -8.364769829555506e-7, 1.0865133209531299e-6,
  9.714014063729512e-8, -1.6895078588786814e-7, -1.7716963082651302e-8, 2.3233082810126316e-8, 3.314020668482012e-9,
  -1.9658975117262993e-9, -3.5573872689803867e-10,
]);

// The constants of the hot functions are in memory too: V8 takes one instruction to load one, and four to build one.
const ONE = memory.data<f64>([1]);
const TWO = memory.data<f64>([2]);
const LEAST_EXPONENT = memory.data<f64>([-746]);
const GREATEST_EXPONENT = memory.data<f64>([710]);
const LOG2_E = memory.data<f64>([Math.LOG2E]);
const TWICE_BIAS = memory.data<i64>([2046]);

/** What the bits of √½ lack of those of 1, in their upper half. */
const ROOT_HALF_TO_ONE = memory.data<i64>([0x00095f6200000000]);

/** log(2) in two parts. The first ends in 21 zero bits, so its product with an exponent is exact. */
const LOG_2_HIGH = memory.data<f64>([0.6931471803691238]);
const LOG_2_LOW = memory.data<f64>([1.9082149292705877e-10]);

/** 1.5 * 2^52. Adding it rounds a number to a whole one, which then stands in the low bits. */
const ROUNDER = memory.data<f64>([6755399441055744.0]);
const BIASED_ROUNDER = memory.data<f64>([6755399441055744.0 + 1023]);

function cubic(series: usize, x: v128, square: v128): v128 {
  const low = addProduct<f64>(v128.load64_splat(series), v128.load64_splat(series, 8), x);
  const high = addProduct<f64>(v128.load64_splat(series, 16), v128.load64_splat(series, 24), x);
  return addProduct<f64>(low, high, square);
}

/** Twelve terms by Estrin's scheme, whose short chains keep the processor's pipelines full. */
function polynomial(series: usize, x: v128): v128 {
  const square = f64x2.mul(x, x);
  const fourth = f64x2.mul(square, square);
  const middle = cubic(series + 32, x, square);
  const high = addProduct<f64>(middle, cubic(series + 64, x, square), fourth);
  return addProduct<f64>(cubic(series, x, square), high, fourth);
}

function smallExpm1(r: v128): v128 {
  return addProduct<f64>(r, f64x2.mul(r, r), inline.always(polynomial(EXP_SERIES, r)));
}

function bounded(x: v128): v128 {
  return f64x2.pmin(f64x2.pmax(x, v128.load64_splat(LEAST_EXPONENT)), v128.load64_splat(GREATEST_EXPONENT));
}

/** The k of x = k log(2) + r, plus ROUNDER. */
function roundedPower(x: v128): v128 {
  return addProduct<f64>(v128.load64_splat(ROUNDER), x, v128.load64_splat(LOG2_E));
}

function remainder(x: v128, rounded: v128): v128 {
  const k = f64x2.sub(rounded, v128.load64_splat(ROUNDER));
  return f64x2.sub(
    f64x2.sub(x, f64x2.mul(k, v128.load64_splat(LOG_2_HIGH))),
    f64x2.mul(k, v128.load64_splat(LOG_2_LOW)),
  );
}

/** 2^k exp(r). 2^k comes in two halves, because the whole may lie outside the range of normal numbers. */
function expOfParts(rounded: v128, r: v128): v128 {
  const biased = i64x2.add(rounded, v128.load64_splat(TWICE_BIAS));
  const half = i64x2.shr_u(biased, 1);
  const partly = f64x2.mul(f64x2.add(v128.load64_splat(ONE), inline.always(smallExpm1(r))), i64x2.shl(half, 52));
  return f64x2.mul(partly, i64x2.shl(i64x2.sub(biased, half), 52));
}

export function exp(x: v128): v128 {
  const exponent = bounded(x);
  const rounded = roundedPower(exponent);
  return inline.always(expOfParts(rounded, remainder(exponent, rounded)));
}

/** Replaces an even number of f64 by their exponentials. Two short loops keep more values in flight than one long. */
export function expAll(values: usize, length: i32, scratch: usize): void {
  const end = at(0, length);
  for (let j: usize = 0; j < end; j += 16) {
    const x = bounded(v128.load(values + j));
    const rounded = roundedPower(x);
    v128.store(scratch + j, rounded);
    v128.store(values + j, remainder(x, rounded));
  }
  for (let j: usize = 0; j < end; j += 16)
    v128.store(values + j, inline.always(expOfParts(v128.load(scratch + j), v128.load(values + j))));
}

/** exp(x) - 1, given `power` = exp(x). */
export function expm1(x: v128, power: v128): v128 {
  const small = f64x2.lt(f64x2.abs(x), f64x2.splat(0.34));
  return v128.bitselect(smallExpm1(x), f64x2.sub(power, v128.load64_splat(ONE)), small);
}

/** For positive normal numbers. */
export function log(x: v128): v128 {
  // x = 2^k (1 + f), with 1 + f between the square roots of 1/2 and 2.
  const k = i64x2.shr_u(i64x2.add(x, v128.load64_splat(ROOT_HALF_TO_ONE)), 52);
  const one = v128.load64_splat(ONE);
  const f = f64x2.sub(i64x2.add(i64x2.sub(x, i64x2.shl(k, 52)), one), one);
  const power = f64x2.sub(v128.or(k, v128.load64_splat(ROUNDER)), v128.load64_splat(BIASED_ROUNDER));
  const s = f64x2.div(f, f64x2.add(v128.load64_splat(TWO), f));
  const square = f64x2.mul(s, s);
  const rest = f64x2.mul(square, inline.always(polynomial(LOG_SERIES, square)));
  const fraction = f64x2.sub(f, f64x2.mul(s, f64x2.sub(f, rest)));
  return addProduct<f64>(
    addProduct<f64>(fraction, power, v128.load64_splat(LOG_2_LOW)),
    power,
    v128.load64_splat(LOG_2_HIGH),
  );
}

/** log(1 + x), given `reciprocal` = 1 / (1 + x). The second term restores what rounding 1 + x loses. */
export function log1p(x: v128, reciprocal: v128): v128 {
  const sum = f64x2.add(v128.load64_splat(ONE), x);
  return addProduct<f64>(inline.always(log(sum)), f64x2.sub(x, f64x2.sub(sum, v128.load64_splat(ONE))), reciprocal);
}

/** The normal upper tail over the normal density, for x >= 0. */
export function millsRatio(x: v128): v128 {
  const shifted = f64x2.add(x, f64x2.splat(5));
  const u = f64x2.div(f64x2.sub(x, f64x2.splat(5)), shifted);
  const cube = f64x2.mul(f64x2.mul(u, u), u);
  const sixth = f64x2.mul(cube, cube);
  const sum = addProduct<f64>(polynomial(MILLS_LOW, u), polynomial(MILLS_HIGH, u), f64x2.mul(sixth, sixth));
  return f64x2.div(sum, shifted);
}

/** The Cauchy upper tail, acot(x) / π, for 0 <= x < 1e150. Halving the angle three times brings the series in reach. */
export function cauchyTail(x: v128): v128 {
  const one = f64x2.splat(1);
  let cotangent = x;
  for (let i = 0; i < 3; i++) cotangent = f64x2.add(cotangent, f64x2.sqrt(addProduct<f64>(one, cotangent, cotangent)));
  const t = f64x2.div(one, cotangent);
  return f64x2.mul(f64x2.mul(t, polynomial(ATAN_SERIES, f64x2.mul(t, t))), f64x2.splat(8 / Math.PI));
}
