import { instantiateSync } from "@assemblyscript/loader";
import { runtime } from "#runtime";
import { FastlogitError } from "../core/error.js";
import type { Kernels } from "./kernels.js";

let compiled: WebAssembly.Module | undefined;

/** The kernels for a memory of one thread's own, compiled on first use. */
export function singleThreadModule(): WebAssembly.Module {
  try {
    compiled ??= runtime.compile();
  } catch (cause) {
    const problem = "This JavaScript engine cannot run the kernels, which need WebAssembly with SIMD.";
    const remedies = [
      "use a newer one",
      "allow WebAssembly in the content policy",
      'only score, with "fastlogit/predict"',
    ];
    throw new FastlogitError("unsupported-runtime", problem, { cause, remedies });
  }
  return compiled;
}

/** The kernels, working on the given memory. */
export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernels {
  return instantiateSync(module, { env: { memory } }).instance.exports as unknown as Kernels;
}
