// A refusal names its real cause, and the way out that fits.
import fc from "fast-check";
import { expect, test } from "vitest";
import { expandFormula } from "../../src/design/formula/expansion.js";
import { areInInteractions, contrastsOf } from "../../src/design/formula/margins.js";
import { FastlogitError, fit } from "../../src/index.js";
import { expectRefusal, times } from "../fit/support.js";

const rows = times(20, (i) => ({
  x: i % 7,
  id: `p${i % 4}`,
  sex: "MF"[i % 2],
  d: new Date(2024, 0, i),
  n: 9,
  y: +(i % 3 === 0),
}));

test.each([
  ["y ~ x + (1 + x || id)", /Random slopes.*\(1 \| id\).*cluster: "id"/],
  ["y ~ x + (0 + x | id)", /Random slopes/],
  ["y ~ x + (1 | id) + (1 | sex)", /only one random intercept/],
  ["y ~ x + (1 | sex/id)", /two random terms/],
  ["y ~ x + (1 | sex:id)", /column's name in place of "sex:id"/],
  ["y ~ x + (1 | id) + strata(sex)", /do not go together/],
  ["y ~ x + strata(id) + strata(sex)", /strata\(a, b\)/],
  ["y ~ x * strata(id)", /part of an interaction/],
  ["y ~ x | id", /\(1 \| id\).*factor\(id\)/],
  ["cbind(y) ~ x", /needs two counts/],
  ["y ~ cbind(x, n)", /whole outcome/],
  ["y ~ I(sex + 'M')", /text "M".*sex == 'F'/],
  ["y ~ I(log(x) %in% c(1, 2))", /one column as it stands/],
  ["y ~ x & n", /belongs inside I\(\)/],
  ["y ~ I(1 < x < 3)", /two comparisons with "&"/],
  ["y ~ I(x = 1)", /"==" to compare/],
  ["y ~ bs(x, df = 3)", /ns\(x, 3\)/],
  ["y ~ cut(x, 3)", /cut\(x, c\(0, 20, Inf\)\)/],
  ["y ~ C(id)", /factor\(x\)/],
  ["data$y ~ data$x", /age for data\$age/],
  ["y ~ 'x'", /"x" is text.*back quotes/],
  ["y ~ I(d >= 2024-01-15)", /"2024-01-15" as arithmetic.*'2024-01-15'/],
  ["y ~ I(d - 15/01/2024)", /"15\/01\/2024" as arithmetic/],
  ["y ~ I(d < 15.1.2024)", /as arithmetic/],
  ["y ~ I(d >= '01/02/2024')", /year first/],
])("%s", (formula, message) => expectRefusal(() => fit(formula, rows), "invalid-formula", message));

test("any string of a formula's signs is read, or refused as a formula", () => {
  const piece = fc.constantFrom(
    ..."y~x+-*/:^(),=<>|&!$'\"`. ",
    "I(",
    "2024-01-15",
    "'2024-01-15'",
    "c(",
    "factor(",
    "1",
  );
  const property = fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
    try {
      expandFormula(`y ~ ${pieces.join("")}`, () => ["x", "z"]);
    } catch (error) {
      expect(error).toBeInstanceOf(FastlogitError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("a BigInt, an array and an object are named as such, in a fit and at scoring", async () => {
  const model = await fit("y ~ x + sex + text(id)", rows, { l2: 1 });
  for (const [cell, message] of [
    [7n, /the BigInt 7.*Number\(\)/],
    [["M"], /an array.*one value/],
    [{ a: 1 }, /an object.*fields/],
  ] as const) {
    for (const name of ["x", "sex", "id"]) {
      const row = { ...rows[0], [name]: cell };
      await expectRefusal(() => fit("y ~ x + sex + text(id)", [...rows, row], { l2: 1 }), "invalid-data", message);
      await expectRefusal(() => model.predict(row), "invalid-data", message);
    }
  }
  await expectRefusal(() => fit({ x: [[1], [2n]], y: [0, 1] }), "invalid-data", /BigInt 2.*Number\(\)/);
  await expectRefusal(
    () => fit({ x: { data: BigInt64Array.of(1n), rows: 1, columns: 1 }, y: [0] }),
    "invalid-data",
    /BigInts/,
  );
});

test("a transferred buffer is named, wherever it stands", async () => {
  const gone = (): Float64Array => {
    const values = Float64Array.of(1, 2, 1, 3);
    structuredClone(values.buffer, { transfer: [values.buffer] });
    return values;
  };
  const y = [0, 1, 1, 0];
  const [arrays, table] = [await fit({ x: [[1], [2], [1], [3]], y }), await fit("y ~ x", rows)];
  const matrices = [
    { data: gone(), rows: 4, columns: 1 },
    { data: gone(), indices: [0, 0, 0, 0], indptr: [0, 1, 2, 3, 4], rows: 4, columns: 1 },
    times(4, gone),
    [[1], gone(), [1], [3]],
  ];
  for (const x of matrices) {
    await expectRefusal(() => fit({ x, y }), "invalid-data", /transferred/);
    await expectRefusal(() => arrays.predict(x), "invalid-data", /transferred/);
  }
  await expectRefusal(() => fit({ x: [[1], [2], [1], [3]], y: gone() }), "invalid-data", /y has no values left/);
  await expectRefusal(() => fit("y ~ x", { x: gone(), y }), "invalid-data", /transferred/);
  await expectRefusal(() => table.predict({ x: gone() }), "invalid-data", /transferred/);
});

test("a power gives the terms of repeated crossing, in their order, up to all sets of sixteen", () => {
  const termsOf = (right: string) => expandFormula(`y ~ ${right}`, () => []).terms;
  const sum = "(d + a + c + b + e)";
  expect(termsOf(`a + ${sum}^3`)).toEqual(termsOf(`a + ${sum}:(${sum}:${sum})`));
  const all = termsOf(`(${times(16, (k) => `v${k}`).join(" + ")})^16`);
  expect(all).toHaveLength(2 ** 16 - 1);
  expect(areInInteractions(all).indexOf(false)).toBe(all.length - 1);
});

test("margins are found as by comparing all terms", () => {
  const term = fc.uniqueArray(fc.nat(4), { minLength: 1 }).map((indices) => indices.sort());
  const property = fc.property(fc.uniqueArray(term, { selector: String, maxLength: 9 }), (given) => {
    const terms = given.sort((a, b) => a.length - b.length);
    const holds = (other: number[], indices: number[]) => indices.every((index) => other.includes(index));
    expect(areInInteractions(terms)).toEqual(
      terms.map((one) => terms.some((other) => other !== one && holds(other, one))),
    );
    expect(
      contrastsOf(
        terms,
        times(5, () => true),
        true,
      ),
    ).toEqual(
      terms.map((one, t) =>
        one.map((_, k) => one.length === 1 || terms.slice(0, t).some((other) => holds(other, one.toSpliced(k, 1)))),
      ),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
