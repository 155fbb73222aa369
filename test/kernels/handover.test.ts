import { expect, test } from "vitest";
import { Handover } from "../../src/matrix/handover.js";

/** The share of some blocks that is posted, where the calling thread takes the given times for one. */
function postedShare(handover, blocks, times) {
  let posted = 0;
  for (let block = 0; block < blocks; block++) {
    const { pays } = handover;
    posted += Number(pays);
    handover.record(pays, pays ? times.posting(block) : times.keeping);
  }
  return posted / blocks;
}

test("blocks are posted while that is the quicker, though the thread is sometimes held up", () => {
  const posting = (block) => (block % 5 === 0 ? 100 : 1);
  expect(postedShare(new Handover(), 2000, { posting, keeping: 2 })).toBeGreaterThan(0.99);
});

test("blocks are kept while posting is the slower, and posted again once it is not", () => {
  const handover = new Handover();
  expect(postedShare(handover, 2000, { posting: () => 3, keeping: 2 })).toBeLessThan(0.05);
  expect(postedShare(handover, 2000, { posting: () => 1, keeping: 2 })).toBeGreaterThan(0.9);
});

test("no block is held back from workers that are slower than the calling thread", () => {
  const handover = new Handover();
  for (let block = 0; block < 2000; block++) {
    expect(handover.pays).toBe(true);
    // Every other block finds the workers' slots full.
    handover.record(block % 2 === 0, block % 2 === 0 ? 1 : 10);
  }
});
