import fc from "fast-check";
import { expect, test } from "vitest";
import { tokensOfColumn } from "../../src/design/text/tokens.js";
import { LARGEST_VOCABULARY, vocabularyOf } from "../../src/design/text/vocabulary.js";
import { tokensOf as split, TOKENIZER, UNSPACED } from "../../src/design/text/words.js";

const tokensOf = (text: string): string[] => split(text, { tokenizer: TOKENIZER });

/** Several scripts, marks, signs of the unspaced blocks, astral letters, half a surrogate pair, and forms that NFKC expands. */
const PIECES = [
  ..."aAb1 ,\0\nяΣİßé\u0301한退款の・ก\u0e31฿𠀀𐐀😀🏽🇩\u200c\u200d\ufe0f\u20e3#™Ｗﬁ㍿",
  "\ud800",
  " a b ",
  " ab ",
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 30 }).map((pieces) => pieces.join(""));

/** The vocabulary by its definition, from strings. */
function plainVocabulary(texts: string[], rows = texts): [string, number][] {
  const counts = new Map(texts.flatMap(tokensOf).map((token) => [token, 0]));
  for (const row of rows) for (const token of new Set(tokensOf(row))) counts.set(token, (counts.get(token) ?? 0) + 1);
  for (const token of counts.keys()) if (/(\d ?){6}/.test(token)) counts.delete(token);
  return [
    ...[...counts].filter(([token, count]) => !token.includes(" ") && count > 0),
    ...[...counts].filter(([token, count]) => token.includes(" ") && count > 1),
  ];
}

test("for a model of version 0.3.0, words are the runs of letters, marks and digits, and the single characters of unspaced scripts", () => {
  const property = fc.property(text, (sample) => {
    const spaced = sample.normalize("NFKC").toLowerCase().replace(new RegExp(UNSPACED, "gu"), " $& ");
    const words = split(sample, {}).filter((token) => !token.includes(" "));
    expect(words).toEqual(spaced.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("numbered tokens give the vocabulary and the places that strings do, for any rows", () => {
  const property = fc.property(fc.array(text, { maxLength: 12 }), fc.integer({ min: 1, max: 2 }), (texts, step) => {
    const rows = Int32Array.from(texts.keys()).filter((row) => row % step === 0);
    const { words, counts, documentIn } = vocabularyOf(tokensOfColumn(texts), rows);
    const learnt = Array.from(rows, (row) => texts[row]);
    expect(words.map((word, k) => [word, counts[k]])).toEqual(plainVocabulary(texts, learnt));
    texts.forEach((sample, row) => {
      const places = Int32Array.from(tokensOf(sample), (token) => words.indexOf(token));
      expect(documentIn(row)[0]).toBe(tokensOf(sample).filter((token) => !token.includes(" ")).length);
      expect(documentIn(row).slice(1)).toEqual(places.filter((place) => place >= 0).sort());
    });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("with punctuation, numbered tokens are those of strings too, and the other words stay", () => {
  const splitting = { tokenizer: TOKENIZER, punctuation: true } as const;
  const property = fc.property(text, (sample) => {
    const tokens = split(sample, splitting).filter((token) => !/(\d ?){6}/.test(token));
    expect(new Set(vocabularyOf(tokensOfColumn([sample, sample], "repeated", splitting)).words)).toEqual(
      new Set(tokens),
    );
    const lettered = (all: string[]) => all.filter((token) => /^[\p{L}\p{N}]+$/u.test(token));
    expect(lettered(split(sample, splitting))).toEqual(lettered(tokensOf(sample)));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a full vocabulary keeps the commonest tokens, and the same of those that tie in any order", () => {
  const words = Array.from({ length: LARGEST_VOCABULARY + 50 }, (_, k) => `w${k.toString(36)}`);
  const last = words.slice(-2);
  const [forward, backward] = [words, words.toReversed()].map(
    (all) => new Set(vocabularyOf(tokensOfColumn([all.join(" "), null, last.join(" "), last.join(" ")])).words),
  );
  expect(forward.size).toBe(LARGEST_VOCABULARY);
  expect([...last, last.join(" ")].filter((token) => !forward.has(token))).toEqual([]);
  expect([...forward].filter((token) => !backward.has(token))).toEqual([]);
});
