// The chance of an event as a smooth function of its predicted probability: local logistic regression (Loader 1999, chapter 4).

import { log } from "../../core/elementary.js";
import { sigmoid } from "../../core/logistic.js";
import { quantiles } from "../../core/quantiles.js";
import type { Bin } from "./classes.js";

/** Each local fit weighs this share of the cases, as loess does by default. */
const SPAN = 0.75;

const MOST_ITERATIONS = 50;

/** A local fit has ended when a step moves its log odds less than this. */
const SETTLED = 1e-8;

/** The log odds at one predicted probability, and their standard error. Both are NaN where the rows near it are separated. */
export interface LocalFit {
  estimate: number;
  se: number;
}

/** Probabilities that have rounded to 0 or 1 get log odds that are merely large. */
function logitOf(probability: number): number {
  return log(Math.max(probability, 1e-16) / Math.max(1 - probability, 1e-16));
}

/** The observed log odds at each of some predicted probabilities, from rows that are pooled in narrow bins. */
export function smoothLogOdds(bins: Bin[], probabilities: number[]): LocalFit[] {
  const logOdds = bins.map(({ predicted }) => logitOf(predicted));
  const sizes = Float64Array.from(bins, ({ size }) => size);
  return probabilities.map((probability) => {
    const offsets = logOdds.map((value) => value - logitOf(probability));
    const [radius] = quantiles(offsets.map(Math.abs), sizes, [SPAN]);
    const weights = offsets.map((offset) => tricube(Math.abs(offset) / radius));
    return localFit(bins, offsets, weights);
  });
}

function tricube(distance: number): number {
  const inner = 1 - distance * distance * distance;
  return distance < 1 ? inner * inner * inner : 0;
}

/** Newton's method for a + b · offset. The variance of a is from J₁⁻¹ J₂ J₁⁻¹, where Jₖ has the kernel's k-th power. */
function localFit(bins: Bin[], offsets: number[], weights: number[]): LocalFit {
  let [a, b] = [0, 0];
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const fitted = offsets.map((offset) => sigmoid(a + b * offset));
    const total = (term: (k: number) => number): number =>
      bins.reduce((sum, { size }, k) => sum + weights[k] * size * term(k), 0);
    const variance = (k: number): number => fitted[k] * (1 - fitted[k]);
    const residual = (k: number): number => bins[k].observed - fitted[k];
    const [j0, j1, j2] = [
      total(variance),
      total((k) => variance(k) * offsets[k]),
      total((k) => variance(k) * offsets[k] * offsets[k]),
    ];
    const determinant = j0 * j2 - j1 * j1;
    // How far each bin's residual moves a.
    const influence = (k: number): number => (j2 - j1 * offsets[k]) / determinant;
    const step = total((k) => influence(k) * residual(k));
    a += step;
    b += total((k) => ((j0 * offsets[k] - j1) / determinant) * residual(k));
    if (iteration > 0 && Math.abs(step) < SETTLED) {
      return { estimate: a, se: Math.sqrt(total((k) => weights[k] * variance(k) * influence(k) * influence(k))) };
    }
  }
  return { estimate: NaN, se: NaN };
}
