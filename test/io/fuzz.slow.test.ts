import * as arrow from "@uwdata/flechette";
import fc from "fast-check";
import { strFromU8, strToU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { FastlogitError, readLibsvm } from "../../src/io/index.js";
import { fixture, plainSav, read, zipped } from "./support.js";

const numRuns = Number(process.env.FUZZ_RUNS ?? 500);
const timeout = 120 * numRuns;

function allowRefusal(error: unknown): void {
  if (!(error instanceof FastlogitError)) throw error;
  // A slip in a reader must not pass for a damaged file.
  expect(error.cause).not.toBeInstanceOf(TypeError);
}

async function survives(bytes: Uint8Array, onRefusal = allowRefusal): Promise<void> {
  const table = await read(bytes).catch(onRefusal);
  if (!table) return;
  expect(table.lines.length).toBe(table.rows);
  for (const name of table.names) {
    const values = table.columns[name];
    expect(values.length).toBe(table.rows);
    if (values instanceof Float64Array) expect(values.some((value) => Math.abs(value) === Infinity)).toBe(false);
  }
}

/** The file with a few bytes or words overwritten, and perhaps cut short. */
function corrupted(original: Uint8Array): fc.Arbitrary<Uint8Array> {
  const words = fc.constantFrom([255, 255, 255, 127], [255, 255, 255, 255], [0, 0, 0, 128], [0, 0, 0, 0]);
  const edit = fc.tuple(fc.noBias(fc.nat(original.length - 4)), fc.oneof(fc.tuple(fc.nat(255)), words));
  return fc
    .tuple(fc.array(edit, { minLength: 1, maxLength: 4 }), fc.noBias(fc.nat(8 * original.length)))
    .map(([edits, length]) => {
      const bytes = original.slice();
      for (const [at, values] of edits) bytes.set(values, values.length === 4 ? at - (at % 4) : at);
      return bytes.subarray(0, length);
    });
}

function soup(pieces: string[]): fc.Arbitrary<string> {
  return fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }).map((chosen) => chosen.join(""));
}

test.each([
  ...["anes96-labelled.sav", "anes96-labelled.zsav", "texts.sav", "visits.sav", "labels.sav"].map(
    (name) => [name, fixture(name)] as const,
  ),
  ["a big-endian file", plainSav(["A", "B"], [[1, 2]])] as const,
])("%s survives corruption", { timeout }, async (_, bytes) => {
  await fc.assert(fc.asyncProperty(corrupted(bytes), survives), { seed: 3, numRuns });
});

/** Columns of each layout that Arrow has. */
function arrowFile(format: "file" | "stream"): Uint8Array {
  const columns = {
    dose: [[1.5, null, 3], arrow.float64()],
    seen: [[true, false, null], arrow.bool()],
    note: [["one", null, "three"], arrow.utf8()],
    city: [["Oslo", null, "Lima"], arrow.dictionary(arrow.utf8())],
    price: [[1.25, 2, 3], arrow.decimal(9, 2)],
    day: [[new Date(0), null, new Date(864e5)], arrow.dateDay()],
    visits: [[[1, 2], [], [3]], arrow.list(arrow.int32())],
    place: [[[1, 2], null, [3, 4]], arrow.fixedSizeList(arrow.int32(), 2)],
    home: [[{ floor: 1 }, { floor: 2 }, null], arrow.struct({ floor: arrow.int8() })],
    runs: [[7, 7, 8], arrow.runEndEncoded(arrow.int32(), arrow.int32())],
    nothing: [[null, null, null], arrow.nullType()],
  };
  const built = Object.entries(columns).map(([name, [values, type]]) => [name, arrow.columnFromArray(values, type)]);
  return arrow.tableToIPC(arrow.tableFromColumns(Object.fromEntries(built)), { format });
}

