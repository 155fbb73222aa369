// Vercel's edge runtime refuses to compile bytes, and compiles a file that is imported with `?module`.
import { provideModule } from "../wasm/module.js";
import kernels from "./kernels.wasm?module";

provideModule(() => kernels);

export * from "../index.js";
