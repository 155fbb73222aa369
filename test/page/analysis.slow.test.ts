import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { simulate } from "../cli/run.js";
import { fixture, workbook } from "../io/support.js";
import { csv, downloaded, drop, fitAndCompare, pageTest, reportText, settled, shows } from "./browser.js";

const TRIAL = [["dose", "town", "cured"], ...simulate(80)];

/** Presses Tab until an element has the focus, so it fails for one that the keyboard cannot reach. */
async function tabTo(page: Page, selector: string, key = "Tab"): Promise<void> {
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press(key);
    if (await page.locator(selector).evaluate((element) => element === document.activeElement)) return;
  }
  throw new Error(`The keyboard does not reach ${selector}.`);
}

pageTest("a dropped SPSS file becomes an ordinal report", async (page) => {
  await drop(page, "election study.sav", fixture("anes96-labelled.sav"));
  await page.selectOption("#outcome", "party_leaning");
  await page.selectOption("#model", "ordinal");
  expect(await page.locator("#order span").allTextContents()).toEqual(["Democrat", "Independent", "Republican"]);
  await page.getByLabel("Role of vote").selectOption("Not used");
  await page.getByLabel("Reference level of schooling").selectOption("College");
  await page.selectOption("#style", "spss");
  const { summary } = await fitAndCompare(page);
  expect(summary).toMatchObject({
    model: "ordinal",
    formula: "party_leaning ~ schooling + age + selfLR",
    style: "spss",
    factors: [{ name: "schooling", reference: "College" }],
  });
  expect(await reportText(page)).toContain("Test of Parallel Lines");
  expect(await downloaded(page, "Download the report")).toContain("Test of Parallel Lines");
  expect(await downloaded(page, "As Markdown")).toContain("schooling");

  expect(await page.isVisible("#outdated")).toBe(false);
  await page.getByLabel("Move Democrat down").click();
  expect(await page.isVisible("#outdated")).toBe(true);
  expect((await fitAndCompare(page)).summary.levels).toEqual(["Independent", "Democrat", "Republican"]);
});

pageTest("every format opens", async (page) => {
  const names = ["visits.xlsx", "visits.sav", "anes96-labelled.zsav", "visits-lz4.arrow", "visits-zstd.arrow"];
  for (const name of [...names, ...["snappy", "gzip", "zstd", "lz4"].map((codec) => `visits-${codec}.parquet`)]) {
    await drop(page, name, fixture(name));
    await shows(page, "#file-summary", new RegExp(`^${name}: \\d+ rows`));
  }
  await drop(page, "rows.jsonl", '{"a":1,"b":2}\n{"a":3,"b":4}\n');
  await shows(page, "#file-summary", "2 rows, 2 columns");
});

pageTest("each example fits at once", async (page) => {
  for (const kind of ["ordinal", "binary", "linear"]) {
    await page.getByRole("button", { name: `(${kind})` }).click();
    await page.click("#fit");
    expect(JSON.parse(await downloaded(page, "Download the model")).summary.model).toBe(kind);
  }
  expect(await downloaded(page, "Download iris.csv")).toBe(readFileSync("examples/iris.csv", "utf8"));
});

pageTest("a workbook with two tables offers its sheets", async (page) => {
  const large = [TRIAL[0], ...simulate(20_000)];
  await drop(page, "trial.xlsx", workbook({ pilot: TRIAL, "main study": large }));
  await shows(page, "#read-task [role=alert]", "“Excel sheet”");
  await page.getByRole("button", { name: "Sheet main study" }).click();
  expect((await fitAndCompare(page)).summary.cases.used).toBe(20_000);
});

