// One pass of the learner, against the batch fit of the same rows.
import { expect, test } from "vitest";
import { createLearner, evaluate, fit } from "../../src/index.js";
import { expectClose, inRawUnits, type Rows, simulate } from "./support.js";

test.each(["binary", "multinomial"] as const)("%s: 100,000 rows come within 0.005 of the log loss", async (model) => {
  const [training, held] = [simulate(model, 100_000, 10), simulate(model, 10_000, 10, { seed: 2 })];
  for (const units of [(data: Rows) => data, inRawUnits]) {
    const [rows, others] = [units(training), units(held)];
    const learner = createLearner({ model });
    learner.update(rows);
    expectClose([evaluate(learner, others).logLoss], [evaluate(await fit(rows, { model }), others).logLoss], 0.005);
  }
});

test.each(["binary", "linear"] as const)("%s: an offset is taken as it is", async (model) => {
  const { x, y } = simulate(model, 20_000, 2);
  const data = { x, y, offset: x.map(([a]) => 2 + a) };
  const learner = createLearner({ model });
  learner.update(data);
  const batch = await fit(data, { model });
  expectClose([...learner.intercepts, ...learner.coefficients], [...batch.intercepts, ...batch.coefficients], 0.05);
});

test.each(["binary", "multinomial"] as const)("%s: class weights act as in a fit", async (model) => {
  const data = simulate(model, 20_000, 2);
  const options = { model, classWeights: { 1: 4 } };
  const learner = createLearner(options);
  learner.update(data);
  const weighted = { ...data, weights: data.y.map((y) => (y === 1 ? 4 : 1)) };
  expectClose([evaluate(learner, weighted).logLoss], [(await fit(data, options)).summary().objective], 0.005);
});

test("one row of a new class leaves a fitted model's predictions nearly as they were", async () => {
  const data = simulate("multinomial", 600, 4);
  const model = await fit(data, { model: "multinomial" });
  const learner = createLearner(model);
  learner.update({ x: [data.x[0]], y: [7] });
  expect(evaluate(learner, data).logLoss).toBeLessThan(evaluate(model, data).logLoss + 0.05);
});

test("a class that comes late is learnt", async () => {
  const { x, y } = simulate("multinomial", 30_000, 6);
  const early = y.slice(0, 10_000).flatMap((level, i) => (level < 2 ? [i] : []));
  const late = { x: x.slice(10_000), y: y.slice(10_000) };
  const learner = createLearner({ model: "multinomial" });
  learner.update({ x: early.map((i) => x[i]), y: early.map((i) => y[i]) });
  learner.update(late);
  expect(evaluate(learner, late).logLoss).toBeLessThan(
    evaluate(await fit(late, { model: "multinomial" }), late).logLoss + 0.01,
  );
});
