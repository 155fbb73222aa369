import { softmax } from "../../src/core/logistic.js";
import { seededRandom } from "../../src/core/random.js";
import { createLearner, evaluate, type Learner, type LearnerOptions, type ScoringInput } from "../../src/index.js";
import { draws } from "../fit/support.js";

const SHIFTS = [2000, 5e4, 1.7e12, 0, 5];
const SCALES = [5, 2e4, 1e9, 1e-4, 1];

/**
 * Ten correlated columns like a year, an income and a timestamp, with an outcome of some classes, or a linear one for 0.
 * `bestLoss` is the true model's mean log loss or squared error.
 */
export function simulate(rows: number, classes: number, seed: number, strength = 1) {
  const random = seededRandom(seed);
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const x: number[][] = [];
  const y: (number | string)[] = [];
  let bestLoss = 0;
  for (let i = 0; i < rows; i++) {
    const shared = normal();
    const z = Array.from({ length: 10 }, () => 0.95 * shared + 0.3 * normal());
    x.push(z.map((value, j) => SHIFTS[j % 5] + SCALES[j % 5] * value));
    const scores = Array.from({ length: classes || 1 }, (_, c) =>
      z.reduce((sum, value, j) => sum + strength * Math.sin((j + 1) * (c + 1)) * value, 0),
    );
    if (classes) {
      const probabilities = softmax(scores);
      let rest = random();
      let c = 0;
      for (; c < classes - 1 && rest > probabilities[c]; c++) rest -= probabilities[c];
      y.push(`c${c}`);
      bestLoss -= Math.log(probabilities[c]) / rows;
    } else {
      const noise = 1e5 * normal();
      y.push(1e9 + 1e5 * scores[0] + noise);
      bestLoss += (noise * noise) / rows;
    }
  }
  return { data: { x, y }, bestLoss };
}

/** The mean log loss, or for a linear model the mean squared error. */
export function lossOf(
  model: { levels: readonly unknown[]; predict(x: number[][]): unknown[]; predictProba(x: number[][]): number[][] },
  { x, y }: { x: number[][]; y: unknown[] },
): number {
  const losses = model.levels.length
    ? model.predictProba(x).map((row, i) => -Math.log(row[model.levels.indexOf(y[i])]))
    : model.predict(x).map((value, i) => (Number(value) - Number(y[i])) ** 2);
  return losses.reduce((a, b) => a + b) / y.length;
}

/** Support tickets in which a queue, a plan and some words come late. */
export function tickets(rows: number) {
  const random = seededRandom(3);
  const draw = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
  const words = { sales: ["price", "quote"], tech: ["crash", "bug"], billing: ["refund", "invoice"] };
  return Array.from({ length: rows }, (_, i) => {
    const queue = draw((["tech", "sales", "billing"] as const).slice(0, i < rows / 2 ? 2 : 3));
    const body = `please ${draw(words[queue])} w${Math.floor(random() * i)} now`;
    return { queue, body, plan: `p${Math.floor((random() * i) / 40)}`, age: 20 + 40 * random() };
  });
}

/** The learner after saving it and opening it again. */
export const resumed = (learner: Learner): Learner => createLearner(JSON.stringify(learner));

/** A new learner that has had some rows. */
export function taught(options: LearnerOptions, data: object): Learner {
  const learner = createLearner(options);
  learner.update(data);
  return learner;
}

/** The greatest difference between two lists of numbers, or of lists of them. */
export function distance(one: ArrayLike<unknown>, other: ArrayLike<unknown>): number {
  const [first, second] = [one, other].map((values) => Array.from(values).flat() as number[]);
  if (first.length !== second.length) return Infinity;
  return first.reduce((most, value, k) => Math.max(most, Math.abs(value - second[k])), 0);
}

/** Each family's options, for the outcomes of `visits`. */
export const FAMILIES = {
  binary: { model: "binary" },
  probit: { model: "binary", link: "probit" },
  multinomial: { model: "multinomial" },
  ordinal: { model: "ordinal", levels: [0, 1, 2, 3] },
  cloglog: { model: "ordinal", link: "cloglog", levels: [0, 1, 2, 3] },
  poisson: { model: "poisson" },
  linear: { model: "linear" },
} as const;

export type FamilyKey = keyof typeof FAMILIES;
export const FAMILY_KEYS = Object.keys(FAMILIES) as FamilyKey[];

/** The same options for `fit`. */
export function fitOptionsOf(family: FamilyKey) {
  const { levels, ...options } = FAMILIES[family] as LearnerOptions;
  return options;
}

/**
 * A table with two numbers, a small factor and one of `pages` levels. The numbers' coefficients are 0.8 and -0.5.
 * With `hasZeros`, every other `a` is 0.
 */
export function visits(family: FamilyKey, rows: number, seed = 1, pages = 5, hasZeros = false) {
  const { uniform, normal, below } = draws(seed);
  const logistic = (): number => Math.log(1 / uniform() - 1);
  const outcomeAt = (eta: number): number => {
    const { model } = FAMILIES[family];
    if (model === "linear") return eta + normal();
    if (model === "binary") return Number(eta + logistic() > 0);
    if (model === "poisson") {
      let count = 0;
      for (let product = uniform(); product > Math.exp(-Math.exp(eta)); product *= uniform()) count++;
      return count;
    }
    const latent = eta + logistic();
    if (model === "ordinal") return [-1, 0, 1.5].filter((threshold) => latent > threshold).length;
    const utilities = [0, eta, -eta / 2].map((mean) => mean - Math.log(-Math.log(uniform())));
    return utilities.indexOf(Math.max(...utilities));
  };
  return Array.from({ length: rows }, (_, i) => {
    const [a, device, page] = [hasZeros && i % 2 ? 0 : normal(), below(3), Math.floor(pages * uniform() ** 2)];
    const b = 0.6 * a + 0.8 * normal();
    const y = outcomeAt(0.8 * a - 0.5 * b + 0.4 * (device - 1) + 0.5 * Math.sin(3 * page));
    return { a, b, device: `d${device}`, page: `p${page}`, y };
  });
}

/** Probabilities, or means. */
export function fittedValues(
  model: Pick<Learner, "levels" | "predict" | "predictProba">,
  data: ScoringInput,
): number[] {
  return (model.levels.length ? model.predictProba(data).flat() : model.predict(data)) as number[];
}

/** The mean log loss, deviance or squared error. */
export function meanLoss(model: Parameters<typeof evaluate>[0], data: Parameters<typeof evaluate>[1]): number {
  const { logLoss, deviance, rmse = Infinity } = evaluate(model, data);
  return logLoss ?? deviance ?? rmse ** 2;
}
