import { describe, expect, test } from "vitest";
import { cellsOf, read, refusal } from "./support.js";

const clean = "dose,city,y\n1.5,Zürich,0\n-0.25,New York,1\n,Oslo,1\n1234.5,Oslo,0\n";
const european = clean.replaceAll(",", ";").replaceAll(".", ",");
const utf16 = new Uint8Array(Buffer.from(`\ufeff${clean}`, "utf16le"));
const lines = clean.trim().split("\n");

test.each<[string, string | Uint8Array]>([
  ["tabs", clean.replaceAll(",", "\t")],
  ["pipes", clean.replaceAll(",", "|")],
  ["decimal commas", european],
  ["thousands marks", european.replace("1234", "1.234")],
  ["quoted decimal commas", european.replace(/-?\d+,\d+/g, '"$&"').replaceAll(";", ",")],
  ["runs of spaces", ' dose  city y\n1.5 Zürich\t0 \n-0.25   "New York" 1\nNA Oslo 1\n1234.5 Oslo 0'],
  ["a sep= line", `sep=:\r\n${clean.replaceAll(",", ":")}`],
  ["a byte-order mark", `\ufeff${clean}`],
  ["UTF-16LE", utf16],
  ["UTF-16BE", Buffer.from(utf16).swap16()],
  ["mixed line ends", clean.replace("\n", "\r\n").replace("0\n", "0\r")],
  ["a title", `Trial 7\n\n${clean}`],
  ["padded titles", `Trial 7,,\nSaved,2024-01-05,\n,,\n${clean}`],
  ["titles with separators", `Trial 7, spring\nBy A, B, C, D\n${clean}`],
  ["a title of three words over tabs", `The spring trial\n${clean.replaceAll(",", "\t")}`],
  ["comments", `# saved, at last\n# today\n${clean}`],
  ["a commented header", `# ${clean}`],
  ["a row of units", clean.replace("\n", "\n[mg],,(0/1)\n")],
  ["a row of dashes for no units", clean.replace("\n", "\n-,,-\n")],
  ["a note below", `${clean}\nSource: the registry\n`],
  ["empty rows", clean.replaceAll("1\n", "1\n\n,,\n  \n")],
  ["empty columns", lines.map((line) => `,${line.replace(",", ",,")},`).join("\n")],
  ["a separator after the data only", clean.replace(/\d$/gm, "$&,")],
  ["padded cells", clean.replaceAll(",", "  , ")],
  ["padded quotes", lines.map((line) => ` "${line.replaceAll(",", '" , "')}" `).join("\n")],
  ["a pandas index", lines.map((line, row) => `${row ? row - 1 : ""},${line}`).join("\n")],
  ["R's write.csv", lines.map((line, row) => `"${row ? `case ${row}` : ""}",${line}`).join("\n")],
  [
    "R's write.table",
    '"dose" "city" "y"\n"1" 1.5 "Zürich" 0\n"7" -0.25 "New York" 1\n"8" NA "Oslo" 1\n"9" 1234.5 "Oslo" 0',
  ],
  ...["NA", "N/A", ".", "?", "null", "NaN", "#N/A", "-"].map((gap): [string, string] => [
    gap,
    clean.replace("\n,", `\n${gap},`),
  ]),
])("%s gives the clean file's table", async (_, content) => {
  expect(await cellsOf(content)).toEqual(await cellsOf(clean));
});

