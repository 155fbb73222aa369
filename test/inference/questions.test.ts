// questions.R says where the numbers of the first test come from.
import { describe, expect, test } from "vitest";
import { compareModels, type Estimate, type FitOptions, fit, loadModel, type Model, margins } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";
import { expectClose, expectRefusal, simulate } from "../fit/support.js";
import cases from "./questions.json";

const rows = (await readTable("test/inference/survey.csv")).toRows();
const fresh = [
  { x: 0.5, age: 30, g: "b", s: "m", o: 0.1 },
  { x: -1, age: 61, g: "c", s: "f", o: -0.2 },
];
const load = async (formula: string, options?: FitOptions, data = rows): Promise<Model> =>
  loadModel(JSON.stringify(await fit(formula, data, options)));
const withErrors = (list: { estimate: number; se?: number }[]) => list.flatMap(({ estimate, se }) => [estimate, se]);
const coefficient = (model: Model, name: string) => model.summary().coefficients.filter(({ term }) => term === name);

test.each(cases)(
  "a loaded model answers as R does: $name",
  async ({ formula, options, margins: asked, expect: wanted }) => {
    const model = await load(formula, options as FitOptions);
    const intervals = model.predictInterval(fresh).flat();
    const { levels, differences, ratios } = await margins(model, rows, asked);
    const got: Record<string, (number | undefined)[]> = {
      rows: withErrors(intervals),
      limits: intervals.flatMap(({ lower, upper }) => [lower, upper]),
      levels: withErrors(levels),
      differences: withErrors(differences),
      ratios: withErrors(ratios),
      test: "test" in wanted ? [model.test("x:g").statistic] : [],
    };
    for (const [key, values] of Object.entries(wanted)) expectClose(got[key], values, 2e-6);
  },
);

describe("predictInterval", () => {
  test("is of the event, wherever that stands among the levels", async () => {
    const [usual] = (await load("y ~ x")).predictInterval({ x: 1 });
    const [other] = (await load("y ~ x", { positive: 0 })).predictInterval({ x: 1 });
    expectClose([other.estimate, other.lower, other.se], [1 - usual.estimate, 1 - usual.upper, usual.se], 1e-9);
  });

  test("takes unnamed predictors, and another confidence level", async () => {
    const data = simulate("binary", 200, 2);
    const model = await fit(data);
    const [[wide], [narrow]] = [0.99, 0.5].map((confidence) => model.predictInterval([[0, 0]], { confidence }));
    expect(wide.lower).toBeLessThan(narrow.lower);
    const { lower = NaN } = model.summary().coefficients[0];
    expect(model.predictInterval([[0, 0]])[0].lower).toBeCloseTo(1 / (1 + Math.exp(-lower)), 12);
    expect(model.contrast([1, NaN], [0, NaN])).toEqual(model.contrast([1, 3], [0, 3]));
    expect(model.contrast([1, 3], [0, 3]).se).toBe(coefficient(model, "x1")[0].se);
  });

  test("has no limits for a gap, an unseen level, an empty cell or a separated group", async () => {
    const model = await load(
      "y ~ g * s",
      {},
      rows.filter(({ g, s }) => g !== "c" || s !== "m"),
    );
    const asked = [
      { g: "a", s: null },
      { g: "z", s: "f" },
      { g: "c", s: "m" },
      { g: "c", s: "f" },
    ];
    const found = model.predictInterval(asked, { unseenLevels: "average" });
    expect(found.map(({ estimate }) => Number.isNaN(estimate))).toEqual([true, false, false, false]);
    expect(found.map(({ lower }) => Number.isNaN(lower))).toEqual([true, true, true, false]);
    const separated = (await load("ys ~ g")).predictInterval([{ g: "b" }, { g: "c" }]);
    expect(separated.map(({ se }) => Number.isNaN(se))).toEqual([false, true]);
  });

  test("is refused under a penalty", async () => {
    const model = await load("y ~ x", { l2: 0.1 });
    await expectRefusal(() => model.predictInterval(fresh), "invalid-option", /penalised/);
  });
});

