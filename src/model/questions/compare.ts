// Two models of the same rows, compared by a test and by their information criteria.

import { expm1 } from "../../core/elementary.js";
import { refuseData } from "../../core/error.js";
import { checkOptions, type Declarations } from "../../core/options.js";
import { flag } from "../../core/schema.js";
import { chiSquareTest, fTest, informationCriteria } from "../../inference/tests.js";
import type { ComparedModel, ModelComparison } from "../../results/questions.js";
import type { Test } from "../../results/summary.js";
import { haveSameChecksums } from "../checksums.js";
import { refuseWithoutCovariance } from "../covariance.js";
import { forEachListed } from "../listing.js";
import type { Model } from "../model.js";
import type { FittedModel } from "../printed.js";
import type { Facts } from "../record.js";
import { atAnyBoundary, checkSameSets, keepsRandomIntercept } from "./designs.js";
import { coefficientsByTerm, waldTestOf } from "./joint-test.js";
import { addedTerms, haveSameForm, isNested } from "./nesting.js";

/** The options of `compareModels`. */
export interface ComparisonOptions {
  /** Whether one model is a special case of the other. Default: as their formulas show. */
  nested?: boolean | undefined;
}

/** @internal */
export const comparisonOptions: Declarations<ComparisonOptions> = {
  nested: {
    schema: flag,
    help: "Say whether one model is a special case of the other. Default: as their formulas show.",
  },
};

/** Sums of the same numbers in another order differ by less than this share. */
const ROUNDING = 1e-9;

/** The larger of two nested models may lose this much log-likelihood to the solver's tolerance, as a share of it. */
const SOLVER_ERROR = 1e-7;

function casesOf({ cases, weights }: Facts): number {
  return weights && weights.kind !== "sampling" ? weights.total : cases.used;
}

const isClose = (a: number, b: number): boolean => Math.abs(a - b) <= ROUNDING * Math.abs(a);

/** Whether two lists of named weights are the same, in any order. */
function haveSameCounts(...lists: { levels?: readonly unknown[]; counts?: number[] }[]): boolean {
  const [a, b] = lists.map(
    ({ levels = [], counts = [] }) => new Map(levels.map((level, k) => [String(level), counts[k]])),
  );
  return a.size === b.size && [...a].every(([level, count]) => isClose(count, b.get(level) ?? NaN));
}

function checkSameRows(first: FittedModel, second: FittedModel): void {
  const [a, b] = [first.fitRecord(), second.fitRecord()];
  const [x, y] = [a.summary, b.summary];
  if (x.outcome !== y.outcome || !x.levels !== !y.levels || (x.model !== y.model && !x.levels))
    refuseData(
      "The models are of different outcomes, or take one as different kinds, so their likelihoods do not compare.",
    );
  checkSameSets(x, y);
  const remedy = "drop the rows with a missing value in any column of either model, and fit both again";
  if (!isClose(casesOf(x), casesOf(y)))
    refuseData(`The models were fitted to different rows: ${casesOf(x)} cases and ${casesOf(y)}.`, remedy);
  // Checksums count the outcome by its codes, which follow the order of its levels and the event.
  const isCodedAlike =
    JSON.stringify([x.levels, x.positive ?? x.levels?.at(-1)]) ===
    JSON.stringify([y.levels, y.positive ?? y.levels?.at(-1)]);
  const areSame =
    isClose(x.weights?.total ?? x.cases.used, y.weights?.total ?? y.cases.used) &&
    haveSameCounts(x, y) &&
    (x.factors ?? []).every((factor) =>
      haveSameCounts(factor, y.factors?.find(({ name }) => name === factor.name) ?? factor),
    ) &&
    (!isCodedAlike || haveSameChecksums(a.checksums, b.checksums));
  if (!areSame) refuseData("The models were fitted to different rows or weights, though to as many cases.", remedy);
}

/** The parameters of the mean. A model that version 0.3.0 saved does not state their number. */
function parameterCount(model: FittedModel): number {
  const record = model.fitRecord();
  if (record.parameterCount !== undefined) return record.parameterCount;
  let count = 0;
  forEachListed(model.parameters, record, () => void count++);
  return count;
}

