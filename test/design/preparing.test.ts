// Subsets, conditions, bands, splines and the order of levels. preparing.R gives R's answers.
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { modelFrame } from "../../src/design/model-frame.js";
import { createLearner, evaluate, FastlogitError, fit, loadModel, margins } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";
import reference from "./preparing.json" with { type: "json" };
import { expectClose, expectRefusal } from "./support.js";

const { table } = reference;
const rows = table.y.map((_, i) => Object.fromEntries(Object.entries(table).map(([name, cells]) => [name, cells[i]])));
const estimates = (model) => model.summary().coefficients.map(({ estimate }) => estimate);
const termsOf = (model) => model.summary().coefficients.map(({ term }) => term);
const codesOf = (model) => model.summary().warnings.map(({ code }) => code);
const inBatches = () => [rows.slice(0, 7), rows.slice(7, 70), rows.slice(70)];

test.each(reference.fits)("$formula is fitted and predicted as in R", async ({ formula, used, ...wanted }) => {
  const model = await fit(formula, table, { marginalEffects: true });
  expect(model.summary().cases.used).toBe(used);
  expectClose(estimates(model), wanted.estimates, 1e-7);
  const scores = loadScorer(JSON.stringify(model)).predictScores(reference.new, { unseenLevels: "missing" });
  expect(scores.map(Number.isNaN)).toEqual(wanted.scores.map((score) => score === null));
  expectClose(scores.filter(Number.isFinite), wanted.scores.filter(Number.isFinite), 1e-7);
  expect(String(loadModel(JSON.stringify(model)))).toBe(String(model));
  expect(model.toJSON().format).toBe(3);
  expectClose(estimates(await fit(formula, inBatches)), wanted.estimates, 1e-7);
});

describe("a subset", () => {
  test.each(reference.subsets)("$condition has R's rows", ({ condition, rows: wanted }) => {
    for (const data of [table, rows])
      expect([...modelFrame("y ~ age", data, { subset: condition }).rowIndices]).toEqual(wanted);
  });

  test("gives the knots and the levels, and counts what is left out, in memory and in batches", async () => {
    const formula = "y ~ ns(age, 2) + dose + site";
    const subset = "age >= 30 & site != 'd'";
    const inside = rows.filter(({ age, site }) => age >= 30 && site && site !== "d");
    const alone = await fit(formula, inside);
    const unknown = rows.filter(({ age, site }) => age >= 30 && !site).length;
    for (const data of [rows, inBatches]) {
      const model = await fit(formula, data, { subset });
      expectClose(estimates(model), estimates(alone));
      const { cases, droppedRows } = model.summary();
      expect(cases).toEqual({ ...alone.summary().cases, outsideSubset: 120 - inside.length });
      expect(droppedRows).toEqual([
        { reason: "subset", rows: 120 - inside.length - unknown },
        { reason: "subset-unknown", rows: unknown },
        { reason: "missing", column: "dose", rows: inside.filter(({ dose }) => dose === null).length },
      ]);
    }
  });

  test("hides the other rows' gaps and impossible values", async () => {
    const data = { ...table, dose: table.dose.map((dose, i) => (i === 0 ? 0 : dose)) };
    const model = await fit("y ~ log(dose)", data, { subset: "DOSE > 0", missing: "error" });
    expect(model.summary().cases.dropped).toBe(0);
  });

  test("takes dates and booleans from a file", async () => {
    const text = "y,day,ok\n1,2024-01-01,true\n0,2024-02-01,true\n1,2024-03-01,false\n0,2024-04-01,true\n";
    const file = await readTable(new TextEncoder().encode(text));
    const rowsIn = (subset) => [...modelFrame("y ~ 1", file, { subset }).rowIndices];
    expect(rowsIn("day > '2024-01-15' & ok")).toEqual([1, 3]);
    expect(rowsIn("day %in% c('2024-01-01', '2024-03-01')")).toEqual([0, 2]);
    expect(rowsIn("ok === false")).toEqual([2]);
  });

  test.each([
    ["sex = 'F'", "invalid-formula", /ompare with "=="/],
    ["age > 20 and age < 50", "invalid-formula", /join conditions with "&"/],
    ["20 < age < 50", "invalid-formula", /Join two comparisons/],
    ["sex > 'F'", "invalid-formula", /%in%/],
    ["sex == F", "unknown-column", /subset names "F"/],
    ["age", "invalid-option", /takes a condition/],
    ["sex == 'f'", "invalid-data", /only in letter case/],
    ["sex == 'female'", "invalid-data", /No row meets.*"female", which no row has/],
  ])("%s is refused", (subset, code, message) => {
    expectRefusal(() => modelFrame("y ~ age", table, { subset }), code, message);
  });

  test("warns of a text that no row has, but not of one that only some batch lacks", async () => {
    for (const data of [rows, () => rows.map((row) => [row])]) {
      expect(codesOf(await fit("y ~ age", data, { subset: "site != 'dd'" }))).toEqual(["unmatched-text"]);
      expect(codesOf(await fit("y ~ I(site == 'a')", data, { subset: "site != 'd'" }))).toEqual([]);
    }
  });

  test("of any text is parsed or refused", () => {
    const random = seededRandom(3);
    const parts = "age sex 'F' '2024-01-01' '' 1 TRUE Inf c( is.na( ( ) ) , ! & | && == != < %in% - = log(".split(" ");
    let parsed = 0;
    for (let k = 0; k < 4000; k++) {
      const subset = Array.from({ length: 1 + (k % 7) }, () => parts[Math.floor(random() * parts.length)]).join(" ");
      for (const [formula, options] of [
        ["y ~ age", { subset }],
        ...["I", "cut", "ns"].map((f) => [`y ~ ${f}(${subset})`, {}]),
      ]) {
        try {
          modelFrame(formula, rows.slice(0, 9), options).learn();
          parsed++;
        } catch (error) {
          if (!(error instanceof FastlogitError)) throw new Error(`${formula} ${subset}: ${error.stack}`);
        }
      }
    }
    expect(parsed).toBeGreaterThan(100);
  });
});

