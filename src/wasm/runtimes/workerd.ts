import type { Runtime } from "../runtime.js";
import kernels from "./kernels.wasm";

/** workerd refuses to compile bytes, and hands over an imported .wasm file already compiled. */
export const runtime: Runtime = { compile: () => kernels };
