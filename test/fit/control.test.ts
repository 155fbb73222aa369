// Fits beside other fits, signals, progress and limits.
import { expect, test } from "vitest";
import { type FitOptions, fit, fitPath, type Progress } from "../../src/index.js";
import { expectRefusal, flat, KINDS, simulate, sparse, warningsOf } from "./support.js";

const data = simulate("binary", 200, 4);
const ROUTES: FitOptions[] = [
  { inference: "full" },
  { l1: 0.01 },
  { l2: "auto" },
  { solver: "gd" },
  { solver: "sgd", epochs: 5 },
];

test("overlapping fits give the bits that they give alone", async () => {
  const jobs = KINDS.flatMap((model) => {
    const { x, y } = simulate(model, 4000, 30);
    return [
      () => fit({ x, y }, { model, l1: 1e-3 }),
      () => fit({ x: sparse(x.slice(0, 500)), y: y.slice(0, 500) }, { model }),
      () => fit({ x, y }, { model, solver: "sgd", epochs: 3 }),
    ];
  });
  const alone: string[] = [];
  for (const job of jobs) alone.push(JSON.stringify(await job()));
  expect((await Promise.all(jobs.map((job) => job()))).map((model) => JSON.stringify(model))).toEqual(alone);
});

test.each(ROUTES)("a signal ends a fit with %j, and the next fit is unharmed", async (options) => {
  const before = (await fit(data, options)).toJSON();
  await expectRefusal(() => fit(data, { ...options, signal: AbortSignal.abort() }), "aborted", /abort/);
  const controller = new AbortController();
  const aborting = { ...options, signal: controller.signal, onProgress: () => controller.abort() };
  await expectRefusal(() => fit(data, aborting), "aborted", /abort/);
  expect((await fit(data, options)).toJSON()).toEqual(before);
});

test("a long fit lets a timer abort it", () =>
  expectRefusal(() => fit(data, { solver: "sgd", epochs: 1e9, signal: AbortSignal.timeout(5) }), "aborted", /abort/));

test.each(ROUTES)("progress with %j stays between 0 and 1", async (options) => {
  const heard: Progress[] = [];
  await fit(data, { ...options, onProgress: (progress) => heard.push(progress) });
  expect(heard.some(({ stage }) => stage === "fit")).toBe(true);
  expect(heard.filter(({ fraction }) => !(fraction >= 0 && fraction <= 1))).toEqual([]);
});

test.each(["gd", "sgd"] as const)("%s reports each epoch once, and nothing else as the fit", async (solver) => {
  const heard: Progress[] = [];
  await fit(data, { solver, epochs: 4, onProgress: (progress) => heard.push(progress) });
  expect(heard.filter(({ stage }) => stage === "fit").map(({ fraction }) => fraction)).toEqual([0.25, 0.5, 0.75, 1]);
});

test("an error in onProgress rejects the fit as it is", async () => {
  const error = new Error("mine");
  const onProgress = () => {
    throw error;
  };
  await expect(fitPath(data, { onProgress })).rejects.toBe(error);
});

test.each([{}, { l2: 1e-3 }, { l1: 1e-3 }])("maxIterations stops a fit with %j truthfully", async (options) => {
  const model = await fit(data, { ...options, maxIterations: 1 });
  expect(model.summary()).toMatchObject({ status: "stopped", iterations: 1 });
  expect(warningsOf(model)).toContain("not-converged");
});

test.each([
  ["a flat matrix", ({ x }) => x.data.reverse()],
  ["the outcomes", ({ y }) => y.fill(1, 0, 100)],
])("refilling %s during the fit is refused", async (_, refill) => {
  const { x, y } = simulate("binary", 2000, 3);
  const borrowed = { x: flat(x), y };
  const pending = fit(borrowed);
  refill(borrowed);
  await expectRefusal(() => pending, "invalid-data", /changed during the fit/);
});
