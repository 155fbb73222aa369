// What is judged from a whole column, gathered from a spooled one in bounded memory.
import { type RawCell, readBoolean } from "../cells/cell.js";
import { MOST_INTERNED } from "../cells/collectors.js";
import type { Evidence } from "../cells/column.js";
import { TELLING_CELLS, traitsOf } from "../cells/numeric-column.js";
import { favoursNumbers, type Votes, voteOf } from "../cells/votes.js";
import { areRowNumbers, isRowName } from "../grid/read-grid.js";
import type { SpooledColumn } from "./spooled-column.js";

/** Bounds the memory for telling the cells that recur from new ones, where they are long. */
const MOST_KNOWN_CHARACTERS = 8_000_000;
/** How many row numbers are compared at once. */
const MOST_SORTED = 4_000_000;

/** Makes a test of whether a cell has been tested before. Like a `CellCollector`, it knows only the first ones. */
function createRepeatTest(): (cell: RawCell) => boolean {
  const known = new Set<RawCell>();
  let characters = 0;
  return (cell) => {
    if (known.has(cell)) return true;
    characters += String(cell).length;
    if (known.size < MOST_INTERNED && characters < MOST_KNOWN_CHARACTERS) known.add(cell);
    return false;
  };
}

/** The evidence for a column's type: its first cells, and after them the first of each kind. */
export function gatherEvidence(column: SpooledColumn, locate: (block: number, row: number) => string): Evidence {
  const cells: RawCell[] = [];
  const places: [block: number, code: number][] = [];
  const votes: Votes = { amongCells: 0, amongRows: 0, hasNumber: false, isEmpty: column.isEmpty };
  const kinds = new Set<string>();
  const isRepeat = createRepeatTest();
  for (let block = 0; block < column.blocks; block++) {
    const { cells: own, codes } = column.cells(block);
    const ownVotes = own.map(voteOf);
    for (let row = 0; row < codes.length; row++) votes.amongRows += ownVotes[codes[row]];
    own.forEach((cell, code) => {
      if (isRepeat(cell)) return;
      const vote = ownVotes[code];
      votes.amongCells += vote;
      votes.hasNumber ||= vote > 0;
      const kind = vote > 0 ? traitsOf(cell) : `${vote} ${cell === null} ${readBoolean(cell)}`;
      if (kinds.has(kind) && cells.length >= TELLING_CELLS) return;
      kinds.add(kind);
      cells.push(cell);
      places.push([block, code]);
    });
  }
  return {
    cells,
    isMeantAsNumbers: () => favoursNumbers(votes),
    locate(index) {
      const [block, code] = places[index];
      return locate(block, Array.from(column.cells(block).codes).indexOf(code));
    },
  };
}

/** Whether a column holds row numbers or row names. */
export function isIndex(column: SpooledColumn, rows: number): boolean {
  const blocks = Array.from({ length: column.blocks }, (_, block) => block);
  if (!column.isPlain) {
    const isRepeat = createRepeatTest();
    return blocks.every((block) => {
      const { cells, codes } = column.cells(block);
      return cells.length === codes.length && cells.every((cell) => isRowName(cell) && !isRepeat(cell));
    });
  }
  let last = Number.NEGATIVE_INFINITY;
  let rises = true;
  for (const block of blocks) {
    const numbers = column.numbers(block);
    if (!areRowNumbers(numbers)) return false;
    for (const value of numbers) {
      rises &&= value > last;
      last = value;
    }
  }
  if (rises) return true;
  // Equal numbers fall in the same share. Multiples of the golden ratio spread any regular run evenly (Knuth, 6.4).
  const shares = Math.ceil(rows / MOST_SORTED);
  const shareOf = (value: number): number => Math.floor(((Math.abs(value % 1_000_003) * 0.6180339887) % 1) * shares);
  for (let share = 0; share < shares; share++) {
    const members = blocks.flatMap((block) =>
      Array.from(column.numbers(block).filter((value) => shareOf(value) === share)),
    );
    if (!areRowNumbers(new Float64Array(members))) return false;
  }
  return true;
}
