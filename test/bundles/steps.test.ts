import { runInNewContext } from "node:vm";
import { afterAll, expect, test } from "vitest";
import { arranged } from "../../scripts/arrangement.js";
import { byLikeness } from "../../scripts/likeness.js";
import { shortNames } from "../../scripts/short-names.js";
import { closeTypescript } from "../../scripts/syntax.js";
import { bytesToText, textToBytes } from "../../src/entries/binary-text.js";

afterAll(closeTypescript);

test("only properties that nothing else can see get short names", () => {
  const { names } = shortNames("test/bundles/project/tsconfig.json", ["test/bundles/project/entry.ts"]);
  expect(
    Object.keys(names)
      .map((label) => label.split("$")[0])
      .sort(),
  ).toEqual(["innerCount", "innerSum"]);
});

test("an arranged module does the same, in the same order", () => {
  const code = `var log=[],first=note("a"),Base=class{size(){return 1}},Wide=class extends Base{},Eager=class{static b=note("b")};
    function note(x){return log.push(x)}function own(){return this.size()}function*count(){yield arguments.length}
    log.push(first,own.call(new Wide),...count(1,2));var late=()=>log;late()`;
  expect(runInNewContext(arranged([code])[0])).toEqual(["a", "b", 1, 1, 2]);
  expect(arranged([code])[0]).toContain("var note=(x)=>");
});

test("every byte comes back from printable text", () => {
  const bytes = Uint8Array.from({ length: 512 }, (_, i) => (i < 256 ? i : 37 * i));
  expect(bytesToText(bytes)).toMatch(/^[ -~]+$/);
  expect(textToBytes(bytesToText(bytes))).toEqual(bytes);
  for (const end of [33, 34, 35]) expect(textToBytes(bytesToText(bytes.slice(0, end)))).toEqual(bytes.slice(0, end));
});

test("like texts become neighbours, within their stage", () => {
  const texts = [
    "first of all",
    "a quick brown fox",
    "0123456789",
    "the quick brown dog",
    "9876543210",
    "of all, last",
  ];
  const pieces = texts.map((text, k) => ({ text, stage: [0, 1, 1, 1, 1, 2][k] }));
  const order = byLikeness(pieces).map(({ text }) => texts.indexOf(text));
  expect(order.toSorted()).toEqual([0, 1, 2, 3, 4, 5]);
  expect([order[0], order[5], Math.abs(order.indexOf(1) - order.indexOf(3))]).toEqual([0, 5, 1]);
});
