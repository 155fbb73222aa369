// Every printed test answers to the standard errors beside it, and a warning is drawn only by what should change one's mind.
import { describe, expect, test } from "vitest";
import { evaluate, type FitOptions, fit, loadModel } from "../../src/index.js";
import { plotCalibration, plotRoc, reportHtml } from "../../src/report.js";
import { draws, errorsOf, expectClose, times, warningOf, warningsOf } from "../fit/support.js";
import { patients } from "../present/support.js";

const rows = patients().map((row, k) => ({ ...row, clinic: k % 40 }));
const cells = (list: [object, number, number][]) =>
  list.flatMap(([row, events, others]) => times(events + others, (k) => ({ ...row, y: Number(k < events) })));

describe.each<FitOptions>([{ cluster: "clinic" }, { covariance: "hc1" }])("with %j", (robust) => {
  test.each<[string, FitOptions]>([
    ["ill", {}],
    ["kind", {}],
    ["stage", { model: "ordinal" }],
    ["stage", { model: "poisson" }],
    ["score", {}],
  ])("every test of %s is Wald's, in either style", async (outcome, options) => {
    for (const style of ["plain", "spss"] as const) {
      const model = await fit(`${outcome} ~ town + sex`, rows, { ...options, ...robust, style });
      const { tests = {}, termTests, waldTests } = model.summary();
      expect([Object.keys(tests), termTests, waldTests?.length]).toEqual([["wald"], undefined, 2]);
      expect(String(model)).toMatch(/Wald tests of terms.*\(All\)/s);
      expect(String(model)).not.toMatch(
        /null model|Omnibus|Goodness|Hosmer|Brant|arallel|ANOVA|Likelihood Ratio|Fitting/,
      );
    }
  });
});

test("a saved model's tests that ignore its clusters are not printed", async () => {
  const [naive, saved] = [
    await fit("ill ~ town", rows),
    (await fit("ill ~ town", rows, { cluster: "clinic" })).toJSON(),
  ];
  const { tests, termTests } = naive.summary();
  expect(String(loadModel({ ...saved, summary: { ...saved.summary, tests, termTests } }))).not.toMatch(
    /null model|dropped in/,
  );
});

test("a linear model with G clusters has G - 1 degrees of freedom", async () => {
  const few = rows.map((row, k) => ({ ...row, clinic: k % 5 }));
  const { coefficients, waldTests, tests } = (await fit("score ~ age", few, { cluster: "clinic" })).summary();
  const { estimate, se = NaN, upper = NaN, p } = coefficients[1];
  // qt(0.975, 4)
  expect((upper - estimate) / se).toBeCloseTo(2.776445105, 8);
  expect([waldTests?.[0].dfResidual, tests?.wald?.dfResidual]).toEqual([4, 4]);
  expectClose([waldTests?.[0].p], [p], 1e-9);
});

describe("beside a profile interval", () => {
  test("Firth's p-value is that of the penalised likelihood ratio", async () => {
    const table = cells([
      [{ x: 1 }, 5, 0],
      [{ x: 0 }, 15, 25],
    ]);
    const model = await fit("y ~ x", table, { firth: true, interval: "profile" });
    expect(model.summary().coefficients[1].p).toBeCloseTo(0.0091, 4);
    expect(await reportHtml(model, table)).toMatch(/18\.10 times.*1\.84 to 2438; p\s=\s0\.009\)/);
  });

  test.each<[string, FitOptions]>([
    ["ill", {}],
    ["kind", {}],
    ["stage", { model: "ordinal" }],
  ])("an interval of %s at the confidence 1 - p ends at 0", async (outcome, options) => {
    const ofSex = async (confidence?: number) => {
      const model = await fit(`${outcome} ~ age + sex`, rows, { ...options, interval: "profile", confidence });
      return model.summary().coefficients.filter(({ term }) => term === "sex[m]")[0];
    };
    const { lower = NaN, upper = NaN } = await ofSex(1 - Number((await ofSex()).p));
    expect(Math.min(Math.abs(lower), Math.abs(upper))).toBeLessThan(1e-7);
  });

  test("a diverging coefficient has the test of dropping it", async () => {
    const summary = (
      await fit(
        "y ~ x",
        cells([
          [{ x: 1 }, 5, 0],
          [{ x: 0 }, 15, 25],
        ]),
        { interval: "profile" },
      )
    ).summary();
    expectClose([summary.coefficients[1].p], [summary.termTests?.[0].p], 1e-6);
  });
});

