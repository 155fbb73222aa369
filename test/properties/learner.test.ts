// The changes that must not matter to a fit do not matter to a learner either, but for the order of the rows.
import { describe, expect, test } from "vitest";
import { createLearner } from "../../src/index.js";
import { loadModel } from "../../src/predict.js";
import { expectClose, times } from "../fit/support.js";
import { CHANGES, countedAndRepeated } from "./changes.js";
import { FAMILIES, randomProblem } from "./problems.js";

const SEEDS = Number(process.env.PROPERTY_SEEDS ?? 1);

/** Each names an estimator of `randomProblem`, and adds the learner's own options. */
const SETTINGS = [
  ["maximum likelihood", {}],
  ["ridge", {}],
  ["elastic net", {}],
  ["maximum likelihood", { halfLife: 150 }],
];

/** The predictions of a learner that was saved and resumed between its batches. */
function predictionsOf({ formula, rows, probes, options, nameOf = (name) => name }, settings, levels) {
  const { tolerance, inference, order, ...shared } = options;
  const raw = formula.replace("poly(a, 2)", "poly(a, 2, raw = TRUE)");
  let learner = createLearner({ ...shared, ...settings, formula: raw, levels: order });
  for (const batch of typeof rows === "function" ? rows() : [rows]) {
    learner.update(batch);
    learner = createLearner(JSON.stringify(learner));
  }
  const model = loadModel(JSON.stringify(learner));
  const indices = (levels ?? model.levels).map((level) => model.levels.indexOf(nameOf(level)));
  const predictions =
    indices.length > 0
      ? model.predictProba(probes).flatMap((row) => indices.map((k) => row[k]))
      : model.predict(probes);
  return { levels: model.levels, predictions };
}

describe.each(FAMILIES)("%s", (model) => {
  const cases = SETTINGS.flatMap((setting, k) =>
    times(SEEDS, (run) => [...setting, 1000 * run + 10 * k + FAMILIES.indexOf(model)]),
  );

  test.each(cases)("%s, %j, seed %i", async (estimator, settings, seed) => {
    const problem = randomProblem(model, estimator, seed);
    // An asymmetric link must know from the first row which class is the event.
    if (problem.options.link === "cloglog") problem.options.positive = "yes";
    const wanted = predictionsOf(problem, settings);
    for (const [name, change] of Object.entries(CHANGES)) {
      const changed = name !== "shuffling the rows" && (await change(problem));
      if (!changed) continue;
      const { predictions } = predictionsOf(changed, settings, wanted.levels);
      expect(
        () => expectClose(predictions, wanted.predictions, 1e-6),
        `${problem.formula}, after ${name}`,
      ).not.toThrow();
    }
    const [counted, repeated] = countedAndRepeated(problem).map((one) => predictionsOf(one, settings).predictions);
    expect(counted).toEqual(repeated);
  });
});
