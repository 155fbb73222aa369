// A worker's whole script. The build bundles it alone, and embeds it as text.
import { POSTED, runSlot, STARTED, type WorkerContext } from "./slots.js";

/** What a worker is started with. */
export interface InitMessage {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  control: Int32Array;
  /** The worker serves this slot and the next. */
  firstSlot: number;
}

/**
 * The next block usually comes sooner than a sleeping thread would wake, so a worker polls first, for up to half a
 * millisecond. Where it shares a core with the calling thread, polling only delays that block. So each wait in vain
 * halves the next, and each that ends with a block doubles it.
 */
const POLLS_BEFORE_SLEEP = { fewest: 300, most: 20_000 };

function serve({ module, memory, control, firstSlot }: InitMessage): void {
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  const context = { control, memory, kernels: Object.values(exports) as WorkerContext["kernels"] };
  Atomics.add(control, STARTED, 1);
  const { fewest, most } = POLLS_BEFORE_SLEEP;
  let patience = most;
  let hasSlept = false;
  for (let polls = 0; ; polls++) {
    const posted = Atomics.load(control, POSTED);
    const ranFirst = runSlot(context, firstSlot);
    const ranSecond = runSlot(context, firstSlot + 1);
    if (ranFirst || ranSecond) {
      patience = hasSlept ? Math.max(patience / 2, fewest) : Math.min(2 * patience, most);
      hasSlept = false;
      polls = 0;
    } else if (polls > patience) {
      hasSlept = true;
      Atomics.wait(control, POSTED, posted);
    }
  }
}

const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
if (threads) serve(threads.workerData);
else addEventListener("message", (event) => serve(event.data));