describe("a robust standard error that rests on one unit", () => {
  const table = { g: [..."aaaabbbbc"], y: [1.5, 2, 4, 3, 5, 7, 6, 4.5, 9] };

  test.each(["hc0", "hc1", "hc3"] as const)("is left out under %s, and the others stay", async (covariance) => {
    const model = await fit("y ~ g", table, { covariance });
    expect(errorsOf(model).map(Boolean)).toEqual([true, true, false]);
    expect(warningOf(model, "left-out")).toMatch(/robust standard error of "g\[c\]" .* one row/);
    expect(model.summary().waldTests).toEqual([]);
    expect(errorsOf(await fit("y ~ g", table, { covariance, reference: "last" })).some(Boolean)).toBe(false);
  });

  test("takes the standard error of its marginal effect along", async () => {
    const { marginalEffects = [] } = (
      await fit("y ~ g", table, { covariance: "hc1", marginalEffects: true })
    ).summary();
    expect(marginalEffects.map(({ se }) => se !== undefined)).toEqual([true, false]);
  });

  test.each<[number, FitOptions]>([
    [40, {}],
    [4, {}],
    [40, { firth: true }],
  ])("is left out for a treatment in one of %d clusters, with %j", async (count, options) => {
    const treated = rows.map((row, k) => ({ ...row, clinic: k % count, treated: Number(k % count === 1) }));
    const model = await fit("ill ~ age + dose + town + treated", treated, { ...options, cluster: "clinic" });
    expect(errorsOf(model).map(Boolean)).toEqual([true, true, true, true, true, false]);
    expect(warningOf(model, "left-out")).toContain("one cluster");
  });

  test("is left out for a level of one row under Firth's correction", async () => {
    const lone = rows.map((row, k) => ({ ...row, town: k ? row.town : "Rome" }));
    const model = await fit("ill ~ town", lone, { firth: true, covariance: "hc0" });
    expect(errorsOf(model).map(Boolean)).toEqual([true, true, true, false]);
  });
});

test.each(["plain", "spss"] as const)("R² without an intercept is called uncentred, in the %s style", async (style) => {
  expect(String(await fit("score ~ 0 + town", rows, { style }))).toContain("uncentred");
  expect(String(await fit("score ~ town", rows, { style }))).not.toContain("uncentred");
});

test("Hosmer-Lemeshow groups rows as SAS does", async () => {
  // The target is 10. A block joins a group that is short of it and has room for half of the block; the last 4 are too few.
  const blocks = [6, 9, 7, 7, 12, 3, 14, 10, 10, 9, 9, 4];
  const table = cells(
    blocks.map((size, x) => [{ x }, Math.floor((size * x) / 12), size - Math.floor((size * x) / 12)]),
  );
  const { groups = [], df } = (await fit("y ~ x", table)).summary().tests?.hosmerLemeshow ?? {};
  expect(groups.map(({ observed }) => observed[0] + observed[1])).toEqual([15, 14, 12, 17, 10, 10, 9, 13]);
  expect(df).toBe(6);
});

describe("the AUC of classes that are ranked perfectly far outside the training range", () => {
  const { normal } = draws(2);
  const training = times(300, (k) => ({ x: (k % 3) + normal(), y: k % 3 }));

  test.each<FitOptions>([{ model: "multinomial" }, { model: "ordinal" }, { model: "ordinal", link: "probit" }])(
    "is 1 with %j",
    async (options) => {
      const model = await fit("y ~ x", training, options);
      const far = { x: [-9000, -8000, -3000, 3000, 8000, 9000], y: [0, 0, 1, 1, 2, 2] };
      expect(evaluate(model, far).auc).toBe(1);
      expect(plotRoc(model, far).match(/AUC 1\.000/g)).toHaveLength(3);
    },
  );

  test("is 1 for an event that is the first level", async () => {
    const model = await fit(
      "y ~ x",
      training.filter(({ y }) => y < 2),
      { positive: 0, link: "cloglog" },
    );
    expect(evaluate(model, { x: [-9000, -8000, -7000, -6000], y: [0, 0, 1, 1] }).auc).toBe(1);
  });
});

