// Each function runs project/fits.js in one runtime, and returns its report.
import { resolve } from "node:path";
import { build } from "esbuild";
import { reportOfPage, withFiles } from "./browser.js";
import { runNode, runShell } from "./install.js";

export const inNode = (project) => runNode(project, "print.js");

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

/** Loads the installed files as they are, with no bundler. */
export const inChromium = (project) => withFiles(project, {}, reportOfPage);
