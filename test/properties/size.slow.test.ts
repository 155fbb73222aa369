// A small problem is padded past each size at which the solver changes its method, and must keep its answer.
import { describe, expect, test } from "vitest";
import { fit } from "../../src/index.js";
import { draws, expectClose, flat, inRawUnits, simulate, times } from "../fit/support.js";
import { FAMILIES } from "./problems.js";

const SEEDS = Number(process.env.PROPERTY_SEEDS ?? 1);
const [ROWS, COLUMNS] = [160, 5];

/** Columns in raw units, of which two are nearly collinear. */
function smallProblem(model, seed) {
  const { x, y } = simulate(model === "poisson" ? "ordinal" : model, ROWS, COLUMNS, { seed });
  return { x: inRawUnits({ x }).x.map((row, i) => row.with(4, row[1] + x[i][4])), y };
}

/** Rows of `[column, value]` as CSR. */
function csr(rows, columns) {
  const indptr = [0];
  for (const row of rows) indptr.push(indptr.at(-1) + row.length);
  const cells = rows.flat();
  return { data: cells.map(([, value]) => value), indices: cells.map(([j]) => j), indptr, rows: rows.length, columns };
}

/**
 * More rows, which have none of the problem's columns, with dummies of their own: of one factor, or of three. Without a
 * shared intercept they leave the problem's coefficients alone. Each level has every outcome.
 */
function withOtherRows({ x, y }, levels, factors) {
  const outcomes = [...new Set(y)].slice(0, 3);
  const { below } = draws(1);
  const units = times(levels * factors ** 2, (unit) =>
    times(factors, (f) => [
      COLUMNS + 1 + f * levels + (f === Math.floor(unit / levels) % factors ? unit % levels : below(levels)),
      1,
    ]),
  );
  const more = units.flatMap((unit) => outcomes.map(() => unit));
  const own = x.map((row) => [...row, 1].map((value, j) => [j, value]));
  return {
    x: csr([...own, ...more], COLUMNS + 1 + factors * levels),
    y: [...y, ...more.map((_, i) => outcomes[i % outcomes.length])],
  };
}

const predictionsOf = (model, x) => (model.levels.length > 0 ? model.predictProba(x).flat() : model.predict(x));
const scaled = (penalty, factor) =>
  Object.fromEntries(Object.entries(penalty).map(([name, value]) => [name, value * factor]));

describe.each(FAMILIES.flatMap((model) => times(SEEDS, (run) => [model, run + 1])))("%s, seed %i", (model, seed) => {
  const data = smallProblem(model, seed);

  describe.each([{}, { l2: 1e-3 }, { l1: 1e-3, l2: 1e-5 }])("with %j", (penalty) => {
    const options = { model, inference: "none", ...penalty };
    const expectSame = async (padded, x, small, smallX) => {
      expect(padded.summary().status).toBe(small.summary().status);
      expectClose(
        predictionsOf(padded, x).slice(0, predictionsOf(small, smallX).length),
        predictionsOf(small, smallX),
        2e-4,
      );
    };

    test("many copies of each row", async () => {
      const copies = (values) => times(300, () => values).flat();
      await expectSame(
        await fit({ x: flat(copies(data.x)), y: copies(data.y) }, options),
        data.x,
        await fit(data, options),
        data.x,
      );
    });

    test.skipIf(!penalty.l2).each([120, 700, 2100, 5100])("%i empty columns", async (count) => {
      const x = flat(data.x.map((row) => [...row, ...times(count, () => 0)]));
      await expectSame(await fit({ x, y: data.y }, options), x, await fit(data, options), data.x);
    });

    // Thresholds cannot be left out.
    test.skipIf(model === "ordinal").each([
      [450, 1],
      [5200, 1],
      [2600, 3],
    ])("other rows, with %i levels in each of %i factors", async (levels, factors) => {
      const padded = withOtherRows(data, levels, factors);
      const x = data.x.map((row) => [...row, 1]);
      const free = { ...options, intercept: false };
      const large = await fit(padded, { ...free, ...scaled(penalty, ROWS / padded.y.length), tolerance: 1e-13 });
      await expectSame(large, padded.x, await fit({ x, y: data.y }, free), x);
    });
  });
});
