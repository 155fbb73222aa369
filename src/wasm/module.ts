import { instantiateSync } from "@assemblyscript/loader";
import type { Kernels } from "./kernels.js";

let compile: () => WebAssembly.Module;
let compiled: WebAssembly.Module | undefined;

/** Each entry says how its runtime gets the binary. Nothing is compiled before the first fit. */
export function provideModule(source: () => WebAssembly.Module): void {
  compile = source;
}

/** The kernels, working on the given memory. */
export function instantiate(memory: WebAssembly.Memory): Kernels {
  compiled ??= compile();
  return instantiateSync(compiled, { env: { memory } }).instance.exports as unknown as Kernels;
}
