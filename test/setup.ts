// Tests that import from src/ pass through no entry, so they get the binary and the workers' script here.
// `npm run build` makes both.
import { readFileSync } from "node:fs";
import { provideThreads } from "../src/wasm/crew.js";
import { threadHost } from "../src/wasm/host.js";
import { provideModule } from "../src/wasm/module.js";

const built = (name) => readFileSync(new URL(`../build/${name}`, import.meta.url));

export const host = threadHost(() => built("kernels.wasm"), String(built("worker.js")));

provideModule(() => new WebAssembly.Module(built("kernels.wasm")));
provideThreads(host);
