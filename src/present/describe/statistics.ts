// Summaries of one column, and standardised differences between groups.

import { quantiles } from "../../core/quantiles.js";
import { dot, sum, tabulate } from "../../core/vectors.js";
import type { FactorSummary, NumberSummary } from "./results.js";

const QUARTILES = [0.25, 0.5, 0.75];

/** A column's values in one group, without the missing ones. */
export interface Sample {
  values: Float64Array;
  weights: Float64Array | undefined;
  /** Whether the weights are a survey's, so that a row is one case whatever its weight. */
  isSampled: boolean;
  missing: number;
}

function countOf({ values, weights, isSampled }: Sample): number {
  return weights && !isSampled ? sum(weights) : values.length;
}

function meanOf({ values, weights }: Sample, term: (value: number) => number): number {
  const terms = values.map(term);
  return weights ? dot(weights, terms) / sum(weights) : sum(terms) / terms.length;
}

/** Quartiles as R's default (Hyndman and Fan 1996, type 7). Under sampling weights they invert the distribution function. */
function quartilesOf(sample: Sample): number[] {
  const { values, weights, isSampled } = sample;
  const count = countOf(sample);
  if (isSampled || count < 1) return quantiles(values, weights, QUARTILES);
  const ranks = QUARTILES.map((share) => 1 + (count - 1) * share);
  const shares = ranks.flatMap((rank) => [Math.floor(rank) / count, Math.min(1, Math.ceil(rank) / count)]);
  const neighbours = quantiles(values, weights, shares);
  return ranks.map((rank, k) => neighbours[2 * k] + (rank % 1) * (neighbours[2 * k + 1] - neighbours[2 * k]));
}

/** The mean, the standard deviation with n - 1, and the quartiles. */
export function summarizeNumbers(sample: Sample): NumberSummary {
  const [count, { missing }] = [countOf(sample), sample];
  if (count === 0) return { count, missing };
  // Deviations from one of the values leave a constant column no rounding error.
  const [origin] = sample.values;
  const mean = origin + meanOf(sample, (value) => value - origin);
  const variance = (meanOf(sample, (value) => (value - mean) * (value - mean)) * count) / (count - 1);
  return { count, missing, mean, sd: count > 1 ? Math.sqrt(variance) : undefined, quartiles: quartilesOf(sample) };
}

/** The third standardised moment. */
export function skewnessOf(sample: Sample, { mean = 0, sd }: NumberSummary): number {
  if (!sd) return 0;
  return meanOf(sample, (value) => {
    const score = (value - mean) / sd;
    return score * score * score;
  });
}

/** The cases and the share at each level. The values are the levels' indices. */
export function summarizeLevels(sample: Sample, levels: number): FactorSummary {
  const { values, weights, isSampled, missing } = sample;
  const [rows, totals] = [new Float64Array(levels), new Float64Array(levels)];
  for (let i = 0; i < values.length; i++) {
    rows[values[i]]++;
    totals[values[i]] += weights?.[i] ?? 1;
  }
  const total = sum(totals);
  const shares = Array.from(totals, (weight) => (total > 0 ? weight / total : 0));
  return { count: countOf(sample), missing, counts: [...(isSampled ? rows : totals)], shares };
}

/** |m₁ - m₂| / √((s₁² + s₂²) / 2). */
export function differenceOfMeans(a: NumberSummary, b: NumberSummary): number {
  if (a.sd === undefined || b.sd === undefined) return NaN;
  const difference = Math.abs((a.mean as number) - (b.mean as number));
  return difference && difference / Math.sqrt((a.sd * a.sd + b.sd * b.sd) / 2);
}

/**
 * The Mahalanobis distance d'S⁻d between two groups' shares p and q, where S is the mean of their multinomial covariances
 * (Yang and Dalton 2012). With m = (p + q) / 2, S = diag(m) - mm' - dd'/4, so that it is c / (1 - c / 4) for c = Σ d² / m.
 */
export function differenceOfShares(a: FactorSummary, b: FactorSummary): number {
  if (a.count === 0 || b.count === 0) return NaN;
  const [p, q] = [a.shares, b.shares];
  if (p.every((share, k) => share === 0 || q[k] === 0)) return Infinity;
  const c = sum(tabulate(p.length, (k) => (p[k] === q[k] ? 0 : (2 * (p[k] - q[k]) * (p[k] - q[k])) / (p[k] + q[k]))));
  return Math.sqrt(c / (1 - c / 4));
}

/** The mean of a difference over all pairs of groups, if every pair has a finite one. */
export function meanDifference<Summary>(
  groups: Summary[],
  differenceOf: (a: Summary, b: Summary) => number,
): number | undefined {
  const differences = groups.flatMap((a, k) => groups.slice(k + 1).map((b) => differenceOf(a, b)));
  const mean = sum(differences) / differences.length;
  return Number.isFinite(mean) ? mean : undefined;
}
