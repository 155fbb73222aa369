import { describe, expect, it } from "vitest";
import { fit, loadModel } from "../../src/index.js";
import { reportHtml } from "../../src/report.js";
import { errorsOf, expectClose, expectRefusal, times, total, warningsOf } from "../fit/support.js";
import { groupedRows, inverseOf, logistic, sandwichErrors, valuesOf } from "./support.js";

/** Ten strata of three or four units, which are numbered within them. */
const rows = groupedRows(34, () => 12, 0.7).map((row, k) => ({
  ...row,
  stratum: `s${row.site % 10}`,
  unit: Math.floor(row.site / 10),
  weight: 100 * (1 + (k % 5)),
}));
type Row = (typeof rows)[number];
const DESIGN = { weights: "weight", cluster: "unit", surveyStrata: "stratum" };

/** The linearised errors of y ~ x, where only some rows have a score. */
function designErrors([a, b]: number[], unitOf: (row: Row) => unknown, isUsed = (_: Row) => true): number[] {
  const sumOver = (some: Row[], term: (p: number, row: Row) => number) =>
    total(some.filter(isUsed).map((row) => row.weight * term(logistic(a + b * row.x), row)));
  const bread = inverseOf(times(2, (i) => times(2, (j) => sumOver(rows, (p, { x }) => p * (1 - p) * x ** (i + j)))));
  const deviations = times(10, (h) => {
    const inside = rows.filter(({ stratum }) => stratum === `s${h}`);
    const units = [...new Set(inside.map(unitOf))];
    const scoreOf = (some: Row[]) => times(2, (j) => sumOver(some, (p, { x, y }) => (y - p) * x ** j));
    const n = units.length;
    return units.map((unit) =>
      scoreOf(inside.filter((row) => unitOf(row) === unit)).map(
        (score, j) => (score - scoreOf(inside)[j] / n) * Math.sqrt(n / (n - 1)),
      ),
    );
  });
  return sandwichErrors(bread, deviations.flat());
}

describe("surveyStrata", () => {
  it("gives linearised errors, and tests with the design's degrees of freedom", async () => {
    const model = loadModel(JSON.stringify(await fit("y ~ x", rows, DESIGN)));
    const summary = model.summary();
    expectClose(
      errorsOf(model),
      designErrors(valuesOf(model), ({ unit }) => unit),
      1e-9,
    );
    expect(summary).toMatchObject({ survey: { strata: 10, units: 34, df: 23 }, weights: { kind: "sampling" } });
    const { estimate, se = NaN, upper } = summary.coefficients[1];
    expectClose([upper], [estimate + 2.0686576 * se], 1e-7);
    expect(summary.waldTests?.[0].dfResidual).toBe(23);
    expect(summary).not.toHaveProperty("logLik");
    expect(await reportHtml(model, rows)).toContain("design-based");
  });

  it("takes each row as a unit where there are no clusters", async () => {
    const model = await fit("y ~ x", rows, { ...DESIGN, cluster: undefined });
    expectClose(
      errorsOf(model),
      designErrors(valuesOf(model), (row) => row),
      1e-9,
    );
    expect(model.summary().survey?.df).toBe(rows.length - 11);
  });

  it("keeps the units that have no usable row", async () => {
    const isUsed = ({ site, kind }: Row) => kind !== "a" && site < 25;
    const gaps = rows.map((row) => ({ ...row, y: isUsed(row) ? row.y : null }));
    const zeros = rows.map((row) => ({ ...row, weight: isUsed(row) ? row.weight : 0 }));
    for (const table of [gaps, zeros]) {
      const model = await fit("y ~ x", table, DESIGN);
      expectClose(
        errorsOf(model),
        designErrors(valuesOf(model), ({ unit }) => unit, isUsed),
        1e-9,
      );
      expect(model.summary().survey).toMatchObject({ units: 25, df: 14 });
    }
  });

  it.each([
    ["grade", "ordinal"],
    ["kind", "multinomial"],
    ["count", "poisson"],
    ["level", "linear"],
  ] as const)("gives %s the clustered errors of its %s model in a single stratum", async (outcome, model) => {
    const table = rows.map((row) => ({ ...row, all: 1 }));
    const options = { model, weights: "weight", weightKind: "sampling", cluster: "site" } as const;
    const stratified = await fit(`${outcome} ~ x`, table, { ...options, surveyStrata: "all" });
    expectClose(errorsOf(stratified), errorsOf(await fit(`${outcome} ~ x`, table, options)), 1e-7);
  });

  it("names a stratum with one unit, and too few degrees of freedom", async () => {
    const lonely = rows.filter(({ stratum, unit }) => stratum !== "s4" || unit === 0);
    await expectRefusal(() => fit("y ~ x", lonely, DESIGN), "invalid-data", /stratum "s4".*only one sampling unit/);
    const few = rows.filter(({ site }) => site % 10 === 5);
    expect(warningsOf(await fit("y ~ x + kind", few, DESIGN))).toContain("few-clusters");
  });

  it("refuses what has no design-based form", async () => {
    for (const options of [{ l2: 1 }, { firth: true }, { covariance: "hc1" }, { weightKind: "frequency" }] as const)
      await expectRefusal(
        () => fit("y ~ x", rows, { ...DESIGN, ...options }),
        "invalid-option",
        /surveyStrata|cluster/,
      );
    await expectRefusal(() => fit("y ~ x + (1 | id)", rows, DESIGN), "invalid-option", /surveyStrata/);
    await expectRefusal(() => fit("y ~ x", () => [rows], DESIGN), "limit", /needs all rows at once/);
  });
});
