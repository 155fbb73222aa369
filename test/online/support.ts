import { softmax } from "../../src/core/logistic.js";
import { seededRandom } from "../../src/core/random.js";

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