describe("contrast", () => {
  test("of a level with the reference is that coefficient's row, and needs no other column", async () => {
    for (const options of [{}, { cluster: "site" }, { interval: "profile" }, { firth: true }] as FitOptions[]) {
      const model = await load("y ~ g + x + offset(o)", options);
      expect(model.contrast({ g: "b" }, { g: "a" })).toEqual({
        ...coefficient(model, "g[b]")[0],
        term: "g = b against g = a",
      });
    }
  });

  test("has a row for each outcome, threshold and scale", async () => {
    const softmax = await load("r ~ g + x", { model: "multinomial" });
    const unnamed = (list: Estimate[] = []) => list.map(({ term: _, ...row }) => row);
    expect(unnamed(softmax.contrast<Estimate[]>({ x: 3 }, { x: 2 }))).toEqual(unnamed(coefficient(softmax, "x")));
    const ordinal = await load("r ~ s + x", { model: "ordinal", nominal: "s", scale: "x" });
    expect(unnamed(ordinal.contrast<Estimate[]>({ s: "m" }, { s: "f" }))).toEqual(
      unnamed(coefficient(ordinal, "s[m]")),
    );
    expect(unnamed(ordinal.contrast<Estimate[]>({ x: 1 }, { x: 0 }))).toEqual(
      unnamed([...coefficient(ordinal, "x"), ...(ordinal.summary().scale ?? [])]),
    );
  });

  test("is refused where the rows or the data do not settle it", async () => {
    const model = await load(
      "y ~ g * s + x + twice",
      {},
      rows.filter(({ g, s }) => g !== "c" || s !== "m"),
    );
    await expectRefusal(() => model.contrast({ g: "b" }, { g: "a" }), "unknown-column", /depends on "s"/);
    await expectRefusal(() => model.contrast({ gg: "b" }, { gg: "a" }), "unknown-column", /Did you mean "g"/);
    await expectRefusal(() => model.contrast({ g: "c", s: "m" }, { g: "a", s: "m" }), "invalid-data", /empty cell/);
    await expectRefusal(() => model.contrast({ x: 1 }, { x: 0 }), "invalid-data", /rule out/);
    await expectRefusal(() => model.contrast({ x: 1 }, { x: null }), "invalid-data", /missing/);
    expect(model.contrast({ x: 1, twice: 2 }, { x: 0, twice: 0 }).se).toBeGreaterThan(0);
    const separated = await load("ys ~ g");
    await expectRefusal(() => separated.contrast({ g: "c" }, { g: "a" }), "invalid-data", /separated/);
  });
});

describe("test", () => {
  test("agrees with the summary's tests, and takes single coefficients", async () => {
    const model = await load("r ~ g + x", { model: "multinomial", cluster: "site" });
    const { term: _, ...wanted } = model.summary().waldTests?.[0] ?? {};
    expectClose(Object.values(model.test(["factor(g)", "g[b]"])), Object.values(wanted) as number[], 1e-9);
    expect(model.test("2:x").p).toBeCloseTo(coefficient(model, "x")[0].p ?? NaN, 10);
    await expectRefusal(() => model.test("xx"), "unknown-column", /Did you mean "x"/);
    await expectRefusal(() => model.test([]), "invalid-option", /list/);
  });
});

describe("margins", () => {
  test("starts from the reference level, and counts frequencies as rows", async () => {
    const repeated = rows.flatMap((row) => new Array(row.w).fill(row));
    const found = await margins(await load("y ~ g + x", { reference: { g: "b" } }, repeated), repeated, { over: "G" });
    const weighted = await load("y ~ g + x", { weights: "w", weightKind: "frequency" });
    const wanted = await margins(weighted, rows, { over: "g", at: ["b", "a", "c"] });
    expect(found.levels.map(({ value }) => value)).toEqual(["b", "a", "c"]);
    expectClose(withErrors(found.ratios), withErrors(wanted.ratios), 1e-8);
  });

  test("leaves out the rows that the fit did, and gives a penalised model estimates alone", async () => {
    const data = [...rows, { ...rows[0], y: null }, { ...rows[0], x: null }];
    const { cases, levels } = await margins(await load("y ~ s + x", { l2: 0.01 }, data), data, { over: "x" });
    expect(cases).toEqual({ used: 160, dropped: 2 });
    expect(levels.map(({ se }) => se)).toEqual([undefined, undefined, undefined]);
  });

  test("keeps to the subset, fills gaps as the fit did, and counts trials as rows", async () => {
    const data = rows.map((row, i) => ({ ...row, x: i % 9 ? row.x : null, k: Number(row.w) * Number(row.y) }));
    const trials = await load("cbind(k, w - k) ~ g + x + s", { subset: "g != 'c'", missing: "mean" }, data);
    const kept = data.filter(({ g }) => g !== "c").flatMap((row) => new Array(row.w).fill(row));
    const plain = await load("y ~ g + x + s", { missing: "mean" }, kept);
    for (const over of ["s", "x"]) {
      const [found, wanted] = [await margins(trials, data, { over }), await margins(plain, kept, { over })];
      expectClose(withErrors(found.levels), withErrors(wanted.levels), 1e-8);
    }
    const [at] = (await margins(plain, kept.slice(0, 1), { over: "x", at: [1] })).levels;
    expectClose(withErrors([at]), withErrors(plain.predictInterval({ ...kept[0], x: 1 })), 1e-9);
    const [partial, whole] = [{}, { g: "a", s: "f" }].map((rest) =>
      plain.contrast({ ...rest, x: null }, { ...rest, x: 1 }),
    );
    expect(partial.estimate).toBe(whole.estimate);
    expect(whole.estimate).toBeCloseTo(
      plain
        .predictScores(
          [
            { g: "a", s: "f", x: null },
            { g: "a", s: "f", x: 1 },
          ],
          { flat: true },
        )
        .reduce((a, b) => a - b),
      12,
    );
  });

  test("is refused for an empty cell, an unknown level or column, and when aborted", async () => {
    const data = rows.filter(({ g, s }) => g !== "c" || s !== "m");
    const model = await load("y ~ g * s", {}, data);
    await expectRefusal(() => margins(model, data, { over: "g" }), "invalid-data", /at "c".*empty cell/);
    expect((await margins(model, data, { over: "g", at: ["a", "b"] })).differences[0].se).toBeGreaterThan(0);
    await expectRefusal(() => margins(model, data, { over: "g", at: ["z"] }), "unseen-level", /"z"/);
    await expectRefusal(() => margins(model, data, { over: "age" }), "unknown-column", /no predictor/);
    await expectRefusal(() => margins(model, data, { over: "s", signal: AbortSignal.abort() }), "aborted", /aborted/);
  });
});

