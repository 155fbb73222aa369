// Bundlers lose separate .wasm files, so the binaries travel as base64 wherever a runtime may compile bytes.
import kernels from "../../../build/kernels.wasm";
import threadKernels from "../../../build/kernels-threads.wasm";
import workerScript from "../../../build/worker.txt";
import type { Runtime } from "../runtime.js";
import { threadHost } from "./threads.js";

function compileBase64(base64: string): WebAssembly.Module {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return new WebAssembly.Module(bytes);
}

/** Node, Deno, Bun and browsers. */
export const runtime: Runtime = {
  compile: () => compileBase64(kernels),
  threads: threadHost(() => compileBase64(threadKernels), workerScript),
};
