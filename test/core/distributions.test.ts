import { expect, test } from "vitest";
import { chiSquareTail, criticalValue, fTail, logGamma, twoSidedP } from "../../src/core/distributions.js";
import expected from "./expected.json";

const functions = {
  logGamma,
  chiSquare: chiSquareTail,
  f: fTail,
  normal: twoSidedP,
  t: twoSidedP,
  normalCritical: criticalValue,
  tCritical: criticalValue,
};

test.each(Object.keys(functions))("%s is within 1e-10 of R", (name) => {
  const wrong = expected[name]
    .map((row) => ({ given: row.slice(0, -1), want: row.at(-1), got: functions[name](...row.slice(0, -1)) }))
    .filter(({ got, want }) => !(Math.abs(got - want) <= 1e-10 * Math.abs(want)));
  expect(wrong).toEqual([]);
});

test("tails are 1 at 0, 0 at infinity, and NaN for NaN", () => {
  for (const tail of [(x) => chiSquareTail(x, 3), (x) => fTail(x, 3, 9), (x) => twoSidedP(x, 5), (x) => twoSidedP(x)]) {
    expect(tail(0)).toBeCloseTo(1, 15);
    expect([Infinity, Number.MAX_VALUE, NaN].map(tail)).toEqual([0, 0, NaN]);
  }
});

test("a deviance that rounding made negative has a tail of 1", () => {
  expect([chiSquareTail(-1e-13, 2), fTail(-1e-13, 2, 8)]).toEqual([1, 1]);
});
