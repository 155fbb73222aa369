// The form, in the hands of a user who makes mistakes.
import { unzipSync } from "fflate";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { simulate } from "../cli/run.js";
import { fixture } from "../io/support.js";
import {
  csv,
  downloaded,
  downloadedBytes,
  drop,
  fitAndCompare,
  PROGRAMMERS_TERMS,
  pageTest,
  settled,
  shows,
  unfold,
} from "./browser.js";

const NAMES = ["dose", "town", "cured"];
const ROWS = simulate(120);
const REFUSAL = "#fit-task [role=alert]";

/** The trial with more columns before it. */
function trialWith(columns: Record<string, (row: number) => unknown>): string {
  const rows = ROWS.map((cells, row) => [...Object.values(columns).map((cellAt) => cellAt(row)), ...cells]);
  return csv([[...Object.keys(columns), ...NAMES], ...rows]);
}

async function refusalAfter(page: Page, button = "Fit the model"): Promise<string> {
  await page.getByRole("button", { name: button }).click();
  await settled(page);
  const text = await page.innerText(REFUSAL);
  expect(text).not.toMatch(PROGRAMMERS_TERMS);
  return text;
}

pageTest("an ID as a factor is refused by name, and a button mends that", async (page) => {
  await drop(page, "ids.csv", trialWith({ number: (row) => row + 1, code: (row) => `P${row}` }));
  for (const name of ["number", "code"]) {
    await page.getByLabel(`Role of ${name}`).selectOption("Factor");
    expect(await refusalAfter(page)).toContain(`Column "${name}" looks like an ID`);
    const { summary } = await fitAndCompare(page, `Set “Role” of "${name}" to “Not used”`);
    expect(summary.formula).toBe("cured ~ dose + town");
    expect(await page.getByLabel(`Role of ${name}`).inputValue()).toBe("");
  }
  await page.getByLabel("Role of code").selectOption("Factor");
  await refusalAfter(page);
  expect(await refusalAfter(page, "to “Words”")).toContain('Column "code" makes 120 of them');
  expect((await fitAndCompare(page, "Set “Penalty” to “Ridge, tuned”")).summary.penalty.l2).toBeGreaterThan(0);
  expect(await page.innerText("#more summary")).toContain("Penalty");
});

pageTest("a slip among the further terms is traced to that field", async (page) => {
  await drop(page, "trial.csv", trialWith({}));
  await unfold(page, "#more");
  await page.fill("#terms", "dos:town");
  await page.click("#fit");
  await shows(page, REFUSAL, /^Check “Further terms”.*Did you mean "dose"/);
});

pageTest("a warning names the page's controls, in the report too, and offers its fixes", async (page) => {
  const rare = (row: number) => (ROWS[row][2] && row % 4 === 0 ? "yes" : "no");
  await drop(page, "warned.csv", trialWith({ region: (row) => 1 + (row % 4), rare }));
  await fitAndCompare(page);
  expect(await page.innerText("#warnings")).toMatch(/"region" has only the values.*no finite maximum/s);
  expect(await page.innerText("#warnings")).not.toMatch(PROGRAMMERS_TERMS);
  const inReport = page.frameLocator("#report iframe").locator(".warnings");
  expect(await inReport.textContent()).toContain("“Firth's correction”");
  expect(await inReport.isVisible()).toBe(false);
  expect(await downloaded(page, "As Markdown")).toContain("“Firth's correction”");
  expect((await fitAndCompare(page, "Tick “Firth's correction”")).summary.firth).toBe(true);
  expect((await fitAndCompare(page, '"region" to “Factor”')).summary.formula).toContain("factor(region)");
});

pageTest("the kind of weights and similar levels are settled by a button", async (page) => {
  await drop(page, "asked.csv", trialWith({ n: (row) => 1 + (row % 3), sex: (row) => ["m", "F", "f"][(row % 7) % 3] }));
  expect(await refusalAfter(page)).toContain("differ only in letter case");
  expect((await fitAndCompare(page, "Set “Similar levels” to “Merge”")).summary.factors[0].levels).toHaveLength(2);
  expect(await page.getByLabel("Reference level of sex").locator("option").count()).toBe(3);
  await unfold(page, "#design");
  await page.selectOption("#weights", "n");
  expect(await refusalAfter(page)).toContain("whole numbers");
  const { summary } = await fitAndCompare(page, "Set “Kind of weights” to “Sampling weights”");
  expect(summary.weights).toMatchObject({ name: "n", kind: "sampling" });
});