test("a condition on text reads spellings as a factor does, and a gap as missing", async () => {
  const model = await fit("y ~ I(site %in% c('a', 'b')) + I(site == 'c')", table, { similarLevels: "merge" });
  const [a, wide, upper, d, other, gap] = model.predictScores({ site: ["a", " ａ", "A", "d", "new", null] });
  expect([wide, upper, other, gap]).toEqual([a, a, d, NaN]);
  expect(model.predictScores({ site: "A" }, { similarLevels: "keep" })).toEqual([d]);
});

describe("bands", () => {
  test("are named after their column, unless another variable is", async () => {
    expect(termsOf(await fit("y ~ cut(age, c(-Inf, 30, 100, Inf))", table))).toEqual(["(Intercept)", "age[(30,100]]"]);
    const twice = await fit("y ~ cut(age, c(0, 30, Inf)) + cut(age, c(0, 60, Inf), c('young', 'old'))", table);
    expect(twice.summary().factors.map(({ levels }) => levels)).toEqual([
      ["(0,30]", "(30,Inf]"],
      ["young", "old"],
    ]);
    expect(new Set(twice.summary().terms.map(({ name }) => name)).size).toBe(2);
  });

  test("drop a value outside them with a warning, and refuse to predict it", async () => {
    const model = await fit("y ~ cut(age, c(30, 60, Inf))", table);
    const outside = table.age.filter((age) => age <= 30).length;
    expect(model.summary().droppedRows).toEqual([{ reason: "no-band", column: "age", rows: outside }]);
    expect(codesOf(model)).toEqual(["no-band"]);
    expectRefusal(() => model.predict({ age: 30 }), "unseen-level", /none of its bands/);
  });

  test("give blanks a level, and serve as a ranked outcome", async () => {
    const model = await fit("y ~ cut(dose, c(0, 1, Inf))", table, { missing: "zero", l2: 0.1 });
    expect(model.summary().factors[0].counts.at(-1)).toBe(3);
    const ranked = await fit("cut(age, c(0, 40, 60, 100), c('young', 'mid', 'old')) ~ sex", table, {
      model: "ordinal",
    });
    expect(ranked.levels).toEqual(["young", "mid", "old"]);
  });

  test.each([
    "cut(age, 3)",
    "cut(age, c(2, 1))",
    "cut(age, c(0, 1), c('a', 'b'))",
    "ns(age)",
    "ns(age, 2, knots = c(1, 2))",
  ])("%s is refused", (term) =>
    expectRefusal(() => modelFrame(`y ~ ${term}`, table, {}), "invalid-formula", /cannot be read/),
  );
});

