// What text() takes for a word, and what a saved model holds of them.
import { describe, expect, test } from "vitest";
import { TOKENIZER, tokensOf } from "../../src/design/text/words.js";
import { createLearner, fit } from "../../src/index.js";
import { loadModel } from "../../src/predict.js";
import { expectClose, times } from "../fit/support.js";
import { read } from "../io/support.js";

const wordsOf = (text: string): string[] =>
  tokensOf(text, { tokenizer: TOKENIZER }).filter((token) => !token.includes(" "));
const vocabularyOf = (model): string[] => JSON.parse(JSON.stringify(model)).design.variables[0].words;

test.each([
  ["ok👍👎fine", ["ok", "👍", "👎", "fine"]],
  ["❤\ufe0fgreat ❤", ["❤", "great", "❤"]],
  ["👍🏽👨\u200d👩\u200d👧x", ["👍🏽", "👨\u200d👩\u200d👧", "x"]],
  ["🇩🇪🇫🇷", ["🇩🇪", "🇫🇷"]],
  ["top1\ufe0f\u20e3go #\ufe0f\u20e3", ["top", "1\u20e3", "go", "#\u20e3"]],
  ["Acme™ ℹ\ufe0finfo", ["acme", "tm", "i", "info"]],
  ["Ver\u00adsi\u2060che\u200erung", ["versicherung"]],
  ["می\u200cخواهم ශ්\u200dරී", ["می\u200cخواهم", "ශ්\u200dරී"]],
  ["\u200da\u200d \u0301b a\u200bb", ["a", "b", "a", "b"]],
  ["हिन्दी cafe\u0301", ["हिन्दी", "café"]],
  ["ที่ดี葛\u{e0100}", ["ที่", "ดี", "葛"]],
  ["𐐀𐐁 𠀀", ["𐐨𐐩", "𠀀"]],
])("%j has the words %j", (text, words) => expect(wordsOf(text)).toEqual(words));

test("empty text is no words, and so is a file's blank; null in a row is missing", async () => {
  const texts = ["good", "bad", "", " ", "good", "bad"];
  const model = await fit("y ~ text(t)", { t: [...texts, null], y: [1, 0, 1, 0, 1, 0, 1] }, { l2: 0.1 });
  expect(model.summary().cases).toEqual({ used: 6, dropped: 1 });
  const file = await read(`t,y\n${texts.map((text, i) => `${text},${1 - (i % 2)}\n`).join("")}`);
  expect((await fit("y ~ text(t)", file, { l2: 0.1, missing: "error" })).coefficients).toEqual(model.coefficients);
  expect(model.predictScores({ t: ["", "?!", null] })).toEqual([model.intercepts[0], model.intercepts[0], NaN]);
  expect(model.predictScores(file)).toEqual(model.predictScores({ t: texts }));
});

describe("a saved model", () => {
  const notes = (length: number) =>
    times(length, (i) => ({
      t: `${i % 2 ? "refund" : "login"} card 4111 2222 ref${7_000_000 + (i >> 1)} ٠١٢٣٤٥٦ code 12345 ${i === 7 ? "quillfeather" : ""}`,
      y: i % 2,
    }));

  test("holds no long number, even in parts, and from 500 rows on no one-off word", async () => {
    const [small, large] = await Promise.all(
      [499, 500].map(async (rows) => vocabularyOf(await fit("y ~ text(t)", notes(rows), { l2: 1 }))),
    );
    expect(small).toEqual(expect.arrayContaining(["quillfeather", "12345", "card 4111"]));
    expect(small.filter((word) => /4111 2222|ref7|٠/.test(word))).toEqual([]);
    expect(small.filter((word) => !large.includes(word))).toEqual(["quillfeather"]);
  });

  test("of a learner holds neither, and still scores and goes on alike", () => {
    const learner = createLearner({ formula: "y ~ text(t)" });
    learner.update(notes(500));
    const saved = JSON.stringify(learner);
    expect(vocabularyOf(learner).join()).not.toMatch(/quillfeather|4111 2222|ref7/);
    const row = { t: "quillfeather", y: 1 };
    expect(loadModel(saved).predictScores(row)).toEqual(learner.predictScores(row));
    const resumed = createLearner(saved);
    for (const one of [learner, resumed]) one.update([row, { t: "novel", y: 0 }]);
    expect(JSON.stringify(resumed)).toBe(JSON.stringify(learner));
    expect(vocabularyOf(resumed)).toContain("quillfeather");
  });
});

test.each([2, 200])("counts of up to %i equal repeated rows", async (most) => {
  const counted = ["late again", "very late", "fine thanks", "all fine", "rare one", "late but fine"].map((t, i) => ({
    t,
    y: i % 2,
    n: i === 4 ? 1 : most - (i % 2),
  }));
  const short = await fit("y ~ text(t)", counted, { l2: 0.1, tolerance: 1e-13, weights: "n", weightKind: "frequency" });
  const long = await fit(
    "y ~ text(t)",
    counted.flatMap((row) => times(row.n, () => row)),
    { l2: 0.1, tolerance: 1e-13 },
  );
  expect(short.toJSON().design.variables).toEqual(long.toJSON().design.variables);
  expectClose(short.coefficients, long.coefficients, 1e-6);
});
