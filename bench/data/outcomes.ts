import { type Dataset, type DenseMatrix, type Matrix, mean, rowProduct } from "./matrix.js";
import type { Random } from "./random.js";
import { sortedRows } from "./variations.js";

/** A centred linear predictor with the standard deviation `spread`, from normal slopes on `terms` random columns. */
export function trueScores(random: Random, x: Matrix, spread: number, terms = x.columns): Float64Array {
  const slopes = new Float64Array(x.columns);
  for (const column of random.permutation(x.columns).subarray(0, terms)) slopes[column] = random.normal();
  const scores = new Float64Array(x.rows).map((_, row) => rowProduct(x, row, slopes));
  const centre = mean(scores);
  const deviation = Math.sqrt(mean(scores.map((score) => (score - centre) ** 2)));
  return scores.map((score) => (spread * (score - centre)) / deviation);
}

/** Zeros and ones, from the logistic model. */
export function binaryOutcome(random: Random, scores: Float64Array): Float64Array {
  return scores.map((score) => Number(score + random.logistic() > 0));
}

/** The scores with standard normal noise. */
export function linearOutcome(random: Random, scores: Float64Array): Float64Array {
  return scores.map((score) => score + random.normal());
}

/** A Poisson count: the arrivals within `mean` of a process of rate 1. */
export function drawCount(random: Random, mean: number): number {
  let count = -1;
  for (let time = 0; time < mean; count++) time -= Math.log(random.uniform());
  return count;
}

/** Counts, from the Poisson model. */
export function countOutcome(random: Random, scores: Float64Array): Float64Array {
  return scores.map((score) => drawCount(random, Math.exp(score)));
}

/** Levels of about equal size, from the proportional-odds model. */
export function ordinalOutcome(random: Random, scores: Float64Array, levels = 5): Float64Array {
  const latent = scores.map((score) => score + random.logistic());
  const thresholds = quantiles(
    latent,
    Array.from({ length: levels - 1 }, (_, k) => (k + 1) / levels),
  );
  return latent.map((value) => thresholds.filter((threshold) => value >= threshold).length);
}

/** The class whose score is largest after Gumbel noise, which is a draw from the softmax of the scores. */
export function multinomialOutcome(random: Random, x: Matrix, classes: number, spread: number): Float64Array {
  const scores = Array.from({ length: classes }, () => trueScores(random, x, spread));
  return new Float64Array(x.rows).map((_, row) => {
    const utilities = scores.map((ofClass) => ofClass[row] + random.gumbel());
    return utilities.indexOf(Math.max(...utilities));
  });
}

/** Binary data with `share` of events, all in the last rows, where a sample of the first rows would miss them. */
export function sortedRareEvents(random: Random, x: DenseMatrix, scores: Float64Array, share: number): Dataset {
  const latent = scores.map((score) => score + random.logistic());
  const [threshold] = quantiles(latent, [1 - share]);
  const y = latent.map((value) => Number(value >= threshold));
  return sortedRows({ x, y }, y);
}

function quantiles(values: Float64Array, shares: number[]): number[] {
  const sorted = values.slice().sort();
  return shares.map((share) => sorted[Math.floor(share * sorted.length)]);
}
