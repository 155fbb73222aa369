// What `inference: "full"` adds on the model as a whole.

import { expm1, log } from "../core/elementary.js";
import { auc, confusion, likeliest } from "../core/metrics.js";
import { leftOut } from "../core/warning.js";
import type { Maximum } from "../estimators/likelihood/maximize.js";
import { isCanonical } from "../inference/covariance.js";
import { goodnessOfFit, hosmerLemeshow, waldTest } from "../inference/goodness.js";
import { findPatterns } from "../inference/patterns.js";
import { profileOf } from "../inference/profile.js";
import { nullFit, placesOfColumns, type Refit, refitOf, withoutParallelLines } from "../inference/refits.js";
import { caseCount, logLikOf } from "../inference/standard-errors.js";
import { slopeDifferences } from "../inference/statistics/brant.js";
import { AFFORDABLE, heldAtZero, nestedTest, termsOf } from "../inference/statistics/term-tests.js";
import { type Fitted, fitted } from "../objectives/fitted.js";
import type { Objective } from "../objectives/glm.js";
import { RowModel } from "../objectives/row-model.js";
import type { Problem } from "../problem/problem.js";
import type { Summary, Test } from "../results/summary.js";
import { costsOf, NEWTON_PARAMETERS } from "../solvers/costs.js";

type Facts = Partial<Summary>;

/** The level at which the test of parallel lines draws a warning. */
const REJECTS = 0.05;

async function likelihoodFacts(problem: Problem, maximum: Maximum, full: Refit, empty: Refit): Promise<Facts> {
  const cases = caseCount(problem);
  const logLik = logLikOf(problem, full.value);
  const nullLogLik = logLikOf(problem, empty.value);
  const isLinear = problem.kind === "linear";
  // Least squares estimates the variance too.
  const parameters = full.parameters + Number(isLinear);
  const { family, columns } = problem.objective;
  const smaller = maximum.firth
    ? isCanonical(family) && (await heldAtZero(problem, maximum, await profileOf(maximum), 0, columns))
    : empty;
  const test = smaller && full.parameters > smaller.parameters ? nestedTest(problem, smaller, full) : undefined;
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
  const residual = 2 * cases * full.value;
  const total = 2 * cases * empty.value;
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
  const general =
    status === "separated" ? "the model itself has no finite maximum" : await withoutParallelLines(objective);
  if (typeof general === "string") {
    warnings.push(leftOut("The test of parallel lines", general));
    return {};
  }
  const test = nestedTest(problem, full, general);
  if (test.p < REJECTS) {
    const message = `The test of parallel lines rejects (p = ${test.p.toPrecision(2)}): the slopes differ between thresholds. Consider nominal terms, or model "multinomial".`;
    warnings.push({ code: "non-parallel", message });
  }
  return { parallelLines: { ...test, logLik: logLikOf(problem, general.value) } };
}

async function brant(problem: Problem, { basis, status }: Maximum): Promise<Facts["tests"]> {
  const { columns, intercepts, family } = problem.objective;
  if (family.link !== "logit") return {};
  const cost = intercepts * (intercepts / 2 + 8) * costsOf(basis.objective).hessian;
  const isTooLarge =
    intercepts * (columns + 1) > NEWTON_PARAMETERS || (cost > AFFORDABLE && !problem.options.inference);
  const found = !isTooLarge && status === "converged" && (await slopeDifferences(basis, caseCount(problem)));
  const testOf = (start: number, end: number): Test | undefined => {
    if (!found) return undefined;
    const { differences, covariance } = found;
    const n = differences.length;
    const places = placesOfColumns(n, columns, start, end).filter((k) => covariance[k * (n + 1)] !== 0);
    return waldTest(differences, covariance, places);
  };
  const overall = testOf(0, columns);
  if (!overall) {
    const reason = isTooLarge
      ? "the model is too large"
      : found
        ? "its covariance is not positive definite"
        : "a binary split of the outcome has no finite maximum";
    problem.warnings.push(leftOut("The Brant test", reason));
    return {};
  }
  const terms = termsOf(problem).flatMap(({ name, start, end }) => {
    const test = testOf(start, end);
    return test ? { term: name, ...test } : [];
  });
  return { brant: { ...overall, terms } };
}

/** Every row's probabilities under a model with nominal or scale terms. */
async function flexibleFitted(objective: Objective, point: Float64Array): Promise<Fitted> {
  const model = new RowModel(objective, point);
  const probabilities = new Float64Array(objective.dataset.matrix.rows * model.fitted.length);
  await model.visitRows((row) => probabilities.set(model.fitted, row * model.fitted.length));
  return { scores: new Float64Array(0), probabilities };
}

async function categoricalFacts(problem: Problem, maximum: Maximum, full: Refit): Promise<Facts> {
  const { kind, event, table, weightScale, warnings } = problem;
  const { objective } = maximum.basis;
  const { outcomes, weights, offsets, matrix } = problem.objective.dataset;
  const { levels } = objective.family;
  const observed = { outcomes, weights: weights?.map((weight) => weight * weightScale) };
  const predicted = await (problem.roles ? flexibleFitted : fitted)(objective, maximum.solution.point);
  const { scores, probabilities } = predicted;
  if (problem.roles && probabilities.some((probability) => probability < 0)) {
    const message =
      "Nominal terms give some rows a negative probability, so goodness of fit is left out. Merge levels, or use fewer nominal terms.";
    warnings.push({ code: "crossing-lines", message });
    return {};
  }
  const counts = confusion(observed, levels, (i) => likeliest(probabilities, levels, i));
  const classification = kind === "binary" && event === 0 ? counts.map((row) => row.toReversed()).reverse() : counts;
  const facts: Facts = { classification, auc: kind === "binary" ? auc(observed, 1, scores) : undefined };
  if (!problem.hasLikelihood) return facts;

  const patterns = table
    ? findPatterns(matrix.rows, table.frame.variables())
    : findPatterns(matrix.rows, offsets ? [offsets] : [], matrix);
  // SPSS's binary tables have no Pearson or deviance test to warn of.
  const isPrinted = kind !== "binary" || problem.options.style !== "spss";
  const goodness = goodnessOfFit(observed, probabilities, patterns, full.parameters, isPrinted ? warnings : []);
  const hasParallelLines =
    kind === "ordinal" && levels > 2 && objective.columns > 0 && !problem.roles && !maximum.firth;
  const tests = {
    ...goodness.tests,
    ...(kind === "binary" && { hosmerLemeshow: hosmerLemeshow(observed, predicted, warnings) }),
    ...(hasParallelLines && { ...(await parallelLines(problem, maximum, full)), ...(await brant(problem, maximum)) }),
  };
  return { ...facts, ...goodness, tests };
}

/** `hasTests` is false where there is no likelihood to test by. */
export async function modelStatistics(problem: Problem, maximum: Maximum, hasTests: boolean): Promise<Facts> {
  problem.objective.monitor.beginTask("inference", 0, 1);
  const full = refitOf(maximum);
  const empty = await nullFit(problem.objective);
  const likelihood = hasTests ? await likelihoodFacts(problem, maximum, full, empty) : {};
  const own =
    problem.kind === "linear" ? linearFacts(problem, full, empty) : await categoricalFacts(problem, maximum, full);
  return { ...likelihood, ...own, tests: hasTests ? { ...likelihood.tests, ...own.tests } : undefined };
}
