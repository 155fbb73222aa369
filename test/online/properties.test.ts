// Changes to a stream that must not matter.
import { describe, expect, test } from "vitest";
import { createLearner, fit } from "../../src/index.js";
import { loadModel } from "../../src/predict.js";
import { draws, flat, sparse, times } from "../fit/support.js";
import {
  distance,
  FAMILIES,
  FAMILY_KEYS,
  fitOptionsOf,
  fittedValues,
  meanLoss,
  resumed,
  taught,
  visits,
} from "./support.js";

const formula = "y ~ a + b + device + page";
const SETTINGS = [{}, { l1: 0.003, l2: 0.01, standardize: true }, { halfLife: 40 }];

describe.each(FAMILY_KEYS)("%s", (family) => {
  const base = { formula, ...FAMILIES[family] };

  test.each(SETTINGS)("batches, predictions and saving change no bit: %j", (settings) => {
    const { below } = draws(5);
    const rows = visits(family, 500, 1, 150).map((row) => ({ ...row, w: 0.5 + below(4) }));
    const options = { ...base, ...settings, weights: "w" };
    const whole = taught(options, rows);
    let pieces = createLearner(options);
    for (let first = 0, end = 0; first < rows.length; first = end) {
      end = first + 1 + below(below(2) ? 2 : 40);
      pieces.update(rows.slice(first, end));
      if (below(2)) pieces.predictScores(rows[0]);
      if (below(3) === 0) pieces = resumed(pieces);
    }
    expect(pieces.toJSON()).toEqual(whole.toJSON());
    expect(fittedValues(loadModel(whole), rows)).toEqual(fittedValues(pieces, rows));
  });

  test.each(SETTINGS)("units, origins and the names of levels do not matter: %j", (settings) => {
    const rows = visits(family, 1500, 2, 150);
    const other = rows.map((row) => ({
      ...row,
      a: 1e6 + 1e4 * row.a,
      b: -3e-9 * row.b,
      device: `x${9 - Number(row.device[1])}`,
    }));
    const [first, second] = [rows, other].map((data) => fittedValues(taught({ ...base, ...settings }, data), data));
    expect(distance(first, second)).toBeLessThan(1e-6);
  });

  test("the unit of sampling weights does not matter", () => {
    const rows = visits(family, 500, 3);
    const [first, ...others] = [1, 1e-90, 3e90].map((unit) => {
      const weighted = rows.map((row, i) => ({ ...row, w: unit * (1 + (i % 3)) }));
      return fittedValues(taught({ ...base, weights: "w", l2: 0.01 }, weighted), rows);
    });
    for (const other of others) expect(distance(first, other)).toBeLessThan(1e-8);
  });

  test("frequencies equal repeated rows: exactly up to 2,048 rows, and nearly from there on", () => {
    const counted = visits(family, 700, 4).map((row, i) => ({ ...row, n: 1 + ((i * 7) % (i < 300 ? 9 : 40)) }));
    for (const [count, tolerance] of [
      [300, 0],
      [700, 0.02],
    ]) {
      const rows = counted.slice(0, count);
      const repeated = taught(
        base,
        rows.flatMap((row) => times(row.n, () => row)),
      );
      const weighted = taught({ ...base, weights: "n", weightKind: "frequency" }, rows);
      expect(distance(fittedValues(weighted, rows), fittedValues(repeated, rows))).toBeLessThanOrEqual(tolerance);
    }
  });

  test.each([{}, { l2: 0.02 }, { l1: 0.02, standardize: true }])(
    "one pass ends close to the fit: %j",
    async (penalty) => {
      const rows = visits(family, 10_000, 5).map((row, i) => ({ ...row, w: i < 5000 ? 0.5 : 2.5 }));
      const model = await fit(formula, rows, { ...fitOptionsOf(family), ...penalty, weights: "w" });
      const learner = taught({ ...base, ...penalty, weights: "w" }, rows);
      expect(Math.abs(meanLoss(learner, rows) / meanLoss(model, rows) - 1)).toBeLessThan(0.003);
    },
  );
});

test("the names of classes do not matter", () => {
  for (const family of ["binary", "multinomial"] as const) {
    const rows = visits(family, 1000);
    const [first, second] = ["abc", "zyx"].map((names) =>
      taught(
        { formula },
        rows.map((row) => ({ ...row, y: names[row.y] })),
      ).predictProba(rows),
    );
    expect(
      distance(
        first,
        second.map((row) => row.toReversed()),
      ),
    ).toBeLessThan(1e-9);
  }
});

test.each([6, 200])("rows, a flat array and CSR of %i columns give the same bits", (columns) => {
  const { uniform, normal } = draws(1);
  const x = times(600, () => times(columns, (j) => (j === 3 ? 2000 + normal() : uniform() < 0.1 ? normal() : 0)));
  const y = x.map((row) => Number(row[0] + row[3] - 2000 + normal() > 0));
  const [first, ...others] = [x, flat(x), sparse(x), sparse(x, { untidy: true })].map((form) =>
    taught({}, { x: form, y }),
  );
  for (const other of others) expect(other.toJSON()).toEqual(first.toJSON());
  expect(first.coefficients[3]).toBeGreaterThan(1);

  let single = createLearner();
  for (const [i, row] of x.entries()) {
    single.update({ x: i % 2 ? sparse([row]) : [row], y: [y[i]] });
    if (i % 100 === 9) single = resumed(single);
  }
  expect(single.toJSON()).toEqual(first.toJSON());
});

test("least squares on a few columns is the fit, in any order of rows", async () => {
  const rows = visits("linear", 20_000).sort((one, other) => one.y - other.y);
  const learner = taught({ formula, model: "linear" }, rows);
  expect(distance(learner.predict(rows), (await fit(formula, rows)).predict(rows))).toBeLessThan(1e-3);
});

test("the lasso leaves the zeros that a fit leaves", async () => {
  const { normal } = draws(1);
  const x = times(20_000, () => times(20, normal));
  const data = { x, y: x.map((row) => Number(row[0] - row[7] + 2 * normal() > 0)) };
  const [learner, model] = [taught({ l1: 0.02 }, data), await fit(data, { l1: 0.02 })];
  expect(Array.from(learner.coefficients, Boolean)).toEqual(Array.from(model.coefficients, Boolean));
  expect(distance(learner.coefficients, model.coefficients)).toBeLessThan(0.02);
});

test("a signal in the small difference of two timestamps is found", () => {
  const { uniform, normal } = draws(1);
  const rows = times(30_000, () => {
    const [start, share] = [1.7e9 + Math.round(3e7 * uniform()), uniform()];
    return { start, end: start + Math.round(3600 * share), y: Number(4 * share - 2 + 1.7 * normal() > 0) };
  });
  const [plain, easy] = ["end", "I(end - start)"].map((second) =>
    meanLoss(taught({ formula: `y ~ start + ${second}` }, rows), rows),
  );
  expect(plain - easy).toBeLessThan(0.005);
});

test("columns that are aliased, or constant but for rounding, change no prediction", () => {
  const rows = visits("binary", 5000).map((row, i) => ({
    ...row,
    sum: row.a + row.b,
    one: i / 10 + (1 - i / 10 + 300) - 300 + 300,
  }));
  const [plain, padded] = ["", " + sum + one"].map((more) => taught({ formula: formula + more }, rows));
  expect(distance(plain.predictProba(rows), padded.predictProba(rows))).toBeLessThan(0.005);
  expect(padded.coefficients.at(-1)).toBe(0);
});
