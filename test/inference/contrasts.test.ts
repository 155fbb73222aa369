// A contrast must not depend on the coding: with another reference level it is a coefficient, whose numbers are known.
import { describe, expect, test } from "vitest";
import { quantiles } from "../../src/core/quantiles.js";
import { type FitOptions, fit, loadModel, type Model } from "../../src/index.js";
import { effectsIn, viewOf } from "../../src/present/inputs/view.js";
import { paperTable, plotEffect, plotForest, reportMarkdown } from "../../src/report.js";
import type { Effect } from "../../src/results/effects.js";
import { draws, expectClose, times, warningOf } from "../fit/support.js";
import { patients } from "../present/support.js";

const rows = patients().map((row, k) => ({ ...row, clinic: k % 40 }));

/** The effect of going to a level of one factor, where any other has the level `where`. */
function effectOf(model: Model, level: string, where?: string): Effect {
  const found = effectsIn(viewOf(model)).sets[0].effects.find(
    ({ changes, conditions }) =>
      changes.length === 1 && changes[0].to.level === level && conditions[0]?.level === where,
  );
  return found as Effect;
}

const numbersOf = ({ estimate, se, lower, upper, p }: Effect["numbers"]) => [estimate, se, lower, upper, p];
const coefficient = (model: Model, name: string) =>
  model.summary().coefficients.find(({ term }) => term === name) as Effect["numbers"];

test.each<[string, FitOptions]>([
  ["ill", {}],
  ["ill", { link: "probit", cluster: "clinic" }],
  ["ill", { firth: true }],
  ["kind", { covariance: "hc1" }],
  ["stage", { model: "ordinal", scale: "dose" }],
  ["stage", { model: "ordinal", nominal: "sex" }],
  ["stage", { model: "poisson" }],
  ["score", { cluster: "clinic" }],
])("an effect on %s within a level is the coefficient under that reference, with %j", async (outcome, options) => {
  const formula = `${outcome} ~ town * sex + age`;
  const model = loadModel(JSON.stringify(await fit(formula, rows, options)));
  const recoded = await fit(formula, rows, { ...options, reference: { town: "Pune" } });
  expectClose(numbersOf(effectOf(model, "m", "Pune").numbers), numbersOf(coefficient(recoded, "sex[m]")), 1e-6);
});

describe("an empty cell", () => {
  const gappy = rows.filter(({ town, sex }) => town !== "Pune" || sex !== "m");

  test.each(["Lima", "Oslo", "Pune"])("leaves the same effects under the reference %s", async (town) => {
    const model = await fit("ill ~ town * sex", gappy, { reference: { town } });
    expect(effectOf(model, "m", "Pune").state).toBe("empty");
    for (const where of ["Lima", "Oslo"]) {
      const alone = await fit(
        "ill ~ sex",
        gappy.filter((row) => row.town === where),
      );
      expectClose(numbersOf(effectOf(model, "m", where).numbers), numbersOf(coefficient(alone, "sex[m]")), 1e-6);
    }
  });

  test.each<FitOptions>([{}, { l2: 0.01 }, { firth: true }])("has no number anywhere with %j", async (options) => {
    const model = await fit("ill ~ town * sex", gappy, { ...options, marginalEffects: true });
    expect(await reportMarkdown(model, gappy)).toContain("since no row has town = Pune and sex = m.");
    expect(String(model)).toMatch(/town = Pune +empty cell/);
    expect(plotForest(model)).toContain(">empty cell<");
    expect(plotEffect(model, gappy)).toContain("Nothing is drawn for a combination");
    expect(model.summary().marginalEffects?.map(({ term }) => term)).toEqual(["town[Oslo]"]);
    expect(warningOf(model, "left-out")).toContain('marginal effect of "town[Pune]", "sex[m]"');
  });

  test("of two 0/1 numbers is found too", async () => {
    const coded = gappy.map(({ ill, town, sex }) => ({ ill, a: Number(town === "Pune"), b: Number(sex === "m") }));
    expect(await reportMarkdown(await fit("ill ~ a * b", coded, { l2: 0.01 }))).toContain("no row has a = 1 and b = 1");
  });

  test("is not claimed by a model that was saved without its directions and covariance", async () => {
    const {
      estimability: _,
      coverage: __,
      covariance: ___,
      ...old
    } = (await fit("ill ~ town * sex + age", gappy)).toJSON();
    const { effects } = effectsIn(viewOf(loadModel(old))).sets[0];
    const estimated = effects.filter(({ state }) => state === "estimated");
    expect(estimated.map(({ changes, numbers }) => [changes[0].to.name, numbers.se !== undefined])).toEqual([
      ["age", true],
    ]);
  });
});

