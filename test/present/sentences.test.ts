import { expect, test } from "vitest";
import type { Model } from "../../src/index.js";
import { writeNumbers } from "../../src/present/tables/effects/intervals.js";
import { patients, reported } from "./support.js";

const rows = patients();
const base = { age: 50, dose: 1, town: "Lima", sex: "f" };

/** The difference that a change makes to the model's own score. */
function change(model: Model, from: object, to: object): number {
  const [before, after] = model.predictScores([from, to].map((row) => ({ ...base, ...row }))) as number[];
  return after - before;
}

/** Checks that a sentence has these words, and that the number in the place of # is the value to its last digit. */
function expectSentence(sentences: string[], form: string, value: number): void {
  const [start, end] = form.split("#");
  const sentence = sentences.find((text) => text.startsWith(start) && text.includes(end)) ?? sentences.join("\n");
  const [, decimals = ""] = /^\d+(?:\.(\d+))?/.exec(sentence.slice(start.length)) ?? [];
  expect(sentence).toContain(start + value.toFixed(decimals.length) + end);
}

test("numbers, levels, logarithms and conditions say what the model predicts", async () => {
  const { model, sentences } = await reported("ill ~ town + log10(dose) + I(age >= 55)", rows, { positive: 0 });
  const odds = (from: object, to: object) => Math.exp(change(model, from, to));
  const start = "The odds of ill = 0 were # times as high for";
  const adjusted = "adjusted for dose and age (95% CI";
  expectSentence(sentences, `${start} Oslo as for Lima, ${adjusted}`, odds({}, { town: "Oslo" }));
  expectSentence(sentences, `${start} each doubling of dose`, odds({ dose: 3 }, { dose: 6 }));
  expectSentence(sentences, `${start} age >= 55 as for the rest`, odds({}, { age: 60 }));
});