test.each([
  ["an Arrow file", arrowFile("file")],
  ["an Arrow stream", arrowFile("stream")],
  ...["visits-lz4.arrow", "visits-zstd.arrow", "stays-polars.arrow"].map((name) => [name, fixture(name)] as const),
])("%s survives corruption, and a large count in any place", { timeout }, async (_, original) => {
  // The library's own errors are the cause of many of these refusals.
  const check = (bytes: Uint8Array) => survives(bytes, (error) => void expect(error).toBeInstanceOf(FastlogitError));
  expect((await read(original)).rows).toBeGreaterThan(2);
  await fc.assert(fc.asyncProperty(corrupted(original), check), { seed: 7, numRuns });
  for (let at = 8; at + 4 <= original.length; at += 4) {
    for (const count of [30_000_000, 2_000_000_000]) {
      const bytes = original.slice();
      new DataView(bytes.buffer).setInt32(at, count, true);
      await check(bytes);
    }
  }
});

test("a workbook survives changes to its XML", { timeout }, async () => {
  const entries = Object.entries(unzipSync(fixture("visits.xlsx"))).filter(
    ([path]) => !/theme|docProps|Content/.test(path),
  );
  const parts = Object.fromEntries(entries.map(([path, bytes]) => [path, strFromU8(bytes)]));
  const values = [
    "",
    "0",
    "-1",
    "46",
    "1e999",
    "9999999",
    "ZZZ9",
    "A0",
    "d",
    "s",
    "b",
    "true",
    "../x",
    "%",
    "[h]",
    "&#9999999;",
  ];
  const tags = ["", "<c>", "</c>", "<row/>", "<f/>", "<c><v>1</v></c>", "<is><t>a</t></is>", "<![CDATA[", "<"];
  const edit = fc.record({
    path: fc.constantFrom(...Object.keys(parts)),
    position: fc.noBias(fc.nat()),
    value: fc.constantFrom(...values),
    tag: fc.option(fc.constantFrom(...tags), { freq: 2 }),
  });
  const changed = fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => {
    const copy = { ...parts };
    for (const { path, position, value, tag } of edits) {
      const targets = [...copy[path].matchAll(tag === null ? /(?<==")[^"]*|(?<=<v>)[^<]*/g : /<[^<>]*>/g)];
      const { index, 0: found } = targets[position % targets.length];
      copy[path] = copy[path].slice(0, index) + (tag ?? value) + copy[path].slice(index + found.length);
    }
    return zipped(copy);
  });
  await fc.assert(fc.asyncProperty(changed, survives), { seed: 8, numRuns: 2 * numRuns });
});

test("any text gives a table or a refusal", { timeout }, async () => {
  const pieces = [
    ...',,;\t| \n\n\n\r"#-.%$(01ab',
    "sep=",
    "1,234",
    "1e999",
    "NA",
    "TRUE",
    "01/02/03",
    "2024-01-05",
    "Total",
  ];
  await fc.assert(
    fc.asyncProperty(
      soup(pieces).map((text) => strToU8(text)),
      survives,
    ),
    { seed: 4, numRuns: 6 * numRuns },
  );
});

test("any JSON gives a table or a refusal", { timeout }, async () => {
  const documents = fc
    .array(fc.json({ maxDepth: 4 }), { minLength: 1, maxLength: 3 })
    .map((lines) => strToU8(lines.join("\n")));
  await fc.assert(fc.asyncProperty(documents, survives), { seed: 5, numRuns: 2 * numRuns });
});

test("any LIBSVM text gives a sound matrix or a refusal", { timeout }, () => {
  const check = (text: string): void => {
    try {
      const { x, y } = readLibsvm(strToU8(text));
      expect([x.indptr.length, x.indptr[y.length]]).toEqual([y.length + 1, x.data.length]);
      expect(Array.from(x.indices).every((index) => index >= 0 && index < x.columns)).toBe(true);
    } catch (error) {
      allowRefusal(error);
    }
  };
  fc.assert(fc.property(soup(["\n1", "\n-1", " 3:1", " 12:.5", " qid:1", ..."#: 0e\r"]), check), { seed: 6, numRuns });
});

test.each([" ", '"', ' "', "1", "1 ", "\n", "\\", "[", ","])("a long run of %j is read or refused", async (piece) => {
  const run = piece.repeat(200_000);
  for (const text of [`a b\n1 ${run}x`, `a,b\n1,${run}x`, `[{"a":NaN,"b":${run}`]) await survives(strToU8(text));
});
