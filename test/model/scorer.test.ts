import { expect, test } from "vitest";
import { modelFrame } from "../../src/design/model-frame.js";
import { Scorer } from "../../src/model/scorer.js";
import { expectClose, expectRefusal, rowsOf } from "../design/support.js";
import { formulaParameters, parameters, table } from "./support.js";

const binary = new Scorer(parameters());
const x = [
  [1, 0],
  [0, 2],
];

test("every input shape gives the same scores", () => {
  const shapes = [
    x,
    x.map((row) => Float32Array.from(row)),
    { data: Float64Array.from(x.flat()), rows: 2, columns: 2 },
    { data: [1, 1.5, 0.5], indices: [0, 1, 1], indptr: [0, 1, 3], rows: 2, columns: 2 },
    { x2: [0, 2], x1: [1, 0] },
    x.map(([x1, x2]) => ({ x1, x2 })),
  ];
  for (const shape of shapes) expect(binary.predictScores(shape)).toEqual([2.5, -1.5]);
  expect(binary.predict({ x1: 1, x2: 0 })).toEqual(["yes"]);
  expect(binary.predict([])).toEqual([]);
});

test("the event may be the first level, and wins above the threshold", () => {
  const flipped = new Scorer(parameters({ event: 0 }));
  expect(flipped.predict(x)).toEqual(["no", "yes"]);
  expect(flipped.predictProba(x)[0]).toEqual(binary.predictProba(x)[0].reverse());
  expect(binary.predict([[0, 0.5]])).toEqual(["no"]);
  expect(binary.predict(x, { threshold: 0.1 })).toEqual(["yes", "yes"]);
});

test("scores multinomial, ordinal and linear models", () => {
  const levels = [1, 2, 3];
  const coefficients = Float64Array.of(0, 0, 1, 0, 0, 1);
  const softmax = new Scorer(
    parameters({ model: "multinomial", levels, intercepts: new Float64Array(3), coefficients }),
  );
  expect(softmax.predictScores(x)[1]).toEqual([0, 0, 2]);
  expect(softmax.predict(x)).toEqual([2, 3]);
  expect(softmax.predictProba([[1e6, 0]], { flat: true })).toEqual(Float64Array.of(0, 1, 0));
  const ordinal = new Scorer(parameters({ model: "ordinal", levels, intercepts: Float64Array.of(0, Math.log(3)) }));
  expect(ordinal.predictScores(x)).toEqual([2, -2]);
  expectClose(ordinal.predictProba([[0, 0]])[0], [0.5, 0.25, 0.25]);
  const linear = new Scorer(parameters({ model: "linear", levels: [] }));
  expect(linear.predict([x[0], [null, 1]])).toEqual([2.5, NaN]);
  expectRefusal(() => linear.predictProba(x), "invalid-option", /predict/);
});

test("a missing predictor gives no prediction, unless the model fills with zeros", () => {
  const flat = { data: Float64Array.of(NaN, 2), rows: 1, columns: 2 };
  expect(binary.predict(flat)).toEqual([null]);
  expect(binary.predictProba(flat)).toEqual([[NaN, NaN]]);
  expect(new Scorer(parameters({ fillsZeros: true })).predictScores(flat)).toEqual([-1.5]);
  expect(flat.data[0]).toBeNaN();
});

test("refuses bad rows and options", () => {
  expectRefusal(() => binary.predict([[1, 2, 3]]), "invalid-data", /3 columns.*2/);
  expectRefusal(() => binary.predict([[1, Infinity]]), "invalid-data", /Row 1, column x2/);
  expectRefusal(() => binary.predict({ x1: [1] }), "unknown-column", /"x2"/);
  for (const options of [{ flat: true }, { threshold: 2 }, { unseenLevels: "skip" }, { offset: [0, 0] }]) {
    expectRefusal(() => binary.predict(x, options as never), "invalid-option", RegExp(Object.keys(options)[0]));
  }
  const shifted = new Scorer(parameters({ needsOffset: true }));
  expectRefusal(() => shifted.predict(x), "invalid-option", /offset/);
  expect(shifted.predictScores(x, { offset: [1, 2] })).toEqual([3.5, 0.5]);
});

test("scores a table as the fit encodes it", () => {
  const { formula, ...own } = formulaParameters();
  const frame = modelFrame(formula, table, {});
  const wanted = rowsOf(frame.learn().matrix).map((row, i) =>
    row.reduce((sum, value, j) => sum + value * own.coefficients[j], 0.5 + (frame.offsets?.[i] ?? 0)),
  );
  expectClose(new Scorer(own).predictScores(table, { flat: true }), wanted);
});

test("an unseen level throws, is missing, or gets the mean effect", () => {
  const scorer = new Scorer(formulaParameters());
  const row = { city: "Pune", x: 2, note: "unknown words" };
  expectRefusal(() => scorer.predict([row]), "unseen-level", /"city".*"Pune".*"Lima", "Oslo"/);
  expect(scorer.predict([row], { unseenLevels: "missing" })).toEqual([null]);
  const [lima, oslo] = scorer.predictScores(["Lima", "Oslo"].map((city) => ({ ...row, city }))) as number[];
  expectClose(scorer.predictScores([row], { unseenLevels: "average", flat: true }), [(lima + oslo) / 2]);
});
