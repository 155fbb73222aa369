// Faults that users of other regression tools have met.
import { expect, test } from "vitest";
import { fit, loadModel } from "../../src/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";
import { errorsOf, expectClose, expectRefusal, simulate, times, total, warningOf } from "./support.js";

const column = (values: number[]): number[][] => values.map((value) => [value]);
const x = [0, 0, 0, 0, 1, 1, 1, 1];
const y = [1, 0, 0, 0, 1, 1, 1, 0];

test("a one-sided level is named, and only it loses its Wald numbers", async () => {
  const model = await fit("y ~ g", { g: [..."aaaabbbbccc"], y: [...y, 1, 1, 1] });
  const { status, separated, coefficients } = model.summary();
  expect({ status, separated }).toEqual({ status: "separated", separated: ["g[c]"] });
  expect(Object.keys(coefficients[2])).toEqual(["term", "estimate"]);
  expectClose([coefficients[1].estimate, coefficients[1].se], [Math.log(9), Math.sqrt(8 / 3)], 1e-8);
  expect(warningOf(model, "separation")).toMatch(/g.* = .*c.*l2/);
});

test("a formula and a matrix agree on the event, and print it", async () => {
  const flags = y.map(Boolean);
  for (const model of [await fit("y ~ x", { x, y: flags }), await fit({ x: column(x), y: flags })]) {
    expectClose(model.coefficients, [Math.log(9)], 1e-10);
    expect(String(model)).toMatch(/y = "?true/);
  }
});

test.each([
  [-1, 1],
  ["07", "7"],
  [false, true],
])("the labels %j and %j come back as they were", async (low, high) => {
  const model = await fit({ x: column(x), y: y.map((value) => (value ? high : low)) });
  expect(model.predict([[0], [1]])).toEqual([low, high]);
  expectClose(model.predictProba([[0]])[0], [0.75, 0.25], 1e-10);
});

test("three whole values need a model", () =>
  expectRefusal(() => fit({ x: column([1, 2, 3, 4]), y: [0, 2, 5, 2] }), "ambiguous-model", /multinomial.*ordinal/));

test("ordinal text is never sorted by its spelling", async () => {
  const order = ["never", "sometimes", "often"];
  const data = { x: column(x), y: x.map((_, i) => order[i % 3]) };
  await expectRefusal(() => fit(data, { model: "ordinal" }), "invalid-option", /order/);
  expect((await fit(data, { model: "ordinal", order })).levels).toEqual(order);
});

test("an ordinal model has PLUM's signs, and prints its equation", async () => {
  const model = await fit("y ~ x", { x, y: [1, 1, 2, 3, 1, 2, 3, 3] }, { model: "ordinal" });
  expectClose([...model.intercepts, ...model.coefficients], [0, Math.log(3), Math.log(3)], 1e-10);
  expect(String(model)).toMatch(/P\(y (<=|≤)/);
});

test("there is no penalty unless one is asked for", async () => {
  expectClose((await fit({ x: column(x), y })).coefficients, [Math.log(9)], 1e-10);
  expect((await fit({ x: column(x), y }, { l2: 0.1 })).coefficients[0]).toBeLessThan(1);
});

test("more columns than rows need a penalty", () =>
  expectRefusal(() => fit({ x: simulate("binary", 4, 9).x, y: [0, 1, 0, 1] }), "too-many-columns", /l2/));

test("a column in other units is aliased, and the rest match the fit without it", async () => {
  const data = simulate("binary", 60, 2);
  const rows = data.x.map(([cm, z], i) => ({ cm, mm: 10 * cm, z, y: data.y[i] }));
  const [both, one] = [await fit("y ~ cm + mm + z", rows), await fit("y ~ cm + z", rows)];
  expect(both.summary().aliased).toEqual(["mm"]);
  expectClose(both.coefficients, [one.coefficients[0], 0, one.coefficients[1]], 1e-9);
  expectClose(errorsOf(both), errorsOf(one), 1e-9);
});

test("missing values are dropped and counted, and are zeros only on request", async () => {
  const holed = { x: column([...x, null, NaN] as number[]), y: [...y, 1, 1] };
  const [dropped, filled] = [await fit(holed), await fit(holed, { missing: "zero" })];
  expect(dropped.summary().cases).toEqual({ used: 8, dropped: 2 });
  expect(filled.summary().cases).toEqual({ used: 10, dropped: 0, filled: 2 });
  expectClose([...dropped.coefficients, ...filled.coefficients], [Math.log(9), Math.log(3)], 1e-10);
});

test("typed rows serve as well as plain ones", async () => {
  expectClose((await fit({ x: x.map((value) => Float32Array.of(value)), y })).coefficients, [Math.log(9)], 1e-7);
});

test("an unseen level is refused with its column and the known levels", async () => {
  const model = await fit("y ~ city", { city: x.map((value) => (value ? "Oslo" : "Lima")), y });
  await expectRefusal(() => model.predict([{ city: "Pune" }]), "unseen-level", /(?=.*city)(?=.*Pune).*Lima.*Oslo/);
});

test.each([{}, { l1: 0.01, standardize: true }, { solver: "sgd", epochs: 2 }, { classWeights: "balanced" }] as const)(
  "no input is changed by %j",
  async (options) => {
    const data = {
      x: { data: Float64Array.from(x), rows: 8, columns: 1 },
      y: Uint8Array.from(y),
      weights: Float64Array.from(x, (_, i) => 10 + i),
      offset: Float64Array.from(x, (_, i) => i / 10),
    };
    const before = structuredClone(data);
    const first = await fit(data, { ...options, positive: 0 });
    expect(data).toEqual(before);
    expect((await fit(data, { ...options, positive: 0 })).toJSON()).toEqual(first.toJSON());
  },
);

test("cross-validation keeps a class of one row, warns of it, and repeats itself", async () => {
  const data = { x: simulate("binary", 25, 2).x, y: times(25, (i) => "abc"[Math.floor(i / 12)]) };
  const model = await fit(data, { l2: "auto", seed: 3 });
  expect(model.levels).toEqual(["a", "b", "c"]);
  expect(warningOf(model, "rare-class")).toContain('"c"');
  expect((await fit(data, { l2: "auto", seed: 3 })).toJSON()).toEqual(model.toJSON());
});

test.each(["binary", "multinomial", "ordinal"] as const)("%s probabilities survive extreme rows", async (model) => {
  const fitted = await fit(simulate(model, 80, 1), { model });
  expectClose(fitted.predictProba(column([1e6, -1e6, 1e300])).map(total), [1, 1, 1], 1e-15);
});

test("identical rows with opposite labels converge to one half", async () => {
  const model = await fit({ x: column([3, 3, 3, 3]), y: [0, 1, 0, 1] });
  expect(model.summary().status).toBe("converged");
  expect(model.predictProba([[3]])).toEqual([[0.5, 0.5]]);
});

test("a saved model keeps labels, types and probabilities", async () => {
  const model = await fit({ x: column(x), y: y.map(Boolean) }, { positive: false });
  for (const loaded of [loadModel(JSON.stringify(model)), loadScorer(JSON.stringify(model))]) {
    expect(loaded.levels).toEqual([false, true]);
    expect(loaded.predict(column(x))).toEqual(x.map(Boolean));
    expect(loaded.predictProba(column(x))).toEqual(model.predictProba(column(x)));
  }
});
