import { expect, test } from "vitest";
import type { Cell } from "../../src/core/data.js";
import { formatCsv } from "../../src/io/index.js";

test.each<[Cell, string]>([
  ["=1+1", "'=1+1"],
  ["@SUM(A1)", "'@SUM(A1)"],
  ["-2+cmd|x", "'-2+cmd|x"],
  [" +A1", "' +A1"],
  ["\t=1", '"\'\t=1"'],
  ["a;=1", '"a;=1"'],
  ['say "hi"', '"say ""hi"""'],
  [-1.5, "-1.5"],
  ["-1e-3", "-1e-3"],
  ["-0,5", '"-0,5"'],
  ["-5%", "-5%"],
  ["007", "007"],
  [true, "true"],
  [new Date(0), "1970-01-01"],
  [Number.NaN, ""],
  [null, ""],
])("%j is written as %s", (cell, text) => {
  expect([...formatCsv(["=a", "b"], [[cell], [1]])].join("")).toBe(`'=a,b\n${text},1\n`);
});

test("long output comes in whole lines, and a lone missing cell keeps its row", () => {
  const chunks = [...formatCsv(["a"], [new Float64Array(50_000).fill(Number.NaN)])];
  expect(chunks.length).toBeGreaterThan(1);
  expect(chunks.every((chunk) => chunk.endsWith("\n"))).toBe(true);
  expect(chunks.join("")).toBe(`a\n${'""\n'.repeat(50_000)}`);
});
