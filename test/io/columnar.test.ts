// What Arrow and Parquet files declare beside their values.
import * as arrow from "@uwdata/flechette";
import { parquetMetadata } from "hyparquet";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { cellsOf, fixture, read, refusal } from "./support.js";

const FROM_PANDAS = ["stays.feather", "stays.parquet"];
const FROM_POLARS = ["stays-polars.arrow", "stays-polars.parquet"];

test.each([...FROM_PANDAS, ...FROM_POLARS])(
  "%s has durations and times in seconds, and ranked levels",
  async (name) => {
    const { columns, info } = await read(fixture(name));
    expect([...columns.stay]).toEqual([90, 129_600, Number.NaN, 0.5]);
    expect([...columns.arrival]).toEqual([90, 43_200, Number.NaN, 86_399.5]);
    expect([info.stay, info.arrival]).toEqual([{ unit: "seconds" }, { unit: "seconds" }]);
    expect([columns.grade, info.grade]).toEqual([["high", "low", "mid", "low"], { order: ["low", "mid", "high"] }]);
  },
);

test.each(FROM_PANDAS)("%s has its index first, its categories in order, and NA as a value", async (name) => {
  const { names, columns, info } = await read(fixture(name));
  expect(names).toEqual(["id", "arm", "grade", "region", "stay", "arrival", "y"]);
  expect(info.arm).toEqual({ order: ["placebo", "drug"], isUnordered: true });
  expect(columns.region).toEqual(["NA", "EU", null, "AS"]);
});

test.each(FROM_POLARS)("%s gives no order to a dictionary that is only a compression", async (name) => {
  const { columns, info } = await read(fixture(name));
  expect([columns.town, info.town]).toEqual([["Oslo", "Lima", null, "Oslo"], {}]);
});

test("an interval is a duration in both formats", async () => {
  const type = arrow.interval(arrow.IntervalUnit.DAY_TIME);
  const table = arrow.tableFromColumns({ wait: arrow.columnFromArray([[1, 500]], type) });
  const parquet = parquetWriteBuffer({
    columnData: [{ name: "wait", data: [new Uint8Array(Uint32Array.of(0, 1, 500).buffer)] }],
    schema: [
      { name: "root", num_children: 1 },
      {
        name: "wait",
        type: "FIXED_LEN_BYTE_ARRAY",
        type_length: 12,
        converted_type: "INTERVAL",
        repetition_type: "REQUIRED",
      },
    ],
  });
  for (const bytes of [arrow.tableToIPC(table, { format: "file" }), new Uint8Array(parquet)]) {
    expect(await cellsOf(bytes)).toEqual([["wait"], [86_400.5]]);
  }
});

test("a changed value fails its Parquet page's checksum", async () => {
  const bytes = fixture("stays.parquet");
  const { columns } = parquetMetadata(bytes.buffer as ArrayBuffer).row_groups[0];
  const chunk = columns.find(({ meta_data }) => meta_data.path_in_schema[0] === "y").meta_data;
  // The last byte of the dictionary page is the highest of a 64-bit integer.
  bytes[Number(chunk.data_page_offset) - 1] ^= 1;
  expect(await refusal(bytes)).toMatch(/^invalid-file: .*checksum/);
});

/** An LZ4 block of one run of fewer than 15 literals. */
const literals = (bytes: Uint8Array): number[] => [bytes.length << 4, ...bytes];
const hadoopBlock = (bytes: Uint8Array): number[] => [
  0,
  0,
  0,
  bytes.length,
  0,
  0,
  0,
  bytes.length + 1,
  ...literals(bytes),
];

test.each<[string, (page: Uint8Array) => number[]]>([
  ["one bare block", literals],
  ["Hadoop's blocks", (page) => [...hadoopBlock(page.subarray(0, 5)), ...hadoopBlock(page.subarray(5))]],
])("Parquet's deprecated LZ4 is read as %s", async (_, compress) => {
  const file = parquetWriteBuffer({
    columnData: [{ name: "n", type: "INT32", encoding: "PLAIN", nullable: false, data: [7, 300, -1] }],
    codec: "LZ4",
    compressors: { LZ4: (page) => Uint8Array.from(compress(page)) },
  });
  expect(await cellsOf(new Uint8Array(file))).toEqual([["n"], [7], [300], [-1]]);
});
