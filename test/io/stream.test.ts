import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FastlogitError, type FileTable, type ReadOptions, readTable } from "../../src/io/index.js";
import { pack, unpack } from "../../src/io/stream/packing.js";
import { spoolText } from "../../src/io/stream/spool-text.js";
import { lines, readOrRefuse, streamed } from "./streamed.js";

async function expectSame(content: string | Uint8Array, options: ReadOptions = {}, sizes = [7, 40]): Promise<unknown> {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  const whole = await readOrRefuse(() => readTable(bytes, options));
  expect(await readOrRefuse(() => streamed(bytes, options, sizes[0], sizes[1]))).toEqual(whole);
  return whole;
}

describe("a late cell, past the sample and in a later block", () => {
  const late = (early: (row: number) => string, last: string): string =>
    `a;b\n${lines(1500, (row) => `${early(row)};${row % 2}`)}${last};1\n`;
  const columnOf = async (content: string) => {
    const { columns, info } = (await expectSame(content, {}, [1000, 500])) as FileTable;
    return { first: columns.a[1], ...info.a };
  };

  test("settles the decimal mark, even against the one that earlier cells were read with", async () => {
    expect(await columnOf(late((row) => `1,${100 + (row % 900)}`, "0,5"))).toEqual({ first: 1.101, decimal: "," });
    const dotted = `a,b\n${lines(1500, (row) => `${row % 900 || 1}.100,1`)}"1.234,5",0\n`;
    expect(await columnOf(dotted)).toEqual({ first: 1100, decimal: "," });
  });

  test("settles the order of dates", async () => {
    const { first } = await columnOf(late((row) => `0${1 + (row % 9)}/01/${1000 + row}`, "13/01/2024"));
    expect(first).toBe(Date.UTC(1001, 0, 2) / 86_400_000);
  });

  test.each(["oops", "Inf", "9007199254740993", "5%", "1.5"])("%s is a fault, with its line", async (cell) => {
    const { problem } = await columnOf(late((row) => `${row},25`, cell));
    expect(problem).toMatch(cell === "5%" ? /"0,25" in line 2,/ : `"${cell}" in line 1502,`);
  });

  test("brings back the spelling of earlier numbers", async () => {
    const spellings = ["007", "1.50", "-0.0", "1e3", "+5", ".5", "5.", "None", "0.30000000000000004", "-12.250"];
    const content = `a,b\n${lines(600, (row) => `${row < 290 ? spellings[row % 10] : `word${row}`},1`)}`;
    const { columns } = (await expectSame(content, {}, [100, 100])) as FileTable;
    expect(columns.a.slice(0, 10)).toEqual(spellings);
  });

  test("of totals is refused", async () => {
    expect(await expectSame(`name,n\n${lines(600, () => "a,$2")}Total,$1200\n`)).toMatch(
      "totals or averages in line 602",
    );
  });

  test.each([
    ["a shuffled index is dropped", "600", ["a"]],
    ["a repeat in an unnamed column keeps it", "7", ["column1", "a"]],
  ])("%s", async (_, last, names) => {
    const table = await expectSame(`,a\n${lines(600, (row) => `${(7 * row) % 600},1`)}${last},2\n`);
    expect(table).toMatchObject({ names });
  });
});

test.each([",", " ", "\t"])(
  "quoted line breaks, padding and CRLF survive every border, between %j",
  async (between) => {
    const pad = between === "\t" ? "" : " ";
    const body = lines(300, (row) => [row, `${pad}"a  ""b"",\n  c${row % 3}\n"`, row % 2].join(between));
    const text = `Survey\n\n${["n", "note", "y"].join(between)}\n${body}`.replaceAll("\n", "\r\n");
    for (const size of [3, 4, 5, 11, 64]) expect(await expectSame(text, {}, [size, 200])).toMatchObject({ rows: 300 });
  },
);

