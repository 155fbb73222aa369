// What threads need of the runtime. Only an entry whose runtime may compile bytes and start workers imports this.
import type { Host } from "./crew.js";

/** Worker threads where Node's modules are to be had, and Web Workers in a cross-origin isolated page. */
export function threadHost(binary: () => Uint8Array<ArrayBuffer>, script: string): Host {
  return {
    compile() {
      const bytes = binary();
      // The kernels for a shared memory differ in the flags of the import, which follow its name and kind.
      bytes[String.fromCharCode(...bytes.subarray(0, 1000)).indexOf("memory") + 7] |= 2;
      return new WebAssembly.Module(bytes);
    },
    cores() {
      const os = globalThis.process?.getBuiltinModule?.("node:os");
      return os ? os.availableParallelism() : globalThis.crossOriginIsolated ? navigator.hardwareConcurrency : 1;
    },
    start(briefing, onEnd) {
      const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
      if (threads) {
        // The program's own flags and preloads are none of a worker's business.
        const worker = new threads.Worker(script, { eval: true, workerData: briefing, execArgv: [], env: {} });
        worker.on("error", onEnd).on("exit", onEnd).unref();
        return worker;
      }
      const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
      const worker = new Worker(address);
      URL.revokeObjectURL(address);
      worker.onerror = onEnd;
      worker.postMessage(briefing);
      return worker;
    },
  };
}
