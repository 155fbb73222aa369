// What the options of inference do beside giving R's numbers: other inputs, scoring, printing and refusals.
import { describe, expect, test } from "vitest";
import { crossValidate, type FitOptions, fit, loadModel, type Model } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";
import {
  CLASSIFIERS,
  errorsOf,
  estimatesOf,
  expectClose,
  expectRefusal,
  inRawUnits,
  KINDS,
  numbersOf,
  simulate,
  sparse,
  table,
  times,
  total,
  warningOf,
  warningsOf,
} from "../fit/support.js";

const survey = await readTable("test/inference/survey.csv");
const ordinal = { model: "ordinal" } as const;
const effectsOf = (model: Model) =>
  model.summary().marginalEffects?.flatMap(({ estimate, se }) => [estimate, se]) ?? [];
const limitsOf = (model: Model) => estimatesOf(model.summary()).flatMap(({ lower, upper }) => [lower, upper]);

test.each(KINDS)("%s: arrays, sparse rows and a table give the same clustered errors and effects", async (model) => {
  const { x, y } = simulate(model, 200, 3, { density: 0.6 });
  const cluster = times(200, (i) => (i ? `site ${i % 40}` : null));
  const rows = table({ x, y }).map((row, i) => ({ ...row, site: cluster[i] }));
  const wanted = await fit("y ~ .", rows, { model, cluster: "site", marginalEffects: true });
  expect(wanted.summary()).toMatchObject({ cases: { dropped: 1 }, cluster: { name: "site", count: 40 } });
  for (const form of [x, sparse(x)]) {
    const got = await fit({ x: form, y }, { model, cluster, marginalEffects: true });
    expectClose([...errorsOf(got), ...effectsOf(got)], [...errorsOf(wanted), ...effectsOf(wanted)], 1e-8);
  }
});

describe.each(CLASSIFIERS)("%s", (model) => {
  const data = simulate(model, 90, 2);

  test.each<FitOptions>([{ firth: true }, { interval: "profile" }, { covariance: "hc1" }])(
    "a weight of 4 is four rows under %j",
    async (options) => {
      const weighted = await fit(
        { ...data, weights: data.y.map(() => 4) },
        { model, weightKind: "frequency", ...options },
      );
      const repeated = await fit(
        { x: times(4, () => data.x).flat(), y: times(4, () => data.y).flat() },
        { model, ...options },
      );
      expectClose(limitsOf(weighted), limitsOf(repeated), 1e-8);
    },
  );

  test("a year's profile limits and effects follow its units", async () => {
    const options = { model, interval: "profile", marginalEffects: true } as const;
    const [plain, raw] = [await fit(data, options), await fit(inRawUnits(data), options)];
    const ofYear = (fitted: Model, unit: number) => {
      const { coefficients, marginalEffects = [] } = fitted.summary();
      const rows = [...coefficients, ...marginalEffects].filter(({ term }) => term === "x1");
      return rows.flatMap(({ lower = NaN, upper = NaN }) => [unit * lower, unit * upper]);
    };
    expectClose(ofYear(raw, 5), ofYear(plain, 1), 1e-7);
  });
});

test("Firth's correction adds half a case to each end of an ordinal table, and to each cell of a binary one", async () => {
  const { intercepts } = await fit("y ~ 1", { y: [1, 1, 1, 2, 2, 3] }, { ...ordinal, firth: true });
  expectClose(intercepts, [Math.log(3.5 / 3.5), Math.log(5.5 / 1.5)], 1e-9);
  const x = [[0], [0], [1], [1], [1], [null]] as number[][];
  const binary = await fit({ x, y: [0, 0, 1, 1, 1, 0] }, { firth: true });
  expectClose(numbersOf(binary), [Math.log(0.5 / 2.5), Math.log(35)], 1e-9);
});

test("complete separation leaves a slope one limit, or none if it is not needed", async () => {
  const model = await fit("split ~ x + age", survey, { interval: "profile" });
  const [, x] = model.summary().coefficients;
  expect(x.lower).toBeGreaterThan(0);
  expect(x).not.toHaveProperty("upper");
  expect(Math.log(x.oddsRatioLower as number)).toBeCloseTo(x.lower as number, 10);
  expect(warningOf(model, "separation")).toMatch(/firth: true.*l2: "auto"/);
  const rows = { y: [0, 0, 0, 1, 1, 1], a: [1, 2, 3, 7, 8, 9], b: [2, 1, 3, 9, 7, 8] };
  expect(limitsOf(await fit("y ~ a + b", rows, { interval: "profile" })).slice(2)).toEqual(times(4, () => undefined));
});

