// The names of levels, their order and their spelling change no prediction.
import { describe, expect, test } from "vitest";
import { modelFrame } from "../../src/design/model-frame.js";
import { createLearner, crossValidate, fit, fitPath, loadModel } from "../../src/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";
import { draws, expectClose, expectRefusal, times, total, warningsOf } from "../fit/support.js";

const { uniform, normal, below } = draws(3);
const rows = times(240, () => {
  const [g, h, x] = [below(2) * below(4), below(3), normal()];
  const score = [1, -1, 0.5, 0][g] + 0.5 * x * (h - 1) + normal();
  return { g: "abcd"[g], h: "uvw"[h], x, w: 0.5 + uniform(), y: +(score > 0), k: "pqr"[+(score > 0) + +(score > 1)] };
});
const renamed = rows.map((row) => ({ ...row, g: { a: "z", b: "m" }[row.g] ?? row.g, h: row.h === "u" ? "x" : row.h }));
const flat = (model, data, options?) => model.predictProba(data, { ...options, flat: true });
const terms = (model) => model.summary().coefficients.map(({ term }) => term);
const inBatches = (data, size) => () =>
  times(Math.ceil(data.length / size), (k) => data.slice(k * size, (k + 1) * size));

describe("a penalised factor", () => {
  test.each([
    ["y ~ g * h + x:g", { l2: 0.05 }],
    ["y ~ 0 + g + h", { l2: 0.05, standardize: true }],
    ["y ~ g + h * x", { l1: 0.01 }],
    ["k ~ g + h", { l1: 0.01, l2: 0.01, style: "spss" }],
    ["k ~ g * x", { l2: 0.05, model: "ordinal", order: ["p", "q", "r"] }],
  ])("gives %s with %j the same predictions under other names", async (formula, given) => {
    const options = { ...given, tolerance: 1e-13 };
    const [first, second] = [await fit(formula, rows, options), await fit(formula, renamed, options)];
    expectClose(flat(first, rows), flat(second, renamed), 1e-5);
    expectClose(flat(await fit(formula, inBatches(rows, 7), options), rows), flat(first, rows), 1e-5);
  });

  test("keeps every level in paths and folds that are given no penalty", async () => {
    const { models } = await fitPath("y ~ g", rows, { cv: { grid: 3 } });
    expect(terms(models[2])).toEqual(["(Intercept)", "g[a]", "g[b]", "g[c]", "g[d]"]);
    const options = { cv: { grid: [0.1, 0.01] }, tolerance: 1e-12 };
    const [first, second] = await Promise.all([rows, renamed].map((data) => crossValidate("y ~ g + x", data, options)));
    expectClose([first.best.mean], [second.best.mean], 1e-6);
  });

  test("has a reference level where the option gives it one", async () => {
    const named = async (reference) => terms(await fit("y ~ g + h", rows, { l2: 0.1, reference })).join(" ");
    expect(await named("last")).toBe("(Intercept) g[a] g[b] g[c] h[u] h[v]");
    expect(await named({ h: "v" })).toBe("(Intercept) g[a] g[b] g[c] g[d] h[u] h[w]");
  });
});

describe("an unseen level", () => {
  const scores = (model, data, options?) => [...model.predictScores(data, { ...options, flat: true })];
  /** The mean linear predictors of a row over the training rows' values of a column. */
  const meanOver = (model, row, name, weightOf = (_) => 1) => {
    const all = rows.map((other) =>
      scores(model, { ...row, [name]: other[name] }).map((value) => value * weightOf(other)),
    );
    return all[0].map((_, c) => total(all.map((values) => values[c])) / total(rows.map(weightOf)));
  };
  const row = { g: "new", h: "v", x: 0.7 };

  test.each([
    ["y ~ g + x", {}],
    ["y ~ h * g + poly(x, 2):g", { reference: "last", l2: 0.01 }],
    ["k ~ g * h + x", { l2: 0.01 }],
    ["k ~ g + x", { model: "ordinal", order: ["p", "q", "r"], scale: "g" }],
    ["x ~ g * h", { weights: "w" }],
  ])("gets the mean effect in %s with %j, by the saved default", async (formula, options) => {
    const model = await fit(formula, rows, { ...options, unseenLevels: "average" });
    const wanted = meanOver(model, row, "g", (other) => ("weights" in options ? other.w : 1));
    expect(model.toJSON().format).toBe(3);
    for (const scorer of [model, loadModel(JSON.stringify(model)), loadScorer(JSON.stringify(model))])
      expectClose(scores(scorer, row), wanted, 1e-12);
    await expectRefusal(() => model.predict(row, { unseenLevels: "error" }), "unseen-level", /"new"/);
  });

  test("leaves the bits of the other rows of its batch as they are", async () => {
    const model = await fit("y ~ g * h * x", rows, { l2: 0.01, unseenLevels: "average" });
    const batch = [rows[0], row, { ...rows[1], h: "new" }, { ...row, h: "new" }];
    expect(scores(model, batch)).toEqual(batch.flatMap((one) => scores(model, one)));
  });

  test("is what a filled blank is, if training had none", async () => {
    const model = await fit("y ~ g + x", rows, { missing: "zero" });
    expectClose(scores(model, { ...row, g: null }), meanOver(model, row, "g"), 1e-12);
  });

  test("gets the mean effect in a learner, and in a fold", async () => {
    const learner = createLearner({ formula: "y ~ g + x" });
    learner.update(rows);
    expectClose(scores(learner, row, { unseenLevels: "average" }), meanOver(learner, row, "g"), 1e-12);
    const frame = modelFrame("y ~ g", { y: [0, 1, 0, 1, 1], g: ["a", "b", "b", "b", "c"] }, {});
    const { matrix, pointFor } = frame.learn(Int32Array.of(0, 1, 2, 3)).encodeHeldOut(Int32Array.of(4));
    expect([matrix.columns, ...pointFor(Float64Array.of(8, -1), 1)]).toEqual([2, 8, 6, -1]);
  });
});

