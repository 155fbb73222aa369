// Columns that make every step look small, long before the optimum.
import { describe, expect, test } from "vitest";
import { fit } from "../../src/index.js";
import { draws, expectClose, flat, numbersOf, simulate, times } from "./support.js";

const PENALTIES = [{}, { l2: 1e-4 }, { l1: 1e-4 }];

function sessions(count, levels, longest) {
  const { uniform, below } = draws(1);
  return times(count, (i) => {
    const [start, share] = [1.7e12 + Math.round(3e10 * uniform()), uniform()];
    const draw = () => Number(uniform() < 1 / (1 + Math.exp(2 - 4 * share)));
    const note = times(5, () => `w${below(3000).toString(36)}`).join(" ");
    return {
      start,
      end: start + Math.round(share * longest),
      g: `g${i % levels}`,
      note,
      y: draw(),
      c: `c${draw() + draw()}`,
    };
  });
}

describe.each([60_000, 500])("two timestamps at most %i ms apart reach the optimum", (longest) => {
  test.each([
    ...PENALTIES.map((options) => ["y ~ start + END", sessions(2000, 1, longest), options]),
    ...PENALTIES.map((options) => ["y ~ start + END + g", sessions(42_000, 2100, longest), options]),
    ["c ~ start + END + g", sessions(16_000, 800, longest), { l1: 1e-4 }],
    ["y ~ start + END + text(note)", sessions(8000, 1, longest), { l2: 1e-3 }],
  ])("in %s (%#)", async (formula, rows, options) => {
    const summaryWith = async (end) =>
      (await fit(formula.replace("END", end), rows, { ...options, inference: "none" })).summary();
    const [plain, easy] = [await summaryWith("end"), await summaryWith("I(end - start)")];
    expect(plain.status).toBe(easy.status);
    expect(plain.objective).toBeCloseTo(easy.objective, 5);
  });
});

test("a run that rounding has stalled gives way to the exact curvature of its timestamps", async () => {
  const rows = sessions(1000, 1, 10_000);
  const options = { model: "poisson", l2: 2e-4, maxIterations: 2000 };
  const plain = (await fit("y ~ start + end + text(note)", rows, options)).summary();
  const easy = (await fit("y ~ start + I(end - start) + text(note)", rows, options)).summary();
  expect(plain.status).toBe("converged");
  expect(plain.objective).toBeCloseTo(easy.objective, 5);
});

test("auto reaches down to the difference of two timestamps", async () => {
  const { crossValidation } = (await fit("y ~ start + end", sessions(1000, 1, 3.6e6), { l2: "auto" })).summary();
  expect(crossValidation.best.mean).toBeLessThan(0.6);
});

describe.each([1e7, 1e12, 1e30])("one cell of %d", (huge) => {
  const data = simulate("binary", 600, 3);
  const withCell = (y) => ({ x: data.x.with(7, [huge, 0, 0]), y: data.y.with(7, y) });
  const without = { x: data.x.toSpliced(7, 1), y: data.y.toSpliced(7, 1) };

  test.each(PENALTIES)("that agrees with the other rows changes nothing, with %j", async (options) => {
    const scaled = Object.fromEntries(Object.entries(options).map(([name, value]) => [name, (value * 600) / 599]));
    const model = await fit(withCell(1), options);
    expect(model.summary().status).toBe("converged");
    expectClose(numbersOf(model), numbersOf(await fit(without, scaled)), 1e-6);
  });

  test.each(PENALTIES)("that contradicts them holds its coefficient just below 0, with %j", async (options) => {
    const model = await fit(withCell(0), options);
    expect(model.summary().status).toBe("converged");
    expect(model.coefficients[0] * huge).toSatisfy((eta) => eta < -5 && eta > -100);
  });

  test("does not hide its column from auto", async () => {
    const { x, y } = withCell(1);
    const model = await fit("y ~ a + b", { a: x.map(([a]) => a), b: x.map(([, b]) => b), y }, { l2: "auto" });
    expect(model.coefficients[0]).toBeGreaterThan(0.3);
  });
});

test("one huge cell costs a wide lasso few iterations", async () => {
  const { x, y } = simulate("binary", 500, 2100);
  const ordinary = await fit({ x: flat(x), y }, { l1: 0.05 });
  const model = await fit({ x: flat(x.with(7, x[7].with(0, 999_999_999))), y: y.with(7, 1) }, { l1: 0.05 });
  expectClose([model.coefficients[0]], [ordinary.coefficients[0]], 0.03);
  expect(model.summary().iterations).toBeLessThan(80);
});

test.each([{}, { firth: true }, { l2: 0.01, standardize: true }, { l1: "auto" }])(
  "a column that is constant but for rounding gets no coefficient with %j",
  async (options) => {
    const rows = times(60, (i) => {
      const [a, b] = [(i % 10) / 10, ((i * 3) % 7) / 10];
      return { x: i % 8, total: a + b + (1 - a - b), y: Number((i * 7) % 10 < 2 + (i % 8)) };
    });
    expect(new Set(rows.map(({ total }) => total)).size).toBeGreaterThan(1);
    expect((await fit("y ~ x + total", rows, options)).coefficients[1]).toBe(0);
  },
);
