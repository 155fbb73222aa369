import { describe, expect, test } from "vitest";
import { Monitor } from "../../src/core/monitor.js";
import { Coded } from "../../src/matrix/coded.js";
import { Dense } from "../../src/matrix/dense.js";
import { toMatrix } from "../../src/matrix/input.js";
import { gram, largestProduct, powerSums, products, quadraticFormsSync } from "../../src/matrix/passes.js";
import { withWorkspace } from "../../src/wasm/workspace-pool.js";
import { dot, eighths, expectClose, list, matrixOf, plainGram, STORAGES, total } from "./support.js";

const draw = eighths(2);
// Enough rows for two full blocks and an odd rest.
const [ROWS, COLUMNS] = [1031, 7];
const x = draw(ROWS, COLUMNS);
const [shifts] = draw(1, COLUMNS);
const scales = list(COLUMNS, (j) => 2 ** ((j % 3) - 1));

const rescale = (matrix) => matrix.rescaled(Float64Array.from(shifts), Float64Array.from(scales));
const plainRescale = (rows) => rows.map((row) => row.map((value, j) => (value - shifts[j]) * scales[j]));

function readRows(matrix) {
  const reader = matrix.reader();
  return list(matrix.rows, (i) => {
    const row = list(matrix.columns, () => 0);
    for (let k = reader.read(i) - 1; k >= 0; k--) row[reader.indices?.[k] ?? k] = reader.values[k];
    return row;
  });
}

/** Both ways to the values must give the wanted rows: the reader, and a window that visits them backwards. */
function expectRows(matrix, want) {
  const { rows, columns } = matrix;
  expect([rows, columns]).toEqual([want.length, want[0].length]);
  expectClose(readRows(matrix).flat(), want.flat());
  withWorkspace((workspace) => {
    const order = Int32Array.from(want, (_, i) => rows - 1 - i);
    const window = matrix.open(workspace, { blockRows: rows, exact: false, order });
    const identity = list(columns, (a) => list(columns, (b) => Number(a === b)));
    const out = workspace.doubles(rows * columns);
    window.load(0, rows);
    window.multiply(window.vectors(Float64Array.from(identity.flat()), columns), columns, out.address, rows);
    expectClose(out.values, list(columns, (j) => list(rows, (i) => want[order[i]][j])).flat());
  });
}

const byColumn = (rows) => list(COLUMNS, (j) => Float64Array.from(rows, (row) => row[j]));
const sources = [
  ...STORAGES.map((storage) => [storage, (rows) => matrixOf(storage, rows, COLUMNS)]),
  ["an array of rows", toMatrix],
  ["an array of f32 rows", (rows) => toMatrix(rows.map((row) => Float32Array.from(row)))],
  ["an array of columns", (rows) => Dense.fromColumns(byColumn(rows), rows.length)],
];

/** Columns 1 to 2 and 4 to 5 are two factors: a row keeps at most one value of each. */
const FACTORS = [1, 4];
const factorRows = x.map((row, i) => FACTORS.reduce((kept, j, k) => kept.with(j + ((i >> k) & 1), 0), row));

function codedOf(rows) {
  const variables = [0, 1, 3, 4, 6].map((start) => {
    const isFactor = FACTORS.includes(start);
    const codes = Int32Array.from(rows, (row) => Number(isFactor && row[start] === 0));
    const values = Float64Array.from(rows, (row, i) => row[start + codes[i]]);
    const levels = { codes, columns: Int32Array.of(start, start, start + 1), values: Float64Array.of(1, 1, 1) };
    return { start, end: start + 1 + Number(isFactor), values, levels: isFactor ? levels : undefined };
  });
  return new Coded(variables, rows.length, COLUMNS);
}

/** The first of those factors, and two of a single column, as dummies. Level 0 is the reference, and a negative code is no level. */
const DUMMIES = [
  { start: 1, end: 3, codes: Int32Array.from(x, (_, i) => (i % 5) - 2) },
  { start: 4, end: 5, codes: Int32Array.from(x, (_, i) => (i >> 2) & 1) },
  { start: 5, end: 6, codes: Int32Array.from(x, (_, i) => (i % 3) - 1) },
];
const dummyRows = x.map((row, i) =>
  row.map((value, j) => {
    const factor = DUMMIES.find(({ start, end }) => j >= start && j < end);
    return factor ? Number(factor.codes[i] === j - factor.start + 1) : value;
  }),
);

function dummyCodedOf(rows) {
  const number = (j) => ({ start: j, end: j + 1, values: Float64Array.from(rows, (row) => row[j]), levels: undefined });
  const factors = DUMMIES.map(({ start, end, codes }) => {
    const slots = list(end - start + 2, (slot) => slot - 2);
    const columns = Int32Array.from(slots, (k) => start + Math.max(k, 0));
    return {
      start,
      end,
      values: undefined,
      levels: { codes, columns, values: Float64Array.from(slots, (k) => k >= 0) },
    };
  });
  return new Coded([number(0), factors[0], number(3), ...factors.slice(1), number(6)], rows.length, COLUMNS);
}

test.each([
  [codedOf, factorRows],
  [dummyCodedOf, dummyRows],
])("factor-coded rows stay so when their factors are scaled, and only their numbers shifted", (codedOf, factorRows) => {
  const own = shifts.map((shift, j) => (j % 3 ? 0 : shift));
  const matrix = codedOf(factorRows).rescaled(Float64Array.from(own), Float64Array.from(scales));
  expect(matrix).toBeInstanceOf(Coded);
  expectRows(
    matrix,
    factorRows.map((row) => row.map((value, j) => (value - own[j]) * scales[j])),
  );
});

