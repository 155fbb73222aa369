import { describe, expect, it } from "vitest";
import { fit, loadModel } from "../../src/index.js";
import { gaussHermite } from "../../src/objectives/groups/gauss-hermite.js";
import { loadModel as loadScorer } from "../../src/predict.js";
import { reportHtml } from "../../src/report.js";
import { errorsOf, expectClose, expectRefusal, times, total, warningsOf } from "../fit/support.js";
import {
  byGroup,
  covarianceOf,
  gradientOf,
  groupedRows,
  logistic,
  type Row,
  sandwichErrors,
  valuesOf,
} from "./support.js";

const rows = groupedRows(36, (group) => (group === 0 ? 31 : 1 + (group % 8)), 1.4);
const groups = byGroup(rows);
const cloglog = (eta: number): number => -Math.expm1(-Math.exp(eta));
const factorial = (count: number): number => (count > 1 ? count * factorial(count - 1) : 1);
const between = (cdf: (t: number) => number) => (row: Row, eta: number, cuts: number[]) =>
  cdf((cuts[row.grade] ?? Infinity) - eta) - cdf((cuts[row.grade - 1] ?? -Infinity) - eta);

/** Each model's outcome and options, and a row's probability at a linear predictor and the intercepts. */
const MODELS = {
  logit: ["y", {}, (row, eta, [a]) => logistic((2 * row.y - 1) * (eta + a))],
  "logit without an intercept": ["y", { intercept: false }, (row, eta) => logistic((2 * row.y - 1) * eta)],
  cloglog: ["y", { link: "cloglog" }, (row, eta, [a]) => (row.y ? cloglog(eta + a) : Math.exp(-Math.exp(eta + a)))],
  ordinal: ["grade", { model: "ordinal" }, between(logistic)],
  "ordinal cloglog": ["grade", { model: "ordinal", link: "cloglog" }, between(cloglog)],
  "ordinal of two levels": ["y", { model: "ordinal" }, (row, eta, [a]) => logistic((2 * row.y - 1) * (eta - a))],
  poisson: [
    "count",
    { model: "poisson" },
    ({ count }, eta, [a]) => Math.exp(count * (eta + a) - Math.exp(eta + a)) / factorial(count),
  ],
} satisfies Record<string, [string, object, (row: Row, eta: number, intercepts: number[]) => number]>;

/** By the trapezoid rule. A point has the intercepts, two coefficients and the standard deviation. */
function groupLogLik(probability: (typeof MODELS)["ordinal"][2], group: Row[], point: number[]): number {
  const [slope, onLevel, sd] = point.slice(-3);
  const intercepts = point.slice(0, -3);
  const densities = times(113, (k) => {
    const z = (k - 56) / 8;
    const etaOf = (row: Row) => slope * row.x + onLevel * row.level + row.offset + sd * z;
    return group.reduce((product, row) => product * probability(row, etaOf(row), intercepts), Math.exp((-z * z) / 2));
  });
  return Math.log(total(densities) / 8 / Math.sqrt(2 * Math.PI));
}

const FORMULA = "y ~ x + level + offset(offset) + (1 | id)";