pageTest("choices outlast another outcome, a reading option and a corrected file", async (page) => {
  const grade = (row: number) => ["low", "middle", "high"][(row + ROWS[row][2]) % 3];
  await drop(page, "grades.csv", trialWith({ grade, ward: (row) => row % 4 }));
  await page.selectOption("#positive", "0");
  await page.selectOption("#outcome", "grade");
  await page.selectOption("#model", "ordinal");
  while ((await page.locator("#order span").last().innerText()) !== "high")
    await page.getByLabel("Move high down").click();
  const order = await page.locator("#order span").allTextContents();
  await page.check("#order-agreed");
  await page.getByLabel("Role of ward").selectOption("Factor");
  await page.getByLabel("Reference level of ward").selectOption("2");
  await page.getByLabel("Role of town").selectOption("Not used");
  const expected = {
    model: "ordinal",
    levels: order,
    formula: "grade ~ factor(ward) + dose + cured",
    factors: [{ reference: "2" }],
  };

  await page.selectOption("#outcome", "cured");
  expect(await page.inputValue("#positive")).toBe("0");
  await page.selectOption("#outcome", "grade");
  expect((await fitAndCompare(page)).summary).toMatchObject(expected);

  await unfold(page, "#reading");
  // The wrong separator leaves none of the columns.
  for (const separator of ["|", ","]) {
    await page.fill("[name=separator]", separator);
    await page.keyboard.press("Tab");
    await settled(page);
  }
  expect((await fitAndCompare(page)).summary).toMatchObject(expected);

  await drop(page, "grades, corrected.csv", trialWith({ blank: () => "", grade, ward: (row) => row % 3 }));
  expect((await fitAndCompare(page)).summary).toMatchObject(expected);

  // A new level has no place in the order until the user agrees to one.
  await drop(page, "grades.csv", trialWith({ grade: (row) => (row % 9 ? grade(row) : "absent") }));
  expect(await page.locator("#order span").allTextContents()).toEqual([...order, "absent"]);
  expect(await page.isChecked("#order-agreed")).toBe(false);
});

pageTest("the event starts as the level that is no word for absence", async (page) => {
  await drop(page, "cases.csv", csv([NAMES, ...ROWS.map(([dose, town, y]) => [dose, town, y ? "case" : "control"])]));
  expect((await fitAndCompare(page)).summary.positive).toBe("case");
});

pageTest("a labelled SPSS scale can be a covariate, and variable labels show", async (page) => {
  await drop(page, "election.sav", fixture("anes96-labelled.sav"));
  for (const place of ["#predictors", "#data"]) expect(await page.innerText(place)).toContain("Party identification");
  await page.selectOption("#outcome", "vote");
  await page.click("#use-none");
  await page.getByLabel("Role of schooling").selectOption("Covariate");
  const { summary } = await fitAndCompare(page);
  expect(summary.terms).toEqual([{ name: "schooling", columns: ["schooling"] }]);
  await page.getByLabel("Role of schooling").selectOption("Factor");
  expect((await fitAndCompare(page)).summary.factors[0].levels).toContain("College");
});

pageTest("an SPSS file's own weights are shown, and can be turned off", async (page) => {
  await drop(page, "weighted.sav", fixture("weighted.sav"));
  expect(await page.innerText("#design summary")).toContain("Weights");
  await page.selectOption("#style", "spss");
  expect((await fitAndCompare(page)).summary.weights.kind).toBe("frequency");
  await unfold(page, "#design");
  await page.selectOption("#weights", "");
  await page.click("#use-none");
  expect((await fitAndCompare(page)).summary.weights).toBeUndefined();
});

