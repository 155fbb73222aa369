// One pass of the learner, against the batch fit of the same rows.
import { test } from "vitest";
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
