// Vercel's edge runtime refuses to compile bytes, and compiles a file that is imported with `?module`.
import { provideModule } from "../wasm/module.js";
import kernels from "./kernels.wasm?module";

// Next.js compiles the module outside the route's sandbox. The loader would not know it by `instanceof`, and would take
// it for bytes.
provideModule(() => Object.setPrototypeOf(kernels, WebAssembly.Module.prototype));

export * from "../index.js";