describe("the first row", () => {
  test.each([
    "1.5\t2\t0\n3\t4\t1",
    "1,0,1\n0,1,1",
    "5.1,3.5,a\n4.9,3,a",
    "1,5;2,5;0\n3,5;4,5;1",
    "Run 4\t\t\n\n1.5\t2\t0\n3\t4\t1",
    "# from: here\n1.5 2 0\n3 4 1",
    "a,,\nb,2,0",
    "?,2,0\n3,4,1",
  ])("is data in %j", async (text) => {
    const table = await read(text, text.startsWith("a") ? { header: false } : {});
    expect(table).toMatchObject({ names: ["x1", "x2", "y"], rows: 2, headerless: true });
  });

  test.each([
    "0,1,2\n5,3,1\n2,2,0",
    "2019,2020,2021\n5,3,1",
    "400,450,520\n0.1,0.2,1\n0.3,0.1,0",
    "a,b\na,c\nd,b",
    "1.5,oops,0\n2.5,3,1",
  ])("is doubtful in %j", async (text) => {
    expect(await refusal(text)).toMatch(/^ambiguous-file: .*line 1.*header: true.*header: false/);
    expect((await read(text, { header: false })).rows).toBe((await read(text, { header: true })).rows + 1);
  });

  test("of data is no row of units if it has a value, even a loss in brackets", async () => {
    for (const first of ["-,Oslo", "(12),-", "NA,NA"]) expect((await read(`a,b\n${first}\n1,Lima`)).rows).toBe(2);
  });

  test("may mix words and years", async () => {
    expect((await read("id,2019,2020\n1,5,6\n2,7,8")).names).toEqual(["id", "2019", "2020"]);
  });

  test("may name one column, of numbers or of phrases", async () => {
    expect(await cellsOf("x\n1\n2")).toEqual([["x"], [1], [2]]);
    expect(await cellsOf("city\nNew York\nSan José")).toEqual([["city"], ["New York"], ["San José"]]);
  });

  test("may leave a column of data unnamed", async () => {
    expect((await read(",a,\n1,2,3\n1,4,5")).names).toEqual(["column1", "a", "column3"]);
  });

  test("of data may end in an empty outcome, which is never passed over in silence", async () => {
    const text = "1.5,1,\n2.5,0,\n";
    const withoutOutcome = [
      ["x1", "x2", "y"],
      [1.5, 1, null],
      [2.5, 0, null],
    ];
    expect(await refusal(text)).toMatch(
      /^ambiguous-file: .*trailingSeparator: true.*column 2.*trailingSeparator: false/,
    );
    expect(await cellsOf(text, { trailingSeparator: true })).toEqual(await cellsOf("1.5,1\n2.5,0"));
    expect(await cellsOf(text, { trailingSeparator: false })).toEqual(withoutOutcome);
    expect(await cellsOf(text, { types: { x1: "number" } })).toEqual(withoutOutcome);
    expect(await cellsOf("1.5,1,NA\n2.5,0,NA")).toEqual(withoutOutcome);
    expect(await cellsOf("[[1.5,1,null],[2.5,0,null]]")).toEqual(withoutOutcome);
  });

  test("of data has no outcome if the types name its last column as a predictor", async () => {
    const types = { x1: "number", x2: "text", y: "text" } as const;
    expect(await cellsOf("1.5,07\n2.5,08", { types })).toEqual([
      ["x1", "x2"],
      [1.5, "07"],
      [2.5, "08"],
    ]);
    expect((await cellsOf("1.5,07,01\n2.5,08,02", { types }))[1]).toEqual([1.5, "07", "01"]);
  });
});

test.each([
  ["", /empty/],
  ["a,b\n", /no rows/],
  ["a,b\n1,2\n\n3\n", /1 cell in line 4, but 2 in line 1/],
  ["a,b\n1,2\n3,4,5\n", /3 cells in line 3/],
  ["a,b\n7,2,3\n4,5,6\n", /3 cells in line 2/],
  ["x\n1,5\n2,5\n", /2 cells in line 2.*another separator/],
  ["T\n\na,b,a\n1,2,3", /Columns 1 and 3 are both named "a" in line 3/],
  ['a,b\n1,x\n2,"open\n3,y', /quoted cell in line 3/],
  ["g,n\na,2\nb,3\nTotal,5", /totals or averages in line 4/],
  ["```csv\na,b\n1,2\n3,4\n```", /line 5.*remove "```" if it is not data/],
  ["a,b\n1,x\0y", /NUL character.*encoding: "utf-16le"/],
  ["+1 1:0.5 7:1\n-1 2:1", /LIBSVM.*readLibsvm/],
])("%j is refused", async (text, message) => {
  expect(await refusal(text)).toMatch(message);
});

test("lines count empty lines and breaks within cells, across chunks", async () => {
  const long = "word ".repeat(40_000).trim();
  const table = await read(`a,b\n\n${'"x\ny",1\n'.repeat(20_000)}"${long}",oops\n`);
  expect([table.lines[0], table.lines[1], table.lines[20_000]]).toEqual([3, 5, 40_003]);
  expect(table.columns.a[20_000]).toBe(long);
  expect(table.info.b.problem).toContain("line 40003");
});

test("a lone text after a cell with a line break is a row, not a note", async () => {
  expect((await read('body,queue\nhi there,a\n"two\nlines",b\nlast one,')).rows).toBe(3);
});

test("text that is not Unicode needs its encoding", async () => {
  const western = Uint8Array.of(97, 10, 0x80, 0xfc);
  expect(await refusal(western)).toContain('encoding: "utf-16le"');
  expect(await refusal(Buffer.from("a,b\n1,2", "utf16le"))).toContain('encoding: "utf-16le"');
  expect(await cellsOf(western, { encoding: "windows-1252" })).toEqual([["a"], ["€ü"]]);
  expect(await cellsOf(Uint8Array.of(97, 10, 0xb1, 0xb1, 0xbe, 0xa9), { encoding: "gbk" })).toEqual([["a"], ["北京"]]);
  expect(await refusal(western, { encoding: "martian" })).toMatch(/^invalid-option/);
});

test("tabs win over spaces that happen to split every row but the header evenly", async () => {
  const lines = Array.from({ length: 30 }, (_, i) => `${i}\tlevel ${i % 3} of 5\ta,b`);
  const table = await read(["n\tgrade\tcodes", ...lines].join("\n"));
  expect(table.names).toEqual(["n", "grade", "codes"]);
});
