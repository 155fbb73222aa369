import fc from "fast-check";
import { expect, test } from "vitest";
import { wordDiagnostic } from "../../src/core/wording.js";
import { readPlainNumber } from "../../src/io/cells/numbers.js";
import type { ReadOptions } from "../../src/io/index.js";
import { read, type Value } from "./support.js";

async function column(cells: string[], options?: ReadOptions, separator = "\t") {
  const table = await read(["v", ...cells].map((cell, row) => `${cell}${separator}${row || "n"}`).join("\n"), options);
  return { values: table.toRows().map(({ v }) => v), ...table.info.v };
}

const days = "days since 1970-01-01";

test.each<[string[], Value[], string?]>([
  [
    ["1,234", "0,250"],
    [1.234, 0.25],
  ],
  [
    ["1,234", "1,234,567"],
    [1234, 1234567],
  ],
  [
    ["1.234", "2.500"],
    [1.234, 2.5],
  ],
  [
    ["1.234", "1.234,5"],
    [1234, 1234.5],
  ],
  [
    ["1 234", "1'234.5", "12,34,567"],
    [1234, 1234.5, 1234567],
  ],
  [
    ["−1", "(2.5)", "3.5-", "+4", "１２", "1E3", ".5"],
    [-1, -2.5, -3.5, 4, 12, 1000, 0.5],
  ],
  [["$1,200.50", "-$3", "($4)", "5"], [1200.5, -3, -4, 5], "$"],
  [["1,5 €", "2 €"], [1.5, 2], "€"],
  [["12%", "0.5 %", "n/a"], [12, 0.5, null], "%"],
  [["1970-01-02", "1970/1/3", "4 Jan 1970", "January 5, 1970", "1970年1月6日"], [1, 2, 3, 4, 5], days],
  [["1970-01-01T12:00:00Z", "1970-01-01 08:00+02:00", "1970-01-01 6:00 PM"], [0.5, 0.25, 0.75], days],
  [["01/02/1970", "13/01/1970"], [31, 12], days],
  [["01/02/1970", "01/13/1970"], [1, 12], days],
  [["1/13/70"], [12], days],
  [
    ["TRUE", "false", "NA"],
    [true, false, null],
  ],
  [
    ["None", "Some", "?", "", "NA", "some"],
    ["None", "Some", "?", null, null, "some"],
  ],
  [
    ["None", "2", "3"],
    [null, 2, 3],
  ],
  [
    ["A1", "B2", "7", "A1"],
    ["A1", "B2", "7", "A1"],
  ],
  [
    ["1.2.10", "1.3.11"],
    ["1.2.10", "1.3.11"],
  ],
  [
    ["0x10", "0b1"],
    ["0x10", "0b1"],
  ],
])("%j reads as %j", async (cells, values, unit) => {
  const found = await column(cells);
  expect([found.values, found.unit, found.problem]).toEqual([values, unit, undefined]);
});

test.each([
  [["1", "2.50", "abc"], /"v" has "abc" in line 4, which is not a number.*types: {"v":"text"}/],
  [["0,5", "1,5", "x"], /"x" in line 4/],
  [["<1", "<1", "<1", "2", "3"], /"<1" in line 2/],
  [["1", "-Inf"], /"-Inf" in line 3, which is infinite/],
  [["1", "1e999"], /infinite/],
  [["12", "1,234"], /"1,234" in line 3.*decimal: "\." for 1234, or use decimal: "," for 1\.234/],
  [["0.5", "1.5", "0,5"], /"0,5" in line 4, which is unlike/],
  [["01/02/2024"], /dateOrder: "dmy" for 2024-02-01, or use dateOrder: "mdy" for 2024-01-02/],
  [["2024-01-31", "2024-02-30"], /"2024-02-30" in line 3, which is not a date/],
  [["1.234 €", "2.500 €", "12.000 €"], /"1.234 €" in line 2, which may be 1.234 or 1234/],
  [["950", "1.234", "12.000"], /"1.234" in line 3, which may be 1.234 or 1234/],
  [["13/01/85", "13/01/55"], /"13\/01\/55" in line 3, whose year may be 1955 or 2055/],
  [["$1", "€2"], /one unit/],
  [["5%", "0.5"], /one unit/],
  [["9007199254740992", "9007199254740993"], /"9007199254740993" in line 3.*too many digits/],
])("%j stays text, with a problem", async (cells, problem) => {
  const { diagnostic, hasStrayText: _, ...found } = await column(cells);
  expect(found).toEqual({ values: cells, problem: expect.stringMatching(problem) });
  expect(wordDiagnostic(diagnostic)).toBe(found.problem);
});

test("options settle what is ambiguous", async () => {
  expect((await column(["1,234"], { decimal: "," })).values).toEqual([1.234]);
  expect((await column(["1,234"], { decimal: "." })).values).toEqual([1234]);
  expect((await column(["1.234"], { decimal: "," })).values).toEqual([1234]);
  expect((await column(["01/02/1970"], { dateOrder: "dmy" })).values).toEqual([31]);
});

test("other columns can settle a decimal mark, but never a thousands mark", async () => {
  expect((await column(["1.234"], {}, ";")).problem).toContain("decimal:");
  const table = await read("a;b;c\n0,5;1,234;1.234");
  expect(table.toRows()).toEqual([{ a: 0.5, b: 1.234, c: "1.234" }]);
  expect(table.info.c.problem).toContain("decimal:");
});

test("types force a column", async () => {
  expect(await column(["07", "7", "NA"], { types: { v: "text", absent: "number" } })).toEqual({
    values: ["07", "7", "NA"],
  });
  expect(await column(["007", "2024-01-05", "TRUE"], { types: "text" })).toEqual({
    values: ["007", "2024-01-05", "TRUE"],
  });
  const types = { v: "number" } as const;
  expect(await column(["?", "?"], { types })).toEqual({ values: [null, null] });
  expect(await column(["9007199254740993"], { types })).toEqual({ values: [2 ** 53] });
  expect((await column(["a", "b"], { types })).problem).toContain("not a number");
});

test("a plain number has the bits that Number gives it", () => {
  const written = fc.oneof(
    fc.stringMatching(/^-?\d{1,12}\.\d{0,12}$/),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value.toExponential()),
  );
  fc.assert(
    fc.property(written, (text) => {
      expect(readPlainNumber(text, ".")).toBe(Number(text));
      expect(readPlainNumber(text.replace(".", ","), ",")).toBe(Number(text));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
