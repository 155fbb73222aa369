import { expect, test } from "vitest";
import { type FitOptions, fit } from "../../src/index.js";
import { sectionsOf } from "../../src/model/printed.js";
import { writeNumbers } from "../../src/present/tables/effects/intervals.js";
import { paperTable, reportHtml } from "../../src/report.js";
import { expectRefusal, simulate } from "../fit/support.js";
import { patients, reported } from "./support.js";

const rows = patients().map((row, k) => ({ ...row, clinic: k % 50 ? `c${k % 37}` : null }));
const separated = rows.map((row) => ({ ...row, ill: row.town === "Pune" ? 1 : row.ill }));

test.each<[string, FitOptions, string]>([
  ["ill", { firth: true }, "Firth's correction"],
  ["ill", { firth: true, interval: "profile" }, "profile likelihood"],
  ["ill", { interval: "profile" }, "profile likelihood"],
  ["score", { covariance: "hc3" }, "robust (HC3)"],
  ["score", { cluster: "clinic" }, "37 clusters of clinic"],
  ["stage", { model: "ordinal", nominal: "town" }, "Adjusted: all terms"],
])("the crude estimates of %s with %j are those of the predictor alone", async (outcome, options, note) => {
  const { cells, notes } = await reported(`${outcome} ~ town + age`, separated, options);
  const alone = await reported(`${outcome} ~ town`, separated, options);
  expect(cells[0].at(-4)).toMatch(/^Crude/);
  expect(cells.slice(2, -1).map((row) => row.slice(0, -2))).toEqual(alone.cells.slice(2));
  expect(notes).toContain(note);
});

test("a separated level keeps its one profile limit", async () => {
  const { cells } = await reported("ill ~ town", separated, { interval: "profile" });
  expect(cells[4].at(-2)).toMatch(/^no finite estimate \([\d.]+ to ∞\)$/);
});

test("an array of clusters must be given again", async () => {
  const data = simulate("binary", 200, 2);
  const cluster = data.y.map((_, row) => (row ? row % 40 : null));
  const model = await fit(data, { cluster });
  await expectRefusal(() => paperTable(model, data), "invalid-option", /fitOptions/);
  const alone = await fit({ x: data.x.map(([first]) => [first]), y: data.y }, { cluster });
  const [, cells] = /(\| \S+ \(\S+ to .*)/.exec((await paperTable(alone)).markdown) ?? [];
  expect((await paperTable(model, data, { fitOptions: { cluster } })).markdown).toContain(cells);
});

test("a nominal term has an odds ratio for each cut", async () => {
  const { model, sentences } = await reported("stage ~ sex + age", rows, { model: "ordinal", nominal: "sex" });
  const [female, male] = model.predictProba(["f", "m"].map((sex) => ({ sex, age: 50 })));
  const odds = (probability: number): number => probability / (1 - probability);
  const ratios = [odds(1 - male[0]) / odds(1 - female[0]), odds(male[2]) / odds(female[2])];
  for (const [cut, ratio] of ratios.entries()) {
    expect(sentences[cut]).toContain(
      `odds of stage above ${cut} were ${ratio.toFixed(2)} times as high for sex = m as`,
    );
  }
  expect(sentences[2]).toContain("The odds of a higher level of stage");
});

test("scale terms leave no odds ratios, and get sentences of their own", async () => {
  const { model, sentences, cells } = await reported("stage ~ sex + age", rows, { model: "ordinal", scale: "sex" });
  const { coefficients, scale = [] } = model.summary();
  expect(cells.map(([variable]) => variable)).toEqual(["Variable", "sex", "f", "m", "age, per unit"]);
  expect(sentences.join()).not.toContain("odds");
  expect(sentences[0]).toContain(`The latent score was ${Math.abs(coefficients[0].estimate).toFixed(2)} `);
  expect(sentences[2]).toContain(`The spread of the latent score was ${Math.exp(scale[0].estimate).toFixed(2)} times`);
});

test.each<[string, FitOptions]>([
  ["ill ~ age + town", { marginalEffects: true, firth: true, style: "spss" }],
  ["stage ~ age + dose", { model: "ordinal", marginalEffects: true }],
  ["stage ~ age + dose", { model: "ordinal", nominal: "age + dose" }],
  ["stage ~ age", { model: "ordinal", link: "probit", scale: "sex * log(age)" }],
])("the page of %s with %j has every printed table", async (formula, options) => {
  const model = await fit(formula, rows, options);
  const html = await reportHtml(model, rows);
  for (const { title } of sectionsOf(model).slice(1)) if (title) expect(html).toContain(`<h3>${title}</h3>`);
  expect(html).not.toMatch(/NaN|undefined|Infinity/);
});

test("a limit that was not found is not passed off as infinite", () => {
  expect(writeNumbers({ estimate: 1, lower: 0.5 }, true).interval).toBe("1.65 to n/a");
});
