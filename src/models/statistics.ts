// What `inference: "full"` adds on the model as a whole.
import { expm1, log } from "../core/elementary.js";
import type { Summary } from "../core/summary.js";
import { goodnessOfFit, hosmerLemeshow, leftOut } from "../inference/goodness.js";
import type { Maximum } from "../inference/likelihood.js";
import { auc, confusion, likeliest } from "../inference/metrics.js";
import { findPatterns } from "../inference/patterns.js";
import { estimatedParameters, nullFit, type Refit, withoutParallelLines } from "../inference/refits.js";
import { fitted } from "../objectives/fitted.js";
import { caseCount, logLikOf } from "./errors.js";
import type { Problem } from "./problem.js";
import { nestedTest } from "./term-tests.js";

type Facts = Partial<Summary>;

/** The level at which the test of parallel lines draws a warning. */
const REJECTS = 0.05;

function likelihoodFacts(problem: Problem, full: Refit, empty: Refit): Facts {
  const cases = caseCount(problem);
  const [logLik, nullLogLik] = [logLikOf(problem, full.value), logLikOf(problem, empty.value)];
  const isLinear = problem.kind === "linear";
  // Least squares estimates the variance too.
  const parameters = full.parameters + Number(isLinear);
  const test = full.parameters > empty.parameters ? nestedTest(problem, empty, full) : undefined;
  const facts = { nullLogLik, aic: 2 * parameters - 2 * logLik, bic: parameters * log(cases) - 2 * logLik };
  if (isLinear) return { ...facts, tests: { f: test } };
  const coxSnell = -expm1((2 * (nullLogLik - logLik)) / cases);
  const pseudoR2 = {
    coxSnell,
    nagelkerke: coxSnell / -expm1((2 * nullLogLik) / cases),
    mcFadden: 1 - logLik / nullLogLik,
  };
  return { ...facts, pseudoR2, tests: { likelihoodRatio: test } };
}

function linearFacts(problem: Problem, full: Refit, empty: Refit): Facts {
  if (!(empty.value > 0)) return {};
  const cases = caseCount(problem);
  const [residual, total] = [2 * cases * full.value, 2 * cases * empty.value];
  const adjusted = 1 - residual / (cases - full.parameters) / (total / (cases - empty.parameters));
  return {
    rSquared: 1 - residual / total,
    adjustedRSquared: cases > full.parameters ? adjusted : undefined,
    sumsOfSquares: { regression: total - residual, residual, total },
  };
}

async function parallelLines(
  problem: Problem,
  { basis: { objective }, status }: Maximum,
  full: Refit,
): Promise<Facts["tests"]> {
  const { warnings } = problem;
  if (objective.family.levels < 3 || !objective.columns) return {};
  const general =
    status === "separated" ? "the model itself has no finite maximum" : await withoutParallelLines(objective);
  if (typeof general === "string") {
    warnings.push(leftOut("The test of parallel lines", general));
    return {};
  }
  const test = nestedTest(problem, full, general);
  if (test.p < REJECTS) {
    const message = `The test of parallel lines rejects (p = ${test.p.toPrecision(2)}): the slopes differ between thresholds. Consider model "multinomial".`;
    warnings.push({ code: "non-parallel", message });
  }
  return { parallelLines: { ...test, logLik: logLikOf(problem, general.value) } };
}

async function categoricalFacts(problem: Problem, maximum: Maximum, full: Refit): Promise<Facts> {
  const { kind, event, table, weightScale, warnings } = problem;
  const { objective } = maximum.basis;
  const { outcomes, weights, offsets, matrix } = problem.objective.dataset;
  const { levels } = objective.family;
  const observed = { outcomes, weights: weights?.map((weight) => weight * weightScale) };
  const predicted = await fitted(objective, maximum.solution.point);
  const { scores, probabilities } = predicted;
  const counts = confusion(observed, levels, (i) => likeliest(probabilities, levels, i));
  const classification = kind === "binary" && event === 0 ? counts.map((row) => row.toReversed()).reverse() : counts;
  const facts: Facts = { classification, auc: kind === "binary" ? auc(observed, 1, scores) : undefined };
  if (!problem.hasLikelihood) return facts;

  const patterns = table
    ? findPatterns(matrix.rows, table.frame.variables())
    : findPatterns(matrix.rows, offsets ? [offsets] : [], matrix);
  const goodness = goodnessOfFit(observed, probabilities, patterns, full.parameters, warnings);
  const tests = {
    ...goodness.tests,
    ...(kind === "binary" && { hosmerLemeshow: hosmerLemeshow(observed, predicted, warnings) }),
    ...(kind === "ordinal" && (await parallelLines(problem, maximum, full))),
  };
  return { ...facts, ...goodness, tests };
}

/** `hasTests` is false where there is no likelihood to test by. */
export async function modelStatistics(problem: Problem, maximum: Maximum, hasTests: boolean): Promise<Facts> {
  problem.objective.monitor.beginTask("inference", 0, 1);
  const full = { value: maximum.solution.value, parameters: estimatedParameters(maximum.basis.objective) };
  const empty = await nullFit(problem.objective);
  const likelihood = hasTests ? likelihoodFacts(problem, full, empty) : {};
  const own =
    problem.kind === "linear" ? linearFacts(problem, full, empty) : await categoricalFacts(problem, maximum, full);
  return { ...likelihood, ...own, tests: hasTests ? { ...likelihood.tests, ...own.tests } : undefined };
}
