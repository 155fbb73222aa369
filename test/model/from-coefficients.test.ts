import { expect, test } from "vitest";
import { createLearner, evaluate, fit, fromCoefficients, loadModel } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";

test("takes a binary model in scikit-learn's shapes, whose event is the last level", () => {
  const model = fromCoefficients({
    levels: ["Case", "Control"],
    intercepts: [-3],
    coefficients: [[1, 0.5]],
    names: ["a", "b"],
  });
  const expected = [[1 / (1 + Math.E), 1 / (1 + 1 / Math.E)].map((value) => expect.closeTo(value, 14))];
  for (const each of [model, loadModel(JSON.stringify(model)), loadScorer(JSON.stringify(model))]) {
    expect(each.predictProba([{ b: 2, a: 3 }])).toEqual(expected);
    expect(each.predictProba([[3, 2]])).toEqual(expected);
    expect(each.explain([3, 2])).toEqual(each.explain({ a: 3, b: 2 }));
  }
  expect(model.summary()).toMatchObject({
    status: "given",
    coefficients: [{}, { term: "a", oddsRatio: expect.closeTo(Math.E) }, {}],
  });
  expect(String(model)).toContain("not fitted");
  expect(evaluate(model, [{ a: 9, b: 0, y: "Control" }]).errorRate).toBe(0);
});

test.each([
  { model: "multinomial", l2: 0.1 },
  { model: "ordinal", link: "probit" },
  { model: "poisson" },
  { model: "linear" },
])("a fit's own numbers give its predictions: %j", async (options) => {
  const iris = (await readTable("examples/iris.csv")).toRows().map(Object.values);
  const [x, y] = [iris.map((row) => row.slice(0, 2)), iris.map((_, i) => Math.floor(i / 50))];
  const fitted = await fit({ x, y }, options);
  const { levels, intercepts, coefficients } = fitted;
  const model = loadModel(
    fromCoefficients({ model: options.model, link: options.link, levels, intercepts, coefficients }).toJSON(),
  );
  expect(model.predictScores(x)).toEqual(fitted.predictScores(x));
  expect(model.predict(x)).toEqual(fitted.predict(x));
  expect(String(model)).not.toContain("NaN");
});

test.each([
  [{ levels: ["a", "b", "c"], intercepts: [0, 1, 2], coefficients: [[1], [2]] }, "coefficients"],
  [{ levels: ["a", "b", "c"], intercepts: [0, 1], coefficients: [[1], [2], [3]] }, "intercepts"],
  [{ levels: ["a", "b", "c"], intercepts: [0, 1, 2], coefficients: [[1], [2, 3], [3]] }, "coefficients"],
  [{ model: "ordinal", levels: [1, 2, 3], intercepts: [1, 0], coefficients: [1] }, "intercepts"],
  [{ model: "binary", levels: [1, 2, 3], intercepts: 0, coefficients: [1] }, "levels"],
  [{ model: "binary", levels: [1, 1], intercepts: 0, coefficients: [1] }, "levels"],
  [{ model: "binary", intercepts: 0, coefficients: [1, NaN] }, "coefficients"],
  [{ model: "binary", intercepts: 0, coefficients: [1], names: ["a", "b"] }, "names"],
  [{ model: "binary", coefficients: [1] }, "intercepts"],
  [{ model: "linear", link: "probit", intercepts: 0, coefficients: [1] }, "link"],
  [{ intercepts: 0, coefficients: [1] }, "model"],
])("refuses %j, naming %s", (given, option) => {
  expect(() => fromCoefficients(given)).toThrow(expect.objectContaining({ code: "invalid-option", option }));
});

test("what needs a fit is refused", () => {
  const model = fromCoefficients({ model: "binary", intercepts: 0, coefficients: [1] });
  expect(() => model.predictInterval([[1]])).toThrow(/given coefficients/);
  expect(() => createLearner(model)).toThrow(/given coefficients/);
});
