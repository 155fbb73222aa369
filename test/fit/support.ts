// Seeded data in each of the forms that a fit takes, and the models' gradients by plain loops.
import { expect } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { FastlogitError, type Model, type Summary } from "../../src/index.js";

export const KINDS = ["binary", "multinomial", "ordinal", "linear"] as const;
export const CLASSIFIERS = ["binary", "multinomial", "ordinal"] as const;
export type Kind = (typeof KINDS)[number];

export interface Rows {
  x: number[][];
  y: number[];
  weights?: number[];
}

export const times = <T>(length: number, at: (k: number) => T): T[] => Array.from({ length }, (_, k) => at(k));
export const total = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
const logistic = (score: number): number => 1 / (1 + Math.exp(-score));

export function draws(seed: number) {
  const uniform = seededRandom(seed);
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal, below: (limit: number): number => Math.floor(limit * uniform()) };
}

/** Outcomes are 0 and 1, or 0 to 2, or amounts. Only the first five columns bear on them. */
export function simulate(kind: Kind, rows: number, columns: number, { seed = 1, density = 1, shift = 0 } = {}): Rows {
  const { uniform, normal } = draws(seed);
  const x = times(rows, () => times(columns, () => (uniform() < density ? normal() : 0)));
  const y = x.map((row) => {
    const score = (c: number): number => total(row.slice(0, 5).map((value, j) => 0.7 * Math.sin(c + 2 * j) * value));
    if (kind === "linear") return 3 + score(1) + normal();
    if (kind === "multinomial") {
      const utilities = times(3, (c) => score(2 * c) + (c ? shift : 0) - Math.log(-Math.log(uniform())));
      return utilities.indexOf(Math.max(...utilities));
    }
    const latent = score(1) + shift - Math.log(1 / uniform() - 1);
    return kind === "binary" ? Number(latent > 0) : Number(latent > -0.7) + Number(latent > 0.7);
  });
  return { x, y };
}

/** The same rows in units like a year, an income and a concentration. */
export function inRawUnits(data: Rows): Rows {
  const [shifts, scales] = [
    [2000, 5e4, 0, 1],
    [5, 2e4, 1e-3, 1],
  ];
  return { ...data, x: data.x.map((row) => row.map((value, j) => shifts[j % 4] + scales[j % 4] * value)) };
}

export function flat(x: number[][], Values: Float32ArrayConstructor | Float64ArrayConstructor = Float64Array) {
  return { data: new Values(x.flat()), rows: x.length, columns: x[0].length };
}

/** With `untidy`, indices fall, and each value is stored as two halves. Column j stands at j × `spacing`. */
export function sparse(x: number[][], { untidy = false, spacing = 1 } = {}) {
  const entries = x.map((row) => {
    const stored = row.flatMap((value, j) => (value ? [[j * spacing, untidy ? value / 2 : value]] : []));
    return untidy ? [...stored.toReversed(), ...stored] : stored;
  });
  const indptr = new Int32Array(x.length + 1);
  for (const [i, row] of entries.entries()) indptr[i + 1] = indptr[i] + row.length;
  return {
    data: Float64Array.from(entries.flat(), ([, value]) => value),
    indices: Int32Array.from(entries.flat(), ([j]) => j),
    indptr,
    rows: x.length,
    columns: x[0].length * spacing,
  };
}

export function table({ x, y }: Rows): Record<string, number>[] {
  return x.map((row, i) => ({ ...Object.fromEntries(row.map((value, j) => [`x${j + 1}`, value])), y: y[i] }));
}

export interface Point {
  intercepts: ArrayLike<number>;
  coefficients: ArrayLike<number>;
}

export const numbersOf = ({ intercepts, coefficients }: Point): number[] => [
  ...Array.from(intercepts),
  ...Array.from(coefficients),
];

/** The gradient of one row's loss under the logit link, in the order of `numbersOf`. */
export function rowGradient(kind: Kind, { intercepts, coefficients }: Point, row: number[], y: number): number[] {
  const product = (c: number): number => total(row.map((value, j) => value * coefficients[c * row.length + j]));
  const spread = (pulls: number[]): number[] => pulls.flatMap((pull) => row.map((value) => pull * value));
  if (kind === "ordinal") {
    const [upper, lower] = [intercepts[y] ?? Infinity, intercepts[y - 1] ?? -Infinity].map((threshold) =>
      logistic(threshold - product(0)),
    );
    const pulls = times(
      intercepts.length,
      (k) => (k === y ? -upper * (1 - upper) : k === y - 1 ? lower * (1 - lower) : 0) / (upper - lower),
    );
    return [...pulls, ...spread([-total(pulls)])];
  }
  const scores = times(intercepts.length, (c) => intercepts[c] + product(c));
  const pulls = scores.map((score, c) =>
    kind === "multinomial"
      ? 1 / total(scores.map((other) => Math.exp(other - score))) - Number(c === y)
      : (kind === "binary" ? logistic(score) : score) - y,
  );
  return [...pulls, ...spread(pulls)];
}

/** The gradient of the weighted mean loss. */
export function meanGradient(kind: Kind, point: Point, { x, y, weights = y.map(() => 1) }: Rows): number[] {
  const gradients = x.map((row, i) => rowGradient(kind, point, row, y[i]));
  const weight = total(weights);
  return gradients[0].map((_, k) => total(gradients.map((gradient, i) => weights[i] * gradient[k])) / weight);
}

/** Each number is within `tolerance` of the wanted one, or of that share of it where it is above 1. */
export function expectClose(
  got: ArrayLike<number | undefined>,
  want: ArrayLike<number | undefined>,
  tolerance: number,
) {
  expect(got.length).toBe(want.length);
  const misses = times(got.length, (k) => ({ k, got: Number(got[k]), want: Number(want[k]) })).filter(
    (pair) => !(Math.abs(pair.got - pair.want) <= tolerance * Math.max(1, Math.abs(pair.want))),
  );
  expect(misses.slice(0, 5)).toEqual([]);
}

export const estimatesOf = (summary: Summary) => [...(summary.thresholds ?? []), ...summary.coefficients];
export const errorsOf = (model: Model) => estimatesOf(model.summary()).map(({ se }) => se);
export const warningsOf = (model: Model) => model.summary().warnings.map(({ code }) => code);
export const warningOf = (model: Model, code: string) =>
  model.summary().warnings.find((warning) => warning.code === code)?.message;

export async function expectRefusal(attempt: () => unknown, code: string, message: RegExp): Promise<void> {
  const error = await (async () => attempt())().then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(FastlogitError);
  expect({ code: error.code, message: error.message }).toEqual({ code, message: expect.stringMatching(message) });
}
