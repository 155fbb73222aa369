import { expect, test } from "vitest";
import { formatSections } from "../../src/present/tables/text.js";

test.each([
  ["ideographs", "東京"],
  ["a flag and two letters", "🇯🇵ab"],
  ["joined emoji", "👩‍🔬👩‍🔬"],
  ["combining marks", "cafe\u0301"],
])("%s take four cells of a table", (_, name) => {
  const rows = [
    [name, "x"],
    ["abcdef", "x"],
  ];
  expect(formatSections([{ rows, textColumns: 2, notes: [] }])).toBe(`  ${name}    x\n  abcdef  x`);
});
