// Tests of fit. Weights here are frequencies.

import { chiSquareTail, logGamma } from "../core/distributions.js";
import { log } from "../core/elementary.js";
import { forEachTie, type Observed } from "../core/metrics.js";
import { dot, pick, sum } from "../core/vectors.js";
import { leftOut, type Warning } from "../core/warning.js";
import { Cholesky } from "../linalg/cholesky.js";
import { submatrix } from "../linalg/symmetric.js";
import type { Fitted } from "../objectives/fitted.js";
import type { RiskGroup, Summary, Test } from "../results/summary.js";
import type { Patterns } from "./patterns.js";

/** A statistic that rounding has pushed below 0 counts as 0. */
export function chiSquareTest(statistic: number, df: number): Test {
  const clean = Math.max(statistic, 0);
  return { statistic: clean, df, p: chiSquareTail(clean, df) };
}

/** The factor of a covariance's block, or nothing if a squared pivot is within a `share` of its variance. */
export function blockFactor(covariance: Float64Array, places: Int32Array, share: number): Cholesky | undefined {
  const block = submatrix(covariance, Math.sqrt(covariance.length), places);
  const factor = Cholesky.of(block, places.length, (j) => share * block[j * (places.length + 1)]);
  return factor.dropped || !places.length ? undefined : factor;
}

/** bᵀ V⁻¹ b for the estimates b at some places, or nothing if their covariance V is singular. */
export function waldTest(estimates: Float64Array, covariance: Float64Array, places: Int32Array): Test | undefined {
  const own = pick(estimates, places);
  const factor = blockFactor(covariance, places, 1e-11);
  return factor && chiSquareTest(dot(own, factor.solve(own)), own.length);
}

function pearsonTerm(observed: number, expected: number): number {
  return observed === expected ? 0 : ((observed - expected) * (observed - expected)) / expected;
}

/** Pearson's and the deviance test over the cells of patterns by levels. */
export function goodnessOfFit(
  { outcomes, weights }: Observed,
  probabilities: Float64Array,
  patterns: Patterns,
  parameters: number,
  warnings: Warning[],
): Pick<Summary, "patterns" | "likelihoodConstant" | "tests"> {
  const levels = probabilities.length / outcomes.length;
  const observed = new Float64Array(patterns.count * levels);
  const expected = new Float64Array(observed.length);
  const totals = new Float64Array(patterns.count);
  for (let i = 0; i < outcomes.length; i++) {
    const weight = weights ? weights[i] : 1;
    const start = patterns.numbers[i] * levels;
    totals[patterns.numbers[i]] += weight;
    observed[start + outcomes[i]] += weight;
    for (let c = 0; c < levels; c++) expected[start + c] += weight * probabilities[i * levels + c];
  }
  const logFactorial = (count: number): number => (count > 1 ? logGamma(count + 1) : 0);
  let pearson = 0;
  let deviance = 0;
  let empty = 0;
  let small = 0;
  for (let k = 0; k < observed.length; k++) {
    pearson += pearsonTerm(observed[k], expected[k]);
    if (observed[k]) deviance += 2 * observed[k] * log(observed[k] / expected[k]);
    else empty++;
    if (expected[k] < 5) small++;
  }
  const facts = {
    patterns: { count: patterns.count, cells: observed.length, empty },
    likelihoodConstant: sum(totals.map(logFactorial)) - sum(observed.map(logFactorial)),
  };

  const df = patterns.count * (levels - 1) - parameters;
  if (df <= 0 || !Number.isFinite(pearson + deviance)) {
    const reason =
      df <= 0 ? "the model has a parameter for every cell" : "an outcome occurs where its fitted probability is 0";
    warnings.push(leftOut("Goodness of fit", reason));
    return facts;
  }
  // A continuous predictor gives most patterns one case, and so one cell that is not empty. Then the tables' note will do.
  const isGrouped = 2 * empty < observed.length - patterns.count;
  // Cochran's rule for trusting the chi-square distribution.
  if (isGrouped && small > 0.2 * observed.length) {
    const message = `${small} of ${observed.length} cells (patterns of the predictors by outcome levels) expect fewer than 5 cases, and ${empty} are empty, so do not rely on the Pearson and deviance tests.`;
    warnings.push({ code: "sparse-cells", message });
  }
  return { ...facts, tests: { pearson: chiSquareTest(pearson, df), deviance: chiSquareTest(deviance, df) } };
}

/** Ten groups of equal weight by rising risk. Tied rows stay together. */
export function hosmerLemeshow(
  observed: Observed,
  { scores, probabilities }: Fitted,
  warnings: Warning[],
): (Test & { groups: RiskGroup[] }) | undefined {
  const total = observed.weights ? sum(observed.weights) : scores.length;
  const tenths: RiskGroup[] = [];
  let passed = 0;
  forEachTie(observed, 1, scores, (row, others, events) => {
    const tenth = Math.floor((10 * passed) / total);
    tenths[tenth] ??= { observed: [0, 0], expected: [0, 0] };
    for (const c of [0, 1]) {
      tenths[tenth].observed[c] += c ? events : others;
      tenths[tenth].expected[c] += (others + events) * probabilities[2 * row + c];
    }
    passed += others + events;
  });
  const groups = tenths.filter(Boolean);
  const statistic = sum(
    groups.flatMap((group) => group.observed.map((count, c) => pearsonTerm(count, group.expected[c]))),
  );
  if (groups.length >= 3 && Number.isFinite(statistic))
    return { ...chiSquareTest(statistic, groups.length - 2), groups };
  const reason =
    groups.length < 3
      ? "the fitted values make fewer than three groups"
      : "a group expects no cases of an outcome that occurs";
  warnings.push(leftOut("The Hosmer-Lemeshow test", reason));
  return undefined;
}
