import { instantiateSync } from "@assemblyscript/loader";
import type { Kernels } from "./kernels.js";

let compile: () => WebAssembly.Module;
let compiled: WebAssembly.Module | undefined;

/** Each entry says how its runtime gets the binary. Nothing is compiled before the first fit. */
export function provideModule(source: () => WebAssembly.Module): void {
  compile = source;
}

/** The kernels, working on the given memory. A shared one needs a module of its own. */
export function instantiate(memory: WebAssembly.Memory, shared?: WebAssembly.Module): Kernels {
  compiled ??= compile();
  return instantiateSync(shared ?? compiled, { env: { memory } }).instance.exports as unknown as Kernels;
}
