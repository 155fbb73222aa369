// What a model saves about raw rows: means for gaps, and a level for the rare and the unseen.
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { modelFrame } from "../../src/design/model-frame.js";
import { createLearner, crossValidate, fit, loadModel } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";
import { expectClose, rowsOf } from "./support.js";

const random = seededRandom(5);
const rows = Array.from({ length: 300 }, (_, i) => {
  const income = 1 + 9 * random();
  return {
    y: Number(random() < income / 11),
    income: i % 7 === 0 ? null : income,
    age: 20 + Math.floor(50 * random()),
    plan: i % 11 === 0 ? null : ["basic", "plus"][i % 2],
    shop: i % 3 === 0 ? ["x", "y", "z"][(i / 3) % 3] : `shop ${i}`,
  };
});
const meanOf = (values) => values.reduce((a, b) => a + b) / values.length;
const incomeOf = (some) => meanOf(some.flatMap(({ income }) => income ?? []));
const estimates = (model) => [...model.intercepts, ...model.coefficients];

describe("means", () => {
  test("fill a number before its transforms, and mark its gaps", async () => {
    const model = await fit("y ~ log(income) * age + plan", rows, { missing: "mean" });
    const byHand = rows.map((row) => ({ ...row, income: row.income ?? incomeOf(rows), gap: Number(!row.income) }));
    const wanted = await fit("y ~ log(income) * age + plan + gap", byHand, { missing: "zero" });
    expectClose(estimates(model), estimates(wanted), 1e-8);
    expect(model.summary().terms.map(({ name }) => name)).toContain("is.na(income)");
    expect(model.summary().cases).toEqual({ used: 300, dropped: 0, filled: 43 + 28 });
    expect(String(loadModel(JSON.stringify(model)))).toBe(String(model));
    // A column that had no gap in training has a mean too.
    const filled = { income: incomeOf(rows), gap: 1, age: meanOf(rows.map(({ age }) => age)), plan: "plus" };
    expectClose(loadScorer(JSON.stringify(model)).predictScores({ plan: "plus" }), wanted.predictScores(filled), 1e-8);
    const inBatches = await fit("y ~ log(income) * age + plan", () => [rows.slice(0, 1), rows.slice(1)], {
      missing: "mean",
    });
    expectClose(inBatches.predictScores(rows), model.predictScores(rows), 1e-8);
  });

  test("count a frequency as repeated rows", async () => {
    const weighted = rows.map((row, i) => ({ ...row, n: 1 + (i % 4) }));
    const options = { missing: "mean", rareLevels: 4, l2: 0.01 };
    const model = await fit("y ~ income + shop", weighted, { ...options, weights: "n", weightKind: "frequency" });
    const repeated = await fit(
      "y ~ income + shop",
      weighted.flatMap((row) => Array(row.n).fill(row)),
      options,
    );
    expectClose(model.predictScores(rows), repeated.predictScores(rows), 1e-4);
  });

  test("leave an offset's gaps missing", async () => {
    const model = await fit("y ~ age + offset(log(income))", rows, { missing: "mean" });
    expect(model.summary().cases.dropped).toBe(43);
    expect(model.predictScores({ age: 30, income: null })).toEqual([NaN]);
  });

  test("are refused for arrays and for a new learner", async () => {
    await expect(fit({ x: [[1], [2]], y: [0, 1] }, { missing: "mean" })).rejects.toThrow(/needs a formula/);
    expect(() => createLearner({ formula: "y ~ age", missing: "mean" })).toThrow(/from a model/);
  });
});

describe("rare levels", () => {
  test("are one level, which takes unseen ones with no option, and are no ID", async () => {
    await expect(fit("y ~ shop", rows)).rejects.toThrow(/looks like an ID.*rareLevels/);
    const model = await fit("y ~ shop", rows, { rareLevels: 5, reference: "last" });
    expect(model.summary().factors).toEqual([
      { name: "shop", levels: ["x", "y", "z", "(other)"], reference: "z", counts: [34, 33, 33, 200] },
    ]);
    expect(JSON.stringify(model)).not.toContain("shop 1");
    const [rare, unseen, common] = loadScorer(JSON.stringify(model)).predictProba({ shop: ["shop 1", "new", "x"] });
    expect(unseen).toEqual(rare);
    expectClose([rare[1]], [meanOf(rows.filter((_, i) => i % 3).map(({ y }) => y))], 1e-8);
    expect(common).not.toEqual(rare);
  });

  test("give an unseen level the average where none was rare", async () => {
    const model = await fit("y ~ plan", rows, { rareLevels: 5 });
    const plain = await fit("y ~ plan", rows);
    expect(model.predictScores({ plan: "new" })).toEqual(
      plain.predictScores({ plan: "new" }, { unseenLevels: "average" }),
    );
  });
});

