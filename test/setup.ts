// Tests that import from src/ pass through no entry, so they get the binary here. `npm run build` makes it.
import { readFileSync } from "node:fs";
import { provideModule } from "../src/wasm/module.js";

provideModule(() => new WebAssembly.Module(readFileSync(new URL("../build/kernels.wasm", import.meta.url))));