describe("scale and nominal terms", () => {
  test("score to the fit's likelihood, in both entries", async () => {
    const model = await fit("r ~ x + s + offset(o)", survey, { ...ordinal, scale: "g", nominal: "s" });
    const probabilities = model.predictProba(survey);
    const logs = probabilities.map((row, i) => Math.log(row[Number(survey.columns.r[i]) - 1]));
    expect(total(logs)).toBeCloseTo(model.summary().logLik as number, 9);
    expect(model.toJSON().format).toBe(2);
    expect(loadScorer(JSON.stringify(model)).predictProba(survey)).toEqual(probabilities);
    expect(model.predict({ x: 0, s: "f", o: 0, g: null })).toEqual([null]);
  });

  test("with every term nominal give the general model of the test of parallel lines", async () => {
    const general = await fit("r ~ s * g", survey, { ...ordinal, nominal: "g * s" });
    const { tests } = (await fit("r ~ s * g", survey, ordinal)).summary();
    expect(general.summary().logLik).toBeCloseTo(tests?.parallelLines?.logLik as number, 9);
  });

  test("never give a negative probability", async () => {
    const model = await fit("r ~ x", survey, { ...ordinal, nominal: "x" });
    const rows = { x: [0, 1e3, -1e3] };
    await expectRefusal(() => model.predictProba(rows), "invalid-data", /row [23] a negative probability/);
    const kept = model.predictProba(rows, { unseenLevels: "missing" });
    expect(kept.flat().some((probability) => probability < 0)).toBe(false);
    expect(kept.some((row) => row.every(Number.isNaN))).toBe(true);
  });

  test("say when there is no single maximum", async () => {
    expect((await fit("rs ~ x + g", survey, { ...ordinal, nominal: "g" })).summary().status).toBe("separated");
    expect((await fit("y ~ s", survey, { ...ordinal, scale: "s" })).summary().status).toBe("stopped");
  });
});

test("a marginal effect is left out where there is no derivative, and has no error under a penalty", async () => {
  const model = await fit("y ~ x + I(age > 40)", survey, { marginalEffects: true, l2: 0.1 });
  expect(model.summary().marginalEffects).toEqual([{ term: "x", estimate: expect.any(Number) }]);
  expect(warningOf(model, "left-out")).toMatch(/marginal effect of "age"/);
});

describe.each(["plain", "spss"] as const)("the %s style", (style) => {
  test.each<[string, FitOptions, RegExp]>([
    ["y ~ x + g", { firth: true, interval: "profile" }, /Firth's bias.*GVIF.*profile likelihood/s],
    ["v ~ x + g", { cluster: "site", marginalEffects: true }, /Wald tests.*marginal effects.*35 clusters of site/s],
    ["r ~ x + g", ordinal, /Brant test.*\(All\)/s],
    ["r ~ x + s", { ...ordinal, scale: "g", nominal: "s", labels: { r: { 1: "low" } } }, /b_j.*low\|2 +\[?s.*Scale/s],
  ])("prints %s with %j", async (formula, options, pattern) => {
    expect(String(loadModel(JSON.stringify(await fit(formula, survey, { ...options, style }))))).toMatch(pattern);
  });

  test("a continuous predictor leaves no Pearson test that passes for true, and draws no warning", async () => {
    const model = await fit("r ~ x", survey, { ...ordinal, style });
    expect(warningsOf(model)).toEqual([]);
    if (style === "plain") expect(String(model)).not.toContain("Pearson");
    else expect(String(model)).toContain("Too many cells expect fewer than 5 cases");
  });
});

test.each<[string, FitOptions, RegExp]>([
  ["v ~ x", { firth: true }, /firth does not apply/],
  ["y ~ x", { firth: true, l2: 1 }, /firth is for a fit without a penalty/],
  ["y ~ x", { firth: true, solver: "gd" }, /neither solver nor trace/],
  ["y ~ x", { firth: true, weights: "sw" }, /firth needs a likelihood/],
  ["y ~ x", { firth: true, link: "probit", interval: "profile" }, /canonical link/],
  ["y ~ x", { interval: "profile", cluster: "site" }, /profile intervals/],
  ["y ~ x", { covariance: "hc1", inference: "none" }, /not go with inference: "none"/],
  ["y ~ x", { covariance: "hc3", cluster: "site" }, /use covariance: "hc1"/],
  ["y ~ x", { scale: "g" }, /use model: "ordinal"/],
  ["r ~ x", { ...ordinal, covariance: "hc3" }, /no hat matrix/],
  ["r ~ x", { ...ordinal, nominal: "g" }, /Add it to the predictors/],
  ["r ~ x", { ...ordinal, scale: "offset(o)" }, /without offset/],
  ["r ~ x + twice", { ...ordinal, nominal: "twice" }, /aliased with earlier terms/],
])("refuses %s with %j", (formula, options, message) =>
  expectRefusal(() => fit(formula, survey, options), "invalid-option", message),
);

test("cross-validation refuses what only an unpenalised fit has", () =>
  expectRefusal(() => crossValidate("y ~ x", survey, { firth: true }), "invalid-option", /without a penalty/));

test("an outcome's levels that differ only in case, spacing or a full stop are all named", async () => {
  const y = times(40, (i) => ["Yes", "yes", "no", "no ", "no."][i % 5]);
  const data = { x: y.map((_, i) => [i % 7]), y };
  await expectRefusal(() => fit(data), "invalid-data", /"Yes", "yes", "no".* "no ".* "no\."/);
  const model = await fit(data, { similarLevels: "keep" });
  await expectRefusal(() => model.predict([[1]], { threshold: 0.3 }), "invalid-option", /only for a binary/);
});
