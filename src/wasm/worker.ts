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

/** About half a millisecond. The next block usually comes sooner than a sleeping thread would wake. */
const POLLS_BEFORE_SLEEP = 20_000;

function serve({ module, memory, control, firstSlot }: InitMessage): void {
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  const context = { control, memory, kernels: Object.values(exports) as WorkerContext["kernels"] };
  Atomics.add(control, STARTED, 1);
  for (let polls = 0; ; polls++) {
    const posted = Atomics.load(control, POSTED);
    if (runSlot(context, firstSlot)) polls = 0;
    if (runSlot(context, firstSlot + 1)) polls = 0;
    if (polls > POLLS_BEFORE_SLEEP) Atomics.wait(control, POSTED, posted);
  }
}

const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
if (threads) serve(threads.workerData);
else addEventListener("message", (event) => serve(event.data));