test("levels stand alone where they are telling words, and otherwise with their column", async () => {
  const worded = rows.map((row) => ({
    died: row.ill ? "Dead" : "Alive",
    sex: row.sex === "f" ? "Female" : "Male",
    income: row.dose > 1 ? "high" : "low",
  }));
  const { sentences } = await reported("died ~ sex + income", worded, { positive: "Dead" });
  expect(sentences[0]).toMatch(
    /^The odds of Dead were \S+ times as high for Male as for Female, adjusted for income \(95% CI/,
  );
  expect(sentences[1]).toContain("for low income as for high income, adjusted for sex");
});

test("in an interaction, each effect is given at each level and at the median", async () => {
  const { model, sentences } = await reported("ill ~ dose * sex", rows, { reference: "last" });
  const perUnit = (sex: string) => change(model, { sex, dose: 1 }, { sex, dose: 2 });
  for (const sex of "fm") {
    const form = `Where sex = ${sex}, the odds of ill = 1 were # times as high for each additional unit of dose (`;
    expectSentence(sentences, form, Math.exp(perUnit(sex)));
  }
  const dose = Number(/Where dose = (\S+)/.exec(sentences.join())?.[1]);
  expect(dose).toBeCloseTo(rows.map((row) => row.dose).sort((a, b) => a - b)[199], 1);
  expectSentence(
    sentences,
    `Where dose = ${dose} (near its median), the odds of ill = 1 were # times as high for sex = f as for sex = m (`,
    Math.exp(change(model, { dose, sex: "m" }, { dose, sex: "f" })),
  );
  expectSentence(
    sentences,
    "The odds ratio of ill = 1 for each additional unit of dose was # times as high for sex = f as for sex = m (",
    Math.exp(perUnit("f") - perUnit("m")),
  );
});

test("a nested term is an effect within each group, and a fall keeps its sign beside its interval", async () => {
  const { model, sentences } = await reported("score ~ town / sex", rows);
  const difference = change(model, { town: "Lima" }, { town: "Oslo" });
  expectSentence(sentences, "Where sex = f, the mean of score was # higher for Oslo than for Lima (95%", difference);
  const reversed = await reported("score ~ town / sex", rows, { reference: { town: "Oslo" } });
  expectSentence(
    reversed.sentences,
    "Where sex = f, the mean of score was # lower for Lima than for Oslo (difference -",
    difference,
  );
});

test.each(["probit", "cloglog", "loglog", "cauchit"] as const)("the %s link has no odds", async (link) => {
  const { model, sentences, cells } = await reported("stage ~ age", rows, { model: "ordinal", link });
  const form = `The ${link} score for a higher level of stage was # higher for each additional unit of age (`;
  expectSentence(sentences, form, change(model, {}, { age: 51 }));
  expect(cells[0]).toContain("Coefficient (95% CI)");
});

test("an ordinal odds ratio is that of being above a cut, in the report and in either printed style", async () => {
  for (const style of ["plain", "spss"] as const) {
    const options = { model: "ordinal", style, reference: { town: "Lima" } } as const;
    const { model, sentences } = await reported("stage ~ town", rows, options);
    const [lima, oslo] = model.predictProba([{ town: "Lima" }, { town: "Oslo" }]).map(([low]) => (1 - low) / low);
    expectSentence(
      sentences,
      "The odds of a higher level of stage were # times as high for Oslo as for Lima",
      oslo / lima,
    );
    expect(String(model).replace(/\s+/g, " ")).toContain(sentences[0]);
  }
});

test.each([
  [{ reference: { kind: "b" } }, "a rather than b", 0, 1],
  [{ l2: 0.05 }, "b rather than a", 1, 0],
])("a multinomial model with %j compares two levels", async (options, words, level, against) => {
  const { model, sentences } = await reported("kind ~ dose", rows, options);
  const [low, high] = model.predictProba([{ dose: 1 }, { dose: 2 }]).map((p) => p[level] / p[against]);
  expectSentence(sentences, `The odds of kind = ${words} were # times as high for each additional unit`, high / low);
});

test.each([
  ["stage", "The rate of stage was", "RR (95% CI)", "Mean stage"],
  ["ill", "The risk of ill was", "RR (95% CI)", "Events, n (%)"],
])("a Poisson model of %s speaks of its own ratio", async (outcome, start, ...headings) => {
  const { model, sentences, cells } = await reported(`${outcome} ~ town`, rows, { model: "poisson" });
  const [lima, oslo] = model.predict([{ town: "Lima" }, { town: "Oslo" }]) as number[];
  expectSentence(sentences, `${start} # times as high for Oslo as for Lima`, oslo / lima);
  for (const heading of headings) expect(cells[0].join()).toContain(heading);
  expect(String(model)).not.toMatch(/odds/i);
});

test.each(["age + I(age^2)", "poly(age, 2)", "age + I(age > 50)"])("%s has no single odds ratio", async (terms) => {
  const { model, sentences, markdown } = await reported(`ill ~ ${terms}`, rows);
  expect(sentences[0]).toMatch(/^There is no single odds ratio for age/);
  expect(sentences).toHaveLength(4);
  expect(sentences[3]).toMatch(/^The overall test of age/);
  for (const sentence of sentences.slice(1, 3)) {
    const [, to, from] = (/for age = (\S+) as for age = (\S+)/.exec(sentence) ?? []).map(Number);
    const ratio = Math.exp(change(model, { age: from }, { age: to }));
    expectSentence([sentence], "The odds of ill = 1 were # times as high", ratio);
  }
  expect(markdown + String(model)).not.toMatch(/unit of age|per unit/);
});

test.each(["log(age) + offset(log(age))", "stage + factor(stage > 0)"])("%s has no number at all", async (terms) => {
  const { sentences } = await reported(`score ~ ${terms}`, rows);
  expect(sentences).toEqual([expect.stringMatching(/^There is no single effect for \w+, which enters as .* A plot/)]);
});

test("diverging, aliased and removed effects get no ratio", async () => {
  const odd = rows.map((row) => ({ ...row, ill: row.town === "Pune" ? 1 : row.ill, months: 12 * row.age }));
  const { sentences } = await reported("ill ~ town + age + months", odd);
  expect(sentences[0]).toMatch(/for Oslo as for Lima, adjusted for age \(95%/);
  expect(sentences[1]).toMatch(
    /^The effect of Pune against Lima .* no finite estimate, since the data are separated\.$/,
  );
  for (const k of [2, 3]) expect(sentences[k]).toMatch(/unit of (age|months) .* cannot be estimated/);
  const lasso = await reported("ill ~ age + sex", rows, { l1: 0.1, reference: { sex: "f" } });
  expect(lasso.sentences[1]).toMatch(/^The penalty leaves sex\[m\]/);
});

test("a factor with a column for every level is still compared with one", async () => {
  const [full, usual] = [await reported("ill ~ 0 + town", rows), await reported("ill ~ town", rows)];
  expect(full.sentences).toEqual(usual.sentences.slice(0, 2));
  expect(full.cells.slice(2)).toEqual(usual.cells.slice(2));
  expect(String(full.model)).toMatch(/town\[Oslo vs Lima\]/);
  const { model, sentences, cells } = await reported("ill ~ 0 + town", rows, { l2: 0.01 });
  const ratio = Math.exp(change(model, {}, { town: "Oslo" }));
  expectSentence(sentences, "The odds of ill = 1 were # times as high for Oslo as for Lima.", ratio);
  expect(cells.slice(1).map((row) => row[3])).toEqual(usual.cells.slice(1).map((row) => row[3]));
});

test.each([
  [[2.016, 1.2, 3.41], "2.02", "1.20 to 3.41"],
  [[1.00031, 1.00012, 1.0005], "1.0003", "1.0001 to 1.0005"],
  [[1.5, 1.003, 2.24], "1.50", "1.00 to 2.24"],
  [[0.0123, 0.0004, 412.3], "0.01", "<0.01 to 412.30"],
  [[0.004, 0.0011, 0.02], "0.004", "0.001 to 0.020"],
])("the odds ratio %j has even decimals that keep the digits that matter", (ratios, estimate, interval) => {
  const [coefficient, lower, upper] = ratios.map(Math.log);
  expect(writeNumbers({ estimate: coefficient, lower, upper }, true)).toEqual({ estimate, interval });
});

test("an odds ratio too large for a number is written as a power", () => {
  expect(writeNumbers({ estimate: 900, lower: -800, upper: 2600 }, true)).toEqual({
    estimate: "exp(900)",
    interval: "exp(−800) to exp(2600)",
  });
});

test("dates are told as dates and days", async () => {
  const dated = rows.map((row, k) => ({ ...row, seen: new Date(Date.UTC(2024, 0, 1 + (k % 41))) }));
  const { sentences } = await reported("ill ~ seen * sex", dated);
  expect(sentences[0]).toContain("for each later day of seen (95%");
  expect(sentences[2]).toMatch(/^Where seen = 2024-01-2\d \(near its median\)/);
});

test("a thing that is there or not is spoken of by its name", async () => {
  const worded = rows.map((row) => ({
    stroke: row.ill ? "yes" : "no",
    aspirin: row.dose > 1 ? "yes" : "no",
    diabetes: row.sex === "m",
    stage: row.age > 50 ? "II" : "I",
  }));
  const { sentences } = await reported("stroke ~ aspirin * diabetes + stage", worded);
  expect(sentences[0]).toMatch(
    /^Among those without diabetes, the odds of stroke were \S+ times as high for those with aspirin as for those without,/,
  );
  expect(sentences[4]).toContain("for stage II as for stage I,");
});
