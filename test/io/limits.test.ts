import { gzipSync, zipSync, zlibSync } from "fflate";
import { expect, test } from "vitest";
import { readTable } from "../../src/io/index.js";
import { refusingDamage } from "../../src/io/refusals.js";
import { inflateInto } from "../../src/io/unpack.js";
import { fixture, refusal, workbook } from "./support.js";

/** A workbook whose directory states another unpacked size for its sheet. */
function misstated(size: number): Uint8Array {
  const bytes = Buffer.from(workbook({ Data: Array.from({ length: 100 }, (_, row) => [row + 0.5, 1]) }));
  bytes.writeUInt32LE(size, bytes.lastIndexOf("PK\x01\x02") + 24);
  return bytes;
}

test("a workbook is refused before it unpacks too far, and if it hides its size", async () => {
  // Deflate expands a thousandfold at most, so a believable bomb has some bulk.
  const bomb = Buffer.from(zipSync({ "xl/a.xml": new Uint8Array(1e6) }, { level: 0 }));
  const entry = bomb.lastIndexOf("PK\x01\x02");
  bomb.writeUInt16LE(8, entry + 10);
  bomb.writeUInt32LE(9e8, entry + 24);
  expect(await refusal(bomb)).toMatch(/^limit/);
  expect(await refusal(misstated(500))).toMatch(/^invalid-file/);
});

test("one far cell does not make a huge sheet", async () => {
  expect(await refusal(workbook({ Data: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' }))).toMatch(/^limit/);
  expect(await refusal(workbook({ Data: '<row r="99999999999"></row>' }))).toMatch(/^invalid-file/);
});

test("a zsav block that states a huge size is refused", async () => {
  const bytes = Buffer.from(fixture("anes96-labelled.zsav"));
  bytes.writeInt32LE(2e9, bytes.length - 8);
  expect(await refusal(bytes)).toMatch(/^limit/);
});

test("unpacking stops at the stated size", () => {
  expect(() => inflateInto(zlibSync(new Uint8Array(1e6)), new Uint8Array(10))).toThrow(/more than/);
});

test("a failed allocation is a limit, not damage to the file", async () => {
  await expect(refusingDamage("Arrow", () => new ArrayBuffer(2 ** 52))).rejects.toMatchObject({ code: "limit" });
  await expect(refusingDamage("Arrow", () => new ArrayBuffer(-1))).rejects.toMatchObject({ code: "invalid-file" });
});

test("too many columns, cells or bytes are refused", async () => {
  expect(await refusal("1,".repeat(100_001))).toMatch(/^limit: .*100,000 columns/);
  const scattered = Array.from({ length: 300_000 }, () => "{}");
  scattered[0] = JSON.stringify(Object.fromEntries(Array.from({ length: 1000 }, (_, key) => [`k${key}`, 1])));
  expect(await refusal(`[${scattered}]`)).toMatch(/^limit: .*cells/);
  const huge = Object.defineProperty(new Blob([]), "size", { value: 3e9 });
  await expect(readTable(huge)).rejects.toMatchObject({ code: "limit" });
});

test.each([zlibSync, gzipSync])("a changed byte fails the checksum of %o", (pack) => {
  const values = Uint8Array.from({ length: 300 }, (_, k) => k);
  const packed = pack(values, { level: 0 });
  expect(inflateInto(packed, new Uint8Array(300))).toEqual(values);
  packed[100]++;
  expect(() => inflateInto(packed, new Uint8Array(300))).toThrow(/checksum/);
});
