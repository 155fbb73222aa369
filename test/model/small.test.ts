// Models that are small and robust enough to ship: vocabularies, n-grams, pruning, compact() and a saved threshold.
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { modelFrame } from "../../src/design/model-frame.js";
import { createLearner, evaluate, FastlogitError, fit, fitPath, loadModel } from "../../src/index.js";
import { loadModel as loadScorer } from "../../src/predict.js";
import { expectClose, expectRefusal, rowsOf } from "../design/support.js";

const random = seededRandom(2);
const below = (count) => Math.floor(random() * count);
const WORDS = Array.from({ length: 600 }, () =>
  Array.from({ length: 8 }, () => String.fromCharCode(97 + below(26))).join(""),
);

/** Each of four topics has ten words of its own. */
function documents(count) {
  return Array.from({ length: count }, () => {
    const topic = below(4);
    const words = [WORDS[10 * topic + below(10)], ...Array.from({ length: 5 }, () => WORDS[40 + below(560)])];
    return {
      topic: `t${topic}`,
      isFirst: topic === 0,
      body: words.join(" "),
      team: `g${below(2)}`,
      amount: 1e9 + below(1e6),
    };
  });
}
const [rows, fresh] = [documents(800), documents(300)];
const misspelt = fresh.map((row) => ({ ...row, body: row.body.replace(/\b(\w{3})\w/g, "$1") }));
const vocabularyOf = (term, bodies) =>
  modelFrame(`y ~ ${term}`, { y: bodies.map(() => 1), body: bodies }, {}).learn().design.variables[0].words;
const reloaded = (model) => loadScorer(JSON.stringify(model));

