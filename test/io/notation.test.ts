import { describe, expect, test } from "vitest";
import type { ReadOptions } from "../../src/io/index.js";
import { lines, readBothWays } from "./streamed.js";
import { read, refusal } from "./support.js";

/** The first value of column `v` and its facts, in a file whose other column holds `beside`. */
async function first(cells: string[], options?: ReadOptions, beside = "1") {
  const table = await readBothWays(`v\tw\n${lines(cells.length, (row) => `${cells[row]}\t${beside}`)}`, options);
  return { value: table.columns.v[0], ...table.info.v };
}

const unit = "days since 1970-01-01";

test.each<[string[], object]>([
  [["1", "20"], { value: 1 }],
  [["1 234"], { value: 1234 }],
  [["1", "2.0"], { value: 1, decimal: "." }],
  [["1.234", "0.5"], { value: 1.234, decimal: "." }],
  [["1,234", "1,234,567"], { value: 1234, decimal: "." }],
  [["8.500", "8.500,25"], { value: 8500, decimal: "," }],
  [["8.500"], { value: 8.5, decimal: ".", isGuessed: true }],
  [["8.500", "0"], { value: 8.5, decimal: ".", isGuessed: true }],
  [["8.500%"], { value: 8.5, decimal: ".", isGuessed: true, unit: "%" }],
  [["1970-01-03"], { value: 2, unit }],
  [["3 Jan 1970"], { value: 2, unit }],
  [["01/01/1970"], { value: 0, unit }],
  [["03/01/1970", "13/01/1970"], { value: 2, unit, dateOrder: "dmy" }],
])("%j is described as %j", async (cells, facts) => {
  expect(await first(cells)).toEqual(facts);
});

test("an option or another column leaves nothing to guess", async () => {
  expect(await first(["8.500"], { decimal: "." })).toEqual({ value: 8.5, decimal: "." });
  expect(await first(["8.500", "950"], {}, "0.5")).toEqual({ value: 8.5, decimal: "." });
});

describe("the formats of training", () => {
  const comma: ReadOptions = { formats: { v: { decimal: "," } } };
  const dayFirst: ReadOptions = { formats: { v: { dateOrder: "dmy" } } };

  test("settle cells that read two ways", async () => {
    expect(await first(["8.500"], comma)).toEqual({ value: 8500, decimal: "," });
    expect(await first(["8.500"], comma, "0,5")).toEqual({ value: 8500, decimal: "," });
    expect(await first(["8,500"], comma)).toEqual({ value: 8.5, decimal: "," });
    expect(await first(["8.500", "950"], { formats: { v: { decimal: "." } } })).toEqual({ value: 8.5, decimal: "." });
    expect(await first(["02/01/1970"], dayFirst)).toEqual({ value: 1, unit, dateOrder: "dmy" });
    expect((await read('[{"v":"8.500"}]', comma)).columns.v[0]).toBe(8500);
  });

  test("give way to the options and to the file's own cells", async () => {
    expect((await first(["8.500"], { ...comma, decimal: "." })).value).toBe(8.5);
    expect((await first(["8.500", "0.25"], comma)).value).toBe(8.5);
    expect((await first(["8.500"], comma, "0.25")).value).toBe(8.5);
    expect((await first(["02/01/1970"], { ...dayFirst, dateOrder: "mdy" })).value).toBe(31);
    expect((await first(["02/01/1970", "02/13/1970"], dayFirst)).value).toBe(31);
  });

  test("settle nothing that another column puts in doubt", async () => {
    expect((await first(["8,500"], comma, "0.25")).problem).toContain("8500 or 8.5");
    expect((await first(["02/01/1970"], dayFirst, "02/13/1970")).problem).toContain("dateOrder");
  });

  test("are checked", async () => {
    expect(await refusal("v\n1", { formats: { v: { decimal: ";" as "." } } })).toMatch(/^invalid-option/);
  });
});

describe("notes", () => {
  const notesOf = async (text: string, options?: ReadOptions) => (await readBothWays(text, options)).notes;

  test.each(["a,b\n1.5,x", "a;b\n0,5;1,25", "# a comment, with more, and more\na,b\n1,2"])(
    "%j has none",
    async (text) => {
      expect(await notesOf(text)).toBeUndefined();
    },
  );

  test("one names every column whose comma could have grouped thousands", async () => {
    const text = "a;b;c\n0,5;1,234;2,500";
    const notes = await notesOf(text);
    expect(notes).toMatchObject([{ code: "decimal-comma", message: expect.stringContaining('in "b", "c" was read') }]);
    expect((await read(text)).filter(() => true).notes).toEqual(notes);
    expect(await notesOf(text, { decimal: "," })).toBeUndefined();
  });

  test("tell of a row of units", async () => {
    expect(await notesOf("mass,y\n[kg],\n70,1")).toMatchObject([
      { message: expect.stringMatching(/^Line 2 was left out/) },
    ]);
  });

  test("tell of two-digit years, titles and footnotes", async () => {
    expect(await notesOf("Trial 7\n\nday,n,y\n1/13/70,1,0\n\nSource: the registry")).toMatchObject([
      { code: "skipped-text", message: expect.stringMatching(/above.*"Trial 7" in line 1/) },
      { code: "skipped-text", message: expect.stringMatching(/below.*line 6/) },
      { code: "two-digit-years" },
    ]);
  });
});
