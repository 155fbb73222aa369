// A learner reads a table by the rules of a fit.
import { expect, test } from "vitest";
import { createLearner, fit } from "../../src/index.js";
import { loadModel } from "../../src/predict.js";
import { expectRefusal } from "../design/support.js";
import { times } from "../fit/support.js";
import { distance, resumed, taught, visits } from "./support.js";

const rows = visits("binary", 400);

test("a column that is blank at first takes its kind from its first value, however the rows are batched", () => {
  const blanked = rows.map((row, i) => ({
    ...row,
    a: i < 3 || i % 9 === 0 ? null : row.a,
    device: i < 12 || i % 7 === 0 ? null : row.device,
    day: i < 5 ? null : new Date(1.7e12 + 864e5 * (i % 30)).toISOString(),
  }));
  const options = {
    formula: "y ~ a * device + b + day",
    missing: "zero",
    levels: [0, 1],
    unseenLevels: "average",
  } as const;
  let single = createLearner(options);
  for (const [i, row] of blanked.entries()) {
    single.update(row);
    if (i < 20) single = resumed(single);
    // Whatever a blank column turns out to hold can be predicted meanwhile.
    if (i < 20) expect(loadModel(single).predictProba(blanked[30])).toEqual(single.predictProba(blanked[30]));
  }
  expect(single.toJSON()).toEqual(taught(options, blanked).toJSON());
  const [low, high] = single.predictScores([-1, 1].map((a) => ({ ...blanked[30], a }))) as number[];
  expect(high - low).toBeGreaterThan(0.5);
});

test("a refused batch leaves a blank column blank", () => {
  const learner = taught({ formula: "y ~ g", missing: "zero", levels: [0, 1] }, { y: 0, g: null });
  const before = JSON.stringify(learner);
  expectRefusal(() => learner.update({ y: 2, g: "a" }), "unseen-level", /outcome/);
  expect(JSON.stringify(learner)).toBe(before);
  expect(learner.update({ y: 1, g: 3.5 })).toEqual({ used: 1, dropped: 0 });
});

test("numbers that came as text, or after text, are refused unless they are codes", () => {
  const options = { formula: "y ~ v", model: "binary" } as const;
  const withValues = (valueAt: (i: number) => unknown) => times(40, (i) => ({ y: i % 2, v: valueAt(i) }));
  const oneByOne = (table: object[]): void => {
    const learner = createLearner(options);
    for (const row of table) learner.update(row);
  };
  for (const valueAt of [
    (i: number) => (i / 7).toFixed(3),
    String,
    (i: number) => (i ? i : "n/a"),
    (i: number) => (i ? `2024-01-${10 + (i % 20)}` : "never"),
  ]) {
    expectRefusal(() => taught(options, withValues(valueAt)), "invalid-data", /"v"/);
    expectRefusal(() => oneByOne(withValues(valueAt)), "invalid-data", /"v"/);
  }
  expect(taught({ ...options, factors: ["v"] }, withValues(String)).coefficients).toHaveLength(40);
  expect(taught({ formula: "y ~ factor(v)" }, withValues(String)).coefficients).toHaveLength(40);
  expect(
    taught(
      options,
      withValues((i) => `0${100 + i}`),
    ).coefficients,
  ).toHaveLength(40);
  expect(
    taught(
      options,
      withValues((i) => String(i % 5)),
    ).coefficients,
  ).toHaveLength(5);
});

test("spellings of one level or class are merged, or refused until an option settles them", async () => {
  const formula = "y ~ g";
  const first = [
    { g: "café", y: "Yes" },
    { g: " cafe\u0301", y: "Yes " },
    { g: "tea", y: "no" },
  ];
  expect(taught({ formula }, first).coefficients).toHaveLength(2);
  for (const row of [
    { g: "CAFÉ", y: "no" },
    { g: "tea", y: "yes" },
  ]) {
    expect(() => taught({ formula }, first).update(row)).toThrow(/similarLevels/);
    const merged = taught({ formula, similarLevels: "merge" }, [...first, row]);
    expect([merged.levels.length, merged.coefficients.length]).toEqual([2, 2]);
    expect(taught({ formula, similarLevels: "keep" }, [...first, row]).coefficients.length).toBeGreaterThan(2);
    const later = createLearner(await fit(formula, first, { similarLevels: "merge", l2: 1 }));
    later.update(row);
    expect([later.levels.length, later.coefficients.length]).toEqual([2, 2]);
  }
});

test.each([
  ["Case", "Control"],
  ["ja", "nein"],
  ["b", "a"],
])("the event is %s and not %s, whichever comes first", (event, other) => {
  const named = rows.map((row) => ({ ...row, y: row.y ? event : other }));
  for (const first of [event, other]) {
    const table = [{ ...named[0], y: first }, ...named];
    for (const levels of [undefined, [other, event]])
      expect(taught({ formula: "y ~ a + b", levels }, table).coefficients[0]).toBeGreaterThan(0.4);
  }
});

test("an unseen level gets the average, and codes for missing values are missing", () => {
  const learner = createLearner({ formula: "y ~ a + device", unseenLevels: "average", missingValues: { a: [999] } });
  expect(learner.update([...rows, { ...rows[0], a: 999 }])).toEqual({ used: 400, dropped: 1 });
  const scores = learner.predictScores(rows.map(({ device }) => ({ a: 0, device }))) as number[];
  for (const model of [learner, loadModel(learner)]) {
    expect(model.predictScores({ a: 0, device: "new" })[0]).toBeCloseTo(scores.reduce((a, b) => a + b) / 400, 12);
    expect(model.predict({ a: 999, device: "d0" })).toEqual([null]);
  }
});

test("dates and names mean the same in every form", () => {
  const dated = rows.map((row, i) => ({ y: row.y, at: new Date(1.7e12 + 864e5 * Math.round(10 * row.a) + i) }));
  const learner = taught({ formula: "y ~ at" }, dated);
  const sent = JSON.parse(JSON.stringify(dated.map(({ y, at }) => ({ Y: y, AT: at }))));
  expect(distance(taught({ formula: "y ~ at" }, sent).predictProba(dated), learner.predictProba(sent))).toBe(0);
});
