// Opens the built page from its file, and does what a user does there.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { CLI, folder } from "../cli/run.js";
import { chromiumPath, launchChromium } from "../package/browser.js";

export const PAGE = resolve("dist/fastlogit.html");
const ADDRESS = pathToFileURL(PAGE).href;
const isSkipped = !chromiumPath && process.env.CI !== "true";

/** How an option, a flag or a piece of a formula would show in a message. */
export const PROGRAMMERS_TERMS =
  /--[a-z]|\b(l1|l2|firth|cv|hc\d|[a-z]+[A-Z][a-z]+)\b|\w\(\)|\b(factor|strata|cbind|offset)\(|\(1 \||formula|“[a-z]+[^”]*” (is|does|needs)/;

/** The tests of a file share one browser, which is slow to start. */
let browser: Browser | undefined;
afterAll(() => browser?.close());

/** A test on a fresh page. It also fails if the page makes a request, breaks its policy, throws or opens a dialog. */
export function pageTest(title: string, body: (page: Page, faults: string[]) => Promise<void>): void {
  test.skipIf(isSkipped)(title, async () => {
    browser ??= await launchChromium();
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    const faults: string[] = [];
    page.setDefaultTimeout(60_000);
    page.context().on("request", (request) => {
      if (request.url() !== ADDRESS && !/^(blob|data):/.test(request.url())) faults.push(request.url());
    });
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    await page.goto(ADDRESS);
    await Promise.race([body(page, faults), new Promise((_, reject) => page.on("pageerror", reject))]);
    expect(faults).toEqual([]);
  });
}

/** Rows as a file's text, with every cell in quotes. */
export function csv(rows: unknown[][], separator = ","): string {
  return rows.map((row) => row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(separator)).join("\n");
}

/** Drops a file on the page, with any empty `others`, and leaves a copy in the folder in which commands run. */
export async function drop(page: Page, name: string, content: string | Uint8Array, ...others: string[]): Promise<void> {
  writeFileSync(join(folder, name), content);
  const dataTransfer = await page.evaluateHandle(
    ([name, base64, ...others]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
      for (const other of others) transfer.items.add(new File([], other));
      return transfer;
    },
    [name, Buffer.from(content).toString("base64"), ...others],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await settled(page);
}

/** Waits until no file is being read and no model fitted. */
export async function settled(page: Page): Promise<void> {
  await page.waitForFunction(() => !document.querySelector("#analysis progress:not([hidden])"));
}

/** Opens a closed part of the page. */
export async function unfold(page: Page, details: string): Promise<void> {
  if ((await page.getAttribute(details, "open")) === null) await page.click(`${details} > summary`);
}

/** Waits until an element is visible and has a text. */
export function shows(page: Page, selector: string, text: string | RegExp): Promise<void> {
  return page.locator(selector).filter({ hasText: text }).first().waitFor();
}

/** The text of the report, once there is one. */
export async function reportText(page: Page): Promise<string> {
  const report = page.frameLocator("#report iframe");
  await report.locator("table").first().waitFor();
  return report.locator("body").innerText();
}

/** What a button downloads, as text. */
export async function downloaded(page: Page, name: string): Promise<string> {
  return (await downloadedBytes(page, name)).toString("utf8");
}

/** What a button downloads. */
export async function downloadedBytes(page: Page, name: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return readFileSync(await download.path());
}

/** Gives the command that a box shows to a shell, and returns what it prints. It also saves its model. */
export async function printedByCommand(page: Page, box: string): Promise<string> {
  const command = await page.locator(`${box} code`).innerText();
  const script = `fastlogit() { "$NODE" "$CLI" "$@"; }\n${command} --save saved.json`;
  const env = { ...process.env, NODE: process.execPath, CLI };
  return execFileSync("bash", ["-c", script], { cwd: folder, env, stdio: "pipe", encoding: "utf8" });
}

/** The model that the command in a box fits. */
export async function modelOfCommand(page: Page, box: string) {
  await printedByCommand(page, box);
  return JSON.parse(readFileSync(join(folder, "saved.json"), "utf8"));
}

/** Fits by a button, checks that the command gives the very model that the page downloads, and returns that model. */
export async function fitAndCompare(page: Page, button = "Fit the model") {
  await page.getByRole("button", { name: button }).first().click();
  await settled(page);
  expect(await page.textContent("#fit-task [role=alert]")).toBe("");
  const model = JSON.parse(await downloaded(page, "Download the model"));
  expect(await modelOfCommand(page, "#fit-command")).toEqual(model);
  return model;
}
