import { expect, test } from "vitest";
import type { TableInput } from "../../src/core/table.js";
import { factorCells } from "../../src/design/factor-cells.js";
import { modelFrame } from "../../src/design/model-frame.js";
import { columnNames } from "../../src/design/names.js";
import type { DesignOptions } from "../../src/design/options.js";
import { columnReadings, readOutcome } from "../../src/design/reading.js";
import { tokensOf } from "../../src/design/text/words.js";
import { expectClose, expectRefusal, rowsOf } from "./support.js";

const table = {
  y: [0, 1, 1, 0, null, 1],
  g: ["b", "a", " ", "c", "z", "a"],
  x: [1, 2, 3, NaN, 5, 6],
  w: [1, 2, 1, 1, 1, 0],
};
const names = (formula: string, data: TableInput, options: DesignOptions = {}): string[] =>
  columnNames(modelFrame(formula, data, options).learn().design);
const sequence = <T>(length: number, at: (row: number) => T): T[] => Array.from({ length }, (_, row) => at(row));

test("drops rows with gaps, and takes levels from the rest", () => {
  const frame = modelFrame("y ~ .", table, { weights: "w" });
  expect(frame.cases).toEqual({ used: 3, dropped: 3 });
  expect([...(frame.weights ?? [])]).toEqual([1, 2]);
  const { factors, terms, matrix } = frame.learn();
  expect(factors).toEqual([{ name: "g", levels: ["a", "b"], reference: "a", counts: [2, 1] }]);
  expect(terms[0]).toMatchObject({ name: "g", columns: ["g[b]"], references: ["g[a]"], start: 0, end: 1 });
  expect(rowsOf(matrix).flat()).toEqual([1, 1, 0, 2]);
});

test("fills with zeros, or refuses, when asked", () => {
  expect(modelFrame("y ~ g + x", table, { missing: "zero" }).cases).toEqual({ used: 5, dropped: 1, filled: 2 });
  expect(names("y ~ g", table, { missing: "zero", reference: "last" })).toEqual(["g[a]", "g[b]", "g[(missing)]"]);
  expectRefusal(() => names("w ~ x", table, { missing: "error" }), "missing-value", /"x".*row 4/);
});

test("row objects equal columns", () => {
  const rows = sequence(6, (row) =>
    Object.fromEntries(Object.entries(table).map(([name, cells]) => [name, cells[row]])),
  );
  const [a, b] = [rows, table].map((data) => modelFrame("y ~ g * x", data, {}).learn());
  expect(a.design).toEqual(b.design);
  expect(rowsOf(a.matrix)).toEqual(rowsOf(b.matrix));
});

test("orders levels by number, by code point, or by the file", () => {
  const y = [0, 1, 0];
  expect(names("y ~ 0 + g", { y, g: ["10", "9", "09"] })).toEqual(["g[09]", "g[9]", "g[10]"]);
  expect(names("y ~ 0 + g", { y, g: ["😀", "ａ", "B"] })).toEqual(["g[B]", "g[ａ]", "g[😀]"]);
  expect(names("y ~ g", { y, g: [3, 10, 2] }, { factors: ["g"], reference: { g: 3, y: 1 } })).toEqual([
    "g[2]",
    "g[10]",
  ]);
  const g = ["high", "low", "low"];
  const order = { order: ["low", "mid", "high"] };
  const file = { names: ["y", "g"], rows: 3, columns: { y, g }, info: { g: order } };
  expect(names("y ~ g", file)).toEqual(["g[high]"]);
});

test("refuses bad data by name and row", () => {
  const y = [0, 1, 0];
  expectRefusal(() => names("y ~ x", { y, x: [1, "n/a", 3] }), "invalid-data", /"x" is "n\/a" in row 2/);
  expectRefusal(() => names("y ~ x", { y, x: Float64Array.of(1, 2, Infinity) }), "invalid-data", /"x".*row 3/);
  expectRefusal(() => names("y ~ log(x)", { y, x: [null, 1, 0] }), "invalid-data", /log\(x\).*row 3/);
  expectRefusal(() => names("y ~ x:z", { y, x: [1, 1e200, 1], z: [1, 1e200, 1] }), "invalid-data", /x:z.*row 2/);
  expectRefusal(() => names("y ~ 1", { y, w: [1, -3, 1] }, { weights: "w" }), "invalid-data", /-3 in row 2/);
  expectRefusal(() => names("y ~ x", { y, x: [1, 2] }), "invalid-data", /"x" has 2/);
  expectRefusal(() => names("y ~ x", { y, x: [null, null, null] }), "invalid-data", /No row.*"x"/);
  expectRefusal(() => names("y ~ agee", { y, age: y }), "unknown-column", /Did you mean "age"/);
  expectRefusal(() => names("y ~ g", table, { reference: { g: "z" } }), "invalid-option", /"a", "b", "c"/);
  expectRefusal(() => names("y ~ g + x", table, { reference: { x: 1 } }), "invalid-option", /"x"/);
});

