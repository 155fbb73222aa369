import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { formatCsv } from "../../src/io/index.js";
import { cellsOf, fixture, plainSav, read, refusal, type Value, workbook } from "./support.js";

const visits = `dose,count,city,grade,seen
1.5,1,Zürich,low,2024-01-31
,2,北京,high,2024-02-01
-0.25,3,,mid,
1234.5,40,None,low,1960-12-25`;

test.each([
  ".xlsx",
  ".sav",
  "-lz4.arrow",
  "-zstd.arrow",
  "-snappy.parquet",
  "-zstd.parquet",
  "-gzip.parquet",
  "-lz4.parquet",
])("visits%s equals the CSV", async (ending) => {
  const bytes = fixture(`visits${ending}`);
  expect(await cellsOf(bytes)).toEqual(await cellsOf(visits));
  expect(await cellsOf(Uint8Array.of(0, ...bytes).subarray(1))).toEqual(await cellsOf(visits));
  expect(await cellsOf(bytes, { types: "text" })).toEqual(await cellsOf(visits, { types: "text" }));
  const { info } = await read(bytes);
  expect(info.seen.unit).toBe("days since 1970-01-01");
  if (/sav|arrow/.test(ending)) expect(info.grade.order).toEqual(["low", "mid", "high"]);
  expect(await refusal(bytes.subarray(0, bytes.length - 30))).toMatch(/^invalid-file: .*damaged/);
});

test("any data set gives one result in every format", async () => {
  const number = fc.double({ min: -1e9, max: 1e9, noNaN: true }).map((value) => value + 0);
  const text = fc.constantFrom("low", "New York", 'a "b"', "x, y; z", "two\nlines", "北京");
  const row = fc.tuple(number, fc.option(fc.integer()), fc.option(text), fc.boolean());
  const names = ["a", "b", "c", "d"];
  await fc.assert(
    fc.asyncProperty(fc.array(row, { maxLength: 12 }), async (more) => {
      const rows: Value[][] = [[0.5, 7, "first", true], ...more];
      const columns = names.map((_, index) => rows.map((cells) => cells[index]));
      const byName = Object.fromEntries(names.map((name, index) => [name, columns[index]]));
      const objects = rows.map((cells) => Object.fromEntries(names.map((name, index) => [name, cells[index]])));
      const written = (cell: Value, mark: string): string =>
        typeof cell === "string" ? `"${cell.replaceAll('"', '""')}"` : String(cell ?? "NA").replace(".", mark);
      const delimited = (separator: string, mark: string): string =>
        [names, ...rows].map((cells) => cells.map((cell) => written(cell, mark)).join(separator)).join("\r\n");
      const types = ["DOUBLE", "INT32", "STRING", "BOOLEAN"] as const;
      const files = [
        [...formatCsv(names, columns)].join(""),
        ...[";", "\t", "|", "  "].flatMap((separator) => [delimited(separator, "."), delimited(separator, ",")]),
        JSON.stringify(objects, null, 2),
        JSON.stringify({ count: rows.length, data: objects }),
        JSON.stringify(byName),
        JSON.stringify([names, ...rows]),
        JSON.stringify({ columns: names, data: rows }),
        objects.map((object) => JSON.stringify(object)).join("\n"),
        workbook({ Data: [names, ...rows] }),
        tableToIPC(tableFromArrays(byName), { format: "stream" }) as Uint8Array,
        new Uint8Array(
          parquetWriteBuffer({ columnData: names.map((name, i) => ({ name, data: columns[i], type: types[i] })) }),
        ),
      ];
      for (const file of files) expect(await cellsOf(file)).toEqual([names, ...rows]);
    }),
    { seed: 2, numRuns: 40 },
  );
});

