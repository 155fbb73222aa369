import { describe, expect, test } from "vitest";
import { type FitOptions, fit } from "../../src/index.js";
import {
  expectClose,
  expectRefusal,
  inRawUnits,
  KINDS,
  type Kind,
  numbersOf,
  type Rows,
  rowGradient,
  simulate,
  sparse,
  times,
  warningOf,
} from "./support.js";

/** The update rule as the manual states it. Each row carries its weight's share of the ridge. */
function ascend(kind: Kind, { x, y, weights }: Rows, start: number[], count: number, options: FitOptions): number[] {
  const { rate = 0, decay = 0, epochs = 0, batchSize = options.solver === "gd" ? x.length : 1 } = options;
  const l2 = Number(options.l2 ?? 0);
  let values = start;
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (let batch = 0; batch * batchSize < x.length; batch++) {
      const step = rate + decay / (1 + epoch + batch);
      const held = values;
      const point = { intercepts: held.slice(0, count), coefficients: held.slice(count) };
      for (let i = batch * batchSize; i < Math.min((batch + 1) * batchSize, x.length); i++) {
        const gradient = rowGradient(kind, point, x[i], y[i]).map((pull, k) => pull + (k < count ? 0 : l2 * held[k]));
        values = values.map((value, k) => value - step * (weights?.[i] ?? 1) * gradient[k]);
      }
    }
  }
  return values;
}

describe.each(KINDS)("%s", (model) => {
  const data = simulate(model, 53, 3);

  test.each<FitOptions>([
    { solver: "gd", rate: 0.003 },
    { solver: "gd", rate: 0.001, decay: 0.002, l2: 0.2, init: 0.3 },
    { solver: "sgd", rate: 0.01 },
    { solver: "sgd", rate: 0.001, decay: 0.05, init: 0.3 },
    { solver: "sgd", rate: 0.01, l2: 0.2 },
    { solver: "sgd", rate: 0.002, decay: 0.01, batchSize: 8, l2: 0.2 },
  ])("follows the update rule with %j", async (given) => {
    const options = { model, ...given, epochs: 4, shuffle: false };
    for (const rows of [data, { ...data, weights: times(53, (i) => 1.5 + (i % 3)) }]) {
      const start = await fit(rows, { ...options, epochs: 0 });
      const count = start.intercepts.length;
      const from = model === "ordinal" ? numbersOf(start) : numbersOf(start).fill(Number(given.init ?? 0));
      let want = ascend(model, rows, from, count, options);
      // Without a penalty, a multinomial model is stated against its first level.
      if (model === "multinomial" && !given.l2)
        want = want.map((value, k, all) => value - (k < 3 ? all[0] : all[3 + (k % 3)]));
      if (model === "multinomial" && given.l2)
        want = want.map((value, k, all) => value - (k < 3 ? (all[0] + all[1] + all[2]) / 3 : 0));
      expectClose(numbersOf(await fit(rows, options)), want, 1e-10);
    }
  });

  describe.each(["gd", "sgd"] as const)("%s", (solver) => {
    const raw = inRawUnits(simulate(model, 300, 4));
    const thin = simulate(model, 300, 6, { density: 0.2 });
    test.each([
      ["raw columns", raw, {}],
      ["raw columns and a ridge", raw, { l2: 0.01 }],
      ["raw columns and a lasso", raw, { l1: 0.01, standardize: true }],
      ["uneven weights", { ...raw, weights: times(300, (i) => (i % 30 ? 1 : 40)) }, {}],
      ["sparse rows", { ...thin, x: sparse(thin.x) }, {}],
    ])("converges by default on %s", async (_, rows, options) => {
      const { status, objective } = (await fit(rows, { model, solver, ...options })).summary();
      const best = (await fit(rows, { model, ...options })).summary().objective;
      expect(status).toBe("converged");
      expect(Math.abs(objective / best - 1)).toBeLessThan(solver === "gd" ? 1e-9 : 1e-3);
    });
  });

  test("no epochs make a model from known weights, such as a trace's", async () => {
    const best = await fit(data, { model, trace: "epoch" });
    const made = await fit(data, { model, solver: "gd", epochs: 0, init: best.trace?.at(-1)?.weights });
    expect(numbersOf(made)).toEqual(numbersOf(best));
    expect(made.summary()).toMatchObject({ status: "converged", iterations: 0 });
  });

  test("a run that ends far off is stopped, and names rate", async () => {
    const fitted = await fit(data, { model, solver: "sgd", rate: 1e-6, epochs: 2 });
    expect(fitted.summary().status).toBe("stopped");
    expect(warningOf(fitted, "far-from-optimum")).toContain("rate");
  });
});

