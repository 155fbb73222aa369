import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ISOLATION, withFiles } from "../package/browser.js";
import { type Browser, resultInBrowser } from "./browsers.js";
import type { Project } from "./project.js";

const PACKAGE = "node_modules/fastlogit";

/** Checks one analysis on the package's page, and gives the report of `fits.js` from a plain and an isolated page. */
export async function checkBrowser(browser: Browser, project: Project): Promise<Record<string, string>> {
  const run = (task: string, headers: object): Promise<string> =>
    withFiles(project.folder, headers, (origin) => resultInBrowser(browser, origin, task));
  await checkAnalysis(JSON.parse(await run("analysis", {})), project);
  return { page: await run("fits", {}), "isolated page": await run("isolatedFits", ISOLATION) };
}

/** The model that the page downloads must be the one that its command fits in Node. */
async function checkAnalysis(seen: Record<string, string>, project: Project): Promise<void> {
  copyFileSync(join(project.folder, PACKAGE, "examples/stage.csv"), join(project.folder, "stage.csv"));
  const script = `fastlogit() { node ${PACKAGE}/dist/cli.cjs "$@"; }\n${seen.command} --json --save model.json`;
  await project.run("bash", "-c", script);
  assert.deepEqual(JSON.parse(seen.model), JSON.parse(readFileSync(join(project.folder, "model.json"), "utf8")));
  assert.match(seen.report, /Table for a paper/);
  assert.match(seen.word, /^PK/);
  assert.match(seen.png, /^.PNG/);
}
