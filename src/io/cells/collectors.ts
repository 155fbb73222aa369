// The two ways to hold a column's cells until its type is known.
import type { DecimalMark } from "../../core/table.js";
import { GrowingArray } from "../growing-array.js";
import { isEmptyOrNa, isMissingValue, type RawCell } from "./cell.js";
import { readPlainNumber, readsTwoWays } from "./numbers.js";

/** Past this many different cells a column is no factor, and looking each one up costs more than it saves. */
export const MOST_INTERNED = 65_536;

/** Collects a column of plain numbers without keeping their text, but for the examples that tell its decimal mark. */
export class NumberCollector {
  readonly numbers = new GrowingArray(Float64Array);
  /** The decimal mark that the cells are read with. */
  readonly mark: DecimalMark | undefined;
  /** Whether some cell, such as `0.25`, has the mark and is no number under the other one. */
  confirmsMark = false;
  /** Until the mark is confirmed: the first cell that reads two ways, such as `1.234`. */
  ambiguousExample: string | undefined;
  /** Until the mark is confirmed: the first whole number other than 0 that has no mark. */
  wholeExample: string | undefined;
  private hasNumber = false;

  constructor(mark: DecimalMark | undefined) {
    this.mark = mark;
  }

  /** False if the cell is neither a plain number nor missing; the column then needs a `CellCollector`. */
  add(cell: RawCell): boolean {
    let value = Number.NaN;
    if (typeof cell === "string") {
      const text = cell.trim();
      if (text !== "") value = this.confirmsMark ? readPlainNumber(text, this.mark) : this.readUnconfirmed(text);
      if (Number.isNaN(value) && !(this.hasNumber ? isMissingValue(text) : isEmptyOrNa(text))) return false;
    } else if (typeof cell === "number" && Math.abs(cell) !== Number.POSITIVE_INFINITY) {
      value = cell;
    } else if (cell !== null) {
      return false;
    }
    this.hasNumber ||= !Number.isNaN(value);
    this.numbers.push(value);
    return true;
  }

  /** Reads a plain number, and notes what it shows of the mark. A column of whole numbers is still parsed only once. */
  private readUnconfirmed(text: string): number {
    if (readsTwoWays(text, this.mark)) {
      this.ambiguousExample ??= text;
      return readPlainNumber(text, this.mark);
    }
    const withoutMark = readPlainNumber(text, undefined);
    if (!Number.isNaN(withoutMark)) {
      if (this.wholeExample === undefined && isNonzeroWhole(withoutMark)) this.wholeExample = text;
      return withoutMark;
    }
    const withMark = readPlainNumber(text, this.mark);
    this.confirmsMark = !Number.isNaN(withMark);
    return withMark;
  }
}

/** Whether a number is whole and not 0. */
export function isNonzeroWhole(value: number): boolean {
  return Number.isInteger(value) && value !== 0;
}

/** Collects any column as codes into a list of its cells, so that a repeated cell is stored and parsed once. */
export class CellCollector {
  /** Trimmed, with `null` for an empty cell, in order of first appearance. A cell may recur. */
  readonly cells: RawCell[] = [];
  readonly codes = new GrowingArray(Uint32Array);
  private readonly known = new Map<RawCell, number>();

  add(cell: RawCell): true {
    let code = this.known.get(cell);
    if (code === undefined) {
      code = this.cells.length;
      if (code < MOST_INTERNED) this.known.set(cell, code);
      const trimmed = typeof cell === "string" ? cell.trim() : cell;
      this.cells.push(trimmed === "" || Number.isNaN(trimmed) ? null : trimmed);
    }
    this.codes.push(code);
    return true;
  }
}

/** Either way to collect a column. */
export type Collector = NumberCollector | CellCollector;
