import { instantiateSync } from "@assemblyscript/loader";
import { runtime } from "#runtime";
import type { Kernels } from "./kernels.js";

let compiled: WebAssembly.Module | undefined;

/** The kernels for a memory of one thread's own, compiled on first use. */
export function singleThreadModule(): WebAssembly.Module {
  compiled ??= runtime.compile();
  return compiled;
}

/** The kernels, working on the given memory. */
export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernels {
  return instantiateSync(module, { env: { memory } }).instance.exports as unknown as Kernels;
}
