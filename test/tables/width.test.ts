import stringWidth from "string-width";
import { expect, test } from "vitest";
import { widthOf } from "../../src/tables/text.js";

test.each<[string, number, number]>([
  ["Latin, Greek and Cyrillic", 0xae, 0x482],
  ["CJK signs", 0x3000, 0x3029],
  ["kana", 0x3041, 0x30ff],
  ["ideographs", 0x4e00, 0x4fff],
  ["rare ideographs", 0x20000, 0x200ff],
  ["Hangul", 0xd700, 0xd7a3],
  ["full-width and half-width forms", 0xff01, 0xff9d],
  ["full-width signs", 0xffe0, 0xffee],
  ["emoji", 0x1f300, 0x1f64f],
])("%s are as wide as string-width says", (_, first, last) => {
  const texts = Array.from({ length: last - first + 1 }, (_, k) => `a${String.fromCodePoint(first + k)}`).filter(
    (text) => !/[\p{Cn}\p{Emoji_Modifier}]/u.test(text),
  );
  expect(texts.filter((text) => widthOf(text) !== stringWidth(text))).toEqual([]);
});

test("a flag takes two cells", () => {
  expect(widthOf("🇯🇵")).toBe(2);
});