pageTest("the option that a message names settles the file", async (page) => {
  await drop(page, "gbk.csv", Buffer.from(csv(TRIAL).replace("dose", "\xbc\xc1\xc1\xbf"), "latin1"));
  await page.locator(".named [name=encoding]").fill("gbk");
  await page.keyboard.press("Tab");
  expect((await fitAndCompare(page)).summary.formula).toBe("cured ~ 剂量 + town");

  await drop(page, "bare.csv", "0,1,2\n1.5,4,2.5\n2.5,3,4.1\n3.5,9,5.2\n4,2,7.7\n");
  await page.getByRole("button", { name: "Set “First row” to “Data”" }).click();
  expect((await fitAndCompare(page)).summary.cases.used).toBe(5);

  await drop(page, "stray.csv", "1.5,4,2.5,\n2.5,3,4.1,\n3.5,9,5.2,\n4,2,7.7,\n");
  await page.getByRole("button", { name: "Set “Trailing separator” to “Is a stray one”" }).click();
  expect((await fitAndCompare(page)).summary.formula).toBe("y ~ x1 + x2");

  const rows = simulate(60).map(([, , cured], row) => [`1,${200 + row}`, row % 3 ? row % 2 : row ? 2 : "other", cured]);
  await drop(page, "marks.csv", csv([["price", "ward", "sold"], ...rows], ";"));
  await page.click("#fit");
  await shows(page, "#fit-task [role=alert]", "price");
  await page.locator("#faults").getByRole("button", { name: "Set “Decimal mark” to “Comma" }).click();
  await settled(page);
  await page.locator("#model-form").waitFor();
  await page.getByLabel("Read ward as").selectOption("Text");
  expect((await fitAndCompare(page)).summary.factors[0].levels).toEqual(["0", "1", "2", "other"]);
});

pageTest("names that look like markup or shell code stay text", async (page) => {
  const names = [
    '<img src=x onerror="alert(1)">',
    "__proto__",
    "a'b $(echo c) \\ !d\u202e\u001b[0m",
    "</svg><b>y",
    "t`k",
  ];
  const towns = { Lima: "<script>alert(2)</script>", Oslo: "a,b=c  'd'" };
  const rows = simulate(90).map(([dose, town, cured], row) => [dose, towns[town], row % 11, cured ? "-y" : "[1]", row]);
  await drop(page, "-it's <i>$HOME.csv", csv([names, ...rows]));
  await page.selectOption("#outcome", names[3]);
  await page.selectOption("#positive", "-y");
  await page.getByLabel("Reference level of __proto__").selectOption({ value: towns.Oslo });
  expect(await page.getByLabel("Role of t`k").isDisabled()).toBe(true);
  const { summary } = await fitAndCompare(page);
  expect(summary).toMatchObject({ outcome: names[3], positive: "-y", factors: [{ reference: towns.Oslo }] });
  expect(summary.terms).toHaveLength(3);
  expect(await reportText(page)).toContain(names[0]);
  expect(await page.frameLocator("#report iframe").locator("img, script").count()).toBe(0);

  await page.click("#ascent-tab");
  await page.selectOption("#ascent-data", "own");
  await shows(page, "#plot-boundary svg", "<img src=x");
  expect(await page.locator("main :is(img, script, b, i)").count()).toBe(0);
});

pageTest("a fit can be cancelled, and the next one works", async (page) => {
  // Tuning a lasso for a hundred classes is far more work than the time between two clicks allows.
  const rows = simulate(30_000).map(([dose], row) => [dose, `w${row % 97}`, `v${row % 89}`, `c${(row * row) % 199}`]);
  await drop(page, "slow.csv", csv([["dose", "ward", "village", "class"], ...rows]));
  await page.click("#more summary");
  await page.selectOption("#penalty", "l1");
  await page.click("#fit");
  await page.locator("#fit-task progress[value]").waitFor();
  const closed = page.workers()[0].waitForEvent("close");
  await tabTo(page, "#fit-task button");
  await page.keyboard.press("Enter");
  await closed;
  await shows(page, "#fit-task", "Cancelled.");
  expect(await page.evaluate("document.activeElement.id")).toBe("fit");
  expect(await page.isVisible("#result")).toBe(false);

  await page.selectOption("#penalty", "");
  await page.selectOption("#outcome", "dose");
  await page.click("#use-none");
  await page.getByLabel("Role of ward").selectOption("Factor");
  expect((await fitAndCompare(page)).summary.model).toBe("linear");
});

