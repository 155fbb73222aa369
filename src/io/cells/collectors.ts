import { GrowingArray } from "../growing-array.js";
import { isMissing, isMissingNumber, type RawCell } from "./cell.js";
import { type DecimalMark, readPlainNumber } from "./numbers.js";

/** Past this many different cells a column is no factor, and looking each one up costs more than it saves. */
export const MOST_INTERNED = 65_536;

/** Collects a column of plain numbers without keeping their text. */
export class NumberCollector {
  readonly numbers = new GrowingArray(Float64Array);
  private readonly mark: DecimalMark | undefined;
  private hasNumber = false;

  constructor(mark: DecimalMark | undefined) {
    this.mark = mark;
  }

  /** False if the cell is neither a plain number nor missing; the column then needs a `CellCollector`. */
  add(cell: RawCell): boolean {
    let value = Number.NaN;
    if (typeof cell === "string") {
      const text = cell.trim();
      if (text !== "") value = readPlainNumber(text, this.mark);
      if (Number.isNaN(value) && !(this.hasNumber ? isMissingNumber(text) : isMissing(text))) return false;
    } else if (typeof cell === "number" && Math.abs(cell) !== Number.POSITIVE_INFINITY) value = cell;
    else if (cell !== null) return false;
    this.hasNumber ||= !Number.isNaN(value);
    this.numbers.push(value);
    return true;
  }
}

/** Collects any column as codes into a list of its cells, so that a repeated cell is stored and judged once. */
export class CellCollector {
  /** Trimmed, with `null` for what is missing everywhere, in order of first appearance. A cell may recur. */
  readonly cells: RawCell[] = [];
  readonly codes = new GrowingArray(Uint32Array);
  private readonly known = new Map<RawCell, number>();

  add(cell: RawCell): true {
    let code = this.known.get(cell);
    if (code === undefined) {
      code = this.cells.length;
      if (code < MOST_INTERNED) this.known.set(cell, code);
      const trimmed = typeof cell === "string" ? cell.trim() : cell;
      this.cells.push((typeof trimmed === "string" ? isMissing(trimmed) : Number.isNaN(trimmed)) ? null : trimmed);
    }
    this.codes.push(code);
    return true;
  }
}

/** A column, with each code replaced by its entry in `values`. */
export function expand<T>(codes: ArrayLike<number>, values: readonly T[]): T[] {
  const column = new Array<T>(codes.length);
  for (let row = 0; row < codes.length; row++) column[row] = values[codes[row]];
  return column;
}

/** Either way to collect a column. */
export type Collector = NumberCollector | CellCollector;