describe("text()", () => {
  test("has the values of its definition", () => {
    const table = { y: [1, 0, 1], body: ["a a b?", "a", "c"] };
    const { matrix, design } = modelFrame("y ~ text(body, chars = 3, punctuation = FALSE)", table, {}).learn();
    expect(design.variables[0].words).toEqual(["a", "b", "c", "~<a>", "~<b?", "~b?>", "~<c>"]);
    const idf = (held) => 1 + Math.log(4 / (1 + held));
    // There are 11 words and n-grams in all, and 7 in the first row. Two rows hold "a" and its n-gram.
    const scale = Math.sqrt(11 / (4 * idf(2) ** 2 + 5 * idf(1) ** 2));
    const value = (times, held) => (scale * (1 + Math.log(times)) * idf(held)) / Math.sqrt(7);
    expectClose(rowsOf(matrix)[0], [value(2, 2), value(1, 1), 0, value(2, 2), value(1, 1), value(1, 1), 0]);
  });

  test("keeps the commonest tokens, and those that enough rows hold", () => {
    const bodies = ["a b c", "a b", "a d", "a b"];
    expect(vocabularyOf("text(body, max = 1)", bodies)).toEqual(["a"]);
    expect(vocabularyOf("text(body, minCount = 3)", bodies)).toEqual(["a", "b", "a b"]);
    expect(vocabularyOf("text(body, minCount = 1)", bodies)).toContain("b c");
    expect(vocabularyOf("text(body, pairs = FALSE)", bodies)).toEqual(["a", "b", "c", "d"]);
    expect(vocabularyOf("text(body, chars = 3)", ["card 12345678", "card 12345678"]).join()).not.toMatch(/\d/);
    expect(vocabularyOf("text(body, chars = 8)", ["12-34-56-78", "12-34-56-78"]).join()).not.toMatch(/~/);
  });

  test("takes punctuation as words if asked, and with n-grams", () => {
    const words = (term, bodies) => vocabularyOf(term, bodies).filter((token) => !/^~\S/.test(token));
    const bodies = ["Why? ~ $5", "why ?"];
    expect(words("text(body)", bodies)).toEqual(["why", "5"]);
    for (const term of ["text(body, punctuation = TRUE)", "text(body, chars = 3)"])
      expect(words(term, bodies)).toEqual(["¶", "why", "?", "~", "$", "5", "¶ why", "why ?"]);
    expect(words("text(body, punctuation = TRUE, pairs = FALSE)", ["“it’s” – ok", `"it's" - ok`])).toEqual([
      ...`¶ " it ' s - ok`.split(" "),
      '¶ "',
      "ok ¶",
    ]);
  });

  test("a question mark stays a word of a saved learner, whose rare words are masked", () => {
    const asked = rows.map((row, i) => ({ body: `${row.body} once${i.toString(36)}${i % 2 ? "?" : ""}`, asks: i % 2 }));
    const learner = createLearner({ formula: "asks ~ text(body, punctuation = TRUE)" });
    learner.update(asked);
    const probes = [{ body: "what?" }, { body: "what" }];
    const reopened = createLearner(JSON.parse(JSON.stringify(learner)));
    expect(reopened.predict(probes)).toEqual([1, 0]);
    expect(reopened.predictProba(probes)).toEqual(learner.predictProba(probes));
  });

  test.each(["max = 0", "chars = 5:2", "chars = 1:3", "chars = 2:9", "minCount = 1.5", "pairs = 2", "5000"])(
    "refuses %s",
    (setting) => {
      expectRefusal(() => vocabularyOf(`text(body, ${setting})`, ["a"]), "invalid-formula", /chars = 2:5/);
    },
  );

  test("with n-grams withstands misspelling, and scores new rows as it encoded its own", async () => {
    const [words, grams] = await Promise.all(
      ["", ", chars = 3:4"].map((more) => fit(`topic ~ text(body${more})`, rows, { l2: 1e-4 })),
    );
    expect(evaluate(words, misspelt).errorRate).toBeGreaterThan(0.5);
    expect(evaluate(grams, misspelt).errorRate).toBeLessThan(0.1);
    const { objective, penalty } = grams.summary();
    const ridge = (penalty.l2 / 2) * grams.coefficients.reduce((total, value) => total + value * value, 0);
    expectClose([evaluate(reloaded(grams), rows).logLoss + ridge], [objective]);
  });

  test("with n-grams and a limit is learnt online, and saved without a token that one row has", () => {
    const learner = createLearner({ formula: "isFirst ~ text(body, max = 9000, chars = 4)" });
    learner.update([{ isFirst: true, body: "zyzzyva" }, ...rows]);
    const saved = JSON.stringify(learner);
    expect(saved).not.toContain("zyzz");
    expect(learner.coefficients.length).toBeLessThanOrEqual(9000);
    expectClose(loadScorer(saved).predictScores({ body: "zyzzyva" }), learner.predictScores({ body: "zyzzyva" }));
    expect(evaluate(learner, misspelt).auc).toBeGreaterThan(0.9);
  });
});

describe("a lasso", () => {
  test.each([
    ["isFirst ~ text(body, chars = 3)", 0.0015],
    ["topic ~ team + text(body) + text(body):team", 0.004],
  ])("%s saves only the words that it uses, and predicts the same bits", async (formula, l1) => {
    // The models of a path keep all words, so that their coefficients line up.
    const [whole] = (await fitPath(formula, rows, { cv: { grid: [l1] } })).models;
    const loaded = loadModel(JSON.stringify(whole));
    expect(loaded.coefficients.length).toBeLessThan(whole.coefficients.length / 8);
    expect(loaded.predictProba(fresh)).toEqual(whole.predictProba(fresh));
    expect(loaded.summary().slopes).toEqual(whole.summary().slopes);
    expect(loaded.explain(fresh[0])).toEqual(whole.explain(fresh[0]));
    const model = await fit(formula, rows, { l1 });
    expect(model.summary().slopes.nonzero).toBeGreaterThan(9);
    expect(JSON.stringify(model).length).toBeLessThan(2000 + 60 * model.summary().slopes.nonzero);
    expect(loadModel(JSON.stringify(model)).summary()).toEqual(model.summary());
  });

  test("that uses no word is saved too", async () => {
    const model = await fit("isFirst ~ text(body)", rows, { l1: 10 });
    expect(reloaded(model.compact()).predictProba(fresh)).toEqual(model.predictProba(fresh));
    expect(String(model)).toContain("0 of ");
  });
});