describe("compareModels", () => {
  test.each([
    ["y", {}, "likelihoodRatio", "termTests"],
    ["v", { model: "linear" }, "f", "termTests"],
    ["r", { model: "ordinal" }, "likelihoodRatio", "termTests"],
    ["r", { model: "multinomial" }, "likelihoodRatio", "termTests"],
    ["y", { cluster: "site" }, "wald", "waldTests"],
    ["y", { weights: "sw" }, "wald", "waldTests"],
  ] as const)("gives the term's own test, in either order: %s %o", async (outcome, options, method, key) => {
    const smaller = await load(`${outcome} ~ x`, options, rows.toReversed());
    const larger = await load(`${outcome} ~ g + x`, options);
    const wanted = larger.summary()[key]?.[0];
    for (const found of [compareModels(smaller, larger), compareModels(larger, smaller)]) {
      expect(found.method).toBe(method);
      expectClose([found.statistic, found.df, found.p], [wanted?.statistic, wanted?.df, wanted?.p], 1e-7);
    }
    expect(compareModels(smaller, larger).aic?.[1]).toBe(larger.summary().aic);
  });

  test.each([
    ["x", "poly(x, 3)", 2],
    ["x + I(x^2)", "poly(x, 3)", 1],
    ["w", "factor(w)", 1],
    ["x", "x:g", 2],
    ["s:x + s", "x * s * g", 8],
    ["x", "age + g", undefined],
    ["factor(w)", "w + x + age", undefined],
    ["x + offset(o)", "x + g", undefined],
  ])("knows whether %s is within %s", async (smaller, larger, df) => {
    expect(compareModels(await load(`y ~ ${smaller}`), await load(`y ~ ${larger}`)).df).toBe(df);
  });

  test("takes the user's word for nesting, and the count of parameters without full inference", async () => {
    const smaller = await load("y ~ I(x + age)", { inference: "coefficients" });
    const larger = await load("y ~ x + age");
    expect(compareModels(smaller, larger).note).toMatch(/no test/);
    const { df, aic } = compareModels(smaller, larger, { nested: true });
    expect(df).toBe(1);
    expect(aic?.[0]).toBeCloseTo((await load("y ~ I(x + age)")).summary().aic ?? NaN, 9);
  });

  test("refuses other rows, even as many with as many events", async () => {
    const [first, second] = rows.flatMap(({ y }, i) => (y === 1 ? [i] : []));
    const smaller = await load("y ~ x", {}, rows.toSpliced(first, 1));
    for (const data of [rows, rows.toSpliced(second, 1)]) {
      const larger = await load("y ~ x + age", {}, data);
      await expectRefusal(() => compareModels(smaller, larger), "invalid-data", /different rows/);
    }
    const other = await load("ys ~ x");
    await expectRefusal(() => compareModels(smaller, other), "invalid-data", /different outcomes/);
  });
});
