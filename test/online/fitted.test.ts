import { describe, expect, test } from "vitest";
import { createLearner, fit } from "../../src/index.js";
import { expectRefusal } from "../design/support.js";
import { draws, sparse, times } from "../fit/support.js";
import {
  distance,
  FAMILY_KEYS,
  fitOptionsOf,
  fittedValues,
  lossOf,
  meanLoss,
  resumed,
  simulate,
  tickets,
  visits,
} from "./support.js";

test.each([
  [2, {}],
  [2, { link: "cloglog", positive: "c0" }],
  [2, { l2: 0.01, standardize: true }],
  [3, {}],
  [0, {}],
] as const)("goes on from a fit with %i classes and %j without harming it", async (classes, options) => {
  const model = await fit(simulate(2000, classes, 1).data, options);
  const held = simulate(3000, classes, 2).data;
  const { x, y } = simulate(3000, classes, 3).data;
  const learner = createLearner(JSON.stringify(model));
  expect(learner.predictScores(x)).toEqual(model.predictScores(x));
  const before = lossOf(model, held);
  for (const [from, to] of [
    [0, 2],
    [2, 20],
    [20, 3000],
  ]) {
    learner.update({ x: x.slice(from, to), y: y.slice(from, to) });
    expect(lossOf(learner, held) / before).toBeLessThan(1.01);
  }
});

test("goes on from a formula's fit, which stays as it was", async () => {
  const rows = tickets(600);
  const model = await fit("queue ~ text(body) + plan + poly(age, 2)", rows.slice(0, 200), { l2: 0.001 });
  const saved = JSON.stringify(model);
  const learner = createLearner(model);
  learner.update(rows.slice(200, 400));
  const again = createLearner(JSON.stringify(learner));
  for (const one of [learner, again]) one.update(rows.slice(400));
  expect(again.toJSON()).toEqual(learner.toJSON());
  expect(learner.predict(rows).filter((queue, i) => queue !== rows[i].queue).length).toBeLessThan(15);
  expect(JSON.stringify(model)).toBe(saved);
});

describe.each(FAMILY_KEYS)("%s", (family) => {
  const formula = "y ~ a + b + when + device + page";
  const stream = (rows: number, first: number, pages: number) =>
    visits(family, rows, 1 + first, pages).map((row, i) => ({ ...row, when: new Date(1.7e12 + (first + i) * 6e4) }));

  test.each([
    ["its covariance", 5, {}],
    ["only its coefficients", 5, { inference: "none" }],
    ["a ridge and many levels", 90, { l2: 1e-3, standardize: true }],
    ["a lasso", 90, { l1: 2e-3, standardize: true }],
  ] as const)("a model with %s is unharmed by rows from a moment in time", async (_, pages, options) => {
    const history = stream(6000, 0, pages);
    const model = await fit(formula, history, { ...fitOptionsOf(family), ...options });
    let learner = createLearner(JSON.stringify(model));
    expect(fittedValues(resumed(learner), history)).toEqual(fittedValues(model, history));
    const held = [stream(2000, 1, pages), stream(2000, 7000, pages)];
    const later = stream(600, 6000, pages);
    for (const [from, to] of [
      [0, 3],
      [3, 60],
      [60, 600],
    ]) {
      learner.update(later.slice(from, to));
      for (const rows of held) expect(meanLoss(learner, rows) / meanLoss(model, rows)).toBeLessThan(1.004);
      learner = resumed(learner);
    }
    const whole = createLearner(model);
    whole.update(later);
    expect(whole.toJSON()).toEqual(learner.toJSON());
  });

  test.each([{}, { l2: 0.01 }])("going on comes close to a fit of all the rows: %j", async (penalty) => {
    const rows = visits(family, 6000);
    const fitTo = (count: number) =>
      fit("y ~ a + b + device + page", rows.slice(0, count), { ...fitOptionsOf(family), ...penalty });
    const [early, all] = [await fitTo(1000), fittedValues(await fitTo(6000), rows)];
    const learner = createLearner(early);
    learner.update(rows.slice(1000));
    expect(distance(fittedValues(learner, rows), all)).toBeLessThan(0.25 * distance(fittedValues(early, rows), all));
  });
});

