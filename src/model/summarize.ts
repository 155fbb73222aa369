// A summary's rows of estimates, which follow from the parameters and their standard errors.

import type { Label } from "../core/data.js";
import { twoSidedP } from "../core/distributions.js";
import { exp } from "../core/elementary.js";
import { memoized } from "../core/once.js";
import type { Ratio } from "../families/family.js";
import { waldEstimates, withoutTest } from "../inference/tests.js";
import type { RandomIntercept } from "../results/designs.js";
import type { Estimate, Summary } from "../results/summary.js";
import { forEachListed, type ListedParameter } from "./listing.js";
import type { ModelParameters } from "./parameters.js";
import type { Facts, FitRecord } from "./record.js";
import { tellingWords } from "./telling-words.js";

/** Past this many coefficients, those that are 0 get no row. */
const LISTED_COEFFICIENTS = 10_000;

const hasFiniteExp = (value: number | undefined): value is number => Math.abs(value ?? NaN) < 700;

/** What exp(coefficient) is, unless the coefficients have no such meaning. */
function ratioOf({ family }: ModelParameters, { ratio, scaleTerms }: Facts): Ratio | undefined {
  // Where the scale varies, so does the ratio.
  return scaleTerms ? undefined : (ratio ?? family.ratio);
}

/** What exp(estimate) is in the rows of a model, if they have it. */
export function ratioOfRows(parameters: ModelParameters, summary: Facts): Ratio | undefined {
  // Without a base level a softmax's coefficients compare nothing, and words are too many to read one by one.
  const hasRatios = !summary.textTerms && !(parameters.family.isShiftInvariant && summary.base === undefined);
  return hasRatios ? ratioOf(parameters, summary) : undefined;
}

const limitKeysOf = memoized((ratio: Ratio) => ({ lower: `${ratio}Lower`, upper: `${ratio}Upper` }) as const);

/** Adds to a row the exponentials of its confidence limits, and of its estimate unless that diverges. */
export function addRatios(row: Estimate, ratio: Ratio, isBounded = true): void {
  const { lower, upper } = limitKeysOf(ratio);
  if (isBounded && hasFiniteExp(row.estimate)) row[ratio] = exp(row.estimate);
  if (hasFiniteExp(row.lower)) row[lower] = exp(row.lower);
  if (hasFiniteExp(row.upper)) row[upper] = exp(row.upper);
}

/** Makes a function that gives a parameter its row. */
function estimateRows(
  parameters: ModelParameters,
  { summary, errors, limits, roots, spreads }: FitRecord,
): (parameter: ListedParameter) => Estimate {
  const { coefficients, intercepts } = parameters;
  const withWald = waldEstimates(summary);
  const ratio = ratioOfRows(parameters, summary);
  return (parameter) => {
    const { index, list, column, outcome } = parameter;
    const term = parameter.term();
    const estimate = column === undefined ? intercepts[index - coefficients.length] : coefficients[index];
    const se = errors?.[index];
    let row: Estimate = outcome === undefined ? { term, estimate } : { term, outcome, estimate };
    if (se) row = withWald(Object.assign(row, { se }));
    if (limits) row = withInterval(row, limits[2 * index], limits[2 * index + 1]);
    if (roots) row = withRoot(row, roots[index]);
    if (ratio && list !== "thresholds") {
      // A diverging estimate's ratio means nothing. With standard errors, a multinomial term may diverge for some levels only.
      addRatios(row, ratio, errors ? !!se : !summary.separated?.includes(term));
    }
    if (spreads && column !== undefined) row.standardized = estimate * spreads[column];
    return row;
  };
}

function withInterval({ lower: _, upper: __, ...row }: Estimate, lower: number | null, upper: number | null): Estimate {
  return { ...row, ...(lower !== null && { lower }), ...(upper !== null && { upper }) };
}

/** The test of a profile interval, in place of Wald's. */
function withRoot(estimate: Estimate, root: number | null): Estimate {
  const row = withoutTest(estimate);
  return root === null ? row : { ...row, statistic: root, p: twoSidedP(root) };
}

/** The modes are kept once, with the design that predicts by them. */
function modesOf({ design }: ModelParameters): RandomIntercept["modes"] {
  const { levels = [], modes = [] } = design?.random ?? {};
  return modes.map((mode, k) => ({ group: levels[k] as Label, mode }));
}

/** All that is known of a fit, as a copy. */
export function summaryOf(parameters: ModelParameters, record: FitRecord): Summary {
  const { family, coefficients } = parameters;
  const { summary } = record;
  const rowOf = estimateRows(parameters, record);
  const lists: Record<ListedParameter["list"], Estimate[]> = { coefficients: [], thresholds: [], scale: [] };
  const slopes = { total: record.prunedCoefficients ?? 0, nonzero: 0 };
  forEachListed(parameters, record, (parameter) => {
    const isZero = parameter.column !== undefined && coefficients[parameter.index] === 0;
    if (parameter.column !== undefined) slopes.total++;
    if (parameter.column !== undefined && !isZero) slopes.nonzero++;
    if (!isZero || coefficients.length <= LISTED_COEFFICIENTS) lists[parameter.list].push(rowOf(parameter));
  });
  const ratio = ratioOf(parameters, summary);
  return {
    ...structuredClone(summary),
    ...(ratio && { ratio }),
    ...(summary.random && { random: { ...structuredClone(summary.random), modes: modesOf(parameters) } }),
    coefficients: lists.coefficients,
    ...(family.hasThresholds && { thresholds: lists.thresholds }),
    ...(summary.scaleTerms && { scale: lists.scale }),
    slopes,
    ...(summary.textTerms && { tellingWords: tellingWords(parameters) }),
  };
}