/** The dummies crossed into one code for a row, or, with the sums that so many Gram matrices leave room for, into several. */
const crossedOf = (grams) => (rows) => dummyCodedOf(rows).crossed(grams);
const [crossedWholeOf, crossedInSetsOf] = [crossedOf(1), crossedOf(25_000)];

test("dummies are crossed into as few codes as there is room for, while the rows repay that", () => {
  const whole = crossedWholeOf(dummyRows);
  expect(whole.crossing).toEqual({ numbers: 3, codes: 1 });
  expect(crossedInSetsOf(dummyRows).crossing).toEqual({ numbers: 3, codes: 2 });
  expect(crossedOf(1e6)(dummyRows).crossing).toBeUndefined();
  expect(codedOf(factorRows).crossed(1).crossing).toBeUndefined();
  expect(whole.selectRows(Int32Array.from(list(500, (i) => 2 * i))).crossing).toEqual(whole.crossing);
  expect(whole.selectRows(Int32Array.of(1, 2, 3)).crossing).toBeUndefined();
  expect(whole.selectColumns(Int32Array.of(0, 3)).crossing).toEqual({ numbers: 2, codes: 0 });
});

test.each([dummyCodedOf, crossedWholeOf])("dummies tell which rows have any of them", (make) => {
  const chosen = [2, 5];
  const want = dummyRows.flatMap((row, i) => (chosen.some((j) => row[j]) ? [i] : []));
  expect([...make(dummyRows).selectColumns(Int32Array.from(chosen)).occupiedRows()]).toEqual(want);
  expect(make(dummyRows).occupiedRows()).toBeUndefined();
});

describe.each([
  ...sources.map((source) => [...source, x]),
  ["factor-coded rows", codedOf, factorRows],
  ["factor-coded dummies", dummyCodedOf, dummyRows],
  ["crossed dummies", crossedWholeOf, dummyRows],
  ["dummies crossed in sets", crossedInSetsOf, dummyRows],
])("%s", (_, make, x) => {
  describe.each([
    ["as given", make(x), x],
    ["rescaled", rescale(make(x)), plainRescale(x)],
  ])("%s", (_, matrix, rows) => {
    test("holds its rows", () => expectRows(matrix, rows));

    test("is rescaled", () => expectRows(rescale(matrix), plainRescale(rows)));

    test("selects rows", () => {
      const chosen = [1030, 2, 2, 0, 77];
      const want = chosen.map((i) => rows[i]);
      expectRows(matrix.selectRows(Int32Array.from(chosen)), want);
    });

    test.each([[[]], [[6]], [[0, 2, 5]]])("selects the columns %j", (chosen) => {
      const want = rows.map((row) => chosen.map((j) => row[j]));
      expectRows(matrix.selectColumns(Int32Array.from(chosen)), want);
    });

    test("replaces columns", () => {
      const replaced = matrix.replaceColumns(Int32Array.of(0, 4), (i, position) => i + position);
      const want = rows.map((row, i) => row.with(0, i).with(4, i + 1));
      expectRows(replaced, want);
    });

    test("gives each row's quadratic form", () => {
      const form = draw(COLUMNS + 1, COLUMNS + 1);
      const want = rows.map((row) => total([...row, 1].map((value, a) => value * dot([...row, 1], form[a]))));
      expectClose(quadraticFormsSync(matrix, Float64Array.from(form.flat())), want, 1e-11);
    });

    test("gives products, power sums and the Gram over many blocks", async () => {
      const vectors = draw(3, COLUMNS);
      const weights = Float64Array.from(draw(1, ROWS)[0]);
      const monitor = new Monitor();
      const scores = vectors.flatMap((vector) => rows.map((row) => dot(row, vector)));
      expectClose(await products(matrix, Float64Array.from(vectors.flat()), 3, monitor), scores);
      const top = await largestProduct(matrix, Float64Array.from(vectors.flat()), 3, monitor);
      expectClose([top], [Math.max(...scores.map(Math.abs))]);
      for (const given of [weights, undefined]) {
        const own = given ?? rows.map(() => 1);
        const sumsOf = (power) => list(COLUMNS, (j) => total(rows.map((row, i) => own[i] * row[j] ** power)));
        const sums = await powerSums(matrix, given, 3, monitor);
        for (const [k, power] of [1, 2, 4].entries()) expectClose(sums[k], sumsOf(power));
        expectClose(await gram(matrix, given, monitor), plainGram(rows, COLUMNS, own), 1e-11);
      }
    });
  });

  test("fills missing values with zeros, and leaves the original alone", () => {
    const holes = x.map((row, i) => row.with(3 * (i % 3), NaN));
    const matrix = make(holes);
    const want = x.map((row, i) => row.with(3 * (i % 3), 0));
    expectRows(matrix.zeroFilled(), want);
    expect(readRows(matrix)).toEqual(holes);
  });
});

test("unsorted sparse indices are sorted, and repeated ones add up", () => {
  const given = { data: [1, 2, 4, 8, -8], indices: [2, 0, 2, 1, 1], indptr: [0, 3, 3, 5], rows: 3, columns: 3 };
  expectRows(toMatrix(given), [
    [2, 0, 5],
    [0, 0, 0],
    [0, 0, 0],
  ]);
});
