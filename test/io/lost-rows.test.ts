// Files that would lose rows, or gain rows that are no cases.
import { describe, expect, test } from "vitest";
import { lines, readBothWays } from "./streamed.js";

describe("a stray quote", () => {
  const body = (row: number): string => ({ 100: '"never again', 400: 'screen is 15"' })[row] ?? "fine";

  test.each<[string, string, (row: number) => string]>([
    ["between tabs", "body\ty", (row) => `${body(row)}\t${row % 2}`],
    ["between commas", "id,body,y", (row) => `${row},${body(row)},${row % 2}`],
    ["in the last column", "y;body", (row) => `${row % 2};${body(row)}`],
    ["among texts alone", "body,label", (row) => `${body(row)},${row % 2 ? "ham" : "spam"}`],
  ])("%s is refused with both lines, and can be taken as text", async (_, header, lineOf) => {
    const text = `${header}\n${lines(500, lineOf)}`;
    await expect(readBothWays(text, { header: true })).rejects.toThrow(/line 102 .* line 402.*quotes: false/);
    const table = await readBothWays(text, { header: true, quotes: false });
    expect([table.rows, table.columns.body[100]]).toEqual([500, '"never again']);
    expect((await readBothWays(text, { header: true, quotes: true })).rows).toBe(200);
  });

  test("is refused though it swallows only one row", async () => {
    await expect(readBothWays('size,y\nbig,1\n"odd,0\n15",1\n')).rejects.toThrow(/line 3 .* line 4/);
  });

  test("that closes in another column, or never, is named as the likely cause", async () => {
    for (const text of ['a,b,y\nu,v,1\n"u,v,0\nu,v",1\nu,v,0\nu,v,1', 'a\ty\nu\t1\n"so" he said\t0\nv\t1']) {
      await expect(readBothWays(text)).rejects.toThrow("quotes: false");
    }
  });

  test.each([
    'id,address,y\n1,"12 Main St, Apt 4\nSpringfield, IL",0',
    'body,label\n"Hi, there\nThanks",spam',
    'body,y\n"Dear Ann,\nthanks",1',
    'body,y\n"Hello, Ann\nthanks",1',
    'body\ty\n"one\ntwo\nthree"\t1',
  ])("is not suspected in %j", async (text) => {
    expect((await readBothWays(text, { header: true })).rows).toBe(1);
  });
});

describe("rows of summaries", () => {
  // The ages sum to 790 and average 39.5; 8 of the 20 outcomes are 1.
  const people = `name,age,y\n${lines(20, (row) => `n${row},${30 + row},${row % 5 < 2 ? 1 : 0}`)}`;

  test.each([
    "Average,39.5,0.4",
    "Mean (n = 20):,40,",
    "Mittelwert,39.5,0.40",
    "Median,39.5,0",
    "Total,39.5,8",
    "Total,790,8\nAverage,39.5,0.4",
    "Min,30,0\nMean,39.5,0.4\nSD,5.92,0.5",
    "Grand Total,395,4",
    ",790,8",
    ",39.5,0.4",
  ])("%j is refused with its line", async (end) => {
    await expect(readBothWays(`${people}${end}\n`)).rejects.toThrow(/totals or averages (in|from) line 22/);
  });

  test("are found by a label among the row names of pandas", async () => {
    const text = `,x,z\n${lines(9, (row) => `${row},${row}.5,0.${row + 1}`)}mean,4.5,0.5\nstd,2.7,0.27\n`;
    await expect(readBothWays(text)).rejects.toThrow("from line 11");
  });

  test.each(["Average,61,1", "Max,49,1", "SE,40,0", ",40,0", "n20,790,8"])("%j is a case", async (end) => {
    expect((await readBothWays(`${people}${end}\n`)).rows).toBe(21);
  });

  test("are not confused with a level, or with the centre point of a design", async () => {
    const rated = `rating,age\n${lines(9, (row) => `${["Poor", "Average", "Good"][row % 3]},${30 + row}`)}Average,34`;
    expect((await readBothWays(rated)).rows).toBe(10);
    const design = `a,b\n${lines(8, (row) => `${row % 2 ? 1 : -1},${row < 4 ? 1 : -1}`)}0,0`;
    expect((await readBothWays(design)).rows).toBe(9);
  });
});
