import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { type ReadOptions, readTable } from "../../src/io/index.js";
import { fixture, read, refusal } from "./support.js";

test("a path, a Blob and bytes give one table", async () => {
  const bytes = fixture("visits.sav");
  const expected = (await readTable(bytes)).toRows();
  const buffer = bytes.buffer as ArrayBuffer;
  for (const source of [fileURLToPath(new URL("data/visits.sav", import.meta.url)), new Blob([buffer]), buffer]) {
    expect((await readTable(source)).toRows()).toEqual(expected);
  }
  expect(bytes).toEqual(fixture("visits.sav"));
});

test("a bad source or option is refused by name", async () => {
  await expect(readTable("absent.csv")).rejects.toThrow(/"absent.csv": there is no such file/);
  await expect(readTable("a,b\n1,2")).rejects.toThrow(/new Blob/);
  await expect(readTable(null as never)).rejects.toThrow(/Give a Blob/);
  expect(await refusal("a\n1", { seperator: ";" } as ReadOptions)).toContain('"separator"');
  expect(await refusal("a\n1", { separator: '"' })).toContain("one character");
});

test("filter keeps types, notes and lines", async () => {
  const table = await read("price,city\n$1,Oslo\n,Lima\n$3,Oslo");
  const kept = table.filter((row) => row.city === "Oslo");
  expect(kept).toMatchObject({ rows: 2, lines: Uint32Array.of(2, 4), info: { price: { unit: "$" } } });
  expect(kept.columns.price).toEqual(Float64Array.of(1, 3));
  expect(kept.filter(() => false).toRows()).toEqual([]);
  expect(table.toRows()[1]).toEqual({ price: null, city: "Lima" });
});

test.each(["__proto__,constructor\n1,07", '[{"__proto__":1,"constructor":"07"}]'])(
  "any name is a column in %j",
  async (text) => {
    const table = await read(text, { types: {} });
    expect(Object.entries(table.toRows()[0])).toEqual([
      ["__proto__", 1],
      ["constructor", 7],
    ]);
    expect(Object.keys(table.columns)).toEqual(["__proto__", "constructor"]);
    expect(table.columns.toString).toBeUndefined();
  },
);
