import { afterAll, expect, test } from "vitest";
import { shortNames } from "../../scripts/short-names.js";
import { closeTypescript } from "../../scripts/syntax.js";
import { bytesToText, textToBytes } from "../../src/entries/binary-text.js";

afterAll(closeTypescript);

test("only properties that nothing else can see get short names", () => {
  const names = shortNames("test/bundles/project/tsconfig.json", ["test/bundles/project/entry.ts"]);
  expect(Object.keys(names).sort()).toEqual(["innerCount", "innerSum"]);
  expect(new Set(Object.values(names)).size).toBe(2);
});

test("every byte comes back from printable text", () => {
  const bytes = Uint8Array.from({ length: 512 }, (_, i) => (i < 256 ? i : 37 * i));
  expect(bytesToText(bytes)).toMatch(/^[!-~]+$/);
  expect(textToBytes(bytesToText(bytes))).toEqual(bytes);
});
