import { addRow, type Dataset, mean, rowProduct } from "../data/matrix.js";

/** As fastlogit's option `model` names them. */
export type Model = "binary" | "multinomial" | "ordinal" | "linear" | "poisson" | "multilabel";

/** With the data, this defines the objective. */
export interface Problem {
  model: Model;
  l1?: number;
  l2?: number;
}

/** A multinomial or multi-label answer has a row of coefficients for each level. Ordinal intercepts are the thresholds. */
export interface Answer {
  coefficients: number[];
  intercepts: number[];
}

/** One row's loss, from its products with each row of coefficients. */
type Loss = (products: Float64Array, intercepts: number[], y: number) => number;

const softplus = (t: number) => Math.max(t, 0) + Math.log1p(Math.exp(-Math.abs(t)));

const losses: Record<Model, Loss> = {
  linear: (products, intercepts, y) => (products[0] + intercepts[0] - y) ** 2 / 2,
  poisson(products, intercepts, y) {
    const eta = products[0] + intercepts[0];
    return Math.exp(eta) - y + (y && y * (Math.log(y) - eta));
  },
  binary: (products, intercepts, y) => softplus((1 - 2 * y) * (products[0] + intercepts[0])),
  // Bit k of the outcome says whether the row has label k.
  multilabel: (products, intercepts, y) =>
    products.reduce((total, product, k) => total + softplus((1 - 2 * ((y >> k) & 1)) * (product + intercepts[k])), 0),
  multinomial(products, intercepts, y) {
    let largest = -Infinity;
    for (let k = 0; k < products.length; k++) largest = Math.max(largest, products[k] + intercepts[k]);
    let sum = 0;
    for (let k = 0; k < products.length; k++) sum += Math.exp(products[k] + intercepts[k] - largest);
    return Math.log(sum) + largest - products[y] - intercepts[y];
  },
  // σ(upper) - σ(lower) = σ(upper) σ(-lower) (1 - exp(lower - upper)), which does not cancel in the tails.
  ordinal(products, thresholds, y) {
    const upper = (thresholds[y] ?? Infinity) - products[0];
    const lower = (thresholds[y - 1] ?? -Infinity) - products[0];
    return softplus(-upper) + softplus(lower) - Math.log(-Math.expm1(lower - upper));
  },
};

/** Weighted mean loss + l2/2 |b|² + l1 |b|₁, in f64. It shares no code with any side, and judges them all. */
export function objective({ x, y, weights }: Dataset, { model, l1 = 0, l2 = 0 }: Problem, answer: Answer): number {
  const { coefficients, intercepts } = answer;
  const outputs = model === "multinomial" || model === "multilabel" ? intercepts.length : 1;
  if (coefficients.length !== outputs * x.columns) {
    throw new Error(`The answer has ${coefficients.length} coefficients, not ${outputs * x.columns}.`);
  }
  const slopes = Array.from({ length: outputs }, (_, k) =>
    Float64Array.from(coefficients.slice(k * x.columns, (k + 1) * x.columns)),
  );
  const loss = losses[model];
  const products = new Float64Array(outputs);
  let total = 0;
  for (let row = 0; row < x.rows; row++) {
    for (let k = 0; k < outputs; k++) products[k] = rowProduct(x, row, slopes[k]);
    total += (weights?.[row] ?? 1) * loss(products, intercepts, y[row]);
  }
  const penalty = coefficients.reduce((sum, slope) => sum + (l2 / 2) * slope ** 2 + l1 * Math.abs(slope), 0);
  return total / (x.rows * (weights ? mean(weights) : 1)) + penalty;
}

/** The smallest l1 at which every slope of a linear or binary model is zero. */
export function largestUsefulPenalty({ x, y }: Dataset): number {
  const centre = mean(y);
  const gradient = new Float64Array(x.columns);
  for (let row = 0; row < x.rows; row++) addRow(x, row, (y[row] - centre) / x.rows, gradient);
  return gradient.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
}
