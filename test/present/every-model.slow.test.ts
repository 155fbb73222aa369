import { expect, test } from "vitest";
import { type FitOptions, fit } from "../../src/index.js";
import { reportHtml } from "../../src/report.js";
import { part, patients, reported } from "./support.js";

const extended = (rows: number, seed: number) =>
  patients(rows, seed).map((row, k) => ({
    ...row,
    visits: row.stage + (k % 3),
    gappy: k % 11 ? row.age : null,
    ward: `w${k % 20}`,
    region: k % 4,
    set: Math.floor(k / 4),
    street: `s${k % 2100}`,
    weight: 1.5 + (k % 5),
    note: row.ill ? "bad cough today" : "feels well today",
    signs: [...(row.ill ? ["cough"] : []), ...(k % 3 ? ["fever"] : [])],
  }));
const [rows, fresh] = [extended(400, 3), extended(200, 4)];

test.each<[string, FitOptions?]>([
  ["ill ~ ns(age, 3) * sex + log(dose)"],
  ["ill ~ gappy + town", { missing: "mean", l2: "auto" }],
  ["ill ~ text(note) + hash(ward) + age", { l2: 0.1 }],
  ["ill ~ ns(age, 2) + town", { model: "poisson" }],
  ["ill ~ ns(age, 2) + town + (1 | ward)"],
  ["ill ~ ns(age, 2) + town", { weights: "weight", cluster: "ward", surveyStrata: "region", subset: "age > 40" }],
  ["cbind(stage, visits) ~ log(dose) * sex"],
  ["visits ~ ns(age, 2) + town + offset(log(dose)) + (1 | ward)", { model: "poisson" }],
  ["stage ~ ns(age, 2) + town + (1 | ward)", { model: "ordinal" }],
  ["stage ~ age + town", { model: "ordinal", scale: "sex", nominal: "town" }],
  ["kind ~ ns(age, 2) + town"],
  ["score ~ ns(age, 2) + town", { cluster: "ward" }],
  ["ill ~ age + signs", { l2: 0.1 }],
])("the report of %s %j is whole, with and without test rows", async (formula, options) => {
  const model = await fit(formula, rows, options);
  for (const test of [undefined, fresh]) {
    const page = await reportHtml(model, rows, { test });
    expect(page).toMatch(/Table for a paper.*Methods.*<svg/s);
    expect(page.match(/.{0,60}(?:NaN|undefined|Infinity|\[object).{0,20}/g)).toBeNull();
  }
});

test("matched sets have a curve of odds ratios, but no probabilities", async () => {
  const page = await reportHtml(await fit("ill ~ ns(age, 2) + town + strata(set)", rows), rows);
  expect(page).toContain("Odds ratios for ill = 1, by age");
  expect(page).not.toContain("Predicted probability");
});

test("beside a factor too large for its covariances, effects are drawn without bands", async () => {
  const many = extended(42_000, 5);
  const model = await fit("score ~ age + street", many);
  expect(model.summary().largeFactor).toBeDefined();
  expect(await reportHtml(model, many, { crude: false })).toContain("Predicted mean of score, by age");
});

test("the methods count what was left out, by variable and reason", async () => {
  const options = { subset: "gappy > 40" };
  const { markdown } = await reported("ill ~ cut(dose, c(0, 1, 5)) + town", rows, options);
  const within = rows.filter(({ gappy }) => (gappy ?? 0) > 40);
  const high = within.filter(({ dose }) => dose > 5).length;
  const methods = part(markdown, "Methods").join(" ");
  expect(methods).toContain(`restricted to the ${within.length} observations with gappy > 40. That leaves out 37 for`);
  expect(methods).toMatch(new RegExp(`excluded ${high} of ${within.length} [^:]*: dose was in no band in ${high}\\.`));
});

test("a column with gaps is not adjusted for itself, nor tested with its indicator", async () => {
  const { markdown } = await reported("ill ~ ns(gappy, 3) + sex", rows, { missing: "mean" });
  const words = part(markdown, "In words").join(" ");
  expect(words).toMatch(/as for gappy = [\d.]+, adjusted for sex \(/);
  expect(words).toMatch(/overall test of gappy gave[^)]*, 3 df\)/);
});