pageTest("a confidence level may be a percentage, and a wrong one is shown", async (page) => {
  await drop(page, "trial.csv", trialWith({}));
  for (const [typed, level] of Object.entries({ 95: 0.95, "99,9 %": 0.999, "0.9": 0.9 })) {
    await unfold(page, "#more");
    await page.fill("#confidence", typed);
    await page.click("#more summary");
    expect((await fitAndCompare(page)).summary.confidence).toBe(level);
  }
  await unfold(page, "#more");
  await page.fill("#confidence", "5");
  await page.click("#more summary");
  await page.click("#fit");
  expect(await page.isVisible("#confidence")).toBe(true);
  expect(await page.evaluate("document.activeElement.id")).toBe("confidence");
});

pageTest("two clicks give one fit, with one bar that names its stages", async (page) => {
  await page.setViewportSize({ width: 1280, height: 500 });
  const rows = simulate(20_000).map(([dose, town, cured], row) => [dose, town, `w${row % 97}`, `v${row % 89}`, cured]);
  await drop(page, "long.csv", csv([["dose", "town", "ward", "village", "cured"], ...rows]));
  await unfold(page, "#more");
  await page.selectOption("#penalty", "l1");
  await page.evaluate(() => {
    const seen = { jobs: [], values: [], stages: new Set() };
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      seen.jobs.push(message.job);
      send.call(this, message);
    };
    const box = document.querySelector("#fit-task");
    new MutationObserver(() => {
      if (box.querySelector("progress[value]")) seen.values.push(box.querySelector("progress").value);
      seen.stages.add(box.querySelector("[role=status]").textContent);
    }).observe(box, { subtree: true, attributes: true, childList: true });
    Object.assign(window, { seen });
  });
  await page.evaluate("scrollTo(0, 200)");
  const { x, y, width, height } = await page.locator("#fit").boundingBox();
  const spot = [x + width - 20, y + height / 2] as const;
  await page.mouse.dblclick(...spot);
  await page.mouse.click(...spot);
  await page.locator("#result").waitFor();
  const { jobs, values, stages } = await page.evaluate("({ ...seen, stages: [...seen.stages] })");
  expect(jobs).toEqual(["analyse"]);
  expect(values.length).toBeGreaterThan(2);
  expect(values).toEqual(values.toSorted((a, b) => a - b));
  expect(stages.filter((stage) => stage.startsWith("Step"))).toEqual([
    "Step 1 of 3: Choosing the penalty…",
    "Step 2 of 3: Fitting…",
    "Step 3 of 3: Writing the report…",
  ]);
});

pageTest("a word among numbers is made missing by a button, for one column, or for all", async (page) => {
  const content = trialWith({
    age: (row) => (row % 40 ? 20 + (row % 31) : "k.A."),
    pay: (row) => (row ? row % 17 : -9),
  });
  await drop(page, "survey.csv", content);
  await shows(page, "#faults", 'Column "age" has "k.A." in line 2');
  await page.getByRole("button", { name: 'Set “Missing codes” of "age" to “k.A.”' }).click();
  await settled(page);
  expect(await page.getByLabel("Missing codes of age").inputValue()).toBe("k.A.");
  expect(await page.innerText("#faults")).toBe("");
  const { summary } = await fitAndCompare(page);
  expect(summary).toMatchObject({ formula: "cured ~ age + pay + dose + town", cases: { dropped: 3 } });

  // The button is pressed straight from the field.
  await unfold(page, "#reading");
  await page.fill("[name=missingValues]", "21, -9");
  expect((await fitAndCompare(page)).summary.cases.dropped).toBe(7);
  await unfold(page, "#data");
  await page.getByLabel("Missing codes of age").fill("");
  await page.fill("[name=missingValues]", "k.A., -9");
  expect((await fitAndCompare(page)).summary.cases.dropped).toBe(3);
  expect(await page.innerText("#fit-command code")).toContain("--missing-values k.A.,-9");
});

pageTest("a column's missing codes hold however the further terms name it", async (page) => {
  await drop(page, "survey.csv", trialWith({ pay: (row) => (row % 40 ? row % 17 : 3000) }));
  await page.getByLabel("Missing codes of pay").fill("3000");
  await page.getByLabel("Missing codes of pay").blur();
  await settled(page);
  await page.getByLabel("Role of pay").selectOption("Not used");
  await unfold(page, "#more");
  for (const terms of ["PAY", "."]) {
    await page.fill("#terms", terms);
    expect((await fitAndCompare(page)).summary.cases.dropped).toBe(3);
  }
});

