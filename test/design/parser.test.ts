import fc from "fast-check";
import { expect, test } from "vitest";
import { FastlogitError } from "../../src/core/error.js";
import { expandFormula } from "../../src/design/formula/expansion.js";
import { modelFrame } from "../../src/design/model-frame.js";
import { columnNames } from "../../src/design/names.js";
import { expectRefusal, rowsOf } from "./support.js";

const table = {
  y: [0, 1, 1, 0],
  a: ["u", "v", "u", "w"],
  x: [1, 2, 4, 8],
  年龄: [3, 1, 4, 1],
  "unit price": [2, 7, 1, 8],
};
const names = (formula: string): string[] => columnNames(modelFrame(formula, table, {}).learn().design);

test("reads back-quoted and non-Latin names, and full-width operators", () => {
  expect(names("y ～ 年龄　＋ ｀unit price｀＊x － x")).toEqual(["年龄", "unit price", "unit price:x"]);
  expect(names("y~log（`unit price`）+I(x**2)")).toEqual(["log(`unit price`)", "I(x^2)"]);
});

test("gives comparisons as 0 and 1", () => {
  const { matrix } = modelFrame("y ~ I(x >= 2) + I(x != 4) + I(x > 2) + I(x <= 1)", table, {}).learn();
  expect(rowsOf(matrix).map((row) => row.join(""))).toEqual(["0101", "1100", "1010", "1110"]);
});

test.each([
  ["y", /outcome ~/],
  ["y ~", /ends too early/],
  ["y ~ unit price", /character 10.*back quotes/],
  ["y ~ (x", /Close the bracket/],
  ["y ~ x^2", /I\(x\^2\)/],
  ["y ~ 2 * x", /I\(\)/],
  ["y ~ x > 2", /inside I/],
  ["y ~ sin(x)", /"sin\(x\)"/],
  ["y ~ constructor(x)", /cannot compute/],
  ["y ~ poly(x, 0)", /degree/],
  ["y ~ a:offset(x)", /offset/],
  ["y ~ y + x", /also a predictor/],
  ["text(a) ~ x", /outcome/],
  [`y ~ ${"(".repeat(500)}x${")".repeat(500)}`, /Nest/],
  [`y ~ I(${"x+".repeat(5000)}x)`, /too long/],
  [`y ~ ${"x+".repeat(200_000)}x`, /characters/],
])("refuses bad formula %#", (formula, message) => {
  expectRefusal(() => names(formula), "invalid-formula", message);
});

test("takes thousands of terms, and refuses millions", () => {
  const many = Array.from({ length: 20_000 }, (_, j) => `x${j}`);
  expect(expandFormula(`y ~ ${many.join("+")}`, () => []).terms).toHaveLength(20_000);
  expectRefusal(() => expandFormula("y ~ .^40", () => many.slice(0, 40)), "invalid-formula", /too many terms/);
});

test("any text is a formula or a refusal", () => {
  const piece = fc.constantFrom(
    ..."a x y . + - * : / ^ ( ) ( ) , 0 1 2 ` ~ = < I( log( poly( factor( text( offset( raw".split(" "),
  );
  const sides = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.array(piece, { maxLength: 9 }).map((pieces) => pieces.join(" ")),
  );
  const property = fc.property(sides, (side) => {
    try {
      const { design, matrix } = modelFrame(`y ~ ${side}`, table, {}).learn();
      return columnNames(design).length === matrix.columns && rowsOf(matrix).flat().every(Number.isFinite);
    } catch (error) {
      return error instanceof FastlogitError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 10_000 });
});

test("refuses an unknown operand of poly, wherever the degree stands", () => {
  for (const operands of ["simple = 1, degree = 2", "degree = 2, simple = 1"])
    expectRefusal(() => expandFormula(`y ~ poly(x, ${operands})`, () => []), "invalid-formula", /poly/);
});