describe("the policy", () => {
  const formula = "y ~ income + ns(age, 2) + plan + shop";
  const options = { missing: "mean", rareLevels: 28, l2: 0.01 };

  test("of a fold is that of its training rows alone", () => {
    const training = Int32Array.from({ length: 248 }, (_, k) => k);
    const fold = modelFrame(formula, rows, options).learn(training);
    const alone = modelFrame(formula, rows.slice(0, 248), options).learn();
    expect(fold.design).toEqual(alone.design);
    expect(fold.design.variables[3].levels).toEqual(["x", "y", "(other)"]);
    expect(rowsOf(fold.matrix)).toEqual(rowsOf(alone.matrix));
  });

  test("predicts a held-out row as a model of the other rows does", async () => {
    const halves = rows.map((row, i) => ({ ...row, half: i < 150 ? "a" : "b" }));
    const given = { ...options, rareLevels: 17, tolerance: 1e-14 };
    const { predictions } = await crossValidate(formula, halves, { ...given, cv: { group: "half", folds: 2 } });
    const model = await fit(formula, rows.slice(0, 150), given);
    expectClose(predictions.slice(150).flat(), model.predictProba(rows.slice(150)).flat(), 1e-5);
  });

  test("goes on in a learner", async () => {
    const model = await fit(formula, rows, options);
    const learner = createLearner(model);
    expectClose(learner.predictScores(rows), model.predictScores(rows));
    learner.update([{ y: 1, age: 30, shop: "new" }]);
    expect(learner.coefficients.length).toBe(model.coefficients.length);
  });
});

describe('a blank date under missing: "zero"', () => {
  const dated = rows.map((row, i) => ({ ...row, day: i % 20 === 3 ? null : new Date(Date.UTC(2024, 0, 1 + (i % 9))) }));
  const known = dated.filter(({ day }) => day);
  const options = { missing: "zero" };

  test.each(["day", "I(day >= '2024-01-05')"])("stays missing in %s, and is not 1970", async (term) => {
    const formula = `y ~ income + ${term}`;
    const wanted = await fit(formula, known, options);
    for (const data of [dated, () => [dated.slice(0, 100), dated.slice(100)]]) {
      const model = await fit(formula, data, options);
      expectClose(model.coefficients, wanted.coefficients, 1e-7);
      expect(model.summary().cases.dropped).toBe(15);
      const [filled, blank] = loadScorer(JSON.stringify(model)).predictScores([dated[0], dated[3]], { flat: true });
      expect([Number.isNaN(filled), Number.isNaN(blank)]).toEqual([false, true]);
    }
    const [one, other] = [dated, known].map((data) => {
      const learner = createLearner({ formula, ...options });
      learner.update(data);
      return learner.predictProba(known);
    });
    expect(one).toEqual(other);
  });

  test("is a level of a factor", async () => {
    expect((await fit("y ~ factor(day)", dated, options)).summary().cases.dropped).toBe(0);
  });
});

test("a date among the missing codes matches no number, and a number no date", async () => {
  // Day 99 is 1970-04-10.
  const days = ["1970-01-01", "1970-04-10", "1970-04-10", "1971-01-01", "1972-01-01", "1973-01-01", "1974-01-01"];
  const texts = days.map((day, i) => ({ y: (i * i) % 5, x: [1, 2, 3, 0, 0, 99, 4][i], day }));
  const csv = ["y,x,day", ...texts.map((row) => Object.values(row).join())].join("\n");
  const file = await readTable(new TextEncoder().encode(csv));
  for (const data of [texts, texts.map((row) => ({ ...row, day: new Date(row.day) })), file]) {
    const model = await fit("y ~ x + day", data, { model: "linear", missingValues: ["1970-01-01", 99] });
    expect(Array.from(model.predict(data), Number.isFinite)).toEqual([false, true, true, true, true, false, true]);
    expect(model.summary().cases.used).toBe(5);
  }
});
