import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { runtime } from "#runtime";
import { fit } from "../../src/index.js";
import { coresInQuota } from "../../src/wasm/runtimes/cpu-quota.js";
import { expectRefusal } from "../fit/support.js";

test("an engine that cannot compile the kernels is named as the cause", async () => {
  const compile = vi.spyOn(runtime, "compile").mockImplementation(() => new WebAssembly.Module(new Uint8Array(8)));
  const data = { x: [[0], [1], [2], [3]], y: [0, 1, 0, 1] };
  await expectRefusal(() => fit(data), "unsupported-runtime", /WebAssembly with SIMD/);
  compile.mockRestore();
  expect((await fit(data)).summary().status).toBe("converged");
});

test.each([
  ["200000 100000\n", 2],
  ["150000\n 100000\n", 1],
  ["20000 100000", 1],
  ["max 100000\n", Infinity],
  ["-1\n 100000\n", Infinity],
  [" ", Infinity],
])("the quota %j allows %d threads", (text, cores) => expect(coresInQuota(text)).toBe(cores));

test("the package admits only the Nodes that have getBuiltinModule", () => {
  expect(JSON.parse(readFileSync("package.json", "utf8")).engines.node).toBe("^20.16 || >=22.3");
});
