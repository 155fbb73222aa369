// What the calling thread and its workers share. The caller fills a slot's window, writes down the kernel calls that
// are due on it, and marks it ready. Whichever thread claims the slot makes the calls.

/** The first words of the control array: a count of the slots ever posted, for idle workers to wait on; and of workers up. */
export const POSTED = 0;
export const STARTED = 1;

/** Each slot then has a cache line: its state; where its calls start and how long they are, in f64; and the memory's size in kB. */
const SLOT_WORDS = 16;
export const STATE = 0;
export const CALLS_START = 1;
export const CALLS_LENGTH = 2;
export const MEMORY_KB = 3;

/** The states of a slot. */
export const FREE = 0;
export const READY = 1;
export const RUNNING = 2;

/** The index of a slot's first word in the control array. */
export function slotStart(slot: number): number {
  return (slot + 1) * SLOT_WORDS;
}

/** One thread's view of what is shared. */
export interface WorkerContext {
  control: Int32Array;
  memory: WebAssembly.Memory;
  /** In the order of the module's exports. */
  kernels: ((...parameters: number[]) => void)[];
}

/**
 * Makes a slot's calls, if it is ready and no other thread gets there first. A call is written as the kernel's index,
 * the number of its arguments, and those arguments.
 */
export function runSlot({ control, memory, kernels }: WorkerContext, slot: number): boolean {
  const start = slotStart(slot);
  // A plain load is much cheaper than an exchange that fails.
  if (Atomics.load(control, start + STATE) !== READY) return false;
  if (Atomics.compareExchange(control, start + STATE, READY, RUNNING) !== READY) return false;
  // A thread hears only later that another has grown the memory. Growing it by nothing brings its view up to date.
  if (memory.buffer.byteLength < 1024 * control[start + MEMORY_KB]) memory.grow(0);
  const calls = new Float64Array(memory.buffer, 8 * control[start + CALLS_START], control[start + CALLS_LENGTH]);
  for (let position = 0; position < calls.length; ) {
    const kernel = kernels[calls[position++]];
    const parameters: number[] = [];
    for (let count = calls[position++]; count > 0; count--) parameters.push(calls[position++]);
    kernel(...parameters);
  }
  Atomics.store(control, start + STATE, FREE);
  Atomics.notify(control, start + STATE);
  return true;
}
