// Reads the cells of one worksheet.
import { quote } from "../../core/wording.js";
import { type RawCell, UncalculatedFormula } from "../cells/cell.js";
import { type GridRow, isBlank } from "../grid/grid.js";
import { checkLimit } from "../limits.js";
import { cellValue } from "./cell-value.js";
import { RichText } from "./strings.js";
import type { Workbook } from "./workbook.js";
import { type GetAttributes, walkXml, type XmlVisitor } from "./xml.js";

/** The rows of a sheet that are not empty, all of one length. Empty columns at the left are left out. */
export interface SheetCells {
  rows: GridRow[];
  /** The cells from A1 to the farthest value. */
  area: number;
}

/** A `c` element, while its children are read. */
interface OpenCell {
  type: string;
  style: number;
  stored: string;
  formula: string | undefined;
}

/** A formula whose stored result is 0. */
interface ZeroResult {
  cells: RawCell[];
  column: number;
  formula: string;
}

/** Reads a sheet. `areaBefore` is that of the sheets which are in memory already, and counts towards the limit. */
export function readSheet(part: Uint8Array, workbook: Workbook, areaBefore: number): SheetCells {
  const reader = new SheetReader(workbook, areaBefore);
  walkXml(part, reader);
  return reader.finish();
}

class SheetReader implements XmlVisitor {
  private readonly workbook: Workbook;
  private readonly areaBefore: number;
  private readonly rows: GridRow[] = [];
  private readonly inlineText = new RichText();
  private cell: OpenCell | undefined;
  /** The current row from 1, and the current column from 0. A row or cell without an address follows the last. */
  private line = 0;
  private column = -1;
  /** The columns from `firstColumn` up to `width` have values. */
  private firstColumn = Number.POSITIVE_INFINITY;
  private width = 0;
  private readonly zeroResults: ZeroResult[] = [];
  /** The columns in which some formula has a result other than 0. */
  private readonly calculatedColumns = new Set<number>();

  constructor(workbook: Workbook, areaBefore: number) {
    this.workbook = workbook;
    this.areaBefore = areaBefore;
  }

  open(name: string, getAttributes: GetAttributes): void {
    if (this.cell) {
      this.inlineText.open(name);
    } else if (name === "row") {
      const { r: address } = getAttributes();
      this.line = address === undefined ? this.line + 1 : rowNumber(address);
      this.column = -1;
    } else if (name === "c") {
      const { r: address, t: type = "n", s: style = "0" } = getAttributes();
      this.column = address === undefined ? this.column + 1 : columnIndex(address);
      this.cell = { type, style: Number(style), stored: "", formula: undefined };
    }
  }

  close(name: string, text: string): void {
    const { cell } = this;
    if (!cell) return;
    if (name === "v") cell.stored = text;
    else if (name === "f") cell.formula = text;
    else if (name === "c") this.endCell(cell);
    else this.inlineText.close(name, text);
  }

  finish(): SheetCells {
    // XlsxWriter calculates nothing, and stores 0 as the result of each formula.
    for (const { cells, column, formula } of this.zeroResults) {
      if (!this.calculatedColumns.has(column)) cells[column] = new UncalculatedFormula(formula);
    }
    for (const { cells } of this.rows) {
      while (cells.length < this.width) cells.push(null);
      cells.splice(0, this.firstColumn);
    }
    return { rows: this.rows, area: (this.rows.at(-1)?.line ?? 0) * this.width };
  }

  private endCell({ type, style, stored, formula }: OpenCell): void {
    this.cell = undefined;
    // A formula whose result is the empty text has the type `str`.
    if (formula !== undefined && stored === "" && type === "n") {
      this.store(new UncalculatedFormula(formula));
      return;
    }
    const value = this.inlineText.take() || cellValue(stored, type, style, this.workbook);
    if (isBlank(value)) return;
    const cells = this.store(value);
    if (formula === undefined || !this.workbook.needsCalculation) return;
    if (type === "n" && stored === "0") this.zeroResults.push({ cells, column: this.column, formula });
    else this.calculatedColumns.add(this.column);
  }

  /** Puts a value at the current address, and returns the cells of its row. */
  private store(value: RawCell): RawCell[] {
    const { line, column } = this;
    this.firstColumn = Math.min(this.firstColumn, column);
    this.width = Math.max(this.width, column + 1);
    checkLimit("cells in a workbook", this.areaBefore + line * this.width);
    let row = this.rows.at(-1);
    if (line < (row?.line ?? 1)) throw new Error("the rows of a sheet are out of order");
    if (row?.line !== line) {
      row = { cells: [], line };
      this.rows.push(row);
    }
    while (row.cells.length < column) row.cells.push(null);
    row.cells[column] = value;
    return row.cells;
  }
}

function rowNumber(address: string): number {
  if (!/^\d{1,7}$/.test(address)) throw new Error(`a row is at ${quote(address)}`);
  return Number(address);
}

/** The column of an address such as AB12, from 0. */
function columnIndex(address: string): number {
  const letters = /^([A-Z]{1,3})\d{1,7}$/.exec(address)?.[1];
  if (!letters) throw new Error(`a cell is at ${quote(address)}`);
  let number = 0;
  for (const letter of letters) number = 26 * number + (letter.charCodeAt(0) - "A".charCodeAt(0) + 1);
  return number - 1;
}