describe("compact()", async () => {
  const model = await fit("topic ~ amount + team + text(body) + hash(team:topic, 12)", rows, {
    l2: 1e-3,
    standardize: "numeric",
  });

  test.each([
    ["int8", 1.4, 0.01],
    ["f32", 5.4, 1e-7],
  ])("as %s takes under %d bytes for a weight", (precision, bytes, tolerance) => {
    const small = model.compact({ precision });
    const saved = small.toJSON();
    expect(saved.packed.values.length).toBeLessThan(bytes * model.summary().slopes.nonzero);
    expect(saved.coefficients.length).toBe(4 * 3);
    expectClose(small.predictProba(fresh).flat(), model.predictProba(fresh).flat(), tolerance);
    expect(reloaded(small).predictProba(fresh)).toEqual(small.predictProba(fresh));
    expect(loadModel(JSON.stringify(saved)).compact({ precision }).toJSON()).toEqual(saved);
    expect(String(loadModel(saved))).toContain("compact model");
  });

  test("keeps a timestamp among unnamed predictors exact, and an ordinal model's scale", async () => {
    const x = rows.map(({ amount }) => [amount, ...Array.from({ length: 99 }, () => random() - 0.5)]);
    const probe = await fit({ x, y: rows.map(({ isFirst }) => isFirst) }, { l2: 0.01 });
    expect(JSON.stringify(probe.compact()).length).toBeLessThan(JSON.stringify(probe).length / 3);
    expectClose(reloaded(probe.compact()).predictScores(x), probe.predictScores(x), 0.05);
    const scaled = await fit("topic ~ amount", rows, {
      model: "ordinal",
      order: ["t0", "t1", "t2", "t3"],
      scale: "team",
    });
    const loaded = loadModel(JSON.stringify(scaled.compact()));
    expect(loaded.predictProba(fresh)).toEqual(scaled.predictProba(fresh));
    expect(String(loaded)).toContain("amount");
  });

  test("that is damaged loads, or is refused", () => {
    const saved = model.compact().toJSON();
    let refused = 0;
    for (let k = 0; k < 200; k++) {
      const key = k % 2 ? "runs" : "values";
      const text = saved.packed[key];
      const at = below(text.length);
      const packed = {
        ...saved.packed,
        [key]: text.slice(0, at) + ["/", "A", "!", "", "////"][below(5)] + text.slice(at + 1),
      };
      try {
        expect(loadScorer({ ...saved, packed }).coefficients.every(Number.isFinite)).toBe(true);
      } catch (error) {
        expect(error).toBeInstanceOf(FastlogitError);
        refused++;
      }
    }
    expect(refused).toBeGreaterThan(100);
  });
});

test("a threshold is saved as the default of predict and evaluate", async () => {
  const model = await fit("isFirst ~ text(body)", rows, { l2: 0.002 });
  const eager = model.withThreshold(0.27);
  expect(reloaded(eager.compact({ precision: "f32" })).predict(fresh)).toEqual(
    model.predict(fresh, { threshold: 0.27 }),
  );
  expect(eager.predict(fresh)).not.toEqual(model.predict(fresh));
  expect(eager.predict(fresh, { threshold: 0.5 })).toEqual(model.predict(fresh));
  expect(evaluate(eager, fresh)).toEqual(evaluate(model, fresh, { threshold: 0.27 }));
  expect((await fit("isFirst ~ amount", rows)).withThreshold(0).toJSON()).toMatchObject({ format: 3, threshold: 0 });
  for (const bad of [2, undefined]) expectRefusal(() => eager.withThreshold(bad), "invalid-option", /threshold/);
  const classes = await fit("topic ~ team", rows);
  expectRefusal(() => classes.withThreshold(0.3), "invalid-option", /binary/);
});

test("the telling words leave out an interaction's columns", async () => {
  const model = await fit("isFirst ~ text(body) * team", rows, { l2: 0.01 });
  const words = model.summary().tellingWords.flatMap(({ words }) => words.map(({ word }) => word));
  expect(words).toHaveLength(20);
  expect(words.filter((word) => !/^[a-z ]+$/.test(word))).toEqual([]);
});
