import { expect, test } from "vitest";
import { fit, loadModel } from "../../src/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";
import { simulate, table } from "./support.js";

test.each([0, 0.01])("a run whose objective overflowed comes back whole, with l2 = %d", async (l2) => {
  const x = Array.from({ length: 160 }, (_, i) => [2 * Math.sin(i), i % 2]);
  const y = x.map(([first], i) => first + Math.cos(3 * i));
  const model = await fit({ x, y }, { solver: "sgd", epochs: 2, rate: 5, l2 });
  expect(model.summary()).not.toHaveProperty("objective");
  const loaded = loadModel(JSON.stringify(model));
  expect(loaded.summary()).toEqual(model.summary());
  expect(String(loaded)).toBe(String(model));
  expect(String(model)).not.toMatch(/undefined/);
});

test("editing a saved form changes neither the model that gave it nor those loaded from it", async () => {
  const rows = table(simulate("binary", 90, 2)).map((row, i) => ({ ...row, g: "abc"[i % 3] }));
  const model = await fit("y ~ x1 + g", rows);
  const text = JSON.stringify(model);
  const predictions = model.predict(rows);
  const saved = model.toJSON();
  const loaded = [loadModel(saved), loadScorer(saved)];
  (saved.levels as unknown[]).reverse();
  for (const variable of saved.design?.variables ?? []) variable.value = "elsewhere";
  expect(JSON.stringify(saved.design)).toContain("elsewhere");
  expect(JSON.stringify(model)).toBe(text);
  for (const other of loaded) expect(other.predict(rows)).toEqual(predictions);
});
