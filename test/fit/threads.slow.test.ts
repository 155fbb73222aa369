import { execFileSync } from "node:child_process";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { fit } from "../../src/index.js";
import { STARTED } from "../../src/wasm/slots.js";
import { WorkerPool } from "../../src/wasm/worker-pool.js";
import { runtime } from "../runtime.js";
import { expectRefusal, flat, KINDS, simulate, sparse } from "./support.js";

const host = runtime.threads;
let started = [];

/** Four threads, whatever the machine has. */
const watched = {
  ...host,
  cores: () => 4,
  start(message, onEnd) {
    const worker = host.start(message, onEnd);
    started.push({ worker, control: message.control });
    return worker;
  },
};

beforeEach(() => {
  started = [];
  runtime.threads = watched;
});
afterEach(() => {
  WorkerPool.acquire(undefined, false)?.pool.close();
  vi.restoreAllMocks();
});

/** Starts the workers, and waits until they are up. */
async function startWorkers() {
  WorkerPool.acquire(undefined, true).pool.release();
  await vi.waitFor(() => expect(Atomics.load(started[0].control, STARTED)).toBe(3), { timeout: 60_000 });
}

const rows = simulate("multinomial", 30_000, 60);
const large = { x: flat(rows.x), y: rows.y };
const LARGE = { model: "multinomial" };
const saved = async (data, options) => JSON.stringify(await fit(data, options));

test.each(KINDS)("%s fits have the same bits on any number of threads", async (model) => {
  await startWorkers();
  const posts = vi.spyOn(WorkerPool.prototype, "post");
  const { x, y } = simulate(model, 40_001, 45, { density: 0.5 });
  const weights = y.map((_, i) => 1 + (i % 3));
  for (const [data, options] of [
    [{ x: flat(x), y }, {}],
    [{ x: flat(x, Float32Array), y, weights }, { l2: 1e-4 }],
    [
      { x: sparse(x), y },
      { l1: 1e-3, standardize: true },
    ],
  ]) {
    posts.mockClear();
    const alone = await saved(data, { model, ...options, threads: 1 });
    expect(posts).not.toHaveBeenCalled();
    for (const threads of [2, 4]) expect(await saved(data, { model, ...options, threads })).toBe(alone);
    expect(posts).toHaveBeenCalled();
  }
});

test("workers do some of the work", async () => {
  await startWorkers();
  // Without help from the calling thread, only they can end the fit.
  vi.spyOn(WorkerPool.prototype, "takeOver").mockReturnValue(false);
  expect(await saved(large, LARGE)).toBe(await saved(large, { ...LARGE, threads: 1 }));
});

test("a large batch is scored by the workers that are up, to the same bits, and starts none", async () => {
  const model = await fit(large, { ...LARGE, threads: 1 });
  const alone = model.predictProba(large.x, { flat: true });
  expect(started).toEqual([]);
  await startWorkers();
  const posts = vi.spyOn(WorkerPool.prototype, "post");
  expect(model.predictProba(large.x, { flat: true })).toEqual(alone);
  expect(posts).toHaveBeenCalled();

  // A worker that dies with a slot in hand never frees it.
  const { isFree } = WorkerPool.prototype;
  WorkerPool.prototype.isFree = () => false;
  try {
    expect(model.predictProba(large.x, { flat: true })).toEqual(alone);
  } finally {
    WorkerPool.prototype.isFree = isFree;
  }
});

test("a worker makes calls with any arguments", async () => {
  await startWorkers();
  const { pool } = WorkerPool.acquire(undefined, false);
  const { workspace } = pool;
  const [x, values, mask] = [
    [1, 2],
    [4, 8],
    [1, 1],
  ].map((pair) => workspace.copy(pair, 3));
  pool.post(0, () =>
    workspace.kernels.blendAndDot(x.address, 0.5, 0.25, values.address, mask.address, mask.address, 2),
  );
  await vi.waitFor(() => expect(pool.isFree(0)).toBe(true));
  expect([...x.values]).toEqual([1.5, 3, 0]);
  pool.release();
});

test("a small fit starts none", async () => {
  await fit(simulate("binary", 500, 10));
  expect(started).toEqual([]);
});

test("fits that overlap share them", async () => {
  const alone = await saved(large, { ...LARGE, threads: 1 });
  expect(await Promise.all([saved(large, LARGE), saved(large, LARGE)])).toEqual([alone, alone]);
  expect(started.length).toBe(3);
});

test("a worker that dies rejects the fit, and the next fit has new ones", async () => {
  const before = await saved(large, { ...LARGE, threads: 1 });
  await startWorkers();
  vi.spyOn(WorkerPool.prototype, "takeOver").mockReturnValue(false);
  const dying = fit(large, LARGE);
  for (const { worker } of started) worker.terminate();
  await expectRefusal(() => dying, "worker", /worker thread died/);
  vi.restoreAllMocks();
  expect(await saved(large, LARGE)).toBe(before);
  expect(started.length).toBe(6);
});

test("a signal ends a fit in the middle of a pass, and the next fit is unharmed", async () => {
  const before = await saved(large, LARGE);
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  await expectRefusal(() => fit(large, { ...LARGE, signal: controller.signal }), "aborted", /abort/);
  expect(await saved(large, LARGE)).toBe(before);
});

test.each([
  [
    "are forbidden",
    () => {
      throw new Error("forbidden");
    },
  ],
  ["fail to start", (_, onEnd) => ({ terminate: () => {}, timer: setImmediate(onEnd) })],
])("where workers %s, the fit runs on one thread", async (_, start) => {
  runtime.threads = { ...watched, start };
  expect(await saved(large, LARGE)).toBe(await saved(large, { ...LARGE, threads: 1 }));
});

test("workers do not keep the process alive", () => {
  const program = `
    import { fit } from ${JSON.stringify(new URL("../../dist/index.js", import.meta.url).href)};
    const data = Float64Array.from({ length: 2e7 }, (_, k) => Math.sin(k * k));
    const y = Array.from({ length: 2e5 }, (_, i) => i % 2);
    console.log((await fit({ x: { data, rows: 2e5, columns: 100 }, y })).summary().status);`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", program], { timeout: 100_000 });
  expect(String(output)).toBe("converged\n");
});