describe("SPSS", () => {
  test("labels are levels in the order of their codes, and user-missing values are missing", async () => {
    const table = await read(fixture("anes96-labelled.sav"));
    expect(table.info.schooling.order).toEqual(["School", "College", "Degree"]);
    expect(table.info.vote.order).toEqual(["克林顿", "多尔"]);
    expect(table.columns.selfLR).toBeInstanceOf(Float64Array);
    const complete = table.filter((row) =>
      ["party_leaning", "schooling", "age", "selfLR"].every((name) => row[name] !== null),
    );
    expect([table.rows, complete.rows]).toEqual([400, 366]);
    expect((await read(fixture("anes96-labelled.zsav"))).toRows()).toEqual(table.toRows());
  });

  test("long names and texts, shared labels, partial labels and times", async () => {
    expect(await cellsOf(fixture("texts.sav"))).toEqual([
      ["a_rather_long_name", "clinic", "twice", "partly", "wait"],
      [`${"é".repeat(300)}end`, "North", "Agree (1)", 1, 90],
      ["short", "South", "Agree (2)", 2, 3600],
      ["x", null, "NA", 7, 1],
    ]);
  });

  test("types choose between codes and labels", async () => {
    const { columns } = await read(fixture("texts.sav"), { types: { twice: "number", partly: "text" } });
    expect([[...columns.twice], columns.partly]).toEqual([
      [1, 2, 3],
      ["Never", "2", "Always"],
    ]);
  });

  test("variable labels, and the value labels of codes that are not user-missing", async () => {
    const { info, columns } = (await read(fixture("labels.sav"))).filter(() => true);
    expect(columns.pain).toEqual(["None", "Some (2)", null, "Some (3)"]);
    expect(info.pain.label).toBe("How much does it hurt?");
    expect(info.pain.valueLabels.map(({ code, label }) => `${code}=${label}`)).toEqual([
      "1=None",
      "2=Some (2)",
      "3=Some (3)",
      "4=Much",
    ]);
    expect(info.kg).toEqual({ label: "Weight (kg)", valueLabels: [{ code: 999, label: "Unknown" }] });
    expect(info.site.valueLabels[0]).toEqual({ code: "n", label: "North" });
  });

  test("the weight variable is named, in a copy too, and is a number though it has labels", async () => {
    expect((await read(fixture("weighted.sav"))).filter((row) => row.x === 1).weights).toBe("n");
    const bytes = Buffer.from(fixture("labels.sav"));
    expect(await read(bytes)).not.toHaveProperty("weights");
    bytes.writeInt32LE(4, 76);
    expect(await read(bytes)).toMatchObject({ weights: "n", columns: { n: Float64Array.of(2, 1, 3, 1) } });
  });

  test("NA is a value of a text variable", async () => {
    expect((await read(fixture("text-na.sav"))).columns.region).toEqual(["NA", "EU", "NA", "AS"]);
  });

  test("half a character at the end of a text is dropped, if the file declares its encoding", async () => {
    const bytes = Buffer.from(fixture("cut-character.sav"));
    expect((await read(bytes)).columns.note[0]).toBe("满意");
    // The code page 65001 is UTF-8.
    bytes.writeInt32LE(0, bytes.indexOf(Buffer.of(0xe9, 0xfd, 0, 0)));
    expect(await refusal(bytes)).toContain("not UTF-8");
  });

  test("a big-endian file with no case count", async () => {
    const bytes = plainSav(
      ["A", "B"],
      [
        [1.5, -Number.MAX_VALUE],
        [2, 3],
      ],
    );
    expect(await cellsOf(bytes)).toEqual([
      ["A", "B"],
      [1.5, null],
      [2, 3],
    ]);
    expect(await refusal(bytes.subarray(0, -8))).toContain("before its last case");
  });
});

describe("Excel", () => {
  const table = [
    ["a", "b"],
    [1, "2"],
  ];

  test("finds the table among titles, margins and sheets of notes", async () => {
    const bytes = workbook({
      Notes: [["Read me"], ["first"]],
      Data: [["Title"], [], ...table.map((row) => [null, ...row]), [null, 3, "x"]],
    });
    const { names, lines, info } = await read(bytes);
    expect([names, [...lines]]).toEqual([
      ["a", "b"],
      [4, 5],
    ]);
    expect(info.b.problem).toContain('"x" in row 5');
  });

  test("needs the sheet named when several hold tables", async () => {
    const bytes = workbook({
      One: table,
      Two: [
        ["c", "d"],
        [3, 4],
      ],
    });
    expect(await refusal(bytes)).toMatch(/^ambiguous-file: .*"One", "Two".*with sheet/);
    for (const sheet of ["Two", "two", 2, "2"]) expect((await read(bytes, { sheet })).names).toEqual(["c", "d"]);
    expect(await refusal(bytes, { sheet: "Three" })).toContain('one of "One", "Two"');
    await expect(read(bytes)).rejects.toMatchObject({ sheets: ["One", "Two"] });
  });
});

