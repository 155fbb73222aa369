import { expect, test } from "vitest";
import { withProblem } from "../../src/api/call.js";
import { averagePrecision } from "../../src/core/metrics.js";
import { crossValidate, fit } from "../../src/index.js";
import { plotPrecisionRecall } from "../../src/report.js";
import { splitsOf } from "../../src/validation/folds.js";
import { draws, expectClose, expectRefusal, simulate, table, times } from "./support.js";

const splits = (data, options) =>
  withProblem([data, options], {
    run: async (problem) =>
      (await splitsOf(problem, [])).map(({ training, test }) => ({
        training: [...training.rows],
        test: [...test.rows],
      })),
    isSingleFit: false,
  });
const data = simulate("binary", 300, 3);
const { below } = draws(5);
const days = times(300, () => below(40));
const dateOf = (day) => new Date(Date.UTC(2024, 0, 1 + day));
const rows = table(data).map((row, i) => ({ ...row, day: dateOf(days[i]).toISOString() }));

test.each([{ folds: 4 }, { holdout: 0.25 }])(
  "%j by time trains on all earlier rows, and keeps ties together",
  async (cv) => {
    const folds = await splits(data, { cv: { ...cv, time: days } });
    expect(folds).toHaveLength(cv.folds ?? 1);
    for (const { training, test } of folds) {
      const tested = test.map((i) => days[i]);
      const [first, last] = [Math.min(...tested), Math.max(...tested)];
      expect(training).toEqual([...days.keys()].filter((i) => days[i] < first));
      expect(test).toEqual([...days.keys()].filter((i) => days[i] >= first && days[i] <= last));
      expect(Math.abs(test.length - (cv.folds ? 60 : 75))).toBeLessThan(10);
    }
  },
);

test("a time that most rows share still leaves every fold some rows", async () => {
  const folds = await splits(data, { cv: { time: times(300, (i) => (i < 240 ? 0 : 1 + (i % 5))) } });
  expect(folds.map(({ test }) => test.length)).toEqual([12, 12, 12, 12, 12]);
});

test("numbers, dates and ISO strings give the same folds, in any order of the rows, and a dot leaves the time out", async () => {
  const options = { l2: 0.01, cv: { time: "day" } };
  const { best } = await crossValidate(data, { l2: 0.01, cv: { time: days } });
  const asDates = rows.map((row) => ({ ...row, day: new Date(row.day) }));
  for (const given of [rows, asDates.toReversed(), () => [rows.slice(0, 100), rows.slice(100)]])
    expect((await crossValidate("y ~ .", given, options)).best.mean).toBeCloseTo(best.mean, 10);
});

test("frequencies are cut as the repeated rows are", async () => {
  const counted = rows.map((row, i) => ({ ...row, n: 1 + (days[i] < 9 ? i % 5 : 0) }));
  const options = { l2: 0.01, cv: { time: "day" } };
  const repeated = await crossValidate(
    "y ~ x1",
    counted.flatMap((row) => times(row.n, () => row)),
    options,
  );
  const weighted = await crossValidate("y ~ x1", counted, { ...options, weights: "n", weightKind: "frequency" });
  expect(weighted.best.mean).toBeCloseTo(repeated.best.mean, 10);
});

test("bad times are refused by row", async () => {
  const withTime = (day) => crossValidate("y ~ x1", rows.with(6, { ...rows[6], day }), { cv: { time: "day" } });
  await expectRefusal(() => withTime(null), "missing-value", /time "day" is missing in row 7/);
  await expectRefusal(() => withTime("last week"), "invalid-data", /"day".*row 7/);
  await expectRefusal(() => withTime(19_000), "invalid-data", /row 7.*a date/);
  await expectRefusal(() => crossValidate(data, { cv: { time: days.with(2, NaN) } }), "missing-value", /row 3/);
  await expectRefusal(() => crossValidate(data, { cv: { time: days.slice(1) } }), "invalid-data", /cv.time has 299/);
  await expectRefusal(() => crossValidate(data, { cv: { time: days.map(() => 1) } }), "invalid-data", /one time/);
  await expectRefusal(() => crossValidate(data, { cv: { time: days, folds: 40 } }), "invalid-data", /only 40/);
  await expectRefusal(() => crossValidate(data, { cv: { time: days, group: days } }), "invalid-option", /not both/);
  await expectRefusal(() => crossValidate("y ~ x1", rows, { cv: { time: "when" } }), "unknown-column", /cv.time/);
});

