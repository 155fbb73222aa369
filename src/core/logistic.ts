// The logistic function, and its generalisation to several classes.
import { exp } from "./elementary.js";

/** 1 / (1 + e^-x), exact to the last digits in both tails. */
export function sigmoid(x: number): number {
  const odds = exp(-Math.abs(x));
  return (x < 0 ? odds : 1) / (1 + odds);
}

/** Writes e^s / Σ e^s for the scores s. */
export function writeSoftmax(scores: ArrayLike<number>, out: Float64Array | number[], offset: number): void {
  let top = -Infinity;
  for (let c = 0; c < scores.length; c++) top = Math.max(top, scores[c]);
  let total = 0;
  for (let c = 0; c < scores.length; c++) {
    // The test keeps an infinite score from giving Infinity - Infinity.
    out[offset + c] = scores[c] === top ? 1 : exp(scores[c] - top);
    total += out[offset + c];
  }
  for (let c = 0; c < scores.length; c++) out[offset + c] /= total;
}

/** Probabilities in proportion to e^score. No score is too large. */
export function softmax(scores: ArrayLike<number>): number[] {
  const probabilities = new Array<number>(scores.length);
  writeSoftmax(scores, probabilities, 0);
  return probabilities;
}