test("with its covariance, going on from least squares is the fit of all the rows", async () => {
  const rows = visits("linear", 4000).sort((one, other) => one.a - other.a);
  const [early, all] = await Promise.all([3000, 4000].map((count) => fit("y ~ a + b * device", rows.slice(0, count))));
  const learner = createLearner(early);
  learner.update(rows.slice(3000));
  expect(distance(learner.predict(rows), all.predict(rows))).toBeLessThan(2e-3);
});

test("a sparse model is unharmed, and learns a column that it never saw", async () => {
  const { below, normal } = draws(1);
  const draw = (rows: number, hasNew = false) => {
    const x = times(rows, () => times(101, (j) => Number(j < 100 ? below(20) === 0 : hasNew && below(2))));
    return {
      x: sparse(x),
      y: x.map((row) =>
        Number(row.reduce((eta, value, j) => eta + value * (j < 100 ? Math.sin(j) : 2), 1.7 * normal()) > 0),
      ),
    };
  };
  const [model, held] = [await fit(draw(20_000), { l2: 1e-4 }), draw(5000)];
  const learner = createLearner(model);
  for (const rows of [5, 500]) {
    learner.update(draw(rows));
    expect(meanLoss(learner, held) - meanLoss(model, held)).toBeLessThan(0.001);
  }
  learner.update(draw(1000, true));
  expect(Math.abs(learner.coefficients[100] - 2)).toBeLessThan(0.5);
});

test("a new level starts at the average, whichever level is the reference", async () => {
  const rows = visits("binary", 3000);
  const newcomer = { a: 1, device: "d7", y: 1 };
  const [first, last] = await Promise.all(
    (["first", "last"] as const).map(async (reference) => {
      const model = await fit("y ~ a * device", rows, { reference });
      const learner = createLearner(model, { weights: "w" });
      learner.update({ ...newcomer, w: 1e-9 });
      expect(
        distance(learner.predictProba(newcomer), model.predictProba(newcomer, { unseenLevels: "average" })),
      ).toBeLessThan(1e-3);
      learner.update(times(30, (i) => ({ ...newcomer, y: Number(i % 10 > 0), w: 1 })));
      return learner.predictProba(newcomer)[0][1];
    }),
  );
  expect(Math.abs(first - last)).toBeLessThan(1e-3);
  expect(Math.abs(first - 0.9)).toBeLessThan(0.05);
});

test("options may follow a model, but none that its coefficients rest on", async () => {
  const rows = visits("binary", 500).map((row) => ({ ...row, y: ["no", "yes"][row.y] }));
  const model = await fit("y ~ a + device", rows);
  const options = { levels: ["yes", "no", "maybe"], unseenLevels: "average", link: "logit", intercept: true } as const;
  const learner = resumed(createLearner(model, options));
  expect(learner.levels).toEqual(options.levels);
  const row = { a: 1, device: "d9" };
  expect(
    distance(learner.predictProba(row), [...model.predictProba(row, { unseenLevels: "average" })[0].reverse(), 0]),
  ).toBeLessThan(0.005);
  for (const later of [
    { formula: "y ~ a" },
    { model: "linear" },
    { link: "probit" },
    { intercept: false },
    { positive: "no" },
    { standardize: true },
    { levels: ["no", "never"] },
  ] as const)
    expectRefusal(() => createLearner(model, later), "invalid-option", RegExp(Object.keys(later)[0]));
});

test("cannot go on from nominal or scale terms", async () => {
  const model = await fit("y ~ a + b", visits("ordinal", 500), { model: "ordinal", scale: "b" });
  expectRefusal(() => createLearner(model), "invalid-model", /scale/);
});

test("learns only from the rows in a fit's subset", async () => {
  const { normal } = draws(3);
  const rows = times(200, (i) => ({ x: normal(), y: Number(normal() > 0), site: i % 2 ? "a" : "b" }));
  const model = await fit("y ~ x", rows, { subset: "site == 'a'" });
  const [mixed, inside] = [resumed(createLearner(model)), createLearner(model)];
  expect(mixed.update(rows[0])).toEqual({ used: 0, dropped: 0 });
  expect(mixed.update(rows)).toEqual({ used: 100, dropped: 0 });
  inside.update(rows.filter(({ site }) => site === "a").map(({ x, y }) => ({ x, y })));
  expect(mixed.predictScores(rows)).toEqual(inside.predictScores(rows));
  expect(resumed(mixed).update(rows).used).toBe(100);
});
