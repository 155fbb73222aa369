// The files in saved/ stand for those that users hold. Never write them anew: a new format gets new files beside them.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createLearner, loadModel } from "../../src/index.js";
import { loadModel as loadScorer, type Scorer, type ScoringInput } from "../../src/predict.js";

interface Recorded {
  data: ScoringInput;
  predictions: unknown[];
  /** Left out for a linear model. */
  probabilities?: number[][];
}

const read = (path: string): string => readFileSync(new URL(path, import.meta.url), "utf8");
const recorded: Record<string, Recorded> = JSON.parse(read("predictions.json"));

test("every saved file has recorded predictions", () => {
  expect(readdirSync(new URL("saved", import.meta.url)).sort()).toEqual(Object.keys(recorded).sort());
});

describe.each(Object.entries(recorded))("%s", (file, { data, predictions, probabilities }) => {
  const text = read(`saved/${file}`);
  const saved = JSON.parse(text);
  const expectRecorded = (model: Pick<Scorer, "predict" | "predictProba">): void => {
    expect(model.predict(data)).toEqual(predictions);
    if (probabilities) expect(model.predictProba(data)).toEqual(probabilities);
  };

  test("scores in fastlogit/predict", () => expectRecorded(loadScorer(text)));

  if (saved.learner) {
    test("resumes", () => expectRecorded(createLearner(text)));
    return;
  }

  test("opens with its summary and tables", () => {
    const model = loadModel(text);
    expectRecorded(model);
    expect(model.summary()).toMatchObject(saved.summary);
    expect(String(model)).toContain(saved.summary.status);
  });

  test("scores without what the fit added", () => {
    const { summary, hasIntercept, aliasedColumns, errors, spreads, trace, ...parameters } = saved;
    expectRecorded(loadScorer(parameters));
  });
});
