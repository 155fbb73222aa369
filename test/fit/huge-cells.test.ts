import { expect, test } from "vitest";
import { fit } from "../../src/index.js";
import { draws, simulate, sparse, total } from "./support.js";

test.each([
  { form: "dense", hasWeights: false },
  { form: "sparse", hasWeights: false },
  { form: "sparse", hasWeights: true },
])("numeric standardisation leaves out a huge cell, and counts the zeros: %o", async ({ form, hasWeights }) => {
  const { x, y } = simulate("linear", 300, 1, { density: 0.3 });
  const { below } = draws(2);
  const weights = x.map(() => (hasWeights ? 1 + below(3) : 1));
  const meanOf = (valueAt) => total(x.map(([value], i) => weights[i] * valueAt(value))) / total(weights);
  const mean = meanOf((value) => value);
  const variance = meanOf((value) => (value - mean) ** 2);

  // The huge cell's row has so little weight that the penalty still matters.
  const rows = [...x, [1e9]];
  const data = { x: form === "sparse" ? sparse(rows) : rows, y: [...y, 3], weights: [...weights, 1e-6] };
  const standardized = await fit(data, { model: "linear", l2: 1e9, standardize: "numeric" });
  const plain = await fit(data, { model: "linear", l2: 1e9 * variance });
  expect(standardized.coefficients[0] / plain.coefficients[0]).toBeCloseTo(1, 8);
});
