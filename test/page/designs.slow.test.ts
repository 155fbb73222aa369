// One analysis of each design, from a file to its downloads.
import { unzipSync } from "fflate";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { simulate } from "../cli/run.js";
import {
  csv,
  downloaded,
  downloadedBytes,
  drop,
  fitAndCompare,
  pageTest,
  printedByCommand,
  reportText,
  shows,
  unfold,
} from "./browser.js";

const ROWS = simulate(240);
const column = (cellAt: (row: number) => unknown) => ROWS.map((_, row) => cellAt(row));

/** Opens a file of these columns, then dose and town, and last the outcome. */
async function open(page: Page, columns: Record<string, unknown[]>, outcome = column((row) => ROWS[row][2])) {
  const rows = ROWS.map(([dose, town], row) => [
    ...Object.values(columns).map((cells) => cells[row]),
    dose,
    town,
    outcome[row],
  ]);
  await drop(page, "study.csv", csv([[...Object.keys(columns), "dose", "town", "y"], ...rows]));
  await unfold(page, "#design");
}

/** Fits, compares with the command, and finds some words in the report in each of its forms. */
async function analyse(page: Page, words: string) {
  const { summary } = await fitAndCompare(page);
  const word = unzipSync(await downloadedBytes(page, "As Word"))["word/document.xml"];
  const files = [
    await downloaded(page, "Download the report"),
    await downloaded(page, "As Markdown"),
    Buffer.from(word),
  ];
  for (const text of [await reportText(page), ...files]) expect(String(text).toLowerCase()).toContain(words);
  return summary;
}

async function predictDose(page: Page, words: string | RegExp): Promise<void> {
  await unfold(page, "#case");
  for (const input of await page.locator("#case-fields input").all()) await input.fill("2");
  await page.click("#predict");
  await shows(page, "#case-result", words);
}

pageTest("counts with an exposure", async (page) => {
  await open(
    page,
    { years: column((row) => 1 + (row % 4)) },
    column((row) => (row % 3) + 2 * ROWS[row][2]),
  );
  await page.selectOption("#model", "poisson");
  await page.selectOption("[name=exposure]", "years");
  expect(await analyse(page, "rate ratio")).toMatchObject({
    model: "poisson",
    formula: "y ~ dose + town + offset(log(years))",
  });
  await predictDose(page, /Mean.*95% CI/);
  expect(await page.isEnabled("[name=firth]")).toBe(true);
});

pageTest("events out of trials", async (page) => {
  await open(
    page,
    { n: column((row) => 5 + (row % 4)) },
    column((row) => (row % 3) + 2 * ROWS[row][2]),
  );
  await page.selectOption("#model", "trials");
  await page.click("#fit");
  expect(await page.evaluate("document.activeElement.name")).toBe("trials");
  await page.selectOption("[name=trials]", "n");
  expect(await analyse(page, "trials")).toMatchObject({ formula: "cbind(y, n - y) ~ dose + town", trials: 1560 });
  await predictDose(page, /Probability95% CI1\d+\.\d%/);
});

pageTest("matched sets", async (page) => {
  await open(page, { set: column((row) => row >> 2) });
  await page.selectOption("[name=matched]", "set");
  expect(await analyse(page, "matched")).toMatchObject({
    formula: "y ~ dose + town + strata(set)",
    matched: { name: "set" },
  });
  expect(await page.isVisible("#case")).toBe(false);

  await unfold(page, "#more");
  await page.selectOption("#penalty", "l2");
  await page.click("#fit");
  await shows(page, "#fit-task", "“Penalty” is not supported");
  expect((await fitAndCompare(page, "Reset “Penalty”")).summary.penalty).toBeUndefined();
});

pageTest("a random intercept", async (page) => {
  await open(
    page,
    { ward: column((row) => `w${row % 12}`) },
    column((row) => (row % 12 < 3 && row % 5 ? 1 : ROWS[row][2])),
  );
  await page.selectOption("[name=random]", "ward");
  const { formula, random } = await analyse(page, "random intercept");
  expect(formula).toBe("y ~ dose + town + (1 | ward)");
  expect(random.sd).toBeGreaterThan(0);
  await predictDose(page, "for a typical ward");
});

pageTest("a subgroup of a stratified survey", async (page) => {
  await open(page, {
    stratum: column((row) => row % 4),
    unit: column((row) => row % 5),
    weight: column((row) => 1.5 + (row % 7)),
    sex: column((row) => (row % 3 ? "F" : "M")),
  });
  await page.selectOption("[name=surveyStrata]", "stratum");
  await page.selectOption("[name=cluster]", "unit");
  await page.selectOption("[name=weights]", "weight");
  await page.getByLabel("Role of sex").selectOption("Not used");
  await page.fill("[name=subset]", "sexx == 'F'");
  await page.click("#fit");
  await shows(page, "#fit-task", /“Use only rows where” names "sexx".*Did you mean "sex"/);
  await page.fill("[name=subset]", "sex == 'F'");
  expect(await analyse(page, "strata")).toMatchObject({
    formula: "y ~ dose + town",
    cases: { used: 160 },
    survey: { strata: 4, units: 20 },
  });
});

pageTest("a spline and bands", async (page) => {
  await open(page, { age: column((row) => 18 + ((row * 7) % 60)) });
  await page.getByLabel("Role of dose").selectOption("Spline");
  await page.getByLabel("Degrees of freedom of dose").selectOption("4");
  await page.getByLabel("Role of age").selectOption("Bands");
  await page.click("#fit");
  expect(await page.evaluate("document.activeElement.ariaLabel")).toBe("Limits of the bands of age");
  await page.keyboard.type("60; 39,5");
  const { formula, factors } = await analyse(page, "39.5");
  expect(formula).toBe("y ~ cut(age, c(-Inf, 39.5, 60, Inf)) + ns(dose, 4) + town");
  expect(factors[0].levels).toHaveLength(3);
  await predictDose(page, "age runs from 18 to 77");
});

pageTest("a prediction model, validated by the bootstrap", async (page) => {
  await open(page, {});
  await unfold(page, "#more");
  await page.selectOption("[name=resamples]", "200");
  await analyse(page, "internal validation");
  const corrected = /Corrected\s[^A]*AUC\s+(0\.\d+)\s+(-?[\d.e-]+)\s+(0\.\d+)/;
  const [, ...printed] = corrected.exec(await printedByCommand(page, "#fit-command")) ?? [];
  expect(printed).toHaveLength(3);
  expect(corrected.exec(await reportText(page))?.slice(1)).toEqual(printed);
});
