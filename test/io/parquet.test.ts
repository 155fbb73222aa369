import { parquetMetadata } from "hyparquet";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { FastlogitError } from "../../src/io/index.js";
import { readRuns } from "../../src/io/parquet/runs.js";
import { unpackSnappy } from "../../src/io/parquet/snappy.js";
import { cellsOf, read, refusal } from "./support.js";

const ROWS = 40;
const column = <T>(valueAt: (row: number) => T): T[] => Array.from({ length: ROWS }, (_, row) => valueAt(row));

/** Nothing is packed, so that each byte of a page can be damaged alone. */
function fileOf(columnData: Parameters<typeof parquetWriteBuffer>[0]["columnData"]): Uint8Array {
  return new Uint8Array(parquetWriteBuffer({ columnData, codec: "UNCOMPRESSED", statistics: false }));
}

const doses = fileOf([
  { name: "dose", type: "INT32", encoding: "RLE_DICTIONARY", data: column((row) => 10 + (row % 3)) },
]);

test("a key outside the dictionary is refused, and not read as zero", async () => {
  expect((await cellsOf(doses)).slice(0, 4)).toEqual([["dose"], [10], [11], [12]]);
  const chunk = parquetMetadata(doses.buffer as ArrayBuffer).row_groups[0].columns[0].meta_data;
  const damaged = doses.slice();
  // The chunk's last byte holds four keys of two bits.
  damaged[Number(chunk.dictionary_page_offset + chunk.total_compressed_size) - 1] = 0xff;
  expect(await refusal(damaged)).toMatch(/^invalid-file: .*outside its dictionary/);
});

test("a run is read only if it ends near its page's last value", () => {
  expect([...readRuns(Uint8Array.of(2 * 3, 5), 3, 3)]).toEqual([5, 5, 5]);
  expect([...readRuns(Uint8Array.of(2 * 1 + 1, 0b0101), 1, 4)]).toEqual([1, 0, 1, 0]);
  for (const first of [0xfe, 0xff]) {
    expect(() => readRuns(Uint8Array.of(first, 0xff, 0xff, 0xff, 0x07, 1), 1, 3)).toThrow("longer than its page");
  }
});

test("a Snappy literal whose length would read as negative is refused", () => {
  const output = new Uint8Array(6);
  unpackSnappy(Uint8Array.of(6, 4 * 1, 7, 8, 1, 2), output);
  expect([...output]).toEqual([7, 8, 7, 8, 7, 8]);
  // A length of -5 leads back to its own tag.
  expect(() => unpackSnappy(Uint8Array.of(6, 4 * 63, 0xfa, 0xff, 0xff, 0xff, 0), output)).toThrow(
    "longer than its part",
  );
});

test("damage to any byte is refused, or leaves the rows and the dictionary's values", async () => {
  const original = fileOf([
    {
      name: "town",
      type: "STRING",
      encoding: "RLE_DICTIONARY",
      data: column((row) => ["Lima", "Oslo", "Pune"][row % 3]),
    },
    { name: "age", type: "INT32", encoding: "DELTA_BINARY_PACKED", data: column((row) => (row % 7 ? row : null)) },
    { name: "seen", type: "BOOLEAN", encoding: "RLE", data: column((row) => row > 20) },
  ]);
  let refused = 0;
  for (let at = 5; at < original.length - 5; at++) {
    for (const damage of [[0], [original[at] ^ 2], [0x7e], [0xfe, 0xff, 0xff, 0xff, 0x07]]) {
      const bytes = original.slice();
      bytes.set(damage, at);
      const table = await read(bytes).catch((error) => void expect(error).toBeInstanceOf(FastlogitError));
      if (!table) refused++;
      else {
        expect(table.rows).toBe(ROWS);
        // Damage to a name in the dictionary changes a level, but cannot add one.
        expect(new Set(table.columns.town).size).toBeLessThanOrEqual(3);
      }
    }
  }
  expect(refused).toBeGreaterThan(original.length);
});
