import { describe, expect, test } from "vitest";
import { type Arrays, crossValidate, type FitOptions, fit, fitPath } from "../../src/index.js";
import { expectClose, expectRefusal, numbersOf, simulate, sparse } from "./support.js";

const good = simulate("binary", 40, 2);
const withRow = (row: unknown) => ({ ...good, x: good.x.with(4, row as number[]) });
const withValue = (key: string, value: unknown) => ({ ...good, [key]: good.y.map(() => 1).with(4, value as number) });
const csr = sparse(good.x);

const ROUTES: FitOptions[] = [
  {},
  { l2: 0.1 },
  { l1: 0.01, standardize: true },
  { l2: "auto" },
  { l1: "auto", cv: { metric: "auc" } },
  { solver: "gd" },
  { solver: "sgd", rate: 0.01, epochs: 3, l2: 0.1 },
];

describe.each(ROUTES)("with %j", (options) => {
  test.each([
    ["a ragged row", withRow([1]), /[Rr]ow 5.*2/],
    ["a missing row", withRow(null), /[Rr]ow 5/],
    ["an infinite value", withRow([1, Infinity]), /(?=.*[Rr]ow 5).*2/],
    ["a text among numbers", withRow([1, "2.5"]), /(?=.*[Rr]ow 5).*"2.5"/],
    ["an infinite sparse value", { ...good, x: { ...csr, data: csr.data.with(8, -Infinity) } }, /[Rr]ow 5/],
  ])("%s is refused by its place", (_, data, message) =>
    expectRefusal(() => fit(data, options), "invalid-data", message),
  );

  test("a row with a missing value is dropped", async () => {
    const model = await fit(withRow([1, NaN]), options);
    const without = await fit({ x: good.x.toSpliced(4, 1), y: good.y.toSpliced(4, 1) }, options);
    expect(model.summary().cases).toEqual({ used: 39, dropped: 1 });
    expectClose(numbersOf(model), numbersOf(without), 1e-12);
  });
});

test.each([
  ["one class", { ...good, y: good.y.map(() => 1) }, /two classes/],
  ["no rows", { x: [], y: [] }, /no rows/],
  ["a short outcome", { ...good, y: [0, 1] }, /2 values.*40 rows/],
  ["labels of two types", { ...good, y: good.y.with(4, "1" as never) }, /row 5/],
  ["a negative weight", withValue("weights", -3), /row 5 is -3/],
  ["a text weight", withValue("weights", "2"), /row 5/],
  ["weights of 0 only", { ...good, weights: good.y.map(() => 0) }, /weight of 0/],
  ["an infinite offset", withValue("offset", Infinity), /row 5/],
  ["an option among the data", { ...good, l2: 1 }, /"l2"/],
  ["no data", undefined, /x, y/],
  ["a flat matrix of the wrong size", { ...good, x: { data: new Float64Array(79), rows: 40, columns: 2 } }, /79/],
  ["an index past the columns", { ...good, x: { ...csr, indices: csr.indices.with(3, 2) } }, /ind/],
  ["a falling indptr", { ...good, x: { ...csr, indptr: csr.indptr.with(3, 0) } }, /indptr/],
])("%s is refused", (_, data, message) => expectRefusal(() => fit(data as Arrays), "invalid-data", message));

test.each([
  [{ lambda: 1 }, /lambda/],
  [{ tolerence: 1 }, /tolerance/],
  [{ l2: -1 }, /l2/],
  [{ l1: NaN }, /l1/],
  [{ rate: 0.1 }, /rate.*sgd/],
  [{ solver: "gd", batchSize: 2 }, /batchSize/],
  [{ solver: "gd", init: [1] }, /init.*3/],
  [{ positive: 7 }, /positive.*7/],
  [{ classWeights: { 7: 2 } }, /classWeights/],
  [{ cv: { folds: 3 } }, /cv/],
  [{ weights: "w" }, /weights/],
  [{ model: "linear", link: "probit" }, /link/],
  [{ model: "ordinal", intercept: false }, /thresholds/],
])("the options %j are refused", (options, message) =>
  expectRefusal(() => fit(good, options as FitOptions), "invalid-option", message),
);

test("a path takes the options of the cross-validation that goes with it", async () => {
  expect((await fitPath(good, { l1: "auto", cv: { folds: 3, grid: 4 } })).models).toHaveLength(4);
});

test("a missing value is refused on request, by every entry", async () => {
  for (const entry of [fit, fitPath, crossValidate] as ((data: Arrays, options: FitOptions) => unknown)[])
    await expectRefusal(() => entry(withRow([1, null]), { missing: "error" }), "missing-value", /Row 5.*x2/);
});

test("an empty table is refused", () => expectRefusal(() => fit("y ~ x", { x: [], y: [] }), "invalid-data", /row/));

test("too many coefficients are refused before any is allocated", () => {
  const x = { data: [1, 1], indices: [0, 1], indptr: [0, 1, 2], rows: 2, columns: 2 ** 27 };
  return expectRefusal(() => fit({ x, y: [0, 1] }, { l2: 1 }), "limit", /coefficients/);
});
