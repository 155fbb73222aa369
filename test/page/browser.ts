// Opens the built page from its file, and does what a user does there.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { CLI, folder } from "../cli/run.js";
import { chromiumPath, withPage } from "../package/browser.js";

export const PAGE = resolve("dist/fastlogit.html");
const ADDRESS = pathToFileURL(PAGE).href;
const isSkipped = !chromiumPath && process.env.CI !== "true";

/** A test on a fresh page. It also fails if the page makes a request, breaks its policy, throws or opens a dialog. */
export function pageTest(title: string, body: (page: Page, faults: string[]) => Promise<void>): void {
  test.skipIf(isSkipped)(title, () =>
    withPage(async (page) => {
      const faults: string[] = [];
      page.setDefaultTimeout(60_000);
      page.context().on("request", (request) => {
        if (request.url() !== ADDRESS && !/^(blob|data):/.test(request.url())) faults.push(request.url());
      });
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
      await page.goto(ADDRESS);
      await body(page, faults);
      expect(faults).toEqual([]);
    }),
  );
}

/** Drops a file on the page, and leaves a copy in the folder in which commands run. */
export async function drop(page: Page, name: string, content: string | Uint8Array): Promise<void> {
  writeFileSync(join(folder, name), content);
  const dataTransfer = await page.evaluateHandle(
    ([name, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
      return transfer;
    },
    [name, Buffer.from(content).toString("base64")],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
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

/** What a button downloads. */
export async function downloaded(page: Page, name: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return readFileSync(await download.path(), "utf8");
}

/** Gives the command that a box shows to a shell, and returns the model that it fits. */
export async function modelOfCommand(page: Page, box: string) {
  const command = await page.locator(`${box} code`).innerText();
  const script = `fastlogit() { "$NODE" "$CLI" "$@"; }\n${command} --save saved.json`;
  const env = { ...process.env, NODE: process.execPath, CLI };
  execFileSync("bash", ["-c", script], { cwd: folder, env, stdio: "pipe" });
  return JSON.parse(readFileSync(join(folder, "saved.json"), "utf8"));
}

/** Fits, checks that the command gives the very model that the page downloads, and returns that model. */
export async function fitAndCompare(page: Page) {
  await page.click("#fit");
  await page.locator("#fit-task progress").waitFor({ state: "hidden" });
  expect(await page.textContent("#fit-task [role=alert]")).toBe("");
  const model = JSON.parse(await downloaded(page, "Download the model"));
  expect(await modelOfCommand(page, "#fit-command")).toEqual(model);
  return model;
}
