import { expect, test } from "vitest";
import type { ReadOptions } from "../../src/io/index.js";
import { lines, readBothWays } from "./streamed.js";
import { read, workbook } from "./support.js";

async function column(cells: string[], options?: ReadOptions) {
  const table = await readBothWays(`v,y\n${lines(cells.length, (row) => `${cells[row]},${row % 2}`)}`, options);
  return { values: table.toRows().map(({ v }) => v), ...table.info.v };
}

test.each([[["Oslo", "NA", "Lima"]], [["M", "NA", "F"]], [["YES", "NA", "NO"]], [["A", "NA", "B", "O", "AB"]]])(
  "NA is missing among %j",
  async (cells) => {
    expect(await column(cells)).toEqual({ values: cells.map((cell) => (cell === "NA" ? null : cell)) });
  },
);

test("among codes it stays a value, with a problem that says how to settle it", async () => {
  const found = await column(["EU", "NA", "APAC", "Other", ""]);
  expect(found).toMatchObject({ values: ["EU", "NA", "APAC", "Other", null], ambiguousMissing: ["NA"] });
  expect(found.diagnostic.problem).toEqual(expect.arrayContaining([{ column: "v" }, { line: 3 }]));
  expect(found.diagnostic.remedies.map(({ fix }) => fix)).toEqual([
    { set: { types: { v: "text" } } },
    { set: { missingValues: { v: ["NA"] } } },
  ]);
});

test("it is found after thousands of other codes, and after another missing value", async () => {
  const cells = [...Array.from({ length: 3000 }, (_, row) => `AB${row}`), "N/A", "NA"];
  expect((await column(cells)).problem).toContain('"NA" in line 3003');
});

test("a column that is declared as text keeps it, unless training took it for missing", async () => {
  const types = { v: "text" } as const;
  expect(await column(["Oslo", "NA"], { types })).toEqual({ values: ["Oslo", "NA"] });
  expect(await column(["NA"], { types })).toEqual({ values: ["NA"] });
  expect(await column(["EU", "NA"], { types, formats: { v: { naIsMissing: true } } })).toEqual({
    values: ["EU", null],
  });
});

test("among numbers, booleans or nothing else it is missing", async () => {
  expect(await column(["NA", "$2"])).toEqual({ values: [null, 2], unit: "$" });
  expect(await column(["NA", "TRUE"])).toEqual({ values: [null, true] });
  expect(await column(["NA", "NA"])).toEqual({ values: [null, null] });
});

test("JSON has null for a missing text, and a sheet is judged like delimited text", async () => {
  const json = await read('[{"v":"Oslo","n":1},{"v":"NA","n":"NA"}]');
  expect(json.toRows()[1]).toEqual({ v: "NA", n: null });
  const sheet = await read(
    workbook({
      Data: [
        ["v", "w", "y"],
        ["EU", "Oslo", 1],
        ["NA", "NA", 0],
      ],
    }),
  );
  expect([sheet.info.v.ambiguousMissing, sheet.columns.w]).toEqual([["NA"], ["Oslo", null]]);
});
