// No row may disable a column, wherever the column is learnt.
import { describe, expect, test } from "vitest";
import { createLearner } from "../../src/index.js";
import { draws, times } from "../fit/support.js";
import { FAMILIES, type FamilyKey, taught, visits } from "./support.js";

const ROWS = 12_000;

/** Each changes some of a column's values. */
const FAULTS: Record<string, (value: number, row: number) => number> = {
  "a huge first value": (value, row) => (row === 0 ? 1e12 : value),
  "a code in the sixth row": (value, row) => (row === 5 ? 999_999 : value),
  "a moderate early outlier": (value, row) => (row === 2 ? -300 : value),
  "codes in many early rows": (value, row) => (row < 40 && row % 3 === 1 ? -9999 : value),
  "a start in another unit": (value, row) => (row < 100 ? 1e6 * value : value),
  "a narrow start": (value, row) => (row < 100 ? 1e-9 * value : value),
  "late outliers on both sides": (value, row) => (row % 3000 === 2990 ? (row % 6000 < 3000 ? 1e90 : -1e7) : value),
};

const noise = Float64Array.from(times(67 * ROWS, draws(9).normal));

/** Each makes a matrix of two columns' values, in which the first is column `at`. */
const PLACES: Record<string, (x: number[][]) => { x: object; at: number }> = {
  "in the block": (x) => ({ x, at: 0 }),
  "centred outside it": (x) => {
    const data = noise.slice();
    for (const [i, row] of x.entries()) data.set(row, 67 * i + 65);
    return { x: { data, rows: ROWS, columns: 67 }, at: 65 };
  },
  "that is sparse": (x) => {
    const data = Float64Array.from(x.flat());
    const [indices, indptr] = [Int32Array.from(data, (_, k) => k % 2), Int32Array.from(times(ROWS + 1, (i) => 2 * i))];
    return { x: { data, indices, indptr, rows: ROWS, columns: 100 }, at: 0 };
  },
};

describe.each(["binary", "ordinal", "poisson", "linear"] as FamilyKey[])("%s", (family) => {
  test.each(Object.keys(PLACES))("a column %s survives every fault", (place) => {
    const rows = visits(family, ROWS, 1, 5, place === "that is sparse");
    const coefficientAfter = (fault: (value: number, row: number) => number): number => {
      let seen = 0;
      const { x, at } = PLACES[place](rows.map(({ a, b }) => [a && fault(a, seen++), b]));
      return taught(FAMILIES[family], { x, y: rows.map(({ y }) => y) }).coefficients[at];
    };
    const clean = coefficientAfter((value) => value);
    expect(clean).toBeGreaterThan(0.6);
    for (const [name, fault] of Object.entries(FAULTS))
      expect(Math.abs(coefficientAfter(fault) - clean), name).toBeLessThan(0.12);
  });
});

test("a column that is constant at first is learnt once it varies", () => {
  const rows = visits("binary", ROWS).map((row, i) => ({ ...row, a: i < 500 ? 0.1 : row.a }));
  expect(taught({ formula: "y ~ a + b" }, rows).coefficients[0]).toBeGreaterThan(0.6);
});

test("an outlier does not enter the scale that a penalty standardises by", () => {
  const rows = visits("binary", ROWS);
  const options = { formula: "y ~ a + b", l2: 0.01, standardize: true };
  const clean = taught(options, rows).coefficients[0];
  for (const at of [0, 3, 5000]) {
    const spoilt = rows.with(at, { ...rows[at], a: 1e9 });
    expect(Math.abs(taught(options, spoilt).coefficients[0] - clean)).toBeLessThan(0.06);
  }
});

test("a rare indicator is no outlier", () => {
  const { uniform, normal } = draws(1);
  const x = times(50_000, () => [normal(), Number(uniform() < 0.002)]);
  const { coefficients } = taught({}, { x, y: x.map(([a, rare]) => a + 3 * rare + normal()) });
  expect(Math.abs(coefficients[1] - 3)).toBeLessThan(0.25);
});

test("any finite stream leaves finite coefficients", () => {
  const { uniform, normal, below } = draws(1);
  for (let trial = 0; trial < 150; trial++) {
    const family = Object.keys(FAMILIES)[trial % 7] as FamilyKey;
    const wild = (): number => (uniform() < 0.3 ? 0 : normal() * 10 ** (uniform() < 0.2 ? below(390) - 295 : 0));
    const columns = [2, 70][below(2)];
    const x = times(80, () => times(columns, wild));
    const y = visits(family, 80, trial).map(({ y }) => (FAMILIES[family].model === "linear" ? wild() : y));
    const weights = below(2) ? times(80, () => Math.abs(wild()) || 1) : undefined;
    const settings = [{}, { l1: 0.01, standardize: true }, { halfLife: 1 }, { l2: 1e100 }][below(4)];
    const learner = taught({ ...FAMILIES[family], ...settings }, { x, y, weights });
    const saved = JSON.stringify(learner);
    expect(saved.includes("null"), `trial ${trial}: ${family} ${columns} ${JSON.stringify(settings)}`).toBe(false);
    createLearner(saved);
  }
});
