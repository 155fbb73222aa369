// What the calling thread and its workers share. The caller fills a slot's window, writes down the kernel calls that
// are due on it, and marks it ready. Whichever thread claims the slot makes the calls.

/** The board's first words: a count of the slots ever posted, for idle workers to wait on; and of the workers up. */
export const POSTED = 0;
export const STARTED = 1;

/** Each slot then has a cache line: its state, and the start and length of its calls in memory, in words. */
export const SLOT_WORDS = 16;
export const FREE = 0;
export const READY = 1;
const RUNNING = 2;

/** A call is the kernel's place among the exports, and its arguments. */
export const CALL_WORDS = 8;

/** One thread's view of the shared things. */
export interface Desk {
  board: Int32Array;
  memory: WebAssembly.Memory;
  functions: ((...parameters: number[]) => void)[];
}

/** Makes the calls of the slot at word `slot` of the board, if it is ready and no other thread gets there first. */
export function claim({ board, memory, functions }: Desk, slot: number): boolean {
  if (Atomics.load(board, slot) !== READY || Atomics.compareExchange(board, slot, READY, RUNNING) !== READY)
    return false;
  const words = new Int32Array(memory.buffer, 4 * board[slot + 1], board[slot + 2]);
  for (let k = 0; k < words.length; k += CALL_WORDS)
    functions[words[k]](
      words[k + 1],
      words[k + 2],
      words[k + 3],
      words[k + 4],
      words[k + 5],
      words[k + 6],
      words[k + 7],
    );
  Atomics.store(board, slot, FREE);
  return true;
}
