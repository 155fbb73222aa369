import { test } from "vitest";
import { withWorkspace } from "../../src/wasm/workspace-pool.js";
import { dot, eighths, expectClose, list } from "./support.js";

test.each([0, 1, 2, 7, 8, 9, 33])("blendAndDot on %i elements", (length) => {
  const [x, values, next] = eighths(length)(3, length);
  const mask = list(length, (j) => Number(j % 3 > 0));
  const want = x.map((value, j) => -0.5 * value + 2 * values[j] * mask[j]);
  withWorkspace((workspace) => {
    const [own, ...others] = [x, values, mask, next].map((vector) => workspace.copy(vector));
    const product = workspace.kernels.blendAndDot(
      own.address,
      -0.5,
      2,
      ...others.map(({ address }) => address),
      length,
    );
    expectClose([...own.values, product], [...want, dot(want, next)]);
  });
});