test("a class that comes late is judged only once a fold has trained on it", async () => {
  const y = data.y.map((value, i) => (i >= 170 && i % 4 === 0 ? "new" : `old ${value}`));
  const cv = { time: times(300, (i) => i) };
  const { predictions, warnings, folds } = await crossValidate({ x: data.x, y }, { l2: 0.01, cv });
  expect([folds, warnings.map(({ code }) => code)]).toEqual([5, ["rare-class"]]);
  expect([172, 173, 204].map((i) => Number.isNaN(predictions[i][0]))).toEqual([true, false, false]);
  const late = (from) => crossValidate({ x: data.x, y: times(300, (i) => i >= from && i % 2 === 0) }, { l2: 0.01, cv });
  expect((await late(120)).folds).toBe(3);
  await expectRefusal(() => late(280), "invalid-data", /Only the latest rows have true/);
});

test.each([
  ["binary", { positive: 0, l2: 0.01 }],
  ["multinomial", { l1: "auto" }],
  ["ordinal", { l2: "auto" }],
  ["linear", { l2: "auto" }],
])("a %s row's prediction is that of a fit to the other folds", async (model, settings) => {
  const { x, y } = simulate(model, 120, 3);
  x[4][1] = NaN;
  const usable = [...x.keys()].filter((i) => i !== 4);
  const options = { model, ...settings, cv: { folds: 3 } };
  const { predictions, best, levels } = await crossValidate({ x, y }, options);
  expect(predictions).toHaveLength(120);
  expect([predictions[4]].flat()).toEqual(times(levels.length || 1, () => NaN));
  for (const { training, test } of await splits({ x: usable.map((i) => x[i]), y: usable.map((i) => y[i]) }, options)) {
    const some = (values, indices) => indices.map((k) => values[usable[k]]);
    const fitted = await fit(
      { x: some(x, training), y: some(y, training) },
      { model, ...settings, l1: best.l1, l2: best.l2 },
    );
    const wanted = model === "linear" ? fitted.predict(some(x, test)) : fitted.predictProba(some(x, test));
    expectClose(some(predictions, test).flat(), wanted.flat(), 1e-7);
  }
});

test("average precision has scikit-learn's value, with ties and weights", () => {
  const keys = Float64Array.of(0.9, 0.8, 0.8, 0.4, 0.3, 0.3);
  const outcomes = [1, 0, 1, 1, 0, 1];
  expect(averagePrecision({ outcomes }, 1, keys)).toBeCloseTo((1 + 2 / 3 + 3 / 4 + 4 / 6) / 4, 14);
  const weights = Float64Array.of(1, 3, 1, 2, 1, 1);
  expect(averagePrecision({ outcomes, weights }, 1, keys)).toBeCloseTo((1 + 2 / 5 + (2 * 4) / 7 + 5 / 9) / 5, 14);
});

test("as a metric it is the event's, and the highest is the best", async () => {
  const options = { positive: 0, l1: "auto", cv: { holdout: 0.3, metric: "averagePrecision" } };
  const { best, candidates, predictions } = await crossValidate(data, options);
  expect(best.mean).toBe(Math.max(...candidates.map(({ mean }) => mean)));
  const held = [...data.y.keys()].filter((i) => !Number.isNaN(predictions[i][0]));
  const keys = Float64Array.from(held, (i) => predictions[i][0]);
  expect(averagePrecision({ outcomes: held.map((i) => data.y[i]) }, 0, keys)).toBeCloseTo(best.mean, 2);
});

test("the plot gives the average precision, and marks thresholds", async () => {
  const model = await fit(data);
  const keys = Float64Array.from(model.predictScores(data.x));
  const svg = plotPrecisionRecall(model, data);
  expect(svg).toContain(`Average precision ${averagePrecision({ outcomes: data.y }, 1, keys).toFixed(3)}`);
  expect(svg).toMatch(/>0\.5<\/text>/);
  await expectRefusal(
    () => plotPrecisionRecall(model, { x: data.x, y: data.y.map(() => 0) }),
    "invalid-data",
    /No row has the event/,
  );
});
