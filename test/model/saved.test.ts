import fc from "fast-check";
import { expect, test } from "vitest";
import { LATEST_FORMAT, saveParameters } from "../../src/model/saved-form.js";
import { Scorer } from "../../src/model/scorer.js";
import { FastlogitError, loadModel } from "../../src/predict.js";
import { expectRefusal } from "../design/support.js";
import { formulaParameters, parameters, table } from "./support.js";

const text = JSON.stringify(saveParameters(formulaParameters()));

test("a saved model scores to the same bits", () => {
  const wanted = new Scorer(formulaParameters()).predictProba(table);
  for (const saved of [text, JSON.parse(text)]) expect(loadModel(saved).predictProba(table)).toEqual(wanted);
});

test("stays small when most slopes are zero", () => {
  const coefficients = new Float64Array(1e5);
  coefficients[777] = 5e-324;
  const saved = JSON.stringify(saveParameters(parameters({ columns: 1e5, coefficients })));
  expect(saved.length).toBeLessThan(300);
  expect(loadModel(saved).coefficients.indexOf(5e-324)).toBe(777);
});

test("refuses a newer, cut or oversized file", () => {
  const saved = saveParameters(parameters());
  expectRefusal(() => loadModel({ ...saved, format: LATEST_FORMAT + 1 }), "invalid-model", /newer/);
  expectRefusal(() => loadModel(text.slice(0, -9)), "invalid-model", /JSON/);
  expectRefusal(() => loadModel({ ...saved, columns: 1e12, places: [0, 1] }), "invalid-model", /coefficient/);
  expectRefusal(() => loadModel({ ...saved, levels: ["no", "no"] }), "invalid-model", /level/);
  expectRefusal(() => loadModel(text.replace('["log"', '["constructor"')), "invalid-model", /design\.offsets/);
});

test("a damaged file is refused, or scores", () => {
  const slots = (node: object): [Record<string, unknown>, string][] =>
    Object.entries(node).flatMap(([key, value]) => [
      [node as Record<string, unknown>, key] as [Record<string, unknown>, string],
      ...(typeof value === "object" && value ? slots(value) : []),
    ]);
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, -1, 0, 1, 2, "length", "map", "__proto__"),
  );
  const property = fc.property(fc.nat(), junk, (pick, value) => {
    const saved = JSON.parse(text);
    const all = slots(saved);
    const [parent, key] = all[pick % all.length];
    parent[key] = value;
    try {
      return loadModel(JSON.stringify(saved)).predictProba(table).length === 4;
    } catch (error) {
      return error instanceof FastlogitError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
