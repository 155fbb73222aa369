// Each function runs project/fits.js in one runtime, and returns its report.
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { runNode, runShell } from "./install.js";

export const inNode = (project) =>
  runNode(project, "--input-type=module", "--eval", 'console.log(await (await import("./fits.js")).report())');

/** Bundles the worker as Wrangler does: under the `workerd` condition, with the binary as a module of its own. */
export async function inWorkerd(project) {
  await build({
    absWorkingDir: project,
    entryPoints: ["worker.js"],
    outfile: "bundled-worker.js",
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker"],
    external: ["*.wasm"],
  });
  return runShell(project, `"${resolve("node_modules/.bin/workerd")}" test workerd.capnp`);
}

export const chromiumPath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find((path) => existsSync(path));

/** Loads the installed files as they are, with no bundler. Playwright answers each request from the disk. */
export async function inChromium(project) {
  if (!chromiumPath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its path.");
  const browser = await chromium.launch({ executablePath: chromiumPath, args: ["--disable-gpu", "--disable-quic"] });
  try {
    const page = await browser.newPage();
    await page.route("**", (route) => route.fulfill({ path: join(project, new URL(route.request().url()).pathname) }));
    await page.goto("http://localhost/index.html");
    return await page.evaluate('import("/fits.js").then(({ report }) => report())');
  } finally {
    await browser.close();
  }
}
