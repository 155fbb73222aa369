import type { ThreadHost } from "../runtime.js";
import { cpuQuota } from "./cpu-quota.js";

/** Worker threads where Node's modules are to be had, and Web Workers in a cross-origin isolated page. */
export function threadHost(compile: () => WebAssembly.Module, script: string): ThreadHost {
  return {
    compile,
    cores() {
      const os = globalThis.process?.getBuiltinModule?.("node:os");
      if (os) return Math.min(os.availableParallelism(), cpuQuota());
      return globalThis.crossOriginIsolated ? navigator.hardwareConcurrency : 1;
    },
    start(message, onEnd) {
      const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
      if (threads) {
        // The program's own flags and preloads are none of a worker's business.
        const worker = new threads.Worker(script, { eval: true, workerData: message, execArgv: [], env: {} });
        worker.on("error", onEnd).on("exit", onEnd).unref();
        return worker;
      }
      const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
      const worker = new Worker(address);
      URL.revokeObjectURL(address);
      worker.onerror = onEnd;
      worker.postMessage(message);
      return worker;
    },
  };
}
