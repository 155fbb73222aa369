import { expect, test, vi } from "vitest";
import { Monitor } from "../../src/core/monitor.js";

/** The module as a fresh process has it, and a spy on what would start workers. */
async function freshProcess() {
  vi.resetModules();
  const { WorkerPool } = await import("../../src/wasm/worker-pool.js");
  const acquire = vi.spyOn(WorkerPool, "acquire").mockReturnValue(undefined);
  return { ...(await import("../../src/matrix/worker-start.js")), acquire };
}

const withThreads = (threads) => new Monitor(undefined, undefined, threads);

test("the first call that wants workers starts them only if it is long, and the next at once", async () => {
  const { repaysWorkers } = await freshProcess();
  const [small, first, second] = [new Monitor(), new Monitor(), new Monitor()];
  expect(repaysWorkers(small, 1e6, 1e6)).toBe(false);
  expect(repaysWorkers(first, 5e8, 1e7)).toBe(false);
  expect(repaysWorkers(first, 1e9, 1e7)).toBe(false);
  expect(repaysWorkers(first, 1e9, 1e9)).toBe(true);
  expect(repaysWorkers(first, 1e10, 1e7)).toBe(true);
  expect(repaysWorkers(second, 5e8, 1e7)).toBe(true);
});

test("a call that gives threads gets them at once, and only a call that wanted them lets a prediction start them", async () => {
  const { repaysWorkers, startWantedWorkers, acquire } = await freshProcess();
  expect(repaysWorkers(withThreads(1), 1e10, 1e10)).toBe(false);
  expect(repaysWorkers(withThreads(2), 5e8, 1e7)).toBe(true);
  startWantedWorkers(1e10);
  expect(acquire).not.toHaveBeenCalled();
  repaysWorkers(new Monitor(), 5e8, 1e7);
  startWantedWorkers(1e6);
  expect(acquire).not.toHaveBeenCalled();
  startWantedWorkers(1e10);
  expect(acquire).toHaveBeenCalledExactlyOnceWith(undefined, true);
});
