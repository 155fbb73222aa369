// Whether a column whose cells are not all plain numbers is still meant as numbers.
import type { RawCell } from "./cell.js";
import { isGap, isQuantity } from "./readings.js";

/** By how many the numbers and dates of a column outnumber its texts. */
export interface Votes {
  amongCells: number;
  amongRows: number;
  hasNumber: boolean;
  isEmpty: boolean;
}

/** 1 for a number or a date, -1 for a text, and 0 for a gap. */
export function voteOf(cell: RawCell): number {
  return isGap(cell) ? 0 : isQuantity(cell) ? 1 : -1;
}

/** The votes of rows that are codes into `cells`. */
export function countVotes(cells: readonly RawCell[], codes: Uint32Array): Votes {
  // Among very many different cells, as in a column of names or times, a spread of thousands decides as well as all.
  const step = 2 * Math.floor(cells.length / 20_000) + 1;
  const votes = Int8Array.from(cells, (cell, index) => (index % step > 0 ? 0 : voteOf(cell)));
  const hasNumber = votes.includes(1);
  return {
    amongCells: votes.reduce((sum, vote) => sum + vote, 0),
    amongRows: hasNumber ? codes.reduce((sum, code) => sum + votes[code], 0) : 0,
    hasNumber,
    isEmpty: cells.every((cell) => cell === null),
  };
}

/** Numbers fill half the rows, or there are more different numbers than texts, as when most cells say "<0.5". */
export function favoursNumbers({ amongCells, amongRows, hasNumber, isEmpty }: Votes): boolean {
  return hasNumber ? amongCells > 0 || amongRows >= 0 : isEmpty;
}
