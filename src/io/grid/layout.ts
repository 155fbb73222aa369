import { type DecimalMark, shownMark } from "../cells/numbers.js";
import { checkLimit } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { noRows } from "../refusals.js";
import { commonest, type Grid, isWord, type SampleRow, sampleRows } from "./grid.js";
import { isHeader } from "./header.js";

/** Where the table is within a grid. */
export interface Layout {
  /** The header, or else the first row of data. */
  top: SampleRow;
  headerless: boolean;
  /** One for each column; empty where the file gives none. */
  names: string[];
  /** The decimal mark that the file uses, where that is known. */
  mark: DecimalMark | undefined;
}

const mostTitles = 50;

/** Finds the table under any titles, and its header, from the first rows. */
export function findLayout(grid: Grid, options: ReadOptions): Layout {
  const sample = sampleRows(grid, 200);
  if (sample.length === 0) throw noRows();
  for (const { cells } of sample) checkLimit("columns", cells.length);
  const [top, ...rest] = sample.slice(countTitles(sample, options));
  const below = rest.map(({ cells }) => cells);
  const shifted = options.header !== false && lacksIndexName(grid, top, rest);
  const headerless = !(options.header ?? (shifted || isHeader(top, below, grid.place)));
  const names = headerless ? top.cells.map(() => "") : [...(shifted ? [""] : []), ...top.cells];
  // NumPy writes its header as a comment.
  names[0] = names[0].replace(/^# (?=[a-z_]\w*$)/i, (comment) => (/^# of/i.test(names[0]) ? comment : ""));
  // Semicolons go with decimal commas, so there a point may well group thousands.
  const usual = grid.separator === ";" ? undefined : ".";
  const mark = options.decimal ?? shownMark([headerless ? top.cells : [], ...below].flat()) ?? usual;
  return { top, headerless, names, mark };
}

function filled(cells: readonly string[]): string[] {
  return cells.filter((cell) => cell !== "");
}

function countTitles(sample: readonly SampleRow[], options: ReadOptions): number {
  const body = sample.slice(sample.length >> 1).map(({ cells }) => cells);
  const length = commonest(body.map((cells) => cells.length));
  const width = Math.max(...body.map((cells) => filled(cells).length));
  const isComment = ({ cells }: SampleRow): boolean => cells[0].startsWith("#") && cells.length !== length;
  const isLoneText = ({ cells }: SampleRow): boolean => cells.length === 1 && length > 1 && isWord(cells[0]);
  const isSparse = ({ cells }: SampleRow): boolean => width > 1 && 2 * filled(cells).length <= width;
  const firstNot = (isTitle: (row: SampleRow) => boolean): number =>
    Math.max(
      0,
      sample.slice(0, mostTitles + 1).findIndex((row) => !isTitle(row)),
    );

  // A row of words below shows that the rows above it are no data, whatever they look like.
  const start = firstNot(
    (row) => isSparse(row) || isComment(row) || (row.cells.length !== length && hasGapAfter(row, sample)),
  );
  const names = filled(sample[start].cells);
  const isNames = names.filter(isWord).length * 2 > names.length || (isWord(names[0]) && !recursBelow(start, sample));
  if (options.header !== false && isNames && !recursBelow(start, sample)) return start;
  // Otherwise only a line that cannot be a row is a title. One word over two columns may be R's short header.
  return firstNot((row) => isComment(row) || (isLoneText(row) && (length > 2 || options.header === false)));
}

/** A title may hold separators by chance. Then the empty line under it gives it away. */
function hasGapAfter(row: SampleRow, sample: readonly SampleRow[]): boolean {
  const next = sample[sample.indexOf(row) + 1];
  return next !== undefined && next.line > row.line + 1 && filled(next.cells).every(isWord);
}

function recursBelow(index: number, sample: readonly SampleRow[]): boolean {
  const words = sample[index].cells.flatMap((cell, column) => (isWord(cell) ? [{ cell, column }] : []));
  return words.every(({ cell, column }) => sample.slice(index + 1).some(({ cells }) => cells[column] === cell));
}

/** R's `write.table` starts each row with its name, and gives that column no cell in the header. */
function lacksIndexName(grid: Grid, top: SampleRow, rest: readonly SampleRow[]): boolean {
  if (rest.length === 0 || !top.cells.some(isWord)) return false;
  if (rest.some(({ cells }) => cells.length !== top.cells.length + 1)) return false;
  if (rest.every(({ cells }) => cells.at(-1) === "")) return false;
  const rowNames = rest.map(({ cells }) => cells[0]);
  if (new Set(rowNames).size < rowNames.length) return false;
  // Without one of these signs the header may have lost any of its names, and the rows are ragged.
  if (grid.startsQuoted?.(rest[0].line) && grid.startsQuoted(top.line)) return true;
  const numbered = rest.length > 1 && rowNames.every((name, row) => name === String(row + 1));
  return top.cells.length > 1 && (numbered || (grid.separator !== "," && rowNames.every(isWord)));
}
