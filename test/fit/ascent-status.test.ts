// What gd and sgd say of where they have ended, and of why.
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { range } from "../../src/core/vectors.js";
import { fit } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";
import { rowShuffler } from "../../src/solvers/row-order.js";
import { draws, warningOf } from "./support.js";

const points = await readTable("examples/points.txt");
const tumours = await readTable("examples/breast-cancer.csv");
const BATCH = { solver: "gd", rate: 0.001, epochs: 500, init: 1 };
const STOCHASTIC = { solver: "sgd", rate: 0.01, epochs: 200, init: 1, shuffle: false };

/** The options after a warning's first remedy. */
function mended(options, model) {
  const { set, omit = [] } = model.summary().warnings[0].remedies[0].fix;
  return Object.fromEntries(Object.entries({ ...options, ...set }).filter(([name]) => !omit.includes(name)));
}

test.each([
  [{ ...BATCH, rate: 10 }, /overshoot.*Try rate: 0.001/],
  [{ ...BATCH, rate: 0.1 }, /overshoot/],
  [{ ...BATCH, rate: 0.01, epochs: 2000 }, /overshoot/],
  [{ ...BATCH, rate: 1e-7 }, /too slow.*Try rate: 0.001/],
  [BATCH, /still improving.*more epochs/],
  [{ ...STOCHASTIC, rate: 10 }, /overshoot/],
  [{ ...STOCHASTIC, rate: 0.1 }, /overshoot/],
  [{ ...STOCHASTIC, rate: 1e-7 }, /too slow/],
  [{ ...STOCHASTIC, epochs: 3 }, /still improving/],
  [STOCHASTIC, /single rows/],
  [{ solver: "sgd", rate: 0.0001, decay: 4, epochs: 150, init: 1 }, /single rows.*decay: 1 and epochs: 1500/],
])("%j is diagnosed, and the remedy helps", async (options, cause) => {
  const model = await fit("y ~ x1 + x2", points, options);
  expect(warningOf(model, "far-from-optimum")).toMatch(cause);
  expect(warningOf(model, "far-from-optimum")).not.toContain("scales");
  const again = await fit("y ~ x1 + x2", points, mended(options, model));
  expect(again.summary().objective).toBeLessThan(model.summary().objective);
});

test.each([
  ["mean_radius + mean_texture", /"mean_texture" has values of about 20, while the intercept's/],
  ["mean_area + I(mean_smoothness - 0.096)", /"mean_area" has values of about 740, while "I\(mean_smoothness/],
])("columns on different scales are named: %s", async (terms, cause) => {
  const model = await fit(`diagnosis ~ ${terms}`, tumours, BATCH);
  expect(warningOf(model, "far-from-optimum")).toMatch(cause);
  expect(
    (await fit(`diagnosis ~ ${terms}`, tumours, { ...mended(BATCH, model), epochs: undefined })).summary().status,
  ).toBe("converged");
});

test("separable data are called so, with no remedy that gradient ascent lacks", async () => {
  const model = await fit("I(x2 > 7) ~ x1 + x2", points, BATCH);
  expect(model.summary().status).toBe("separated");
  expect(warningOf(model, "separation")).toMatch(/grow for as long as gradient ascent runs\. Add a penalty/);
});

test("a rate that suits weighted rows allows for their weights", async () => {
  const rows = points.toRows().map((row) => ({ ...row, n: 1000 }));
  const model = await fit("y ~ x1 + x2", rows, { ...BATCH, weights: "n", weightKind: "frequency" });
  expect(warningOf(model, "far-from-optimum")).toContain("Try rate: 0.000001,");
});

describe("a brief run on large data", () => {
  const [rows, columns] = [110_000, 40];
  const { normal, uniform } = draws(1);
  const data = Float64Array.from({ length: rows * columns }, normal);
  const etaAt = (i) => data[i * columns] - data[i * columns + 1];
  const y = Float64Array.from(range(rows), (i) => Number(etaAt(i) + Math.log(1 / uniform() - 1) > 0));
  const x = { data, rows, columns };
  const run = async (given, options) => {
    const stages = new Set();
    const model = await fit(given, {
      solver: "sgd",
      epochs: 1,
      ...options,
      onProgress: ({ stage }) => stages.add(stage),
    });
    return { ...model.summary(), hasSolved: stages.has("optimum") };
  };

  test.each([{}, { l2: 1e-4 }, { l1: 1e-3 }, { rate: 0.01 }])("is stopped without the optimum: %j", async (options) => {
    const { rate, ...penalty } = options;
    const { status, objective, hasSolved } = await run({ x, y }, options);
    expect([status, hasSolved]).toEqual(["stopped", false]);
    expect(objective).toBeGreaterThan(1.001 * (await fit({ x, y }, penalty)).summary().objective);
  });

  test("has converged just where it is within the tolerance", async () => {
    const gap = (await run({ x, y })).objective / (await fit({ x, y })).summary().objective - 1;
    expect((await run({ x, y }, { tolerance: 1.1 * gap })).status).toBe("converged");
    expect((await run({ x, y }, { tolerance: 0.9 * gap })).status).toBe("stopped");
  });

  test("still finds a separation by three rows", async () => {
    const rare = data.map((value, k) => (k % columns === 39 ? 0 : value));
    for (const i of [5, 50_001, 99_998]) rare[i * columns + 39] = 2 * y[i] - 1;
    expect((await run({ x: { ...x, data: rare }, y })).status).toBe("separated");
  });

  test("drops a row with a missing value", async () => {
    const gappy = data.slice().fill(NaN, 777, 778);
    for (const options of [{}, { rate: 0.001 }, { epochs: 0 }])
      expect((await run({ x: { ...x, data: gappy }, y }, options)).cases.used).toBe(rows - 1);
  });

  test("gets as far on sorted rows, and on sparse ones", async () => {
    const order = range(rows).sort((a, b) => y[a] - y[b]);
    const sorted = data.map((_, k) => data[order[Math.floor(k / columns)] * columns + (k % columns)]);
    const indices = range(data.length).map((k) => k % columns);
    const indptr = range(rows + 1).map((i) => i * columns);
    const { objective } = await run({ x, y });
    for (const given of [
      { x: { ...x, data: sorted }, y: y.slice().sort() },
      { x: { ...x, indices, indptr }, y },
    ])
      expect((await run(given)).objective).toBeLessThan(1.01 * objective);
  });
});

test.each([1000, 70_001, 131_072])("each epoch visits each of %i rows once, in a new order", (rows) => {
  const draw = rowShuffler({ rows, stored: 100 * rows }, 650, 1, seededRandom(0));
  const [first, second] = [draw().rows.slice(), draw().rows];
  expect(first.join()).not.toBe(second.join());
  expect(first.sort().join()).toBe(range(rows).join());
});