describe("spellings", () => {
  const withLevels = (...levels) =>
    times(12 * levels.length, (i) => ({ g: levels[i % levels.length], y: +(i % 5 < 2) }));
  const levelsOf = async (data, options?) => (await fit("y ~ g", data, options)).summary().factors[0].levels;

  test.each([
    ["São Paulo", "Sa\u0303o Paulo"],
    ["New York", " New\u00a0 York\u200b"],
    ["10 mg", "10mg"],
    ["A(1)", "Ａ（１）"],
    ["ガス", "ｶﾞｽ"],
    ["한국", "한국".normalize("NFD")],
  ])("%j and %j are one level, in a fit, at scoring and in a learner", async (usual, other) => {
    expect(await levelsOf(withLevels(other, usual, usual, "other"))).toContain(usual);
    expect(await levelsOf(withLevels(other, usual, "other"), { similarLevels: "keep" })).toHaveLength(2);
    const model = await fit("y ~ g", withLevels(usual, "other", "third"), { reference: { g: other } });
    expect(flat(model, { g: other })).toEqual(flat(model, { g: usual }));
    const learner = createLearner({ formula: "y ~ g" });
    learner.update(withLevels(usual, other));
    expect(learner.coefficients).toHaveLength(1);
  });

  test.each([
    ["10²", "102"],
    ["E1 1AA", "E11 AA"],
    ["07", "7"],
    ["é", "e"],
  ])("%j and %j are two", async (first, second) => expect(await levelsOf(withLevels(first, second))).toHaveLength(2));

  test.each([
    ["male", "Male"],
    ["Inc", "Inc."],
    ["Straße", "STRASSE"],
  ])("%j and %j are refused until the option settles them", async (usual, other) => {
    const data = withLevels(usual, usual, other, "zz");
    await expectRefusal(() => fit("y ~ g", data), "invalid-data", /"g".*similarLevels: "merge".*"keep"/);
    expect(await levelsOf(data, { similarLevels: "merge" })).toEqual([usual, "zz"]);
    expect(await levelsOf(data, { similarLevels: "keep" })).toHaveLength(3);

    const model = await fit("y ~ g", withLevels(usual, "zz"), { unseenLevels: "average" });
    await expectRefusal(() => model.predict({ g: other }), "unseen-level", /similarLevels/);
    expect(flat(model, { g: other }, { similarLevels: "merge" })).toEqual(flat(model, { g: usual }));
    expect(flat(model, { g: other }, { similarLevels: "keep" })).toEqual(flat(model, { g: "new" }));

    const learner = createLearner({ formula: "y ~ g" });
    learner.update(withLevels(usual, "zz"));
    const before = JSON.stringify(learner);
    await expectRefusal(() => learner.update(withLevels("new", other)), "unseen-level", /similarLevels/);
    expect(JSON.stringify(learner)).toBe(before);
  });

  test("are merged in the outcome, and in a source that is too large to hold", async () => {
    const data = times(60_000, (i) => ({
      g: ["a", "A", " a", "b", "c"][i % 5],
      y: ["Yes", "yes", "no", "No "][((i * i) % 7) % 4],
    }));
    const options = { similarLevels: "merge", inference: "coefficients" };
    const [whole, streamed] = [await fit("y ~ g", data, options), await fit("y ~ g", inBatches(data, 5000), options)];
    expect(whole.levels).toHaveLength(2);
    expect(streamed.summary()).toMatchObject({
      counts: whole.summary().counts,
      factors: [{ counts: [36_000, 12_000, 12_000] }],
    });
    const unseen = [[{ g: "A" }, { g: "new" }], { unseenLevels: "average" }] as const;
    expectClose(flat(streamed, ...unseen), flat(whole, ...unseen), 1e-6);
  });

  test("a code is its level whether it comes as a number, a boolean or text", async () => {
    const model = await fit("y ~ g", withLevels("007", "012", "TRUE"));
    expect(flat(model, { g: [7, true] })).toEqual(flat(model, { g: ["007", "TRUE"] }));
  });
});

