// `Math.exp` and `Math.log` differ between engines in the last bit. These functions do not, and they take the same
// steps as assembly/simd/elementary.ts, where those are explained.

const series = (term: (k: number) => number): number[] => Array.from({ length: 12 }, (_, k) => term(k));
const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));

/** Taylor's series of (exp(r) - 1 - r) / r². The first term left out is below 1e-17 for |r| <= log(2) / 2. */
const EXP_SERIES = series((k) => 1 / factorial(k + 2));
/** The series of (2 atanh(s) - 2s) / s³ in s². */
const LOG_SERIES = series((k) => 2 / (2 * k + 3));
/** The series of atan(t) / t in t². */
const ATAN_SERIES = series((k) => (k % 2 ? -1 : 1) / (2 * k + 1));
/** (x + 5) times Mills' ratio, as a polynomial in (x - 5) / (x + 5) through 24 Chebyshev nodes. Error: 4e-16. */
const MILLS_LOW = [
  1.9280810471531575, -1.66786659518896, 1.2415470615738775, -0.7859110755465564, 0.4136447157321585,
  -0.17325473408686237, 0.05212550242204108, -0.007503282824110726, -0.001999962068763271, 0.0013658591836822514,
  -0.00014883252059344195, -0.00012473575030704642,
];
const MILLS_HIGH = [
  4.1812674011026156e-5, 9.975019887056722e-6, -6.940506858753588e-6, -8.364769829555506e-7, 1.0865133209531299e-6,
  9.714014063729512e-8, -1.6895078588786814e-7, -1.7716963082651302e-8, 2.3233082810126316e-8, 3.314020668482012e-9,
  -1.9658975117262993e-9, -3.5573872689803867e-10,
];

const LOG_2_HIGH = 0.6931471803691238;
const LOG_2_LOW = 1.9082149292705877e-10;
const ROUNDER = 6755399441055744;

const bits = new DataView(new ArrayBuffer(8));

function polynomial(c: number[], x: number): number {
  const square = x * x;
  const fourth = square * square;
  const low = c[0] + c[1] * x + (c[2] + c[3] * x) * square;
  const middle = c[4] + c[5] * x + (c[6] + c[7] * x) * square;
  const high = c[8] + c[9] * x + (c[10] + c[11] * x) * square;
  return low + (middle + high * fourth) * fourth;
}

/** `exp` needs two for each value, and a look-up spares it writing and rereading their bits. */
const POWERS_OF_TWO = new Float64Array(2047);
POWERS_OF_TWO[1023] = 1;
for (let k = 1; k <= 1023; k++) {
  POWERS_OF_TWO[1023 + k] = 2 * POWERS_OF_TWO[1022 + k];
  POWERS_OF_TWO[1023 - k] = POWERS_OF_TWO[1024 - k] / 2;
}

/** 2^k, for a whole k from -1022 to 1023. */
const powerOfTwo = (k: number): number => POWERS_OF_TWO[k + 1023];

const smallExpm1 = (r: number): number => r + r * r * polynomial(EXP_SERIES, r);

/** e^x. */
export function exp(x: number): number {
  const bounded = Math.min(Math.max(x, -746), 710);
  const k = ROUNDER + bounded * Math.LOG2E - ROUNDER;
  return (1 + smallExpm1(bounded - k * LOG_2_HIGH - k * LOG_2_LOW)) * powerOfTwo(k >> 1) * powerOfTwo(k - (k >> 1));
}

/** e^x - 1, accurate near 0. */
export function expm1(x: number): number {
  return Math.abs(x) < 0.34 ? smallExpm1(x) : exp(x) - 1;
}

/** The natural logarithm. */
export function log(x: number): number {
  // The language fixes the results for 0, negative and infinite arguments.
  if (!(x > 0 && x < Infinity)) return Math.log(x);
  if (x < 1e-307) return log(x * powerOfTwo(64)) - 64 * Math.LN2;
  bits.setFloat64(0, x);
  const high = bits.getInt32(0);
  const power = ((high + 0x95f62) >>> 20) - 1023;
  bits.setInt32(0, high - (power << 20));
  const f = bits.getFloat64(0) - 1;
  const s = f / (2 + f);
  const rest = s * s * polynomial(LOG_SERIES, s * s);
  return f - s * (f - rest) + power * LOG_2_LOW + power * LOG_2_HIGH;
}

/** log(1 + x), accurate near 0. */
export function log1p(x: number): number {
  const sum = 1 + x;
  return sum > 0 && sum < Infinity ? log(sum) + (x - (sum - 1)) * (1 / sum) : log(sum);
}

/** The power of two nearest to a size, by which a division is exact. */
export function nearestPowerOfTwo(size: number): number {
  return powerOfTwo(Math.max(-1000, Math.min(Math.round(log(size) / Math.LN2), 1000)));
}

/** x^y. Whole powers are products, so that they are exact where they can be. */
export function power(x: number, y: number): number {
  if (!Number.isInteger(y)) return y === 0.5 ? Math.sqrt(x) : exp(y * log(x));
  if (y < 0) return 1 / power(x, -y);
  if (y === 0) return 1;
  const half = power(x, Math.floor(y / 2));
  return y % 2 ? half * half * x : half * half;
}

/** The normal upper tail over the normal density, for x >= 0. */
export function millsRatio(x: number): number {
  const u = (x - 5) / (x + 5);
  const cube = u * u * u;
  const sixth = cube * cube;
  return (polynomial(MILLS_LOW, u) + polynomial(MILLS_HIGH, u) * (sixth * sixth)) / (x + 5);
}

/** The Cauchy upper tail, for x >= 0. */
export function cauchyTail(x: number): number {
  let cotangent = x;
  for (let i = 0; i < 3; i++) cotangent += Math.sqrt(1 + cotangent * cotangent);
  const t = 1 / cotangent;
  return t * polynomial(ATAN_SERIES, t * t) * (8 / Math.PI);
}