describe("a spline", () => {
  test("has the test of nonlinearity of a truncated power basis", async () => {
    const [found] = (await fit("y ~ ns(age, 4) + sex", table)).summary().nonlinearity;
    expect(found).toMatchObject({ term: "ns(age, 4)", df: 3 });
    expectClose([found.statistic], [reference.nonlinearity], 1e-6);
  });

  test("is tested in its interactions and for each class, whatever the references", async () => {
    const tests = await Promise.all(
      [
        ["sex * ns(age, 3)", "first"],
        ["ns(age, 3) * sex", "last"],
      ].map(
        async ([terms, reference]) => (await fit(`site ~ ${terms}`, table, { reference })).summary().nonlinearity[0],
      ),
    );
    expect(tests[0].df).toBe(12);
    expectClose([tests[0].statistic], [tests[1].statistic], 1e-6);
  });

  test("takes frequencies as repeated rows, in any unit", async () => {
    const n = rows.map((_, i) => 1 + (i % 3));
    const repeated = rows.flatMap((row, i) => Array(n[i]).fill({ ...row, age: 1.7e12 + 3e10 * row.age }));
    const weighted = await fit("y ~ ns(age, 5)", { ...table, n }, { weights: "n", weightKind: "frequency" });
    expectClose(estimates(weighted), estimates(await fit("y ~ ns(age, 5)", repeated)), 1e-7);
  });

  test("is learnt online once its knots are given, and refuses knots that coincide", () => {
    expectRefusal(() => createLearner({ formula: "y ~ ns(age, 3)" }).update(rows), "invalid-formula", /all rows/);
    const learner = createLearner({ formula: "y ~ ns(age, knots = 50, Boundary.knots = c(18, 90))" });
    learner.update(rows);
    expect(learner.coefficients.length).toBe(2);
    expectRefusal(() => modelFrame("age ~ ns(y, 3)", table, {}).learn(), "invalid-data", /too few different values/);
  });
});

test("order lists a predictor's levels, and makes a column of numbers a factor", async () => {
  const data = { ...table, code: table.age.map((age) => age % 3) };
  const model = await fit("age ~ site + code", data, {
    model: "linear",
    order: { SITE: ["c", "a", "d", "b"], code: [2, 0, 1] },
  });
  expect(termsOf(model)).toEqual(["(Intercept)", "site[a]", "site[d]", "site[b]", "code[0]", "code[1]"]);
  const ranked = await fit("site ~ sex", table, {
    model: "ordinal",
    order: { site: ["d", "c", "b", "a"], sex: ["M", "F"] },
  });
  expect([ranked.levels, termsOf(ranked)]).toEqual([["d", "c", "b", "a"], ["sex[F]"]]);
  await expect(fit("y ~ site", table, { order: { site: ["a", "b"] } })).rejects.toThrow(/leaves out/);
  await expect(fit("y ~ age", table, { order: { site: ["a"] } })).rejects.toThrow(/not a factor of the formula/);
});

test("evaluate and margins keep to a model's subset, unless they are told otherwise", async () => {
  const model = await fit("y ~ age + site", rows, { subset: "site != 'd'", variableLabels: { AGE: "Age (years)" } });
  const inside = rows.filter(({ site }) => site && site !== "d");
  const { cases, logLoss } = evaluate(model, rows);
  expect(cases).toEqual({ used: inside.length, dropped: 0, outsideSubset: 120 - inside.length });
  expect(logLoss).toBe(evaluate(model, inside, { subset: false }).logLoss);
  expect((await margins(model, table, { over: "site" })).levels).toEqual(
    (await margins(model, inside, { over: "site" })).levels,
  );
  expectRefusal(() => evaluate(model, rows, { subset: false }), "unseen-level", /"d"/);
  expectRefusal(
    () =>
      evaluate(
        model,
        rows.filter(({ site }) => site === "d"),
      ),
    "invalid-data",
    /subset: false/,
  );
  const last = rows.findLastIndex(({ site }) => site === "a");
  expectRefusal(
    () => evaluate(model, rows.with(last, { ...rows[last], age: "x" })),
    "invalid-data",
    new RegExp(`row ${last + 1}`),
  );
  expect(String(model)).toMatch(/Subset +site != 'd'\n.*outside the subset\n.*the subset's condition in 2/);
  expect(model.summary().variableLabels).toEqual({ age: "Age (years)" });
});
