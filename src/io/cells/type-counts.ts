// Whether a column whose cells are not all plain numbers is still meant as numbers.
import { isEmptyOrNa, isMissingValue, type RawCell } from "./cell.js";
import { isQuantity } from "./notations.js";

/** By how many the numbers and dates of a column outnumber its texts. */
export interface TypeCounts {
  /** Counting each distinct cell once. */
  marginAmongCells: number;
  marginAmongRows: number;
  hasNumber: boolean;
  isEmpty: boolean;
}

/** A cell's part in a margin: 1 for a number or a date, -1 for a text, and 0 if it is missing. */
export function typeSign(cell: RawCell): number {
  if (isMissingValue(cell)) return 0;
  return isQuantity(cell) ? 1 : -1;
}

/** The counts of rows that are codes into `cells`. */
export function countTypes(cells: readonly RawCell[], codes: Uint32Array): TypeCounts {
  // Among very many different cells, as in a column of names or times, a spread of thousands decides as well as all.
  const step = 2 * Math.floor(cells.length / 20_000) + 1;
  const signs = Int8Array.from(cells, (cell, index) => (index % step > 0 ? 0 : typeSign(cell)));
  const hasNumber = signs.includes(1);
  return {
    marginAmongCells: signs.reduce((sum, sign) => sum + sign, 0),
    marginAmongRows: hasNumber ? codes.reduce((sum, code) => sum + signs[code], 0) : 0,
    hasNumber,
    isEmpty: cells.every(isEmptyOrNa),
  };
}

/** Numbers fill half the rows, or there are more different numbers than texts, as when most cells say "<0.5". */
export function favoursNumbers({ marginAmongCells, marginAmongRows, hasNumber, isEmpty }: TypeCounts): boolean {
  return hasNumber ? marginAmongCells > 0 || marginAmongRows >= 0 : isEmpty;
}
