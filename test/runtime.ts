// The `#runtime` of tests that import from src/. `npm run build` makes the files that it reads.
import { readFileSync } from "node:fs";
import { threadHost } from "../src/wasm/runtimes/threads.js";

const built = (name) => readFileSync(new URL(`../build/${name}`, import.meta.url));

export const runtime = {
  compile: () => new WebAssembly.Module(built("kernels.wasm")),
  threads: threadHost(() => new WebAssembly.Module(built("kernels-threads.wasm")), String(built("worker.txt"))),
};
