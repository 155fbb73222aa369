// workerd refuses to compile bytes, and hands over an imported .wasm file already compiled.
import { provideModule } from "../wasm/module.js";
import kernels from "./kernels.wasm";

provideModule(() => kernels);

export * from "../index.js";
