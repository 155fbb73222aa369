import { expect, test } from "vitest";
import { createLearner, evaluate, fit } from "../../src/index.js";
import { loadModel } from "../../src/predict.js";
import { plotRoc } from "../../src/report.js";

const data = Float32Array.of(1, 0, 2, 1, 3, 0, 4, 1, 5, 0, 6, 1);
const y = ["fail", "pass", "fail", "fail", "pass", "pass"];
const flat = { data, rows: 6, columns: 2 };

/** As in onnxruntime, `data` is a getter of the class. */
class Tensor {
  readonly #values;
  constructor(
    values,
    readonly dims,
    readonly type = "float32",
  ) {
    this.#values = values;
  }
  get data() {
    return this.#values;
  }
}

const x = new Tensor(data, [6, 2]);

test("a tensor serves wherever a flat matrix does", async () => {
  const model = await fit({ x, y });
  expect(model.toJSON()).toEqual((await fit({ x: flat, y })).toJSON());
  expect((await fit(() => [{ x, y }])).coefficients).toEqual(model.coefficients);
  for (const each of [model, loadModel(model.toJSON())]) expect(each.predictProba(x)).toEqual(model.predictProba(flat));
  expect(model.predictInterval(x)).toEqual(model.predictInterval(flat));
  expect(evaluate(model, { x, y })).toEqual(evaluate(model, { x: flat, y }));
  expect(plotRoc(model, { x, y })).toEqual(plotRoc(model, { x: flat, y }));
  const [first, second] = [createLearner(), createLearner()];
  first.update({ x, y });
  for (const [i, label] of y.entries())
    second.update({ x: new Tensor(data.subarray(2 * i, 2 * i + 2), [2]), y: label });
  expect(first.predictProba(x)).toEqual(second.predictProba(flat));
});

test("a lone typed array is one row", async () => {
  const model = await fit({ x, y });
  const row = Float32Array.of(6, 0);
  for (const given of [row, new Tensor(row, [2]), new Tensor(row, [1, 2])]) {
    expect(model.predictProba(given)).toEqual(model.predictProba([[6, 0]]));
    expect(model.predictInterval(given)).toEqual(model.predictInterval([[6, 0]]));
    expect(model.explain(given)).toEqual(model.explain([6, 0]));
  }
  expect(() => model.predict(data)).toThrow(/12 columns; it must have 2/);
});

test.each([
  [new Tensor(data, [1, 6, 2]), /pool the tokens/i],
  [new Tensor([...data], [6, 2]), /must be a Float32Array/],
  [[new Tensor(data.subarray(0, 2), [2])], /array of tensors/],
  [new Tensor(data, [5, 2]), /12 values/],
  [new Tensor(new Uint16Array(12), [6, 2], "float16"), /float16/],
  [new Tensor(new BigInt64Array(12), [6, 2], "int64"), /BigInts/],
])("refuses a tensor that it would misread: %#", async (x, message) => {
  await expect(fit({ x, y })).rejects.toThrow(message);
});
