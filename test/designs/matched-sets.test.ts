import { describe, expect, it } from "vitest";
import { createLearner, crossValidate, evaluate, fit, loadModel } from "../../src/index.js";
import { reportHtml } from "../../src/report.js";
import { errorsOf, expectClose, expectRefusal, times, total, warningOf, warningsOf } from "../fit/support.js";
import { byGroup, covarianceOf, gradientOf, groupedRows, type Row, sandwichErrors, valuesOf } from "./support.js";

const rows = groupedRows(80, (set) => 1 + (set % 7), 1.5);
const FORMULA = "y ~ x + kind + offset(offset) + strata(id)";

/** By listing every subset of the set that has as many rows as it has events. */
function setLogLik(set: Row[], [slope, b, c]: number[]): number {
  const eta = set.map(({ x, kind, offset }) => slope * x + ({ b, c }[kind] ?? 0) + offset);
  const subsets = times(1 << set.length, (bits) => eta.filter((_, i) => (bits >> i) & 1));
  const events = eta.filter((_, i) => set[i].y);
  const alike = subsets.filter(({ length }) => length === events.length);
  return total(events) - Math.log(total(alike.map((subset) => Math.exp(total(subset)))));
}
const sets = byGroup(rows);
const logLik = (point: number[]): number => total(sets.map((set) => setLogLik(set, point)));

