import { FastlogitError } from "../../core/error.js";
import type { RawCell } from "../cells/cell.js";
import { CellCollector, type Collector, NumberCollector } from "../cells/collectors.js";
import { type FileContext, finishColumn } from "../cells/column.js";
import { GrowingArray } from "../growing-array.js";
import { checkShape } from "../limits.js";
import { forcedType, type ReadOptions } from "../options.js";
import { checkNames, createTable, type FileTable } from "../table.js";
import { scanBody } from "./body.js";
import { type Grid, isWord } from "./grid.js";
import { findLayout, type Layout } from "./layout.js";
import { checkTotals } from "./totals.js";

/** What decides whether a column that was collected is one of the table's. */
export interface Contents {
  isEmpty(index: number): boolean;
  /** Whether the first column holds row numbers or row names. */
  startsWithIndex(): boolean;
}

/** The table within a grid. */
export function readGrid(grid: Grid, options: ReadOptions): FileTable {
  const layout = findLayout(grid, options);
  const { collectors, lines } = collect(grid, layout, keepsTexts(grid, layout, options));
  const kept = keptColumns(grid, layout, options, {
    isEmpty: (index) => isEmpty(collectors[index]),
    startsWithIndex: () => isIndex(collectors[0]),
  });
  const context: FileContext = { options, mark: layout.mark, locate: (row) => `${grid.place} ${lines[row]}` };
  const columns = kept.map(([name, index]) => finishColumn(name, collectors[index], context));
  checkTotals(
    columns.map(({ values }) => values.at(-1)),
    (at) => [columns[at].values],
    context.locate(lines.length - 1),
  );
  return createTable(columns, lines, layout.headerless);
}

function namesOf({ names, headerless }: Layout): string[] {
  return names.map((name, index) => (headerless ? `x${index + 1}` : name || `column${index + 1}`));
}

/** For each column, whether it must be collected as text. Refuses a repeated name. */
export function keepsTexts(grid: Grid, layout: Layout, options: ReadOptions): boolean[] {
  const names = namesOf(layout);
  checkNames(names, `${grid.place} ${layout.top.line}`);
  // Which column of a headerless file is `y` shows only at the end, so all keep their text if `y` must.
  const keepsAll = layout.headerless && forcedType(options, "y") === "text";
  return names.map((name) => keepsAll || forcedType(options, name) === "text");
}

/** The name and the place in a row of each of the table's columns. */
export function keptColumns(
  grid: Grid,
  layout: Layout,
  options: ReadOptions,
  contents: Contents,
): [name: string, index: number][] {
  const all = namesOf(layout).map((name, index): [string, number] => [name, index]);
  if (!layout.headerless) {
    const isFiller = (index: number): boolean => contents.isEmpty(index) || (index === 0 && contents.startsWithIndex());
    return all.filter(([, index]) => layout.names[index] !== "" || !isFiller(index));
  }
  const kept = all.slice(0, countColumns(grid, layout, contents, options));
  // A model's types may name the last column as a predictor: the file then has no outcome.
  const last = kept.at(-1);
  if (last && (typeof options.types !== "object" || !forcedType(options, last[0]))) last[0] = "y";
  return kept;
}

/**
 * How many columns a file without a header has. Lines that end in a separator may have an empty outcome or a stray
 * separator, and guessing the second would make the last predictor the outcome.
 */
function countColumns(grid: Grid, { top, names }: Layout, contents: Contents, options: ReadOptions): number {
  // A first cell such as NA shows that an empty column is meant as one.
  const filled = names.findLastIndex((_, index) => top.cells[index] !== "" || !contents.isEmpty(index)) + 1;
  if (options.trailingSeparator) return filled;
  // A file that is read with a model's types may well lack its outcome, and its predictors are the same either way.
  const isSettled = options.trailingSeparator === false || options.types !== undefined || !grid.separator;
  if (isSettled || filled === names.length) return names.length;
  throw new FastlogitError(
    "ambiguous-file",
    `The file has no header, and its last column is empty. If the outcome is column ${filled} and the lines only end ` +
      "in a separator, give --trailing-separator. If the outcome is missing, give --no-trailing-separator.",
  );
}

/**
 * Takes each column for plain numbers, whose text need not be kept, until a cell shows otherwise.
 * If that cell is not the first, the column's earlier text is gone, and a second pass collects it.
 */
function collect(grid: Grid, layout: Layout, keepsText: boolean[]): { collectors: Collector[]; lines: Uint32Array } {
  const collectors = keepsText.map((keeps) => (keeps ? new CellCollector() : new NumberCollector(layout.mark)));
  const lines = new GrowingArray(Uint32Array);
  const isLate = new Uint8Array(collectors.length);
  scanBody(grid, layout, (cells, line) => {
    checkShape(lines.length + 1, collectors.length);
    for (let index = 0; index < collectors.length; index++) {
      if (isLate[index] || collectors[index].add(cells[index])) continue;
      collectors[index] = new CellCollector();
      if (lines.length === 0) collectors[index].add(cells[index]);
      else isLate[index] = 1;
    }
    lines.push(line);
  });
  const late = [...isLate.keys()].filter((index) => isLate[index]);
  if (late.length > 0) {
    scanBody(grid, layout, (cells) => {
      for (const index of late) collectors[index].add(cells[index]);
    });
  }
  return { collectors, lines: lines.view() };
}

function isEmpty(collector: Collector): boolean {
  if (collector instanceof NumberCollector) return collector.numbers.view().every(Number.isNaN);
  return collector.cells.every((cell) => cell === null);
}

/** Row numbers or row names, as R and pandas write them: all different, and whole numbers or words. */
function isIndex(collector: Collector): boolean {
  if (collector instanceof NumberCollector) return areRowNumbers(collector.numbers.view());
  return collector.cells.length === collector.codes.length && collector.cells.every(isRowName);
}

/** Whether numbers are whole and all different. */
export function areRowNumbers(numbers: Float64Array): boolean {
  const sorted = numbers.toSorted();
  return sorted.every((value, row) => Number.isInteger(value) && value !== sorted[row - 1]);
}

/** Whether a cell could name a row. */
export function isRowName(cell: RawCell): boolean {
  const text = String(cell ?? "");
  return /^\d+$/.test(text) || isWord(text);
}
