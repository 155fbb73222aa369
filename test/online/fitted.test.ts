import { expect, test } from "vitest";
import { createLearner, fit } from "../../src/index.js";
import { expectRefusal } from "../design/support.js";
import { lossOf, simulate, tickets } from "./support.js";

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

test("cannot go on from an ordinal fit", async () => {
  const model = await fit(simulate(200, 3, 1).data, { model: "ordinal", order: ["c0", "c1", "c2"] });
  expectRefusal(() => createLearner(model), "invalid-model", /ordinal/);
});
