import { expect, test } from "vitest";
import { withProblem } from "../../src/api/call.js";
import { crossValidate, fit } from "../../src/index.js";
import { splitsOf } from "../../src/validation/folds.js";
import {
  errorsOf,
  expectClose,
  expectRefusal,
  numbersOf,
  simulate,
  table,
  times,
  total,
  warningsOf,
} from "./support.js";

const data = simulate("binary", 120, 2);
const weights = times(120, (i) => 1 + (i % 4));
const rows = table(data).map((row, i) => ({ ...row, w: weights[i] }));
const FORMULA = "y ~ x1 + x2";

test.each([
  [FORMULA, {}],
  [FORMULA, { l2: "auto" }],
  [FORMULA, { firth: true, inference: "none" }],
  ["y ~ poly(x1, 2)", { l2: 0.1 }],
  ["y ~ ns(x1, 3)", { l2: 0.1 }],
  ["y ~ ns(x1, 3, Boundary.knots = c(-9, 9))", { l2: 0.1 }],
  ["y ~ x1 + factor(x2 > 1)", { l2: 0.1, rareLevels: 40 }],
])("whole weights need their kind in %s with %j", (formula, options) =>
  expectRefusal(() => fit(formula, rows, { weights: "w", ...options }), "ambiguous-weights", /weightKind: "frequency"/),
);

test.each([{ l2: 0.1 }, { inference: "none" }])("they need none with %j, where it changes nothing", async (options) => {
  const [unstated, stated] = await Promise.all(
    [undefined, "sampling"].map((weightKind) => fit(FORMULA, rows, { weights: "w", weightKind, ...options })),
  );
  expectClose(numbersOf(unstated), numbersOf(stated), 1e-10);
});

test("they need none for given knots, or where no level is rare", async () => {
  const formula = "y ~ ns(x1,knots=c(-0.2, 0.2)) + factor(x2 > 0)";
  expect((await fit(formula, rows, { weights: "w", l2: 0.1, rareLevels: 2 })).summary().status).toBe("converged");
});

test("arrays get estimates without errors, and are told why", async () => {
  const model = await fit({ ...data, weights });
  expect([errorsOf(model).filter(Boolean), warningsOf(model)]).toEqual([[], ["ambiguous-weights"]]);
});

test("a fraction in a dropped row still makes them sampling weights", async () => {
  const model = await fit(FORMULA, [...rows, { x1: null, x2: 0, y: 1, w: 0.5 }], { weights: "w" });
  expect(model.summary().weights.kind).toBe("sampling");
});

test("shares of trials are not taken for amounts", () => {
  const doses = { dose: [1, 2, 3], share: [0.1, 0.45, 0.8], n: [20, 20, 20] };
  return expectRefusal(() => fit("share ~ dose", doses, { weights: "n" }), "ambiguous-model", /cbind/);
});

test("folds divide large counts evenly by outcome, and at random within one", async () => {
  const counts = { x: [0, 0, 1, 1], y: [0, 1, 0, 1], n: [4e9, 1e9, 2e9, 3e9] };
  const splits = await withProblem(["y ~ x", counts, { weights: "n", weightKind: "frequency", cv: { folds: 4 } }], {
    run: (problem) => splitsOf(problem, []),
    isSingleFit: false,
  });
  const held = splits.map(({ test }) => counts.n.map((count, row) => Math.round(count * test.shares[row])));
  expect(counts.n.map((_, row) => total(held.map((fold) => fold[row])))).toEqual(counts.n);
  for (const [a, b, c, d] of held) {
    expect([a + c, b + d]).toEqual([1.5e9, 1e9]);
    expect(Math.abs(a - 1e9)).toBeGreaterThan(0);
    expect(Math.abs(a - 1e9)).toBeLessThan(1e5);
  }
});

test.each([1, 40])("cross-validation of counts up to %i × 4 is that of the repeated rows", async (factor) => {
  const counted = rows.slice(0, 40).map((row) => ({ ...row, w: factor * row.w }));
  const repeated = counted.flatMap((row) => times(row.w, () => row)).reverse();
  const means = ({ candidates }) => candidates.flatMap(({ l2, mean }) => [l2, mean]);
  const options = { l2: "auto", tolerance: 1e-13 };
  expectClose(
    means(await crossValidate(FORMULA, counted, { ...options, weights: "w", weightKind: "frequency" })),
    means(await crossValidate(FORMULA, repeated, options)),
    1e-8,
  );
});
