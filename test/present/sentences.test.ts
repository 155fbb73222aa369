import { expect, test } from "vitest";
import type { Model } from "../../src/index.js";
import { writeNumbers } from "../../src/present/report/intervals.js";
import { patients, reported } from "./support.js";

const rows = patients();
const base = { age: 50, dose: 1, town: "Lima", sex: "f" };

/** The difference that a change makes to the model's own score. */
function change(model: Model, from: object, to: object): number {
  const [before, after] = model.predictScores([from, to].map((row) => ({ ...base, ...row }))) as number[];
  return after - before;
}

/** Checks a sentence's words, and that the number in the place of # is the value to its last digit. */
function expectSentence(sentences: string[], form: string, value: number): void {
  const [start, end] = form.split("#");
  const sentence = sentences.find((text) => text.startsWith(start)) ?? sentences.join("\n");
  const [, digits = "", decimals = ""] = /^(-?\d+(?:\.(\d+))?)/.exec(sentence.slice(start.length)) ?? [];
  expect(sentence).toContain(start + value.toFixed(decimals.length) + end);
  expect(digits).not.toBe("");
}

test("numbers, levels, logarithms and conditions say what the model predicts", async () => {
  const { model, sentences } = await reported("ill ~ town + log10(dose) + I(age >= 55)", rows, { positive: 0 });
  const odds = (from: object, to: object) => Math.exp(change(model, from, to));
  const end = "goes with # times the odds of ill = 0 (95% CI";
  expectSentence(sentences, `Having town = Oslo rather than Lima ${end}`, odds({}, { town: "Oslo" }));
  expectSentence(sentences, `Each doubling of dose ${end}`, odds({ dose: 3 }, { dose: 6 }));
  expectSentence(sentences, `Having age >= 55 rather than not ${end}`, odds({}, { age: 60 }));
});

test("a term within an interaction says where it holds, and the interaction how it differs", async () => {
  const { model, sentences } = await reported("ill ~ dose * sex", rows, { reference: "last" });
  const slopeAt = (sex: string) => change(model, { sex, dose: 1 }, { sex, dose: 2 });
  expectSentence(sentences, "Where sex = m, each additional unit of dose goes with # times", Math.exp(slopeAt("m")));
  const gap = change(model, { dose: 0, sex: "m" }, { dose: 0, sex: "f" });
  expectSentence(sentences, "Where dose = 0, having sex = f rather than m goes with # times", Math.exp(gap));
  expectSentence(
    sentences,
    "Having sex = f rather than m changes the effect of each additional unit of dose on the odds of ill = 1 by a factor of # (",
    Math.exp(slopeAt("f") - slopeAt("m")),
  );
});

test("a nested term is an effect within each group", async () => {
  const { model, sentences } = await reported("score ~ town / sex", rows);
  expectSentence(
    sentences,
    "Where town = Pune, having sex = m rather than f goes with a change of # in the mean of score",
    change(model, { town: "Pune" }, { town: "Pune", sex: "m" }),
  );
});

test.each(["probit", "cloglog", "loglog", "cauchit"] as const)("the %s link has no odds", async (link) => {
  const { model, sentences, cells } = await reported("stage ~ age", rows, { model: "ordinal", link });
  const form = `Each additional unit of age goes with a greater chance of a higher level of stage: the ${link} score changes by # (`;
  expectSentence(sentences, form, change(model, {}, { age: 51 }));
  expect(cells[0]).toContain("Adjusted coefficient (95% CI)");
});

test("an ordinal odds ratio is that of being above a cut", async () => {
  const { model, sentences } = await reported("stage ~ town", rows, { model: "ordinal" });
  const [lima, oslo] = model.predictProba([{ town: "Lima" }, { town: "Oslo" }]).map(([low]) => (1 - low) / low);
  expectSentence(sentences, "Having town = Oslo rather than Lima goes with # times the odds of a higher", oslo / lima);
});

test.each([
  [{ reference: { kind: "b" } }, "a rather than b", 0, 1],
  [{ l2: 0.05 }, "b rather than a", 1, 0],
])("a multinomial model with %j compares two levels", async (options, words, level, against) => {
  const { model, sentences } = await reported("kind ~ dose", rows, options);
  const [low, high] = model.predictProba([{ dose: 1 }, { dose: 2 }]).map((p) => p[level] / p[against]);
  expectSentence(sentences, `Each additional unit of dose goes with # times the odds of kind = ${words}`, high / low);
});

test.each(["age + I(age^2)", "poly(age, 2)", "age + I(age > 50)", "log(age) + offset(log(age))"])(
  "no slope of %s is read alone",
  async (terms) => {
    const { sentences } = await reported(`ill ~ ${terms}`, rows);
    expect(sentences).toEqual([expect.stringMatching(/^The effect of age comes through .* cannot be read one by one/)]);
  },
);

test("diverging, aliased, removed and uncompared slopes get no ratio", async () => {
  const odd = rows.map((row) => ({ ...row, ill: row.town === "Pune" ? 1 : row.ill, months: 12 * row.age }));
  const separated = await reported("ill ~ town + age + months", odd);
  expect(separated.sentences[1]).toMatch(/^The data are separated, so .*town\[Pune\].* no finite estimate\.$/);
  expect(separated.sentences[3]).toMatch(/^months is a combination of earlier terms/);
  expect((await reported("ill ~ age + sex", rows, { l1: 0.1 })).sentences[1]).toMatch(/^The penalty leaves sex\[m\]/);
  expect((await reported("ill ~ 0 + sex", rows)).sentences[0]).toMatch(/^sex\[f\] is that group's own intercept/);
});

test.each([
  [[2.016, 1.2, 3.41], "2.02", "1.20 to 3.41"],
  [[1.00031, 1.00012, 1.0005], "1.0003", "1.0001 to 1.0005"],
  [[1.5, 1.003, 2.24], "1.50", "1.003 to 2.24"],
  [[0.0123, 0.0004, 412.3], "0.012", "0.00040 to 412"],
])("the odds ratio %j keeps the digits that matter", (ratios, estimate, limits) => {
  const [slope, lower, upper] = ratios.map(Math.log);
  expect(writeNumbers({ estimate: slope, lower, upper }, true)).toEqual({ estimate, limits });
});

test("an odds ratio too large for a number is written as a power", () => {
  expect(writeNumbers({ estimate: 900, lower: -800, upper: 2600 }, true)).toEqual({
    estimate: "exp(900)",
    limits: "exp(−800) to exp(2600)",
  });
});