function describe(model: FittedModel): ComparedModel {
  const { summary } = model.fitRecord();
  const { formula, logLik } = summary;
  const parameters = parameterCount(model) + Number(model.parameters.family.estimatesDispersion);
  if (logLik === undefined) return { ...(formula !== undefined && { formula }), parameters };
  const criteria = informationCriteria(logLik, parameters, summary.matched?.events ?? casesOf(summary));
  const { aic = criteria.aic, bic = criteria.bic } = summary;
  return { ...(formula !== undefined && { formula }), parameters, logLik, aic, bic };
}

type TestPart = Omit<ModelComparison, "models" | "aic">;

/** The test that a spline is a straight line, if that is all in which the larger model differs. */
function straightLineTest(smaller: FittedModel, larger: FittedModel, df: number): Test | undefined {
  const isAdded = (name: string): boolean => !smaller.parameters.design?.variables.some((one) => one.name === name);
  const found = larger.fitRecord().summary.nonlinearity?.filter(({ term }) => isAdded(term)) ?? [];
  if (found.length !== 1 || found[0].df !== df || !isNested(smaller, larger)) return undefined;
  const { term: _, ...test } = found[0];
  return test;
}

/** Likelihood-ratio tests ignore robust standard errors, and Firth's penalty differs between the models. */
function waldComparison(smaller: FittedModel, larger: FittedModel, df: number): TestPart {
  const ofSpline = straightLineTest(smaller, larger, df);
  if (ofSpline) return { method: "wald", ...ofSpline };
  const terms = coefficientsByTerm(larger);
  const indices = addedTerms(smaller, larger)?.flatMap((term) => terms[term].indices);
  if (indices?.length !== df)
    return {
      note: "There is no test: Wald's is the only one that applies, and it needs the larger model to have each term of the smaller.",
    };
  const test = waldTestOf(larger, indices);
  return typeof test === "string"
    ? { note: `The added terms have no Wald test: ${test}.` }
    : { method: "wald", ...test };
}

function testOf(smaller: FittedModel, larger: FittedModel, nested: boolean | undefined): TestPart {
  const df = parameterCount(larger) - parameterCount(smaller);
  const [small, large] = [smaller, larger].map((model) => model.fitRecord().summary);
  const isKnownNested =
    nested ?? (keepsRandomIntercept(small, large) && haveSameForm(smaller, larger) && isNested(smaller, larger));
  if (!isKnownNested)
    return { note: "There is no test, since neither model is known to be a special case of the other." };
  if (df === 0) return { note: "There is no test, since the models have as many parameters." };
  if ([small, large].some(({ covariance, firth, logLik }) => covariance !== "model" || firth || logLik === undefined))
    return waldComparison(smaller, larger, df);
  const gain = (large.logLik as number) - (small.logLik as number);
  if (gain < -SOLVER_ERROR * (1 + Math.abs(large.logLik as number)))
    return { note: "There is no test: the larger model fits worse, so the smaller is no special case of it." };
  const { dfResidual } = large;
  if (dfResidual === undefined)
    return { method: "likelihoodRatio", ...atAnyBoundary(chiSquareTest(2 * gain, df), small, large) };
  // The residual sums of squares are in the ratio exp(2 gain / n).
  return { method: "f", ...fTest((expm1((2 * Math.max(gain, 0)) / casesOf(large)) * dfResidual) / df, df, dfResidual) };
}

/**
 * Compares two models of the same rows, in either order: by their AICs, and by a test if one is nested in the other. It
 * needs no data.
 */
export function compareModels(a: Model, b: Model, options?: ComparisonOptions): ModelComparison {
  const { nested } = checkOptions(comparisonOptions, options);
  for (const model of [a, b]) {
    if (typeof model?.fitRecord !== "function") refuseData("compareModels takes two fitted models.");
    const record = model.fitRecord();
    if (!record.errors && record.summary.logLik === undefined) refuseWithoutCovariance(record);
  }
  checkSameRows(a, b);
  const models: ModelComparison["models"] = [describe(a), describe(b)];
  const test = models[0].parameters <= models[1].parameters ? testOf(a, b, nested) : testOf(b, a, nested);
  const [first, second] = models.map(({ aic }) => aic);
  return { ...test, ...(first !== undefined && second !== undefined && { aic: [first, second] }), models };
}
