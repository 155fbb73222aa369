import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { cellsOf, fixture, read, refusal, workbook, workbookParts, zipped } from "./support.js";

const DAYS = "days since 1970-01-01";
const TABLE = [
  ["a", "b"],
  [1, 2],
];

/** A sheet with one column under the header `v`. Its rows and cells have no addresses. */
function columnXml(cells: string[]): string {
  return ['<c t="inlineStr"><is><t>v</t></is></c>', ...cells].map((cell) => `<row>${cell}</row>`).join("");
}

/** Reads a column of cells whose style 1 has a built-in or a custom format. `settings` go into the workbook's part. */
async function column(cells: string[], format: number | string = 0, settings = "") {
  const parts = workbookParts({ Data: columnXml(cells) });
  const custom = typeof format === "string" ? `<numFmts><numFmt numFmtId="164" formatCode='${format}'/></numFmts>` : "";
  parts["xl/styles.xml"] = `<styleSheet>${custom}<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
    <cellXfs><xf numFmtId="0"/><xf numFmtId="${custom ? 164 : format}"/></cellXfs></styleSheet>`;
  parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace("<sheets>", `${settings}<sheets>`);
  const table = await read(zipped(parts), { header: true });
  return { values: table.toRows().map(({ v }) => v), ...table.info.v };
}

const styled = (stored: number | string, type = "n"): string => `<c s="1" t="${type}"><v>${stored}</v></c>`;

test.each(["chartsheet.xlsx", "external-link.xlsx", "hidden.xlsx"])("%s gives its one table", async (name) => {
  const table = await read(fixture(name));
  expect([table.names, table.rows, table.toRows()[0]]).toEqual([["x", "y"], 60, { x: 0.35, y: 1 }]);
});

test("a hidden sheet is read if it is named, or if no other has data", async () => {
  expect((await read(fixture("hidden.xlsx"), { sheet: "Lists", header: false })).columns.x1).toContain("k1");
  const parts = workbookParts({ Cover: [["Confidential"]], Data: TABLE });
  parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace('name="Data"', '$& state="hidden"');
  expect(await cellsOf(zipped(parts))).toEqual(TABLE);
});

test("the workbook may stand anywhere in its archive, and its tags may have prefixes", async () => {
  const moved = Object.entries(workbookParts({ Data: TABLE })).map(([path, xml]) => [
    path.replace("xl/", "My Data/").replace("workbook", "book"),
    xml.replace(/<(\/?)/g, "<$1x:"),
  ]);
  const type = "http://purl.oclc.org/ooxml/officeDocument/relationships/officeDocument";
  const links = `<Relationships><Relationship Id="a" Type="${type}" Target="/my%20data/book.xml"/></Relationships>`;
  expect(await cellsOf(zipped({ ...Object.fromEntries(moved), "_rels/.rels": links }))).toEqual(TABLE);
});

test("other archives are refused under their own name", async () => {
  const binary = '<Relationships><Relationship Type="/officeDocument" Target="xl/workbook.bin"/></Relationships>';
  expect(await refusal(zipped({ "_rels/.rels": binary }))).toContain(".xlsb");
  expect(await refusal(zipped({ "content.xml": "<a/>" }))).toContain(".ods");
  expect(await refusal(zipped({ "data.csv": "a,b" }))).toContain("zip archive");
});

test("texts are joined from their runs, unescaped, and without their pronunciation", async () => {
  const parts = workbookParts({ Data: columnXml([0, 1, 2].map((index) => `<c t="s"><v>${index}</v></c>`)) });
  parts["xl/sharedStrings.xml"] = `<sst>
    <si><r><rPr><b/></rPr><t>New</t></r><r><t xml:space="preserve"> </t></r><r><t>York</t></r></si>
    <si><t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh></si>
    <si><t>R&amp;D_x0009_&#128077;&#x1F44E;&amp;#65;</t></si></sst>`;
  expect((await read(zipped(parts))).columns.v).toEqual(["New York", "東京", "R&D\t👍👎&#65;"]);
});

test("numbers that are stored as such show no decimal mark for those stored as text", async () => {
  const { info } = await read(
    workbook({
      Data: [
        ["share", "price"],
        [0.5, "1.234 €"],
      ],
    }),
  );
  expect(info.price.problem).toContain("1.234 or 1234");
});