describe("the event", () => {
  const eventOf = async (levels, options?) =>
    (await fit({ x: times(20, (i) => [i % 3]), y: times(20, (i) => levels[i % 2]) }, options)).summary().positive;

  test.each([
    ["Case", "Control"],
    ["fraud", "not_fraud"],
    ["Fraud", "NotFraud"],
    ["current smoker", "never smoker"],
    ["diabetic", "nondiabetic"],
    ["Detected", "Not detected"],
    ["AD", "Healthy control"],
    ["да", "нет"],
    ["evet", "hayır"],
    ["有", "没有"],
    ["吸烟", "非吸烟"],
    ["North", "East"],
    ["normal", "abnormal"],
    ["none", "no"],
    [true, false],
    [2, 1],
  ])("is %j beside %j", async (event, other) => expect(await eventOf([other, event])).toBe(event));

  test("is the last level in SPSS's style, and the one that is named", async () => {
    expect(await eventOf(["Case", "Control"], { style: "spss" })).toBe("Control");
    expect(await eventOf(["Case", "Control"], { positive: "control" })).toBe("Control");
  });
});

test("a group at a probability of exactly a half is not the event, under any coding", async () => {
  const counts = { a: [3, 7], b: [6, 6], c: [9, 2], d: [1, 1] };
  const data = Object.entries(counts).flatMap(([g, [yes, no]]) => times(yes + no, (i) => ({ g, y: +(i < yes) })));
  for (const link of ["logit", "probit", "cloglog"]) {
    for (const g of Object.keys(counts)) {
      const model = await fit("y ~ g", data, { link, reference: { g } });
      expect(model.predict({ g: Object.keys(counts) })).toEqual([0, 0, 1, 0]);
      expect(model.predict({ g: "a" }, { threshold: 0.3 })).toEqual([0]);
    }
  }
});

describe("warnings", () => {
  const ordinary = times(200, (i) => ({
    week: i + 1,
    children: below(5),
    rating: 1 + below(5),
    zip: `0${100 + below(9)}`,
    y: below(2),
  }));

  test("counts, ratings, a trend and postcodes draw none", async () => {
    const frame = modelFrame("y ~ week + children + rating + zip", ordinary, {});
    expect(frame.warnings).toEqual([]);
  });

  test("amounts and dates that came as text are no factor", async () => {
    await expectRefusal(
      () =>
        fit(
          "y ~ a",
          rows.map(({ x, y }) => ({ a: x.toFixed(1), y })),
        ),
      "invalid-data",
      /"a" holds numbers stored as text/,
    );
    const days = rows.map(({ y }, i) => ({ y, day: i === 5 ? "unknown" : `2024-01-1${i % 9}` }));
    await expectRefusal(() => fit("y ~ day", days), "invalid-data", /"day" is "unknown" in row 6/);
    expect((await fit("y ~ day", days, { missingValues: ["unknown"] })).coefficients).toHaveLength(1);
  });

  test("a tenth of the rows dropped names the columns, in a table, batches and arrays", async () => {
    const gaps = (count) =>
      rows.map((row, i) => ({ ...row, x: i < count - 4 ? null : row.x, g: i >= 236 ? null : row.g }));
    const messageOf = (model) => model.summary().warnings.find(({ code }) => code === "dropped-rows")?.message;
    expect(warningsOf(await fit("y ~ g + x", gaps(23)))).not.toContain("dropped-rows");
    for (const data of [gaps(24), inBatches(gaps(24), 10)])
      expect(messageOf(await fit("y ~ g + x", data))).toMatch(
        /24 of 240 rows \(10%\): "x" in 20, "g" in 4\..*leave "x" out/,
      );
    const arrays = { x: gaps(34).map(({ w, x }) => [w, x]), y: rows.map(({ y }) => y) };
    for (const data of [arrays, () => [arrays]])
      expect(messageOf(await fit(data))).toMatch(/30 of 240 rows.*"x2" in 30/);
  });
});

test("counts equal repeated rows in poly() and in the levels", async () => {
  const counted = rows.slice(0, 60).map((row, i) => ({ ...row, id: `p${i}`, n: 2 + (i % 3) }));
  const repeated = counted.flatMap((row) => times(row.n, () => row));
  const formula = "y ~ poly(x, 3) + id";
  const [short, long] = [
    await fit(formula, counted, { l2: 0.01, tolerance: 1e-13, weights: "n", weightKind: "frequency" }),
    await fit(formula, repeated, { l2: 0.01, tolerance: 1e-13 }),
  ];
  expectClose(short.coefficients, long.coefficients, 1e-6);
  expect(short.summary().factors).toEqual(long.summary().factors);
});
