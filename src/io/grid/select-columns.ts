// Which columns of a grid belong to its table, and under which names.
import { refuse } from "../../core/error.js";
import { useOption } from "../../core/wording.js";
import type { RawCell } from "../cells/cell.js";
import { forcedType, type ReadOptions } from "../options.js";
import { checkNames } from "../table.js";
import { type Grid, isWord } from "./grid.js";
import type { Layout } from "./layout.js";

/** What the collected cells show about the columns. */
export interface ColumnContents {
  isEmpty(index: number): boolean;
  /** Whether the first column holds row numbers or row names. */
  startsWithIndex(): boolean;
}

/** A column of the table, and its index in a row of the grid. */
export interface SelectedColumn {
  name: string;
  index: number;
}

function namesOf({ names, headerless }: Layout): string[] {
  return names.map((name, index) => (headerless ? `x${index + 1}` : name || `column${index + 1}`));
}

/** For each column of the grid, whether it must be collected as text. Refuses a repeated name. */
export function forcedTextColumns(grid: Grid, layout: Layout, options: ReadOptions): boolean[] {
  const names = namesOf(layout);
  checkNames(names, grid.locate(layout.top.line));
  // Which column of a headerless file is `y` shows only at the end, so all keep their text if `y` must.
  const keepsAll = layout.headerless && forcedType(options, "y") === "text";
  return names.map((name) => keepsAll || forcedType(options, name) === "text");
}

/** The table's columns: all but the unnamed ones that are empty or hold an index. */
export function selectColumns(
  grid: Grid,
  layout: Layout,
  options: ReadOptions,
  contents: ColumnContents,
): SelectedColumn[] {
  const all = namesOf(layout).map((name, index) => ({ name, index }));
  if (!layout.headerless) {
    const isFiller = (index: number): boolean => contents.isEmpty(index) || (index === 0 && contents.startsWithIndex());
    return all.filter(({ index }) => layout.names[index] !== "" || !isFiller(index));
  }
  const selected = all.slice(0, countColumns(grid, layout, contents, options));
  // A model's types may name the last column as a predictor: the file then has no outcome.
  const last = selected.at(-1);
  if (last && (typeof options.types !== "object" || !forcedType(options, last.name))) last.name = "y";
  return selected;
}

/**
 * How many columns a file without a header has. Lines that end in a separator may have an empty outcome or a stray
 * separator, and guessing the second would make the last predictor the outcome.
 */
function countColumns(grid: Grid, { top, names }: Layout, contents: ColumnContents, options: ReadOptions): number {
  // A first cell such as NA shows that an empty column is meant as one.
  const filled = names.findLastIndex((_, index) => top.cells[index] !== "" || !contents.isEmpty(index)) + 1;
  if (options.trailingSeparator) return filled;
  // A file that is read with a model's types may well lack its outcome, and its predictors are the same either way.
  const isSettled = options.trailingSeparator === false || options.types !== undefined || !grid.separator;
  if (isSettled || filled === names.length) return names.length;
  refuse(
    "ambiguous-file",
    "The file has no header, and its last column is empty.",
    useOption("trailingSeparator", true, `if the outcome is column ${filled} and the lines only end in a separator`),
    useOption("trailingSeparator", false, "if the outcome is missing"),
  );
}

/** Whether numbers are whole and all different, as the row numbers of R and pandas are. */
export function areRowNumbers(numbers: Float64Array): boolean {
  const sorted = numbers.toSorted();
  return sorted.every((value, row) => Number.isInteger(value) && value !== sorted[row - 1]);
}

/** Whether a cell could name a row. */
export function isRowName(cell: RawCell): boolean {
  const text = String(cell ?? "");
  return /^\d+$/.test(text) || isWord(text);
}
