import * as v from "valibot";
import { logGamma } from "../../core/distributions.js";
import { log } from "../../core/elementary.js";
import { inMemory } from "../../matrix/streamed.js";
import { COCHRAN, isTooSparse } from "../../present/tables/facts.js";
import type { Problem } from "../../problem/problem.js";
import type { Summary } from "../../results/summary.js";
import { chiSquareTest } from "../tests.js";
import { hasCrossingLines } from "./context.js";
import { findPatterns, type Patterns } from "./patterns.js";
import { testSchema } from "./saved-forms.js";
import type { LikelihoodContext, Statistic } from "./statistic.js";

/** Pearson's and the deviance test, over the cells of covariate patterns by the outcome's levels. */
export const goodnessOfFit: Statistic = {
  needs: "full",
  appliesTo: ({ problem, trustsLikelihood }) => trustsLikelihood && problem.outcome.levels.length > 0,
  compute,
  saved: {
    likelihoodConstant: v.number(),
    patterns: v.object({ count: v.number(), cells: v.number(), empty: v.number(), sparse: v.optional(v.number()) }),
  },
  savedTests: { pearson: testSchema(), deviance: testSchema() },
  modelTests: ({ tests, patterns }) =>
    isTooSparse(patterns)
      ? []
      : [
          ["Goodness of fit, Pearson", tests?.pearson],
          ["Goodness of fit, deviance", tests?.deviance],
        ],
};

/** One cell's part in Pearson's statistic. */
export function pearsonTerm(observed: number, expected: number): number {
  return observed === expected ? 0 : ((observed - expected) * (observed - expected)) / expected;
}

function patternsOf({ table, objective }: Problem): Patterns {
  const { matrix, offsets } = objective.dataset;
  if (table) return findPatterns(matrix.rows, table.frame.patternValues());
  return findPatterns(matrix.rows, offsets ? [offsets] : [], inMemory(matrix));
}

const logFactorial = (count: number): number => (count > 1 ? logGamma(count + 1) : 0);

async function compute(context: LikelihoodContext): Promise<Partial<Summary> | undefined> {
  if (await hasCrossingLines(context)) return undefined;
  const { problem, likelihood } = context;
  const { outcomes, weights, means } = await context.fittedRows();
  const levels = problem.outcome.levels.length;
  const patterns = patternsOf(problem);
  const observed = new Float64Array(patterns.count * levels);
  const expected = new Float64Array(observed.length);
  const totals = new Float64Array(patterns.count);
  for (let i = 0; i < outcomes.length; i++) {
    const weight = weights ? weights[i] : 1;
    const start = patterns.numbers[i] * levels;
    totals[patterns.numbers[i]] += weight;
    observed[start + outcomes[i]] += weight;
    for (let c = 0; c < levels; c++) expected[start + c] += weight * means[i * levels + c];
  }
  let pearson = 0;
  let deviance = 0;
  let empty = 0;
  let sparse = 0;
  let likelihoodConstant = 0;
  for (let k = 0; k < totals.length; k++) likelihoodConstant += logFactorial(totals[k]);
  for (let k = 0; k < observed.length; k++) {
    pearson += pearsonTerm(observed[k], expected[k]);
    if (observed[k]) deviance += 2 * observed[k] * log(observed[k] / expected[k]);
    else empty++;
    if (expected[k] < COCHRAN.expected) sparse++;
    likelihoodConstant -= logFactorial(observed[k]);
  }
  const facts = {
    patterns: { count: patterns.count, cells: observed.length, empty, sparse },
    likelihoodConstant,
  };

  const df = patterns.count * (levels - 1) - likelihood.parameters;
  if (df <= 0 || !Number.isFinite(pearson + deviance)) return facts;
  return { ...facts, tests: { pearson: chiSquareTest(pearson, df), deviance: chiSquareTest(deviance, df) } };
}
