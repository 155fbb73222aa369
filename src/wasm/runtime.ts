// What the kernels need of a JavaScript runtime. The build resolves `#runtime` to one of the files in runtimes/.
import type { InitMessage } from "./worker.js";

/** How a runtime gives threads. */
export interface ThreadHost {
  /** The kernels for a shared memory. */
  compile(): WebAssembly.Module;
  cores(): number;
  /** Starts a worker, which must not keep the process alive. `onEnd` hears of its failure or its exit. */
  start(message: InitMessage, onEnd: (cause: unknown) => void): { terminate(): unknown };
}

/** How a runtime gets the kernels. Nothing is compiled before the first fit. */
export interface Runtime {
  compile(): WebAssembly.Module;
  /** Without it, everything runs on the calling thread. */
  threads?: ThreadHost;
}