describe("JSON", () => {
  test("takes absent keys, nesting, Python's NaN and long whole numbers", async () => {
    const text = '{"id": 9007199254740993, "y": NaN}\n\n{"id": 2, "a": {"b": "x: NaN, 1"}, "y": 1}';
    expect(await cellsOf(text)).toEqual([
      ["id", "a.b", "y"],
      ["9007199254740993", null, null],
      ["2", "x: NaN, 1", 1],
    ]);
    expect((await read(text)).info.id.problem).toContain("line 1");
  });

  test("takes the forms that pandas writes", async () => {
    for (const text of ['{"a":{"0":1,"1":3},"b":{"0":2,"1":4}}', '{"0":{"a":1,"b":2},"1":{"a":3,"b":4}}']) {
      expect(await cellsOf(text)).toEqual([
        ["a", "b"],
        [1, 2],
        [3, 4],
      ]);
    }
  });

  test.each([
    ['{"a":1}\n{"a":', /Line 2 is not valid JSON/],
    ['// note\n[{"a":1}]', /not valid JSON/],
    ['{"a":[1,2],"b":[1]}', /"a" has 2 values, but "b" has 1/],
    ['[{"a":1},2]', /no object in row 2/],
    ["[]", /no rows/],
  ])("refuses %j", async (text, message) => {
    expect(await refusal(text)).toMatch(message);
  });

  test("tells rows by label from columns, whatever the labels", async () => {
    const rows = { ann: { a: 1, b: 2 }, bob: { a: 3, b: 4 }, eve: { a: 5, b: 6 } };
    const columns = { a: { ann: 1, bob: 3, eve: 5 }, b: { ann: 2, bob: 4, eve: 6 } };
    for (const form of [rows, columns])
      expect(await cellsOf(JSON.stringify(form))).toEqual(await cellsOf("a,b\n1,2\n3,4\n5,6"));
    // With fewer rows than columns, the cells' types or a model's columns decide.
    expect((await read('{"ann":{"age":1,"town":"Oslo","y":0}}')).names).toEqual(["age", "town", "y"]);
    expect((await read('{"age":{"ann":1},"town":{"ann":"Oslo"},"y":{"ann":0}}')).names).toEqual(["age", "town", "y"]);
    expect((await read('{"ann":{"a":1,"b":2}}', { types: { a: "number" } })).names).toEqual(["a", "b"]);
  });

  test("leaves out the row numbers of pandas' table form", async () => {
    const schema = { fields: [], primaryKey: ["index"], pandas_version: "1.4.0" };
    expect(await cellsOf(JSON.stringify({ schema, data: [{ index: 0, a: 5 }] }))).toEqual([["a"], [5]]);
  });

  test("refuses rows that each have a key of their own, but takes ordinary absent keys", async () => {
    const rows = (keys: number) => Array.from({ length: 10_000 }, (_, row) => ({ [`k${row % keys}`]: 1 }));
    expect(await refusal(JSON.stringify(rows(10_000)))).toMatch(/^limit: .*10000 different keys/);
    expect(await refusal(JSON.stringify({ ...rows(10_000) }))).toMatch(/^limit: .*10000 different keys/);
    expect((await read(JSON.stringify(rows(50)))).names).toHaveLength(50);
  });

  test("is not confused with names in brackets", async () => {
    expect((await read("[mg],[ml]\n1,2")).names).toEqual(["[mg]", "[ml]"]);
  });
});

test("what is not read says how to save it", async () => {
  expect(await refusal(fixture("visits-brotli.parquet"))).toContain("BROTLI");
  expect(await refusal(Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0, 0))).toContain(".xlsx");
});

test.each([
  ["Stata", "<stata_dta><header><release>118"],
  ["Stata", "r\x02\x01\0\x02\0\x3c\0\0\0"],
  ["SAS data set", `${"\0".repeat(12)}\xc2\xea\x81\x60\xb3\x14\x11\xcf`],
  ["SAS transport", "HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!000000"],
  ["Feather 1", "FEA1\0\0\0\0"],
  ["R data", "RDX3\nX\n\0\0\0\x03"],
  ["HTML", "<html><body><table>"],
  ["Zstandard", "\x28\xb5\x2f\xfd\0"],
])("%s is refused under its own name", async (name, head) => {
  expect(await refusal(Buffer.from(head, "latin1"))).toMatch(new RegExp(`^invalid-file: The file is .*${name}`));
});

test.each(["FEA1,y", "PAR1,y", "<5,y", "X\n1"])("a header such as %j is no signature", async (header) => {
  expect((await read(`${header}\n${header.includes(",") ? "1,0" : "2"}`)).names[0]).toBe(header.split(/[,\n]/)[0]);
});

test("a JSON column of arrays is not taken for the rows", async () => {
  const columns = '"x": [[1, 2], [3, 4], [5, 6]], "y": [0, 1, 0]';
  expect(await read(`{${columns}}`)).toMatchObject({ names: ["x", "y"], rows: 3, info: { x: { holdsLists: true } } });
  expect(await refusal(`{${columns}, "version": 2}`)).toMatch(/^invalid-file: .*"x".*"y".*"version"/);
  expect(await cellsOf('{"rows": [["a"], [1]], "notes": ["new"]}')).toEqual([["a"], [1]]);
});

test("a list with a value for each row object is not dropped", async () => {
  const rows = '"data": [{"a": 1, "b": 2}, {"a": 3, "b": 4}]';
  expect(await refusal(`{${rows}, "target": [0, 1]}`)).toMatch(/^invalid-file: .*"target".*"data"/);
  for (const other of ['"columns": ["a", "b"]', '"errors": []', '"links": ["next"]'])
    expect(await read(`{${rows}, ${other}}`)).toMatchObject({ names: ["a", "b"], rows: 2 });
});
