// Reads the table in one sheet of an Excel workbook.
import { option, phrase, quote, quoteList } from "../../core/wording.js";
import { arrayGrid, type GridRow, isBlank } from "../grid/grid.js";
import { readGrid } from "../grid/read-grid.js";
import type { ReadOptions } from "../options.js";
import { SheetError } from "../refusals.js";
import type { FileTable } from "../table.js";
import { Archive } from "./archive.js";
import { readSheet } from "./sheet.js";
import { readWorkbook, type SheetEntry } from "./workbook.js";

type ReadRows = (sheet: SheetEntry) => GridRow[];

/** Reads the sheet that the options name, or else the one that holds a table. */
export function readXlsx(bytes: Uint8Array, options: ReadOptions): FileTable {
  const archive = new Archive(bytes);
  const workbook = readWorkbook(archive);
  let totalArea = 0;
  const readRows: ReadRows = ({ path }) => {
    const { rows, area } = readSheet(archive.read(path), workbook, totalArea);
    totalArea += area;
    return rows;
  };
  const { sheets } = workbook;
  const rows = options.sheet === undefined ? findTable(sheets, readRows) : readRows(findSheet(sheets, options.sheet));
  return readGrid(arrayGrid(rows, { locate: (row) => ({ row }) }), options);
}

function findSheet(sheets: readonly SheetEntry[], wanted: string | number): SheetEntry {
  const named = sheets.find(({ name }) => typeof wanted === "string" && name.toLowerCase() === wanted.toLowerCase());
  const found = named ?? sheets[Number(wanted) - 1];
  if (found) return found;
  const names = sheets.map(({ name }) => name);
  const remedy = phrase`give ${option("sheet")} one of ${quoteList(names)}`;
  throw new SheetError("invalid-option", `There is no sheet ${quote(wanted)}.`, names, [remedy]);
}

/** The rows of the only sheet with data. Hidden sheets mostly hold the lists of menus, so they come last. */
function findTable(sheets: readonly SheetEntry[], readRows: ReadRows): GridRow[] {
  let lastResort: GridRow[] | undefined;
  for (const isHidden of [false, true]) {
    const group = sheets.filter((sheet) => sheet.isHidden === isHidden);
    const filled = group
      .map((sheet) => ({ name: sheet.name, rows: readRows(sheet) }))
      .filter(({ rows }) => rows.length > 0);
    // A sheet of notes has one cell in a row, and gives way to a sheet with a table.
    const tables = filled.filter(({ rows }) => rows.filter(hasSeveralValues).length > 1);
    const candidates = tables.length > 0 ? tables : filled.filter(({ rows }) => rows.length > 1);
    if (candidates.length === 1) return candidates[0].rows;
    if (candidates.length > 1) {
      const names = candidates.map(({ name }) => name);
      const remedy = phrase`choose one with ${option("sheet")}`;
      throw new SheetError("ambiguous-file", `The sheets ${quoteList(names)} all hold data.`, names, [remedy]);
    }
    lastResort ??= filled[0]?.rows;
  }
  return lastResort ?? [];
}

function hasSeveralValues({ cells }: GridRow): boolean {
  return cells.filter((cell) => !isBlank(cell)).length > 1;
}