test("a group at exactly one half is classed alike under any reference", async () => {
  const table = cells([
    [{ g: "a" }, 3, 7],
    [{ g: "b" }, 11, 11],
    [{ g: "c" }, 9, 4],
  ]);
  for (const g of "abc") {
    const { classification } = (await fit("y ~ g", table, { reference: { g } })).summary();
    expect(classification).toEqual([
      [18, 4],
      [14, 9],
    ]);
  }
});

describe("warnings", () => {
  test.each<[string, FitOptions]>([
    ["ill ~ sex", {}],
    ["ill ~ town * sex", {}],
    ["ill ~ age + town", { weights: "dose" }],
    ["ill ~ age + town", { cluster: "clinic" }],
    ["kind ~ town", {}],
    ["stage ~ town + sex + age", { model: "ordinal" }],
    ["score ~ town + poly(age, 2)", {}],
  ])("%s with %j draws none", async (formula, options) => {
    const model = await fit(formula, rows, options);
    expect([...model.summary().warnings, ...evaluate(model, rows).warnings]).toEqual([]);
  });

  const { normal } = draws(5);
  const rare = times(200, (k) => ({ a: normal(), b: normal(), g: "pqrst"[k % 5], y: Number(k < 8), w: 1.5 + k }));

  test("few events name the columns and firth, which then silences them", async () => {
    expect(warningOf(await fit("y ~ a + b + g", rare), "few-events")).toMatch(
      /^Only 8 cases of the rarer outcome support 6 coefficients \(of "g", "a", "b"\).*firth: true/,
    );
    expect(warningsOf(await fit("y ~ a + b + g", rare, { firth: true }))).toEqual([]);
    expect(warningsOf(await fit("y ~ a", rare))).toEqual([]);
  });

  test("events are counted in frequencies, but not in sampling weights", async () => {
    const counted = rare.map((row) => ({ ...row, n: 10 }));
    expect(warningsOf(await fit("y ~ a + b + g", counted, { weights: "n", weightKind: "frequency" }))).toEqual([]);
    expect(warningOf(await fit("y ~ a + b + g", rare, { weights: "w" }), "few-events")).toMatch(/^Only 8 (?!.*firth)/);
  });

  test("many small levels name matched sets", async () => {
    const sets = times(249, (k) => ({ set: Math.floor(k / 3), x: normal(), y: Number(k % 3 === 0) }));
    expect(warningOf(await fit("y ~ x + factor(set)", sets), "few-events")).toContain("strata(set)");
  });

  test("a test that suits the model and fails gets a note, and no warning", async () => {
    const table = { g: times(90, (k) => "ab"[k % 2]), y: times(90, (k) => (k % 2 ? k % 3 : k % 4 ? 0 : 1)) };
    const model = await fit("y ~ g", table, { model: "ordinal" });
    expect(warningsOf(model)).toEqual([]);
    expect(String(model)).toContain("The test of parallel lines is left out");
  });
});

test("a clustered fit's calibration has no intervals that take its rows as independent", async () => {
  expect(plotCalibration(await fit("ill ~ age", rows), rows)).toContain("95%");
  expect(plotCalibration(await fit("ill ~ age", rows, { cluster: "clinic" }), rows)).not.toContain("95%");
});

test.each<FitOptions>([{ cluster: "clinic" }, { covariance: "hc0" }])(
  "a robust Wald test keeps its digits beside a column that is nearly constant, with %j",
  async (robust) => {
    const { normal, below } = draws(3);
    const table = times(2000, (k) => {
      const [ward, day] = [below(4), normal()];
      return { ward: `w${ward}`, day, stamp: 1500 + day, clinic: k % 50, y: Number(day + ward / 2 + 2 * normal() > 0) };
    });
    // Without an intercept no column is centred. Both models span the same space, so the test of all terms is the same.
    const statisticOf = async (formula) => (await fit(formula, table, robust)).summary().tests.wald.statistic;
    expectClose([await statisticOf("y ~ 0 + ward + stamp")], [await statisticOf("y ~ 0 + ward + day")], 1e-6);
  },
);
