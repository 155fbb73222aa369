// A case that the user types in after a fit.
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { loadModel } from "../../src/index.js";
import { simulate } from "../cli/run.js";
import { csv, drop, fitAndCompare, pageTest, shows, unfold } from "./browser.js";

const ROWS = simulate(150).map(([dose, town, cured], row) => [
  `2024-03-${10 + (row % 19)}`,
  "abc"[((row * row + cured) % 7) % 3],
  dose,
  town,
  cured,
]);
const TRIAL = csv([["seen", "grade", "dose", "town", "cured"], ...ROWS]);
const percent = (probability: number): string => `${(100 * probability).toFixed(1)}%`;

/** Enters a case, and gives the cells of the prediction's table and of the explanation's. */
async function predict(page: Page, row: object): Promise<string[][][]> {
  await unfold(page, "#case");
  for (const [name, value] of Object.entries(row)) {
    const control = page.locator("#case-fields label", { hasText: name }).locator("input, select");
    if (await control.evaluate((element) => "options" in element)) await control.selectOption(String(value));
    else await control.fill(String(value));
  }
  await page.click("#predict");
  await shows(page, "#case-result", "Explanation");
  return page
    .locator("#case-result tbody")
    .evaluateAll((bodies) =>
      bodies.map(({ rows }) => Array.from(rows, ({ cells }) => Array.from(cells, (cell) => cell.textContent))),
    );
}

pageTest("a case gets the saved model's probability, interval and explanation", async (page) => {
  await drop(page, "trial.csv", TRIAL);
  await page.selectOption("#positive", "0");
  const model = loadModel(await fitAndCompare(page));
  const row = { seen: "2024-03-15", grade: "b", dose: ROWS[0][2], town: "Oslo" };
  const [estimates, terms] = await predict(page, row);
  const [{ estimate, lower, upper }] = model.predictInterval(row);
  expect(estimate).toBeCloseTo(model.predictProba(row)[0][0], 12);
  expect(estimates).toEqual([["0", percent(estimate), `${percent(lower)} to ${percent(upper)}`]]);
  expect(terms.map(([term, , added]) => [term, Number(added)])).toEqual(
    model.explain(row).contributions.map(({ term, contribution }) => [term, Number(contribution.toPrecision(3))]),
  );
  expect(await page.locator("#case-result .warning").count()).toBe(0);

  await predict(page, { dose: 5000, seen: "2031-01-01" });
  expect(await page.innerText("#case-result")).toMatch(/seen runs from 2024-03-10 to 2024-03-28.*dose runs from/s);
  await page.locator("#case-fields").getByLabel("dose").fill("much");
  expect(await page.innerText("#case-result")).toBe("");
  await page.click("#predict");
  await shows(page, "#case-task", '"dose" needs a number');
  await page.locator("#case-fields").getByLabel("dose").fill("1,500");
  await page.click("#predict");
  await shows(page, "#case-task", '"dose" needs a number');
});

pageTest("a case is predicted by multinomial, linear and penalised models", async (page) => {
  await drop(page, "trial.csv", TRIAL);
  await page.getByLabel("Role of seen").selectOption("Not used");
  await page.selectOption("#outcome", "grade");
  const row = { dose: 1.5, town: "Lima", cured: 1 };
  const multinomial = loadModel(await fitAndCompare(page));
  const [levels] = await predict(page, { ...row, dose: "1,5" });
  expect(levels.map(([, shown]) => shown)).toEqual(multinomial.predictProba(row)[0].map(percent));
  await shows(page, "#case-result", `speaks for grade = ${multinomial.predict(row)[0]} rather than`);

  await unfold(page, "#more");
  await page.selectOption("#penalty", "l2");
  const penalized = loadModel(await fitAndCompare(page));
  // What was entered is still there.
  const [alone] = await predict(page, {});
  expect(alone).toEqual(penalized.predictProba(row)[0].map((p, level) => ["abc"[level], percent(p)]));

  await page.selectOption("#penalty", "");
  await page.selectOption("#outcome", "dose");
  const linear = loadModel(await fitAndCompare(page));
  const [[[, mean]]] = await predict(page, { grade: "c" });
  expect(Number(mean)).toBe(Number(linear.predictInterval({ ...row, grade: "c" })[0].estimate.toPrecision(4)));
});
