import fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { FastlogitError } from "../../src/core/error.js";
import { expandFormula } from "../../src/design/formula/expansion.js";
import { modelFrame } from "../../src/design/model-frame.js";
import { columnNames } from "../../src/design/names.js";
import { designSchema } from "../../src/design/saved-design.js";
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

describe("the calls and conditions of a study", () => {
  const rich = {
    y: [0, 1, 1, 0, 1, 0],
    x: [1, 2, 4, 8, null, 5],
    a: ["u", "v", "u", "w", "v", null],
    day: ["2024-01-01", "2024-02-01", null, "2024-03-01", "2024-01-05", "2024-01-09"],
    tags: [["p"], [], ["p", "q"], null, ["q"], ["r"]],
    vector: [[1, 2], [0, 1], [3, 1], [2, 2], null, [5, 0]],
  };
  const words = (list: string) => fc.constantFrom(...list.split(" "));
  const { term, value } = fc.letrec((tie) => {
    const some = (part) => fc.array(part, { maxLength: 3 }).map((parts) => parts.join(", "));
    const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(" "));
    const constant = words("0 1 2 3 5 -1 2.5 1e308 Inf -Inf TRUE FALSE 2:3 'u' '' '2024-01-15' '2024-13-01'");
    const list = some(constant).map((items) => `c(${items})`);
    const name = words("df knots Boundary.knots right labels include.lowest bits max minCount chars pairs punctuation");
    const setting = fc.oneof(constant, list);
    const argument = fc.oneof(setting, joined(name, words("="), setting));
    const call = fc
      .tuple(words("ns cut hash text I is.na factor log"), tie("value"), fc.array(argument, { maxLength: 2 }))
      .map(([head, first, rest]) => `${head}(${[first, ...rest].join(", ")})`);
    const column = words("x x a day tags vector");
    return {
      value: fc.oneof(
        { maxDepth: 3 },
        { arbitrary: column, weight: 4 },
        joined(tie("value"), words("== != < >= & | + :"), fc.oneof(constant, tie("value"))),
        joined(column, words("%in%"), list),
        joined(words("! -"), tie("value")),
        call,
      ),
      term: fc.oneof(call, joined(call, words("+ : *"), column)),
    };
  });
  /** Some texts lose a character. */
  const damaged = (text) =>
    fc.tuple(text, fc.nat(150)).map(([whole, at]: [string, number]) => whole.slice(0, at) + whole.slice(at + 1));

  test("give finite columns or a refusal", () => {
    let accepted = 0;
    const subset = fc.option(damaged(value), { nil: undefined, freq: 2 });
    const property = fc.property(damaged(term), subset, words("drop zero mean"), (side, subset, missing) => {
      try {
        const { design, matrix } = modelFrame(`y ~ ${side}`, rich, { subset, missing }).learn();
        accepted++;
        if (matrix.columns > 1000) return;
        expect(columnNames(design)).toHaveLength(matrix.columns);
        expect(rowsOf(matrix).flat().every(Number.isFinite)).toBe(true);
        expect(v.is(designSchema, JSON.parse(JSON.stringify(design)))).toBe(true);
      } catch (error) {
        if (!(error instanceof FastlogitError)) throw error;
      }
    });
    fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_SEEDS ?? 1) * 3000 });
    expect(accepted).toBeGreaterThan(50);
  });
});
