// What must not matter changes no prediction and no inference. PROPERTY_SEEDS=20 makes the run twenty times as long.
import { describe, expect, test } from "vitest";
import { fit, loadModel } from "../../src/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";
import { expectClose, times } from "../fit/support.js";
import { CHANGES, countedAndRepeated } from "./changes.js";
import { ESTIMATOR_NAMES, FAMILIES, FEATURES, problemWith, randomProblem } from "./problems.js";

const SEEDS = Number(process.env.PROPERTY_SEEDS ?? 1);

/** The predictions of the saved model, and all inference that does not depend on a coding. */
async function resultsOf({ formula, rows, probes, options, nameOf = (name) => name, unitOfB = 1 }, levels) {
  const model = loadModel(JSON.stringify(await fit(formula, rows, options)));
  const summary = model.summary();
  const order = (levels ?? model.levels).map((level) => model.levels.indexOf(nameOf(level)));
  const predictions =
    order.length > 0 ? model.predictProba(probes).flatMap((row) => order.map((k) => row[k])) : model.predict(probes);
  const b = options.model === "multinomial" ? undefined : summary.coefficients.find(({ term }) => /^b$/i.test(term));
  const { logLik, aic, dispersion, auc, termTests = [], waldTests = [], tests = {}, crossValidation } = summary;
  const statistics = [...termTests, ...waldTests, ...Object.values(tests)].flatMap((one) => [one.statistic, one.df]);
  const numbers = [
    logLik,
    aic,
    dispersion,
    auc,
    b?.se && b.se * unitOfB,
    b?.p,
    crossValidation?.best.mean,
    ...statistics,
  ];
  return {
    levels: model.levels,
    words: { status: summary.status, warnings: summary.warnings.map(({ code }) => code), tests: Object.keys(tests) },
    predictions,
    numbers: numbers.filter((value) => value !== undefined),
  };
}

function expectSame(got, wanted, what) {
  expect(got.words, what).toEqual(wanted.words);
  try {
    expectClose(got.predictions, wanted.predictions, 1e-6);
    expectClose(got.numbers, wanted.numbers, 1e-5);
  } catch (error) {
    throw Object.assign(error, { message: `${what}: ${error.message}` });
  }
}

async function expectInvariant(problem) {
  const wanted = await resultsOf(problem);
  expect(wanted.words.status).not.toBe("stopped");
  for (const [name, change] of Object.entries(CHANGES)) {
    const changed = await change(problem);
    if (changed) expectSame(await resultsOf(changed, wanted.levels), wanted, `${problem.formula}, after ${name}`);
  }
  const [counted, repeated] = countedAndRepeated(problem);
  expectSame(await resultsOf(counted), await resultsOf(repeated), `${problem.formula}, with counts`);
}

describe.each(FAMILIES)("%s", (model) => {
  const cases = ESTIMATOR_NAMES.flatMap((estimator, k) =>
    times(SEEDS, (run) => [estimator, 1000 * run + 10 * k + FAMILIES.indexOf(model)]),
  );

  test.each(cases)("%s, seed %i", async (estimator, seed) => {
    await expectInvariant(randomProblem(model, estimator, seed));
  });
});

describe.each(Object.entries(FEATURES))("with %s", (name, feature) => {
  const k = Object.keys(FEATURES).indexOf(name);
  const estimators = [feature.needsPenalty ? "elastic net" : "maximum likelihood", "a searched ridge"];
  const cases = estimators.flatMap((estimator, e) =>
    times(SEEDS, (run) => [FAMILIES[(k + 2 * e + run) % FAMILIES.length], estimator, 1000 * run + 10 * k + e]),
  );

  test.each(cases)("%s, %s, seed %i", async (model, estimator, seed) => {
    const problem = problemWith(feature, model, estimator, seed);
    await expectInvariant(problem);
    const fitted = await fit(problem.formula, problem.rows, problem.options);
    for (const one of [fitted, fitted.compact()])
      expect(loadScorer(JSON.stringify(one)).predictScores(problem.probes)).toEqual(one.predictScores(problem.probes));
  });
});
