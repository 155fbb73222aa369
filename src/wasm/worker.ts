// A worker's whole script. The build bundles it alone, and embeds it as text.
import { claim, type Desk, POSTED, SLOT_WORDS, STARTED } from "./board.js";

/** What a worker is started with. */
export type Briefing = [module: WebAssembly.Module, memory: WebAssembly.Memory, board: Int32Array, firstSlot: number];

/** About half a millisecond. The next block usually comes sooner than a sleeping thread would wake. */
const LOOKS_BEFORE_SLEEP = 20_000;

function serve([module, memory, board, firstSlot]: Briefing): void {
  const functions = Object.values(new WebAssembly.Instance(module, { env: { memory } }).exports) as Desk["functions"];
  const desk = { board, memory, functions };
  Atomics.add(board, STARTED, 1);
  for (let looks = 0; ; looks++) {
    const posted = Atomics.load(board, POSTED);
    for (const slot of [firstSlot, firstSlot + SLOT_WORDS]) if (claim(desk, slot)) looks = 0;
    if (looks > LOOKS_BEFORE_SLEEP) Atomics.wait(board, POSTED, posted);
  }
}

const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
if (threads) serve(threads.workerData);
else addEventListener("message", (event) => serve(event.data));
