import { unzipSync, zipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { type ErrorCode, FastlogitError } from "../core/error.js";
import { quote, quoteList } from "../core/wording.js";
import type { RawCell } from "./cells/cell.js";
import { arrayGrid, isBlank } from "./grid/grid.js";
import { readGrid } from "./grid/read-grid.js";
import { checkLimit } from "./limits.js";
import type { ReadOptions } from "./options.js";
import { SheetError } from "./refusals.js";
import type { FileTable } from "./table.js";

interface Sheet {
  sheet: string;
  data: RawCell[][];
}

/** Reads one sheet of an Excel workbook. */
export async function readXlsx(bytes: Uint8Array, options: ReadOptions): Promise<FileTable> {
  const parts = unpack(bytes);
  checkSheets(Object.values(parts));
  // Given packed parts, the library would unpack them without a limit, and in workers, which edge runtimes lack.
  const stored = zipSync(parts, { level: 0 });
  const sheets = (await readWorkbook(stored.buffer as ArrayBuffer, { parseNumber })) as Sheet[];
  const { data } = chooseSheet(sheets, options.sheet);
  const margin = data[0]?.findIndex((_, column) => data.some((row) => !isBlank(row[column]))) ?? 0;
  return readGrid(
    arrayGrid(
      data.map((row, k) => ({ cells: row.slice(Math.max(0, margin)), line: k + 1 })),
      { locate: (row) => ({ row }) },
    ),
    options,
  );
}

/** Whole numbers that a double might round stay text, to be judged like those of any other format. */
function parseNumber(text: string): number | string {
  const value = Number(text);
  return Number.isNaN(value) || /^-?\d{16,}$/.test(text) ? text : value;
}

function unpack(bytes: Uint8Array): Record<string, Uint8Array> {
  let packed = 0;
  let unpacked = 0;
  const isWanted = ({ name }: { name: string }): boolean =>
    /^xl\/(?!pivot|chart|draw|calcChain).*\.xml(?:\.rels)?$/.test(name);
  // The first call only lists the parts. The second never writes past the size that each one states.
  unzipSync(bytes, {
    filter(part) {
      packed += part.size;
      if (packed > bytes.length) throw new Error("its parts overlap");
      if (isWanted(part)) unpacked += part.originalSize;
      checkLimit("bytes of text", unpacked);
      return false;
    },
  });
  const parts = unzipSync(bytes, { filter: isWanted });
  if (parts["xl/workbook.xml"]) return parts;
  const message = "The file is a zip archive but no .xlsx workbook. Unpack it, or save it as .xlsx or CSV.";
  throw new FastlogitError("invalid-file", message);
}

/** The library fills the rectangle up to the farthest cell of each sheet, so one far cell could exhaust memory. */
function checkSheets(parts: Uint8Array[]): void {
  let cells = 0;
  for (const part of parts) {
    const xml = new TextDecoder().decode(part);
    if (!/<(?:\w+:)?sheetData\b/.test(xml)) continue;
    if (!/<\/(?:\w+:)?\w*sheet>/.test(xml.slice(-1000))) throw new Error("a sheet has no end");
    let [lastRow, rows, columns] = [0, 0, 0];
    for (const [, tag, address, end] of xml.matchAll(
      /<(?:\w+:)?(c|row)\s(?=[^<>]*?\br\s*=\s*["']([^"'<>]*))[^<>]*?(\/?)>/g,
    )) {
      const [, letters, digits] = /^([A-Z]{0,3})(\d{1,7})$/.exec(address) ?? [];
      if (digits === undefined) throw new Error(`a cell is at ${quote(address)}`);
      lastRow = Math.max(lastRow, +digits);
      // Cells that are only formatted take no room.
      if (tag === "row" || end) continue;
      rows = Math.max(rows, +digits);
      columns = Math.max(
        columns,
        [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0),
      );
    }
    // An empty row is an array, which costs about as much as four cells.
    cells += 4 * lastRow + rows * columns;
    checkLimit("cells in a workbook", cells);
  }
}

function chooseSheet(sheets: Sheet[], wanted: string | number | undefined): Sheet {
  const list = (some: Sheet[]): string => quoteList(some.map(({ sheet }) => sheet));
  const refusal = (code: ErrorCode, message: string, choices: Sheet[]): SheetError =>
    new SheetError(
      code,
      message,
      choices.map(({ sheet }) => sheet),
    );
  if (wanted !== undefined) {
    const named = sheets.find(
      ({ sheet }) => typeof wanted === "string" && sheet.toLowerCase() === wanted.toLowerCase(),
    );
    const found = named ?? sheets[Number(wanted) - 1];
    if (found) return found;
    throw refusal("invalid-option", `There is no sheet ${quote(wanted)}. Give --sheet one of ${list(sheets)}.`, sheets);
  }
  const withRows = (width: number): Sheet[] =>
    sheets.filter(({ data }) => data.filter((row) => row.filter((cell) => !isBlank(cell)).length >= width).length > 1);
  // A sheet of notes has one cell in a row, and gives way to a sheet with a table.
  const tables = withRows(2);
  const candidates = tables.length > 0 ? tables : withRows(1);
  if (candidates.length <= 1) return candidates[0] ?? sheets[0];
  throw refusal("ambiguous-file", `The sheets ${list(candidates)} all hold data. Choose one with --sheet.`, candidates);
}