describe("dates, times and durations", () => {
  test.each<[number | string, number, number, string?]>([
    [14, 25_571, 2, DAYS],
    [31, 25_571, 2, DAYS],
    ["yyyy-mm-dd hh:mm", 25_571.5, 2.5, DAYS],
    ["mmm", 25_571, 2, DAYS],
    ["h:mm", 25_571.5, 2.5, DAYS],
    ["h:mm AM/PM", 0.5, 43_200, "seconds"],
    [21, 0.25, 21_600, "seconds"],
    ["mm:ss.0", 90.5 / 86_400, 90.5, "seconds"],
    ['d "days" h:mm', 1.5, 129_600, "seconds"],
    [46, 2000, 172_800_000, "seconds"],
    ["[h]:mm", 1.5, 129_600, "seconds"],
    ['0.0 "days"', 1.5, 1.5],
    ["0%", 0.25, 0.25],
  ])("the format %j makes %d into %d", async (format, stored, value, unit) => {
    expect(await column([styled(stored)], format)).toEqual({ values: [value], unit });
  });

  test("a duration from XlsxWriter is its days in seconds", async () => {
    const { columns, info } = await read(fixture("durations.xlsx"));
    expect(columns.stay[0]).toBeCloseTo(1.419067548593257 * 86_400, 2);
    expect(info.stay.unit).toBe("seconds");
  });

  test.each(["1", "true"])("date1904=%j counts dates from 1904", async (flag) => {
    expect((await column([styled(24_109)], 14, `<workbookPr date1904="${flag}"/>`)).values).toEqual([2]);
  });

  test("ISO cells are read in UTC", async () => {
    const iso = (texts: string[]): string[] => texts.map((text) => styled(text, "d"));
    expect(await column(iso(["1970-01-03", "1970-01-03T12:00:00.000"]), 22)).toEqual({ values: [2, 2.5], unit: DAYS });
    const times = iso(["10:30:00", "00:00:01.5", "PT36H", "1899-12-30T06:00:00"]);
    expect(await column(times, 21)).toEqual({ values: [37_800, 1.5, 129_600, 21_600], unit: "seconds" });
  });

  test("a bare number among durations has no unit to go by", async () => {
    expect((await column([styled(0.5), "<c><v>3</v></c>"], 46)).problem).toContain("one unit");
  });
});

describe("formulas", () => {
  const formula = (result: string, type = "n"): string => `<c t="${type}"><f>B2*2</f><v>${result}</v></c>`;
  const onLoad = '<calcPr fullCalcOnLoad="1"/>';

  test("without results are a problem of their columns alone", async () => {
    const { info } = await read(fixture("uncalculated.xlsx"), { types: { grp: "text" } });
    expect(info.x2.problem).toMatch(/"=A3\^2" in row 3, a formula .* without its result/);
    expect(info.grp.problem).toContain("row 2");
    expect(info.x).toEqual({});
  });

  test("whose results are all a writer's placeholder 0 are too", async () => {
    expect((await column([formula("0"), formula("0")], 0, onLoad)).problem).toContain("without its result");
  });

  test("with results give them, be they 0, empty or an error", async () => {
    expect(await column([formula("0"), formula("0")])).toEqual({ values: [0, 0] });
    expect(await column([formula("0"), formula("4")], 0, onLoad)).toEqual({ values: [0, 4] });
    const beside = "<c><v>1</v></c>";
    const cells = [formula("4"), formula("", "str"), formula("#DIV/0!", "e")].map((cell) => cell + beside);
    expect(await column(cells)).toEqual({ values: [4, null, null] });
  });
});

test("a changed value fails its part's checksum", async () => {
  const parts = Object.entries(workbookParts({ Data: TABLE })).map(([path, xml]) => [path, strToU8(xml)]);
  const bytes = zipSync(Object.fromEntries(parts), { level: 0 });
  expect(await cellsOf(bytes)).toEqual(TABLE);
  bytes[Buffer.from(bytes).indexOf("<v>2") + 3]++;
  expect(await refusal(bytes)).toMatch(/^invalid-file: .*checksum/);
});
