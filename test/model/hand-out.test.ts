import { expect, test } from "vitest";
import { createLearner, fit } from "../../src/index.js";
import { loadModel } from "../../src/predict.js";
import { simulate, table } from "../fit/support.js";

/** Overwrites all that can be reached from a value and is not frozen. */
function spoil(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  for (const [key, part] of Object.entries(value)) {
    spoil(part);
    if (!Object.isFrozen(value)) value[key] = 7;
  }
}

test("nothing that a model or a learner hands out, or was given, can change it", async () => {
  const rows = table(simulate("binary", 60, 2)).map((row, i) => ({ ...row, g: "abc"[i % 3] }));
  const options = { trace: "epoch", order: [0, 1], missingValues: { x1: [9] }, labels: { g: { a: "first" } } };
  const model = await fit("y ~ .", rows, options);
  const learner = createLearner({ formula: "y ~ ." });
  learner.update(rows);
  for (const one of [model, loadModel(JSON.stringify(model)), learner]) {
    const handedOut = () => [
      one.levels,
      one.coefficients,
      one.intercepts,
      one.trace,
      one.summary?.(),
      one.covariance?.(),
      one.toJSON?.(),
    ];
    const state = () => JSON.stringify([handedOut(), one.predict(rows), one.predictProba(rows)]);
    const before = state();
    spoil([handedOut(), options]);
    expect(state()).toBe(before);
  }
  expect(Object.keys(model)).toEqual([]);
});

test("many coefficients are not copied for each look at one, and still cannot be changed", async () => {
  const data = simulate("binary", 10, 5000);
  const model = await fit(data, { l2: 1 });
  const [before, scores] = [[...model.coefficients], model.predictScores(data.x)];
  expect(model.coefficients).toBe(model.coefficients);
  model.coefficients.sort();
  expect([[...model.coefficients], model.predictScores(data.x)]).toEqual([before, scores]);
});
