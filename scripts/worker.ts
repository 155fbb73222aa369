import { build } from "esbuild";

/** Where the workers' script is kept until the entries embed it. */
export const WORKER = "build/worker.js";

/** A worker gets its script as text, which no bundler can lose. */
export async function bundleWorker(): Promise<void> {
  await build({ entryPoints: ["src/wasm/worker.ts"], outfile: WORKER, bundle: true, minify: true, target: "es2022" });
}
