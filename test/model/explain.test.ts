import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { createLearner, type Explanation, fit, fitPath, loadModel } from "../../src/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";

const random = seededRandom(3);
const rows = Array.from({ length: 300 }, (_, i) => {
  const [age, plan] = [20 + Math.round(50 * random()), ["basic", "plus", "team"][i % 3]];
  const isAngry = random() < 0.4;
  const score = (age - 45) / 15 + (plan === "basic" ? 1 : 0) + (isAngry ? 2 : -1) + 3 * (random() - 0.5);
  return {
    age,
    plan,
    note: `${isAngry ? "refund please" : "thanks"} for the ${i % 2 ? "order" : "parcel"}`,
    days: 1 + (i % 5),
    w: 1 + (i % 4),
    score,
    count: Math.round(Math.exp(score / 2)),
    left: score > 1 ? "yes" : "no",
    grade: score > 2 ? "high" : score > 0 ? "mid" : "low",
  };
});
const x = rows.map(({ age, days }) => [age, days]);
const y = rows.map(({ left }) => left);
const order = ["low", "mid", "high"];

const total = ({ base, contributions }: Explanation) =>
  contributions.reduce((sum, one) => sum + one.contribution, base);
const find = ({ contributions }: Explanation, name: string) => contributions.find(({ term }) => term === name);

describe.each([
  ["left ~ age * plan + poly(days, 2)", {}],
  ["left ~ age + plan", { classWeights: "balanced" }],
  ["left ~ age + plan + text(note) + plan:text(note)", { l2: 0.01 }],
  ["grade ~ age + plan + text(note)", { l1: 0.01 }],
  ["grade ~ age + plan", { model: "ordinal", order }],
  ["grade ~ age + plan", { model: "ordinal", order, nominal: "age", scale: "plan" }],
  ["score ~ age + plan - 1", {}],
] as const)("%s with %j", async (formula, options) => {
  test("adds up to the linear predictor, and to nothing in the average row", async () => {
    const model = await fit(formula, rows, options);
    const explanations = model.explainRows(rows, formula.startsWith("grade") ? { level: model.levels[0] } : {});
    const scores = model.predictScores(rows).map((score) => [score].flat()[0]);
    for (const [i, explanation] of explanations.entries()) {
      expect(total(explanation)).toBeCloseTo(scores[i], 10);
      const sizes = explanation.contributions.map(({ contribution }) => Math.abs(contribution));
      expect(sizes).toEqual([...sizes].sort((a, b) => b - a));
    }
    expect(explanations[0].base).toBeCloseTo(scores.reduce((a, b) => a + b) / rows.length, 9);
    const saved = JSON.stringify(model);
    for (const load of [loadModel, loadScorer]) expect(load(saved).explain(rows[5])).toEqual(model.explain(rows[5]));
  });
});

test("a number contributes its coefficient times its distance from the weighted mean", async () => {
  const model = await fit("left ~ age + plan", rows, { weights: "w", weightKind: "frequency" });
  const mean = rows.reduce((sum, { age, w }) => sum + age * w, 0) / rows.reduce((sum, { w }) => sum + w, 0);
  const explanation = model.explain({ age: 70, plan: "team" });
  expect(explanation).toMatchObject({ level: "yes", baseline: "average" });
  expect(find(explanation, "age")).toEqual({
    term: "age",
    value: 70,
    contribution: expect.closeTo(model.coefficients[0] * (70 - mean), 10),
  });
  expect(find(explanation, "plan")?.value).toBe("team");
  expect(total(model.explain({ age: 70, plan: "team" }, { level: "no" }))).toBeCloseTo(-total(explanation), 12);
});

test("names the words of a text", async () => {
  const model = await fit("left ~ text(note)", rows, { l2: 0.001 });
  const explanation = model.explain({ note: "Refund, zebra!" });
  expect(explanation.contributions.map(({ term }) => term)).toEqual(["text(note)[refund]", "text(note)"]);
  expect(explanation.contributions[0].value).toBe("refund");
  expect(explanation.contributions[0].contribution).toBeGreaterThan(0);
});

