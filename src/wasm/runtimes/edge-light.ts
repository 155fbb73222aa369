import type { Runtime } from "../runtime.js";
import kernels from "./kernels.wasm?module";

/** Vercel's edge runtime refuses to compile bytes, and compiles a file that is imported with `?module`. */
export const runtime: Runtime = {
  // Next.js compiles the module outside the route's sandbox. The loader would not know it by `instanceof`, and would
  // take it for bytes.
  compile: () => Object.setPrototypeOf(kernels, WebAssembly.Module.prototype),
};