describe("(1 | group)", () => {
  it.each([1, 7, 43, 301])("has a rule of %i points that gives the normal moments", (points) => {
    const { nodes, logFactors } = gaussHermite(points);
    const moment = (power: number) =>
      total([...nodes].map((t, k) => t ** power * Math.exp(logFactors[k] - (t * t) / 2)));
    expectClose([0, 2, 12].map(moment), points > 1 ? [1, 1, 10395] : [1, 0, 0], 1e-12);
  });

  it.each(Object.entries(MODELS))(
    "maximises the marginal likelihood: %s",
    async (_, [outcome, options, probability]) => {
      const model = await fit(FORMULA.replace("y", outcome), rows, options);
      const summary = model.summary();
      const point = [...valuesOf(model), Number(summary.random?.sd)];
      const logLik = (at: number[]) => total(groups.map((group) => groupLogLik(probability, group, at)));
      expect(summary.status).toBe("converged");
      expectClose([summary.logLik, summary.aic], [logLik(point), 2 * point.length - 2 * logLik(point)], 1e-7);
      expectClose(
        gradientOf(logLik, point),
        times(point.length, () => 0),
        2e-4,
      );
      const errors = covarianceOf(logLik, point).map((row, k) => Math.sqrt(row[k]));
      expectClose(errorsOf(model), errors.slice(0, -1), 2e-5);
    },
  );

  it("tests terms and the variance by likelihood ratio, and has robust errors", async () => {
    const { logLik = NaN, termTests, random, nullLogLik } = (await fit(FORMULA, rows)).summary();
    const others = [
      "y ~ x + offset(offset) + (1 | id)",
      "y ~ x + level + offset(offset)",
      "y ~ offset(offset) + (1 | id)",
    ];
    const logLiks = await Promise.all(
      others.map(async (formula) => Number((await fit(formula, rows)).summary().logLik)),
    );
    const want = [2 * (logLik - logLiks[0]), 2 * (logLik - logLiks[1]), logLiks[2]];
    expectClose([termTests?.[1].statistic, random?.test?.statistic, nullLogLik], want, 1e-5);

    const robust = await fit(FORMULA, rows, { covariance: "hc0" });
    const point = [...valuesOf(robust), Number(random?.sd)];
    const logLiksAt = groups.map((group) => (at: number[]) => groupLogLik(MODELS.logit[2], group, at));
    const bread = covarianceOf((at) => total(logLiksAt.map((f) => f(at))), point);
    const errors = sandwichErrors(
      bread,
      logLiksAt.map((f) => gradientOf(f, point)),
    );
    expectClose(
      errorsOf(robust),
      errors.slice(0, -1).map((error) => error * Math.sqrt(36 / 35)),
      2e-5,
    );
  });

  it("gives the standard deviation its profile limits", async () => {
    const { random, logLik } = (await fit("y ~ 0 + offset(offset) + (1 | id)", rows)).summary();
    const at = (sd = NaN) => total(groups.map((group) => groupLogLik(MODELS.logit[2], group, [0, 0, 0, sd])));
    expectClose(
      [random?.lower, random?.upper].map((sd) => 2 * (Number(logLik) - at(sd))),
      [3.8415, 3.8415],
      1e-4,
    );
  });

  it("predicts a known group at its mode and a new one at 0, also when loaded", async () => {
    const fitted = await fit(FORMULA, rows);
    expect(String(fitted)).toMatch(/conditional\s+on\s+id\s+\(95%/);
    const { sd = NaN, modes = [] } = fitted.summary().random ?? {};
    const mode = Number(modes.find(({ group }) => group === "g0")?.mode);
    const own = rows.filter(({ id }) => id === "g0");
    // At the mode, the residuals balance the pull of the normal density.
    expectClose([total(fitted.predictProba(own).map(([, p], k) => own[k].y - p))], [mode / sd / sd], 1e-8);
    const row = { x: 0, level: 0, offset: 0 };
    const [intercept] = valuesOf(fitted);
    for (const model of [loadModel(JSON.stringify(fitted)), loadScorer(JSON.stringify(fitted))]) {
      const scores = model.predictScores(["g0", "new", null].map((id) => ({ ...row, id })));
      expectClose(
        [...scores, ...model.predictScores(row)] as number[],
        [intercept + mode, ...times(3, () => intercept)],
        1e-12,
      );
    }
    expect(loadModel(JSON.stringify(fitted)).summary()).toEqual(fitted.summary());
    expect(fitted.explain(own[0]).contributions).toContainEqual({ term: "(1 | id)", value: mode, contribution: mode });
    expect(await reportHtml(fitted, rows)).toContain("Random intercept of id");
  });

  it("takes counts as repeated rows, and factors and aliased columns as any fit does", async () => {
    const counted = rows.map((row, k) => ({ ...row, events: 5 * row.y + (k % 3), others: 3 }));
    const repeated = counted.flatMap((row) => times(row.events + 3, (k) => ({ ...row, y: Number(k < row.events) })));
    const grouped = await fit("cbind(events, others) ~ x + kind + I(2 * x) + (1 | id)", counted);
    const single = await fit("y ~ x + kind + (1 | id)", repeated);
    expect(grouped.summary().aliased).toEqual(["I(2 * x)"]);
    expectClose([...valuesOf(grouped), ...errorsOf(grouped)], [...valuesOf(single), ...errorsOf(single)], 1e-6);
  });

  it("names a variance at 0, and then gives the ordinary fit", async () => {
    const alike = times(6, (id) => rows.slice(0, 50).map((row) => ({ ...row, id }))).flat();
    const [model, ordinary] = [await fit("y ~ x + (1 | id)", alike), await fit("y ~ x", alike)];
    expect(model.summary().random).toMatchObject({ sd: 0, icc: 0, lower: 0, test: { statistic: 0, p: 1 } });
    expect(warningsOf(model)).toEqual(["zero-variance"]);
    expectClose([...valuesOf(model), ...errorsOf(model)], [...valuesOf(ordinary), ...errorsOf(ordinary)], 1e-7);
  });

  it("says where there is no finite maximum", async () => {
    const marked = rows.map((row, k) => ({ ...row, rare: Number(row.y && k % 9 === 0) }));
    const partly = await fit("y ~ x + rare + (1 | id)", marked);
    expect(partly.summary()).toMatchObject({ status: "separated", separated: ["rare"] });
    const rest = await fit(
      "y ~ x + (1 | id)",
      marked.filter(({ rare }) => !rare),
    );
    expectClose(errorsOf(partly).slice(0, 2), errorsOf(rest), 1e-4);
    expect((await fit("y ~ I(y + x / 100) + (1 | id)", rows)).summary().status).toBe("separated");
    const ruled = rows.map((row) => ({ ...row, y: Number(row.x + row.level > 0) }));
    expect((await fit("y ~ x + (1 | id)", ruled)).summary().status).toBe("stopped");
  });

  it("shows progress, and can be aborted", async () => {
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort() };
    await expectRefusal(() => fit(FORMULA, rows, options), "aborted", /aborted/);
  });

  it("refuses by name what it is not built for", async () => {
    await expectRefusal(() => fit(FORMULA, rows, { l2: "auto" }), "invalid-option", /not supported with "\(1 \| id\)"/);
    await expectRefusal(() => fit("x ~ kind + (1 | id)", rows), "invalid-option", /not supported for a linear/);
    await expectRefusal(() => fit("y ~ kind + (1 | x)", rows), "invalid-data", /never varies within a group/);
    const weighted = rows.map((row) => ({ ...row, w: 1.5 }));
    await expectRefusal(() => fit(FORMULA, weighted, { weights: "w" }), "invalid-option", /Sampling weights/);
  });
});