test("a word takes the effect of its character n-grams, even if it is misspelt", async () => {
  const model = await fit("left ~ text(note, chars = 2:4)", rows, { l2: 0.001 });
  const row = { note: "Refnd, REFUND refund!" };
  const explanation = model.explain(row);
  expect(explanation.contributions.map(({ value }) => value).sort()).toEqual([null, "refnd", "refund"]);
  expect(find(explanation, "text(note, chars = 2:4)[refnd]")?.contribution).toBeGreaterThan(0);
  expect(total(explanation)).toBeCloseTo(model.predictScores([row])[0] as number, 12);
});

test("an unseen level is the average one, a gap is listed first, and offsets count", async () => {
  const model = await fit("count ~ age + plan + offset(log(days))", rows, {
    model: "poisson",
    unseenLevels: "average",
  });
  const row = { age: 30, plan: "new", days: 3 };
  expect(find(model.explain(row), "plan")?.contribution).toBeCloseTo(0, 12);
  expect(total(model.explain(row))).toBeCloseTo(model.predictScores([row])[0] as number, 12);
  expect(model.explain({ ...row, age: null }).contributions[0]).toEqual({
    term: "age",
    value: null,
    contribution: NaN,
  });
});

test("a multinomial model explains its prediction, or one level against another", async () => {
  const model = await fit("grade ~ age + plan", rows);
  expect(model.explainRows(rows).map(({ level }) => level)).toEqual(model.predict(rows));
  const [high, low] = model.predictProba([rows[0]])[0];
  expect(total(model.explain(rows[0], { level: "high", against: "low" }))).toBeCloseTo(Math.log(high / low), 10);
  const short = model.explain(rows[0], { level: "mid", top: 1 });
  expect(short.contributions.map(({ term }) => term).slice(1)).toEqual(["(other terms)"]);
  expect(total(short)).toBeCloseTo(total(model.explain(rows[0], { level: "mid" })), 12);
});

test("arrays, batches, paths and timestamps have the same average row", async () => {
  const mean = x.reduce((sum, [age]) => sum + age, 0) / x.length;
  const copies = 200;
  const source = () => Array.from({ length: copies }, () => ({ x, y }));
  const far = await fit({ x: x.map(([age, days]) => [age, 1.7e12 + days]), y });
  const models = [await fit({ x, y }), await fit(source), await fit(source, { classWeights: "balanced" }), far];
  models.push((await fitPath({ x, y }, { cv: { grid: [0.1] } })).models[0]);
  for (const model of models) {
    const explanation = loadScorer(JSON.stringify(model)).explain(Float64Array.of(60, 2));
    expect(find(explanation, "x1")?.contribution).toBeCloseTo(model.coefficients[0] * (60 - mean), 9);
  }
  expect(find(models[0].explain({ x1: 60, x2: 2 }), "x1")?.contribution).toBeCloseTo(
    models[0].coefficients[0] * (60 - mean),
    9,
  );
});

test("a sparse model saves the means of only the columns that it uses", async () => {
  const wide = x.map(([age]) => [...Array.from({ length: 50 }, random), age]);
  const model = await fit({ x: wide, y }, { l1: 0.2 });
  expect(model.toJSON().averages).toHaveLength(1);
  expect(loadModel(model.toJSON()).explain(wide[0])).toEqual(model.explain(wide[0]));
  expect(() => loadModel({ ...model.toJSON(), averages: [1, 2] })).toThrow(/averages/);
});

test("a learner has no average row, and says so", () => {
  const learner = createLearner({ formula: "left ~ age + text(note)" });
  learner.update(rows);
  const explanation = learner.explain(rows[0]);
  expect(explanation.baseline).toBe("zero");
  expect(total(explanation)).toBeCloseTo(learner.predictScores([rows[0]])[0] as number, 9);
});

test("refuses several rows, and levels that do not apply", async () => {
  const model = await fit("left ~ age", rows);
  expect(() => model.explain(rows)).toThrow(/explainRows/);
  expect(() => model.explain(rows[0], { level: "maybe" })).toThrow(/no level of the outcome/);
  expect(() => model.explain(rows[0], { against: "no" })).toThrow(/does not apply/);
});