describe("strata()", () => {
  it("maximises the exact conditional likelihood, with any number of events in a set", async () => {
    const model = await fit(FORMULA, rows);
    const [summary, point] = [model.summary(), valuesOf(model)];
    expect(summary.coefficients.map(({ term }) => term)).toEqual(["x", "kind[b]", "kind[c]"]);
    expectClose(gradientOf(logLik, point), [0, 0, 0], 1e-7);
    expectClose([summary.logLik, summary.nullLogLik], [logLik(point), logLik([0, 0, 0])], 1e-9);
    const errors = covarianceOf(logLik, point).map((row, k) => Math.sqrt(row[k]));
    expectClose(errorsOf(model), errors, 1e-6);
    const smaller = (await fit("y ~ x + offset(offset) + strata(id)", rows)).summary();
    expectClose([summary.termTests?.[1].statistic], [2 * (logLik(point) - Number(smaller.logLik))], 1e-7);
    const isMixed = (set: Row[]) => set.some(({ y }) => y !== set[0].y);
    expect(summary.matched).toMatchObject({
      count: sets.filter(isMixed).length,
      withoutEvents: sets.filter((set) => set.every(({ y }) => !y)).length,
    });
    for (const key of ["auc", "classification", "pseudoR2", "patterns"]) expect(summary).not.toHaveProperty(key);
  });

  it("gives robust errors from the sets' scores, and profile limits", async () => {
    const model = await fit(FORMULA, rows, { covariance: "hc0" });
    const point = valuesOf(model);
    const scores = sets.map((set) => gradientOf((at) => setLogLik(set, at), point));
    const errors = sandwichErrors(covarianceOf(logLik, point), scores).map((error) => error * Math.sqrt(80 / 79));
    expectClose(errorsOf(model), errors, 1e-6);
    const [{ estimate, upper }] = (
      await fit("y ~ x + offset(offset) + strata(id)", rows, { interval: "profile" })
    ).summary().coefficients;
    expectClose([2 * (logLik([estimate, 0, 0]) - logLik([Number(upper), 0, 0]))], [3.841459], 1e-6);
  });

  it("gives the conditional odds ratio of one large table", async () => {
    const table = [
      { set: 1, exposed: 1, ill: 700, well: 500 },
      { set: 1, exposed: 0, ill: 400, well: 900 },
    ];
    const model = await fit("cbind(ill, well) ~ exposed + strata(set)", table);
    // The count of exposed events is noncentral hypergeometric, and its mean must be the observed one.
    const [logOdds] = valuesOf(model);
    const logWeights = [0];
    for (let k = 0; k < 1100; k++)
      logWeights.push(logWeights[k] + logOdds + Math.log(((1200 - k) * (1100 - k)) / ((k + 1) * (201 + k))));
    const weights = logWeights.map((value) => Math.exp(value - logWeights[700]));
    const moment = (power: number) => total(weights.map((weight, k) => weight * (k - 700) ** power)) / total(weights);
    expectClose([moment(1), errorsOf(model)[0]], [0, 1 / Math.sqrt(moment(2))], 1e-7);
  });

  it("does not depend on units, on what is added to a set, or on how the sets are named", async () => {
    const changed = rows.map((row) => ({
      ...row,
      x: 1e9 + 1e6 * row.site + 1e3 * row.x,
      half: Number(row.id.slice(1)) >= 40,
    }));
    const want = valuesOf(await fit(FORMULA, rows));
    const got = valuesOf(await fit("y ~ x + kind + offset(offset) + strata(site, half)", changed));
    expectClose([1e3 * got[0], got[1], got[2]], want, 1e-8);
  });

  it("names a term that is constant within sets, and keeps its interaction", async () => {
    const model = await fit("y ~ x * level + I(2 * x + level) + strata(id)", rows);
    expect(model.summary().aliased).toEqual(["level", "I(2 * x + level)"]);
    expect(warningOf(model, "constant-in-sets")).toMatch(/^"level" is constant within every set/);
    expect(warningOf(model, "aliased")).toMatch(/^"I\(2 \* x \+ level\)" is/);
    expectClose(valuesOf(model), valuesOf(await fit("y ~ x + x:level + strata(id)", rows)), 1e-9);
  });

  it("finds separation within sets", async () => {
    const marked = rows.map((row, k) => ({ ...row, rare: Number(row.y && k % 9 === 0), all: row.y + 5 * row.level }));
    const partly = await fit("y ~ x + rare + strata(id)", marked);
    expect(partly.summary()).toMatchObject({ status: "separated", separated: ["rare"] });
    expect(errorsOf(partly)[0]).toBeLessThan(1);
    expect(warningOf(partly, "separation")).not.toMatch(/firth|l2/);
    expect(warningsOf(await fit("y ~ all + strata(id)", marked))).toContain("separation");
  });

  it.each([1e9, 1e13, 1e25])("is not held back by an event's value of %d", async (x) => {
    const pair = [1, 0].map((y) => ({ ...rows[0], id: "wild", y, x: y * x }));
    const model = await fit(FORMULA, [...rows, ...pair]);
    expect(model.summary().status).toBe("converged");
    expectClose(valuesOf(model), valuesOf(await fit(FORMULA, rows)), 1e-7);
  });

  it("is saved and reported, and has scores but no probabilities", async () => {
    const fitted = await fit(FORMULA, rows, { style: "spss" });
    const model = loadModel(JSON.stringify(fitted));
    expect(model.toJSON().format).toBe(3);
    expect(String(model)).toBe(String(fitted));
    expect(String(model)).toMatch(/^Conditional logistic regression/);
    expect(String(await fit("y ~ x + strata(id)", rows))).toMatch(/within\s+matched\s+sets\s+\(95%/);
    expectClose(model.predictScores([{ x: 2, kind: "c", offset: 0 }]) as number[], [2 * valuesOf(model)[0]], 1e-12);
    await expectRefusal(() => model.predictProba(rows), "invalid-option", /no probabilities/);
    await expectRefusal(() => evaluate(model, rows), "invalid-option", /no probabilities/);
    const [{ oddsRatio }] = (await fit("y ~ x + offset(offset) + strata(id)", rows)).summary().coefficients;
    expect(await reportHtml(model, rows)).toContain(`>${oddsRatio?.toFixed(2)} (`);
  });

  it("refuses by name what it is not built for", async () => {
    for (const options of [{ l2: 1 }, { firth: true }, { marginalEffects: true }, { solver: "sgd" }] as const)
      await expectRefusal(() => fit(FORMULA, rows, options), "invalid-option", /not supported with "strata\(id\)"/);
    await expectRefusal(() => fit(FORMULA, rows, { link: "probit" }), "invalid-option", /needs the logit/);
    await expectRefusal(() => fit(FORMULA, rows, { cluster: "kind" }), "invalid-option", /splits a group/);
    await expectRefusal(() => fit("x ~ kind + strata(id)", rows), "invalid-option", /not supported for a linear/);
    await expectRefusal(() => fit("y ~ level + strata(id)", rows), "invalid-data", /No predictor varies/);
    await expectRefusal(() => fit("y ~ x + strata(y)", rows), "invalid-data", /No set/);
    await expectRefusal(() => crossValidate(FORMULA, rows), "invalid-option", /cross-validation/);
    await expectRefusal(() => fit(FORMULA, () => [rows]), "limit", /needs all rows at once/);
    await expectRefusal(async () => createLearner(await fit(FORMULA, rows)), "invalid-option", /strata/);
    const huge = [0, 1].map((x) => ({ x, set: 1, a: 1e9, b: 1e9 }));
    await expectRefusal(() => fit("cbind(a, b) ~ x + strata(set)", huge), "limit", /too large/);
  });
});
