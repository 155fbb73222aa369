import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { afterAll, expect, test } from "vitest";
import { arranged } from "../../scripts/arrangement.js";
import { labelled } from "../../scripts/labels.js";
import { byLikeness, type Piece } from "../../scripts/likeness.js";
import { withoutTemplates } from "../../scripts/sources.js";
import { piecesOf } from "../../scripts/statements.js";
import { closeTypescript, parse } from "../../scripts/syntax.js";
import { seededRandom } from "../../src/core/random.js";
import { bytesToText, textToBytes } from "../../src/entries/binary-text.js";

afterAll(closeTypescript);

test("only properties that nothing else can see get short names", () => {
  const { families } = labelled("test/bundles/project/tsconfig.json", ["test/bundles/project/entry.ts"]);
  expect(
    families
      .flatMap(({ labels }) => labels)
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

test("templates become sums with the same value", () => {
  const code = readFileSync("test/bundles/templates.txt", "utf8");
  const sums = withoutTemplates(parse(code));
  expect(sums.match(/`.*?`/g)).toEqual([expect.stringContaining("raw")]);
  expect(runInNewContext(sums)).toEqual(runInNewContext(code));
});

test("every byte comes back from printable text", () => {
  const bytes = Uint8Array.from({ length: 512 }, (_, i) => (i < 256 ? i : 37 * i));
  expect(bytesToText(bytes)).toMatch(/^[ -~]+$/);
  expect(textToBytes(bytesToText(bytes))).toEqual(bytes);
  for (const end of [32, 33, 34, 35, 36])
    expect(textToBytes(bytesToText(bytes.slice(0, end)))).toEqual(bytes.slice(0, end));
});

test("a statement waits for what it reads or can reach, even through a stored function", () => {
  const code = `var hooks=[],count=0,unused="x",Base=class{},Wide=class extends Base{};hooks.push(()=>late);
    var late={Wide},copy=count;count=hooks[0]()`;
  const pieces = piecesOf(parse(code));
  const needsOf = (start: string): string[] =>
    pieces
      .find(({ text }) => text.startsWith(start))
      .needs.map(({ text }) => text.replace("var ", "").match(/[\w.]+/)[0]);
  expect([needsOf("var unused"), needsOf("var Wide")]).toEqual([[], ["Base"]]);
  expect(needsOf("var copy")).toEqual(["hooks", "count", "Base", "Wide", "hooks.push", "late"]);
  expect(needsOf("count=")).toEqual([...needsOf("var copy"), "copy"]);
});

test("like texts become neighbours, as far as their needs allow", () => {
  const random = seededRandom(1);
  const [one, other, third] = [0, 1, 2].map(() => Array.from({ length: 200 }, random).join(""));
  const pieces: Piece[] = [one, other, third, one, other].map((text) => ({ text, needs: [] }));
  pieces[2].needs.push(pieces[1]);
  pieces[4].needs.push(pieces[2]);
  const order = byLikeness(pieces);
  const places = pieces.map((piece) => order.indexOf(piece));
  expect(places.toSorted()).toEqual([0, 1, 2, 3, 4]);
  expect([Math.abs(places[0] - places[3]), places[2] - places[1], places[4] - places[2]]).toEqual([1, 1, 1]);
});
