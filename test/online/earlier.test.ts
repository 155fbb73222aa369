// version-0.3.0.json holds learners as that version saved them, with their linear predictors. Never write it anew.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createLearner, evaluate, fit } from "../../src/index.js";
import { loadModel } from "../../src/predict.js";
import { expectRefusal } from "../design/support.js";
import { lossOf, resumed, simulate, tickets } from "./support.js";

const earlier = JSON.parse(readFileSync(new URL("version-0.3.0.json", import.meta.url), "utf8"));

describe.each([
  ["binary", 2],
  ["penalised", 3],
  ["linear", 0],
  ["oneClass", 2],
  ["justFitted", 2],
])("%s", (name, classes) => {
  const { saved, scores } = earlier[name];
  const held = simulate(3000, classes, 2).data;

  test("predicts the same bits, also once it is saved again", () => {
    const learner = createLearner(saved);
    for (const model of [learner, resumed(learner), loadModel(learner)])
      expect(model.predictScores(held.x.slice(0, 3))).toEqual(scores);
  });

  test("goes on to what a fit finds, and is no worse on the way", async () => {
    const learner = createLearner(saved);
    const { x, y } = simulate(10_000, classes, 3).data;
    const before = name === "oneClass" ? Infinity : lossOf(learner, held);
    for (const [from, to] of [
      [0, 10],
      [10, 200],
      [200, 10_000],
    ]) {
      learner.update({ x: x.slice(from, to), y: y.slice(from, to) });
      expect(lossOf(learner, held)).toBeLessThan(1.005 * before);
    }
    const best = await fit({ x, y }, saved.learner.options);
    expect(lossOf(learner, held)).toBeLessThan(1.01 * lossOf(best, held));
  });
});

test("a learner of tables keeps its words and levels, and takes more", () => {
  const { saved, scores } = earlier.tickets;
  const learner = createLearner(JSON.stringify(saved));
  expect(learner.predictScores(tickets(40).slice(-3))).toEqual(scores);
  const rows = tickets(400);
  learner.update(rows);
  expect(evaluate(resumed(learner), rows).errorRate).toBeLessThan(0.02);
});

test("a state without rows is refused, unless a fit stands behind it", () => {
  const { saved } = structuredClone(earlier.binary);
  saved.learner.state.rows = 0;
  expectRefusal(() => createLearner(saved), "invalid-model", /learner\.state\.rows/);
});
