import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { fit } from "../../src/index.js";
import { reportDocx } from "../../src/report.js";
import { patients, reported } from "./support.js";

const rows = patients();

const xmlOf = (bytes: Uint8Array) => strFromU8(unzipSync(bytes)["word/document.xml"]);
const textOf = (xml: string) =>
  xml
    .replace(/<[^>]*>/g, "")
    .replaceAll("\u00a0", " ")
    .replaceAll("−", "-")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">");

test("the Word file has the cells and the sentences of the report", async () => {
  const { model, cells, sentences } = await reported("ill ~ town + age", rows);
  const xml = xmlOf(await reportDocx(model, rows));
  const tableRows = (xml.match(/<w:tr>.*?<\/w:tr>/g) ?? []).map((row) => row.match(/<w:tc>.*?<\/w:tc>/g)?.map(textOf));
  expect(cells.length).toBeGreaterThan(4);
  for (const row of cells) expect(tableRows).toContainEqual(row);
  for (const sentence of sentences) expect(textOf(xml)).toContain(sentence);
  expect(xml).not.toContain("landscape");
});

test("a wide table gets a page on its side", async () => {
  const model = await fit("stage ~ town * sex + age", rows, { model: "ordinal" });
  expect(xmlOf(await reportDocx(model, rows))).toContain('w:orient="landscape"');
});

test("users' text stays text in a Word file", async () => {
  const levels = ["</w:t><w:br/>", "a\u0000b\ud800", "&amp;"];
  const odd = rows.map(({ ill }, k) => ({ ill, g: levels[k % 3] }));
  const xml = xmlOf(await reportDocx(await fit("ill ~ g", odd), odd, { title: "<w:p>\u0007" }));
  expect(xml).not.toMatch(/<w:br\/>|\p{Cc}/u);
  expect(xml).toContain("&amp;amp;");
});
