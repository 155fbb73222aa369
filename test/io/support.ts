import { readFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import { FastlogitError, type FileTable, type ReadOptions, readTable } from "../../src/io/index.js";

/** A cell that every format can hold. */
export type Value = string | number | boolean | null;

/** The bytes of a file in `data/`. */
export function fixture(name: string): Uint8Array {
  return new Uint8Array(readFileSync(new URL(`data/${name}`, import.meta.url)));
}

/** Reads text or bytes as a file. */
export function read(content: string | Uint8Array, options?: ReadOptions): Promise<FileTable> {
  return readTable(typeof content === "string" ? strToU8(content) : content, options);
}

/** The names and then the rows of a file. */
export async function cellsOf(content: string | Uint8Array, options?: ReadOptions): Promise<Value[][]> {
  const table = await read(content, options);
  return [[...table.names], ...table.toRows().map((row) => table.names.map((name) => row[name]))];
}

/** The code and message with which a file is refused. */
export async function refusal(content: string | Uint8Array, options?: ReadOptions): Promise<string> {
  const outcome = await read(content, options).catch((error: unknown) => error);
  if (!(outcome instanceof FastlogitError)) throw new Error(`Expected a refusal, but got ${JSON.stringify(outcome)}`);
  return `${outcome.code}: ${outcome.message}`;
}

/** A minimal workbook. A sheet is its rows, or the XML inside `sheetData`. */
export function workbook(sheets: Record<string, Value[][] | string>): Uint8Array {
  return zipped(workbookParts(sheets));
}

/** The archive of some texts, by path. */
export function zipped(parts: Record<string, string>): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}

/** The parts of `workbook`. It links to styles and shared texts, which a test may add. */
export function workbookParts(sheets: Record<string, Value[][] | string>): Record<string, string> {
  const entries = Object.entries(sheets);
  const namespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const list = entries.map(([name], i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="rId${i}"/>`);
  const links = entries.map(
    (_, i) => `<Relationship Id="rId${i}" Type="${namespace}/worksheet" Target="worksheets/${i}.xml"/>`,
  );
  for (const type of ["styles", "sharedStrings"]) {
    links.push(`<Relationship Id="${type}" Type="${namespace}/${type}" Target="${type}.xml"/>`);
  }
  const parts = [
    ["xl/workbook.xml", `<workbook xmlns:r="${namespace}"><sheets>${list.join("")}</sheets></workbook>`],
    ["xl/_rels/workbook.xml.rels", `<Relationships>${links.join("")}</Relationships>`],
    ...entries.map(([, rows], i) => [
      `xl/worksheets/${i}.xml`,
      `<worksheet><sheetData>${typeof rows === "string" ? rows : rows.map(rowXml).join("")}</sheetData></worksheet>`,
    ]),
  ];
  return Object.fromEntries(parts);
}

function rowXml(cells: Value[], row: number): string {
  const xml = cells.map((cell, column) => {
    const start = `<c r="${String.fromCharCode(65 + column)}${row + 1}"`;
    if (typeof cell === "string") return `${start} t="inlineStr"><is><t>${cell}</t></is></c>`;
    return cell === null ? "" : `${start}${typeof cell === "boolean" ? ' t="b"' : ""}><v>${Number(cell)}</v></c>`;
  });
  return `<row r="${row + 1}">${xml.join("")}</row>`;
}

/** A big-endian SPSS file of numbers, with no compression, case count or extension records. */
export function plainSav(names: string[], rows: number[][]): Uint8Array {
  const bytes = new Uint8Array(176 + 32 * names.length + 8 + 8 * names.length * rows.length);
  const view = new DataView(bytes.buffer);
  bytes.set(strToU8("$FL2"));
  view.setInt32(64, 2);
  view.setInt32(80, -1);
  view.setFloat64(84, 100);
  let at = 176;
  for (const name of names) {
    view.setInt32(at, 2);
    bytes.set(strToU8(name.padEnd(8)), at + 24);
    at += 32;
  }
  view.setInt32(at, 999);
  for (const [index, value] of rows.flat().entries()) view.setFloat64(at + 8 + 8 * index, value);
  return bytes;
}