test.each([0, 1e3, 1e5])(
  "a group whose number is constant at %d has no effect of it, and none beside it",
  async (origin) => {
    const shifted = rows.map((row) => ({ ...row, age: origin + Math.round(row.town === "Pune" ? 70 : row.age) }));
    const model = await fit("score ~ town * age", shifted, { marginalEffects: true });
    const states = effectsIn(viewOf(model)).sets[0].effects.map(({ state }) => state[0]);
    // The towns at the median age, age in each town, and the two interactions.
    expect(states.join("")).toBe("reaeeaea");
    expect(model.summary().marginalEffects?.map(({ term }) => term)).toEqual(["town[Oslo]"]);
  },
);

test("a separated reference cell leaves the effect in the other cells finite", async () => {
  const odd = rows.map((row) => ({ ...row, ill: row.town === "Lima" && row.sex === "f" ? 0 : row.ill }));
  const model = loadModel(JSON.stringify(await fit("ill ~ town * sex", odd)));
  const alone = await fit(
    "ill ~ sex",
    odd.filter(({ town }) => town === "Oslo"),
  );
  expect(effectOf(model, "m", "Lima").state).toBe("diverging");
  expectClose(numbersOf(effectOf(model, "m", "Oslo").numbers), numbersOf(coefficient(alone, "sex[m]")), 1e-5);
  expect(model.covariance().terms).toEqual([]);
});

test("a sum of coefficients beside profile intervals is marked as Wald's", async () => {
  const model = await fit("ill ~ town * sex", rows, { interval: "profile" });
  expect(effectOf(model, "m", "Lima")).toMatchObject({ numbers: { p: coefficient(model, "sex[m]").p } });
  expect(effectOf(model, "m", "Oslo").isWald).toBe(true);
  expect((await paperTable(model)).markdown).toContain("† A sum of several coefficients");
});

test("a function that has no value at the medians leaves its columns uncompared", async () => {
  const table = times(60, (k) => ({ a: k % 5, b: (k * 3 + 1) % 5, y: Math.sin(k) })).filter(({ a, b }) => a !== b);
  const symmetric = [...table, ...table.map(({ a, b, y }) => ({ a: b, b: a, y: 2 * y }))];
  expect(String(await fit("y ~ a + I(1 / (a - b))", symmetric))).toContain("There is no single effect for a");
});

test("quantiles are those of the sorted, repeated values", () => {
  const { uniform } = draws(4);
  for (let round = 1; round < 60; round++) {
    const values = times(round, () => Math.floor(uniform() * (round % 2 ? 4 : 1000)));
    const weights = Float64Array.from(values, () => 1 + Math.floor(3 * uniform()));
    const repeated = values.flatMap((value, k) => times(weights[k], () => value));
    const shares = [0, 0.1, 0.25, 0.5, 0.75, 1];
    const sorted = repeated.toSorted((a, b) => a - b);
    const wanted = shares.map((share) => sorted[Math.max(0, Math.ceil(share * sorted.length - 1e-9) - 1)]);
    expect([quantiles(values, weights, shares), quantiles(repeated, undefined, shares)]).toEqual([wanted, wanted]);
  }
});

test("of very many unnamed predictors, the strongest is described under its own name", async () => {
  const { normal } = draws(6);
  const x = times(60, () => times(2500, (j) => (j === 2400 ? 30 : 1) * normal()));
  const model = await fit({ x, y: x.map((row) => row[2400] + 0.5) }, { l2: 1 });
  expect(String(model).replace(/\s+/g, " ")).toMatch(
    /higher for each additional unit of x2401, adjusted for the 2499 other/,
  );
});
