import { afterEach, expect, test, vi } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { crossValidate, fit } from "../../src/index.js";
import { bulkScores } from "../../src/model/bulk-scoring.js";
import { withWorkspace } from "../../src/wasm/workspace-pool.js";

afterEach(() => vi.restoreAllMocks());

/** Too many columns for Newton's method. */
function sample(seed) {
  const [rows, columns] = [3000, 60];
  const random = seededRandom(seed);
  const data = Float64Array.from({ length: rows * columns }, () => random() - 0.5);
  const y = Array.from({ length: rows }, (_, i) => Number(data[i * columns] + random() > 0.5));
  return { x: { data, rows, columns }, y };
}

const options = { l2: 0.01, threads: 1 };

test("fits and folds in a row make no new WebAssembly memory", async () => {
  const data = sample(1);
  await fit(data, options);
  const { Memory } = WebAssembly;
  const made = vi.spyOn(WebAssembly, "Memory").mockImplementation(function memory(limits) {
    return new Memory(limits);
  });
  for (let k = 0; k < 3; k++) await fit(data, options);
  await crossValidate(data, { l2: "auto", cv: { grid: 3 }, threads: 1 });
  expect(made).not.toHaveBeenCalled();
});

test("fits that overlap do not share their remembered steps", async () => {
  const samples = [1, 2, 3].map(sample);
  const slopesOf = async (data) => (await fit(data, options)).coefficients;
  const alone = [];
  for (const data of samples) alone.push(await slopesOf(data));
  expect(await Promise.all(samples.map(slopesOf))).toEqual(alone);
});

test("a prediction with millions of slopes leaves no copy of them behind", () => {
  const [columns, width] = [100_000, 50];
  const x = { data: new Float64Array(columns).fill(1), rows: 1, columns };
  const coefficients = new Float64Array(width * columns).fill(1);
  const scores = bulkScores(x, { columns, coefficients, intercepts: new Float64Array(width) }, width, false);
  expect([...scores]).toEqual(Array(width).fill(columns));
  expect(withWorkspace((workspace) => workspace.bytes)).toBeLessThan(coefficients.byteLength);
});