pageTest("row numbers and empty columns are not used, and the data show as they were read", async (page) => {
  const rows = ROWS.map((cells, row) => [row + 1, row === 1 ? "" : `2024-03-${10 + (row % 19)}`, ...cells, ""]);
  await drop(page, "export.csv", csv([["n", "seen", ...NAMES, "remark"], ...rows]));
  const table = await page
    .locator("#data tr")
    .evaluateAll((lines) => lines.map((line) => Array.from(line.children, (cell) => cell.textContent)));
  expect(table[1]).toEqual(["Type", "Row numbers or IDs", "Dates", "Numbers", "2 levels", "Numbers", "Empty"]);
  expect(table[2]).toEqual(["Missing cells", "0", "1", "0", "0", "0", "120"]);
  expect(table[5]).toEqual(["Row 1", "1", "2024-03-10", ...ROWS[0].map(String), "missing"]);
  expect((await fitAndCompare(page)).summary.formula).toBe("cured ~ seen + dose + town");
});

pageTest("a refusal comes into view on a phone, and goes when the form is corrected", async (page) => {
  await page.setViewportSize({ width: 390, height: 700 });
  await drop(page, "ids.csv", trialWith({ code: (row) => `P${row}` }));
  await page.getByLabel("Role of code").selectOption("Factor");
  await page.locator("#fit").evaluate((button) => button.scrollIntoView({ block: "end" }));
  await refusalAfter(page);
  const { y, height } = await page.locator(REFUSAL).boundingBox();
  expect(y).toBeGreaterThan(0);
  expect(Math.floor(y + height)).toBeLessThanOrEqual(700);
  await page.getByLabel("Role of code").selectOption("Not used");
  expect(await page.innerText(REFUSAL)).toBe("");
});

pageTest("of two dropped files, the one that is not opened is named", async (page) => {
  await drop(page, "first.csv", trialWith({}), "second.csv");
  await shows(page, "#ignored", "not opened: second.csv");
  await shows(page, "#file-summary", "first.csv: 120 rows");
  await drop(page, "first.csv", trialWith({}));
  expect(await page.innerText("#ignored")).toBe("");
});

pageTest("the report downloads for Word, and each plot as SVG and PNG", async (page) => {
  await drop(page, "trial.csv", trialWith({}));
  await fitAndCompare(page);
  const word = unzipSync(await downloadedBytes(page, "As Word"));
  expect(Buffer.from(word["word/document.xml"]).toString()).toContain("Oslo");
  await unfold(page, "#plots");
  const titles = await page.locator("#plot option").allTextContents();
  expect(new Set(titles).size).toBe(
    await page.frameLocator("#report iframe").locator(".gallery > svg:visible").count(),
  );
  for (const index of [0, titles.length - 1]) {
    await page.selectOption("#plot", { index });
    const svg = await downloaded(page, "As SVG");
    expect(svg).toMatch(/^<svg [^>]*xmlns="http:\/\/www.w3.org\/2000\/svg"/);
    expect(svg).toContain(`<title>${titles[index]}</title>`);
    const png = await downloadedBytes(page, "As PNG");
    expect(png.toString("latin1", 1, 4)).toBe("PNG");
    expect(png.readUInt32BE(16)).toBe(3 * Number(/ width="(\d+)"/.exec(svg)[1]));
    // A blank picture of this size packs into less.
    expect(png.length).toBeGreaterThan(30_000);
  }
});

pageTest("weights are chosen among the numbers, and never the outcome", async (page) => {
  await drop(page, "trial.csv", trialWith({}));
  await unfold(page, "#design");
  expect(await page.locator("#weights option").allTextContents()).toEqual(["None", "dose", "cured"]);
  await page.selectOption("#weights", "cured");
  await page.click("#fit");
  expect(await page.evaluate("document.activeElement.validationMessage")).toContain("is the outcome");
});
