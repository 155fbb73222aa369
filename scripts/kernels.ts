// Makes build/: the two WebAssembly binaries, and the script of a worker thread.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { runTool } from "./tool.js";

/** The targets of asconfig.json, and the file that each writes. */
const BINARIES = { release: "build/kernels.wasm", threads: "build/kernels-threads.wasm" };

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Compiles each binary, unless it is newer than all that it is made from. */
export async function compileKernels(): Promise<void> {
  const sources = readdirSync("assembly", { recursive: true, encoding: "utf8" }).map((name) => join("assembly", name));
  const newest = Math.max(...[...sources, "asconfig.json", "node_modules/assemblyscript/package.json"].map(changedAt));
  const stale = Object.entries(BINARIES).filter(([, path]) => changedAt(path) <= newest);
  await Promise.all(stale.map(([target]) => runTool("assemblyscript", "asc", "--target", target)));
}

/** A worker gets its script as text, which no bundler can lose. */
export async function bundleWorker(): Promise<void> {
  await build({ entryPoints: ["src/wasm/worker.ts"], outfile: "build/worker.txt", bundle: true, target: "es2022" });
}
