import stringWidth from "string-width";
import { expect, test } from "vitest";
import { STATISTICS } from "../../src/inference/statistics/registry.js";
import { evaluationSections } from "../../src/present/tables/evaluation.js";
import { significant, threeDecimals } from "../../src/present/tables/numbers.js";
import { warningNotes } from "../../src/present/tables/section.js";
import { summarySections } from "../../src/present/tables/summary.js";
import { formatSections } from "../../src/present/tables/text.js";
import type { Estimate, Summary } from "../../src/results/summary.js";

function wald(term: string, estimate: number, outcome?: string): Estimate {
  const [lower, upper] = [estimate - 0.98, estimate + 0.98];
  const odds = { oddsRatio: Math.exp(estimate), oddsRatioLower: Math.exp(lower), oddsRatioUpper: Math.exp(upper) };
  return { term, outcome, estimate, se: 0.5, statistic: 2 * estimate, p: 0.01, lower, upper, ...odds };
}

const chiSquare = { statistic: 10, df: 1, p: 0.0016 };
const binary: Summary = {
  model: "binary",
  link: "logit",
  ratio: "oddsRatio",
  outcome: "stage",
  status: "converged",
  iterations: 4,
  solver: "auto",
  style: "plain",
  inference: "full",
  cases: { used: 100, dropped: 3, filled: 2 },
  levels: [1, 2],
  counts: [60, 40],
  positive: 1,
  terms: [{ name: "income", columns: ["income[2]"], references: ["income[1]"] }],
  factors: [{ name: "income", levels: ["1", "2"], reference: "1", counts: [50, 50] }],
  coefficients: [wald("(Intercept)", 0.25), wald("income[2]", -1.617)],
  slopes: { total: 1, nonzero: 1 },
  objective: 0.6,
  logLik: -60,
  nullLogLik: -65,
  likelihoodConstant: 50,
  tests: { likelihoodRatio: chiSquare },
  warnings: [],
};
const ordinal: Summary = {
  ...binary,
  model: "ordinal",
  levels: [1, 2, 3],
  counts: [30, 30, 40],
  thresholds: [wald("1|2", -1), wald("2|3", 1)],
  coefficients: binary.coefficients.slice(1),
  tests: { likelihoodRatio: chiSquare, parallelLines: { ...chiSquare, logLik: -55 } },
};
const formatSummary = (summary: Summary): string =>
  formatSections([
    ...summarySections(summary, { effects: { sets: [], omittedSets: 0 }, statistics: STATISTICS }),
    ...warningNotes(summary.warnings),
  ]);
const flowing = (summary: Summary): string => formatSummary(summary).replace(/\s+/g, " ");

test("says what fixes the signs, and which rows were used", () => {
  const text = flowing(binary);
  expect(text).toContain("logit P(stage = 1) = 0.2500 - 1.617 income[2]");
  expect(text).toContain("Event stage = 1, against 2 Reference income = 1");
  expect(text).toContain("100 used, 3 dropped for a missing value, 2 missing cells filled with 0");
});

test("PLUM's likelihoods hold the constant, and LOGISTIC REGRESSION's do not", () => {
  const plum = flowing({ ...ordinal, style: "spss" });
  expect(plum).toContain("Intercept Only 30.000 Final 20.000 10.000 1 .002");
  expect(plum).toContain("Null Hypothesis 20.000 General 10.000");
  expect(plum).toContain("Location [income=1] 0(a) 0 [income=2] -1.617 .500 10.459 1 .010");
  const logistic = flowing({ ...binary, style: "spss" });
  expect(logistic).toMatch(
    /Internal Value [- ]+ 2 0 1 1 .*Omnibus.*Model Summary.* 120\.000 .*in the Equation.*Constant/,
  );
});

test("prints labels, aligns wide characters and spells out control characters", () => {
  const text = formatSummary({ ...ordinal, labels: { stage: { 1: "早期", 2: "\u001b[2J" }, income: { 2: "高收入" } } });
  expect(text).toContain("早期|\\u001b[2J");
  expect(text).toContain("income[高收入]");
  const cases = text.split("\n\n")[1].split("\n").slice(1);
  expect(new Set(cases.map((line) => stringWidth(line))).size).toBe(1);
});

test.each(["plain", "spss"] as const)("marks a missing statistic, in the %s style", (style) => {
  const coefficients = [binary.coefficients[0], { term: "income[2]", estimate: 25 }];
  const warnings = [{ code: "separation", message: "No finite maximum." }];
  const text = flowing({ ...binary, style, status: "separated", separated: ["income[2]"], coefficients, warnings });
  expect(text).toMatch(/2\] 25\.000? n\/a n\/a/);
  expect(text).not.toMatch(/NaN|undefined|Infinity/);
  expect(text).toMatch(/Warning: No finite maximum\.$/);
});

test("a huge penalised model prints its largest slopes, and words in place of text terms", () => {
  const slopes = Array.from({ length: 9000 }, (_, j) => ({ term: `x${j + 1}`, estimate: j % 2 ? j : 0 }));
  const text = formatSummary({
    ...binary,
    inference: "none",
    penalty: { l1: 0.01, l2: 0, standardize: false },
    coefficients: [...slopes, { term: "text(body)[refund]", estimate: 1e6 }],
    slopes: { total: 9001, nonzero: 4501 },
    textTerms: ["text(body)"],
    tellingWords: [{ outcome: "1", words: [{ word: "refund", term: "text(body)", estimate: 1e6 }] }],
  });
  expect(text.split("\n").length).toBeLessThan(100);
  expect(text).toMatch(/l1 = 0\.01.*Objective.*x9000 .*4501 of 9001.*refund/s);
  expect(text).not.toMatch(/x8999 |text\(body\)\[/);
  expect(formatSummary(binary)).not.toContain("Objective");
});

test("no number is rounded to nothing", () => {
  expect([1.23456e-7, 0.0012345, -12.3456, 123456.7, Number.NaN].map(significant)).toEqual([
    "1.235e-7",
    "0.001234",
    "-12.35",
    "123457",
    undefined,
  ]);
  expect([0, -0.25, 0.00004].map(threeDecimals)).toEqual([".000", "-.250", "4.000E-5"]);
});

test("an evaluation marks the precision of a level that was never predicted", () => {
  const evaluation = {
    cases: { used: 4, dropped: 0 },
    errorRate: 0.25,
    levels: ["a", "b"],
    confusion: [
      [3, 0],
      [1, 0],
    ],
    classes: [
      { level: "a", support: 3, precision: 0.75, recall: 1 },
      { level: "b", support: 1, recall: 0 },
    ],
    warnings: [],
  };
  const sections = evaluationSections(evaluation, "Evaluation", binary);
  expect(formatSections(sections).replace(/\s+/g, " ")).toMatch(/Error rate 0\.2500 .* All 4 0 75\.0% .* b 1 n\/a 0$/);
});
