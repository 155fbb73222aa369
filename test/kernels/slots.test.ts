import { expect, test } from "vitest";
import { CALLS_LENGTH, CALLS_START, MEMORY_KB, READY, runSlot, STATE, slotStart } from "../../src/wasm/slots.js";

test("a worker that has not yet heard that the memory grew finds its calls in the new pages", () => {
  const grown = new SharedArrayBuffer(2 * 65536);
  const memory = {
    buffer: new SharedArrayBuffer(65536),
    grow() {
      this.buffer = grown;
    },
  };
  new Float64Array(grown).set([0, 2, 7, 8], 10_000);
  const control = new Int32Array(new SharedArrayBuffer(4 * slotStart(1)));
  const words = { [STATE]: READY, [CALLS_START]: 10_000, [CALLS_LENGTH]: 4, [MEMORY_KB]: 128 };
  for (const [word, value] of Object.entries(words)) control[slotStart(0) + Number(word)] = value;
  const calls = [];
  expect(runSlot({ control, memory, kernels: [(...parameters) => calls.push(parameters)] }, 0)).toBe(true);
  expect(calls).toEqual([[7, 8]]);
});