test("a doubtful column of a file is usable only as declared text", () => {
  const columns = { y: [0, 1], x: ["1,5", "2.5"] };
  const file = { names: ["y", "x"], rows: 2, columns, info: { x: { problem: "Two marks." } }, lines: [4, 7] };
  for (const formula of ["y ~ x", "y ~ log(x)"])
    expectRefusal(() => names(formula, file), "ambiguous-file", /Two marks/);
  expect(names("y ~ factor(x)", file)).toEqual(["x[2.5]"]);
  expectRefusal(() => names("log(y) ~ 1", file), "invalid-data", /line 4/);
});

test("refuses an ID, but keeps a factor of many levels sparse", () => {
  const data = {
    y: sequence(50_000, (i) => i % 2),
    g: sequence(50_000, (i) => `g${i % 5000}`),
    id: sequence(50_000, (i) => `p${i}`),
  };
  expectRefusal(() => names("y ~ .", data), "invalid-data", /"id".*text\(\)/);
  const { matrix } = modelFrame("y ~ . - id", data, {}).learn();
  expect([matrix.isSparse, matrix.columns, matrix.stored]).toEqual([true, 4999, 50_000]);
  expectRefusal(() => names("y ~ g:factor(id)", data), "limit", /columns/);
});

test("warns of codes, row numbers and a single level", () => {
  const data = {
    y: sequence(30, (i) => i % 2),
    race: sequence(30, (i) => 1 + (i % 3)),
    id: sequence(30, (i) => i + 1),
    one: sequence(30, () => "k"),
  };
  const frame = modelFrame("y ~ .", data, {});
  expect(frame.warnings.map(({ code }) => code)).toEqual(["numeric-codes", "row-numbers", "single-level"]);
  expect(frame.learn().matrix.columns).toBe(2);
});

test("learns from some rows alone, and encodes the others alike", () => {
  const data = { y: [0, 1, 0, 1], g: ["a", "b", "b", "c"], t: ["Red fox, red", "red fox", "blue", "green fox"] };
  const encoding = modelFrame("y ~ g + text(t)", data, {}).learn(Int32Array.of(0, 1, 2));
  expect(columnNames(encoding.design)).toEqual([
    "g[b]",
    ...["red", "fox", "blue", "red fox"].map((word) => `text(t)[${word}]`),
  ]);
  // The three rows have six words. One holds "blue", and two each of the other tokens.
  const [common, rare] = [1 + Math.log(4 / 3), 1 + Math.LN2];
  const once = (words: number) => common * Math.sqrt(6 / (6 * common ** 2 + rare ** 2) / words);
  expectClose(rowsOf(encoding.matrix)[0], [0, (1 + Math.LN2) * once(3), once(3), 0, once(3)]);
  expectClose(rowsOf(encoding.encodeHeldOut(Int32Array.of(3)).matrix)[0], [0, 1, 0, once(2), 0, 0]);
});

test("splits scripts without spaces into characters and their pairs", () => {
  expect(tokensOf("Ｗifi坏了!", { tokenizer: 2 })).toEqual(["wifi", "坏", "了", "wifi 坏", "坏 了"]);
  expect(names("y ~ text(t)", { y: [0, 1], t: ["退款", "退款"] })).toContain("text(t)[退款]");
});

test("describes terms, patterns, cells and the columns that it reads", () => {
  const data = { y: [true, false, true], a: ["u", "v", "u"], b: [1, 1, 2], x: [1, 2, 3] };
  const frame = modelFrame("y ~ a * factor(b) + log(x) + I(x^2) + offset(x)", data, {});
  const { design, terms } = frame.learn();
  expect(terms.filter((term) => term.isDroppable).map((term) => term.name)).toEqual(["log(x)", "I(x^2)", "a:b"]);
  expect(frame.patternValues()).toHaveLength(3);
  const cell = factorCells(design, frame.learn().inputs)[2];
  expect(cell.name(2)).toBe('a = "u", b = 2');
  expect([...columnReadings(design, [])].map(([name, { type }]) => `${name} ${type}`)).toEqual([
    "a text",
    "b number",
    "x number",
    "y number",
  ]);
  expect(readOutcome(design, { y: [1, null, false] })).toEqual([true, null, false]);
});

test("refuses a cell that has no text of its own", () => {
  for (const cell of [Object.create(null), { toString: 1 }])
    expectRefusal(() => names("y ~ x", { y: [0, 1], x: [1, cell] }), "invalid-data", /"x".*row 2/);
});