pageTest("the keyboard alone gets a report, on a narrow screen, and never with a guessed order", async (page) => {
  await page.setViewportSize({ width: 360, height: 700 });
  const chooser = page.waitForEvent("filechooser");
  await tabTo(page, "#file");
  await page.keyboard.press("Space");
  await (await chooser).setFiles("examples/stage.csv");
  await page.locator("#model-form").waitFor();
  await tabTo(page, "#model");
  await page.keyboard.press("o");
  await tabTo(page, "#fit");
  await page.keyboard.press("Enter");
  expect(await page.evaluate("document.activeElement.id")).toBe("order-agreed");
  await page.keyboard.press("Space");
  await tabTo(page, '[aria-label="Move high down"]', "Shift+Tab");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await tabTo(page, "#fit");
  await page.keyboard.press("Enter");
  await shows(page, "#fit-command", "--order low,middle,high");
  expect(await page.evaluate("document.activeElement.id")).toBe("result-title");
  await reportText(page);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(360);
});

pageTest("the policy stops requests from the page, its report and its worker", async (page, faults) => {
  const heard: unknown[] = [];
  const server = createServer((request, response) => response.end(String(heard.push(request.url))));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    await drop(page, "trial.csv", csv(TRIAL));
    await page.click("#fit");
    await reportText(page);
    expect(faults).toEqual([]);
    const attempt = `fetch("${address}", { mode: "no-cors" }).then(() => "sent", () => "stopped")`;
    expect(await page.evaluate(attempt)).toBe("stopped");
    expect(await page.evaluate(`frames[0].${attempt}`)).toBe("stopped");
    expect(await page.workers()[0].evaluate(attempt)).toBe("stopped");
    await page.evaluate(`new Promise((onerror) => Object.assign(new Image(), { onerror, src: "${address}" }))`);
    expect(heard).toEqual([]);
    expect(faults.splice(0).join()).toContain("Content Security Policy");
  } finally {
    server.close();
  }
});

pageTest("the further options reach both the fit and the command", async (page) => {
  const rows = simulate(120).map((row, k) => [...row, 1 + (k % 3), `ward ${k % 5}`, "abc"[((k * k + row[2]) % 7) % 3]]);
  await drop(page, "wards.csv", csv([[...TRIAL[0], "count", "ward", "grade"], ...rows]));
  await page.click("#more summary");
  await page.click("#design summary");
  await page.selectOption("#base", "b");
  await page.selectOption("[name=weights]", "count");
  await page.selectOption("[name=weightKind]", "frequency");
  await page.getByLabel("Role of cured").selectOption("Factor");
  await page.getByLabel("Reference level of cured").selectOption("1");
  await page.fill("#terms", "dose:town");
  expect((await fitAndCompare(page)).summary).toMatchObject({
    formula: "grade ~ dose + town + factor(cured) + ward + dose:town",
    base: "b",
    weights: { name: "count" },
  });

  await page.selectOption("#outcome", "cured");
  await page.check("[name=firth]");
  await page.selectOption("[name=interval]", "profile");
  await fitAndCompare(page);
  expect(await page.textContent("#fit-command code")).toContain("--interval profile --firth");
  expect(await reportText(page)).toContain("Firth");

  await page.uncheck("[name=firth]");
  await page.selectOption("[name=interval]", "");
  await page.selectOption("[name=cluster]", "ward");
  await page.check("[name=marginalEffects]");
  expect((await fitAndCompare(page)).summary.formula).not.toContain("ward");
  expect(await page.textContent("#fit-command code")).toContain("--cluster ward --marginal-effects");
  expect(await reportText(page)).toMatch(/marginal effects/i);

  // A penalty puts away the options that cannot go with it, and its folds keep the clusters whole.
  await page.selectOption("#penalty", "l2");
  await fitAndCompare(page);
  expect(await page.textContent("#fit-command code")).toContain("--cv group=ward");
  await page.selectOption("[name=cluster]", "");
  await page.getByLabel("Role of ward").selectOption("Words");
  expect((await fitAndCompare(page)).summary.penalty.l2).toBeGreaterThan(0);
});