const data = simulate("binary", 100, 2);

test.each(["binary", "multinomial"] as const)("a wild rate leaves a %s model stopped and printable", async (model) => {
  const fitted = await fit(inRawUnits(simulate(model, 100, 2)), { model, solver: "sgd", rate: 10, epochs: 3 });
  expect(fitted.summary().status).toBe("stopped");
  expect(String(fitted)).not.toMatch(/NaN|undefined|Infinity/);
});

test("an objective that overflows beside finite weights is stopped, and said in words", async () => {
  const fitted = await fit(data, { model: "linear", solver: "gd", epochs: 0, init: 1e200 });
  expect(fitted.summary().status).toBe("stopped");
  expect(warningOf(fitted, "far-from-optimum")).toContain("too large to compute");
});

test("weights that overflow throw, and name rate", () =>
  expectRefusal(() => fit(data, { model: "linear", solver: "gd", rate: 10, epochs: 500 }), "diverged", /rate/));

test("the seed settles the shuffle", async () => {
  const run = async (seed: number) => numbersOf(await fit(data, { solver: "sgd", epochs: 2, seed }));
  expect(await run(1)).toEqual(await run(1));
  expect(await run(1)).not.toEqual(await run(2));
});

test("a short trace has every epoch, from the start to the model", async () => {
  const model = await fit(data, { solver: "gd", rate: 0.001, epochs: 5, init: 1, trace: "epoch" });
  const trace = model.trace ?? [];
  expect(trace.map(({ epoch }) => epoch)).toEqual([0, 1, 2, 3, 4, 5]);
  expect([trace[0].weights, trace[5].weights]).toEqual([[1, 1, 1], numbersOf(model)]);
  expect(trace[5].loss).toBe(model.summary().objective);
});

test("a long trace is thinned, and changes no weight", async () => {
  const options = { solver: "sgd", rate: 0.01, decay: 0.1, epochs: 77 } as const;
  const model = await fit(data, { ...options, trace: "update" });
  const updates = model.trace?.map(({ update }) => update) ?? [];
  expect([updates[0], updates.at(-1)]).toEqual([0, 7700]);
  expect(updates.length).toBeLessThanOrEqual(1000);
  expect(updates.every((update, k) => k === 0 || (update > updates[k - 1] && update <= updates[k - 1] + 128))).toBe(
    true,
  );
  expect(numbersOf(model)).toEqual(numbersOf(await fit(data, options)));
});

test.each(["epoch", "update"] as const)(
  "a thinned trace by %s shows both sides of a swing to its end",
  async (trace) => {
    const run = (epochs: number) => fit(data, { solver: "gd", rate: 0.2, epochs, trace });
    const sides = [numbersOf(await run(1999))[1], numbersOf(await run(2000))[1]];
    expect(Math.abs(sides[0] - sides[1])).toBeGreaterThan(0.1);
    const late = (await run(2000)).trace?.filter(({ epoch }) => epoch > 1900 && epoch < 1950) ?? [];
    for (const side of sides) expect(late.some(({ weights }) => Math.abs(weights[1] - side) < 1e-6)).toBe(true);
  },
);

test("a thinned trace of sgd has the highest and the lowest value of each weight", async () => {
  const options = { solver: "sgd", rate: 0.3, shuffle: false } as const;
  const rows = { x: times(3000, (i) => data.x[(i * i) % 97]), y: times(3000, (i) => data.y[(i * i) % 97]) };
  const { trace = [] } = await fit(rows, { ...options, epochs: 1, trace: "update" });
  const path = [[0, 0, 0]];
  for (const [i, x] of rows.x.entries())
    path.push(ascend("binary", { x: [x], y: [rows.y[i]] }, path[i], 1, { ...options, epochs: 1 }));
  for (const extreme of [Math.min, Math.max]) {
    const extremesOf = (points: readonly (readonly number[])[]) => times(3, (j) => extreme(...points.map((w) => w[j])));
    expectClose(extremesOf(trace.map(({ weights }) => weights)), extremesOf(path), 1e-9);
  }
});

test("known weights make a model even of data without a single optimum", async () => {
  for (const x of [
    [
      [1, 2, 3],
      [2, 3, 5],
    ],
    [[1], [2]],
  ]) {
    const init = [-1, ...x[0]];
    const model = await fit({ x, y: [0, 1] }, { solver: "gd", epochs: 0, init });
    expect([model.summary().status, ...model.intercepts, ...model.coefficients]).toEqual(["stopped", ...init]);
  }
});
