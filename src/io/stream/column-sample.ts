// The cells that the type of a spooled column depends on, gathered in bounded memory.
import type { Mention } from "../../core/wording.js";
import { NA, type RawCell, readBoolean } from "../cells/cell.js";
import { MOST_INTERNED } from "../cells/collectors.js";
import type { CountedSample } from "../cells/column.js";
import { traitsOf } from "../cells/numeric-column.js";
import { TYPICAL_CELLS } from "../cells/problem.js";
import { favoursNumbers, type TypeCounts, typeSign } from "../cells/type-counts.js";
import type { SpooledColumn } from "./spooled-column.js";

/** Bounds the memory for telling the cells that recur from new ones, where they are long. */
const MOST_KNOWN_CHARACTERS = 8_000_000;

/** Makes a test of whether a cell has been tested before. Like a `CellCollector`, it knows only the first ones. */
export function createRepeatTest(): (cell: RawCell) => boolean {
  const known = new Set<RawCell>();
  let characters = 0;
  return (cell) => {
    if (known.has(cell)) return true;
    characters += String(cell).length;
    if (known.size < MOST_INTERNED && characters < MOST_KNOWN_CHARACTERS) known.add(cell);
    return false;
  };
}

/** The sample of a column: its first distinct cells, and after them the first of each kind. */
export function sampleColumn(
  name: string,
  column: SpooledColumn,
  locate: (block: number, row: number) => Mention,
): CountedSample {
  const cells: RawCell[] = [];
  const origins: { block: number; code: number }[] = [];
  const counts: TypeCounts = { marginAmongCells: 0, marginAmongRows: 0, hasNumber: false, isEmpty: column.isEmpty };
  const kinds = new Set<string>();
  const isRepeat = createRepeatTest();
  for (let block = 0; block < column.blocks; block++) {
    const { cells: blockCells, codes } = column.cells(block);
    const signs = blockCells.map(typeSign);
    for (let row = 0; row < codes.length; row++) counts.marginAmongRows += signs[codes[row]];
    blockCells.forEach((cell, code) => {
      if (isRepeat(cell)) return;
      const sign = signs[code];
      counts.marginAmongCells += sign;
      counts.hasNumber ||= sign > 0;
      const kind = sign > 0 ? traitsOf(cell) : `${sign} ${cell === null} ${cell === NA} ${readBoolean(cell)}`;
      if (kinds.has(kind) && cells.length >= TYPICAL_CELLS) return;
      kinds.add(kind);
      cells.push(cell);
      origins.push({ block, code });
    });
  }
  return {
    name,
    cells,
    isMeantAsNumbers: () => favoursNumbers(counts),
    locate(index) {
      const { block, code } = origins[index];
      return locate(block, Array.from(column.cells(block).codes).indexOf(code));
    },
  };
}