test("characters of several bytes are decoded across borders", async () => {
  const text = `town,y\n${lines(300, (row) => `${["Zürich", "東京", "😀"][row % 3]},${row % 2}`)}\x1a`;
  for (const bytes of [Buffer.from(text), Buffer.from(`\ufeff${text}`, "utf16le")]) {
    expect(await expectSame(bytes)).toMatchObject({ rows: 300 });
  }
  const gbk = Buffer.from(`a,y\n${lines(300, () => "\xc4\xd0,1")}`, "latin1");
  expect(await expectSame(gbk, { encoding: "gbk" })).toMatchObject({ rows: 300 });
  expect(await expectSame(gbk)).toMatch("not UTF-8");
});

test("random messy files give the table or the refusal that reading them whole gives", async () => {
  const kinds = [
    ["1", "0", "-3", "007", "", "NA", "N/A", "1e3"],
    ["1.5", "1.250", "-0.0", "2", "?", "1.234"],
    ["1,5", "1,234", "12", "1.234,5", "-"],
    ["EU", "NA", "APAC", ""],
    ["1.234", "950", "12.000", "0"],
    ["a", "b c", 'say ""no""', "x\ny", "None", "", "1"],
    ["TRUE", "false", "", "1"],
    ["$5", "6", "7%", "0", "(2)", "Total"],
    ["01/02/2024", "13/02/2024", "2024-03-01", "02/13/2024", "31/12/55", "31/12/85", ""],
  ];
  const column = fc.constantFrom(...kinds).chain((kind) => fc.subarray(kind, { minLength: 1 }));
  const file = fc.record({
    columns: fc.array(column, { minLength: 1, maxLength: 4 }),
    picks: fc.array(fc.nat(), { minLength: 1, maxLength: 120, size: "max" }),
    between: fc.constantFrom(",", ";", "\t", " ", ", "),
    top: fc.constantFrom("", "A title\n\n", "# comment\n"),
    end: fc.constantFrom("", "\n", "\n\nSource: a survey\n", "\n1"),
    header: fc.constantFrom("a b c d", " b c d", ""),
    options: fc.constantFrom<ReadOptions>(
      {},
      { types: "text" },
      { types: { b: "number" } },
      { decimal: "," },
      { quotes: false },
      { formats: { a: { decimal: "," }, b: { dateOrder: "mdy" } } },
    ),
    size: fc.integer({ min: 3, max: 60 }),
  });
  const property = fc.asyncProperty(file, async ({ columns, picks, between, top, end, header, options, size }) => {
    const quoted = (cell: string): string => (/[", \n]/.test(cell) ? `"${cell}"` : cell);
    const rows = picks.map((pick) => columns.map((cells, at) => quoted(cells[(pick >> (3 * at)) % cells.length])));
    if (header) rows.unshift(header.split(" ").slice(0, columns.length));
    await expectSame(top + rows.map((cells) => cells.join(between)).join("\n") + end, options, [size, size]);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

test("a quote that never closes is refused before the rest of the file is held", async () => {
  const part = Buffer.from("1,2\n".repeat(250_000));
  function* endless(): Generator<Uint8Array> {
    yield Buffer.from(`a,b\n${"1,2\n".repeat(300)}1,"2\n`);
    for (;;) yield part;
  }
  const refusal = await spoolText(endless(), {}).catch((error: unknown) => error);
  expect(refusal).toBeInstanceOf(FastlogitError);
  expect(String(refusal)).toMatch("line 302 is over the limit");
});

test("packing keeps every bit, and short decimals take two bytes", () => {
  const value = fc.oneof(
    fc.double(),
    fc.integer().map((whole) => whole / 100),
  );
  const property = fc.property(fc.array(value), fc.nat(15), (values, decimals) => {
    expect([...unpack(pack(new Float64Array(values), decimals))]).toEqual(values);
  });
  fc.assert(property, { seed: 1 });
  expect(pack(new Float64Array([1.25, -0.07, 300, Number.NaN]), 2).digits).toBeInstanceOf(Int16Array);
});
