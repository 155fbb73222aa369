import { FastlogitError } from "../../core/error.js";
import { CellCollector, type Collector, NumberCollector } from "../cells/collectors.js";
import { type FileContext, finishColumn } from "../cells/column.js";
import { GrowingArray } from "../growing-array.js";
import { forcedType, type ReadOptions } from "../options.js";
import { type Column, checkNames, createTable, type FileTable } from "../table.js";
import { scanBody } from "./body.js";
import { type Grid, isWord } from "./grid.js";
import { findLayout, type Layout } from "./layout.js";

/** The table within a grid. */
export function readGrid(grid: Grid, options: ReadOptions): FileTable {
  const layout = findLayout(grid, options);
  const { headerless, mark, top } = layout;
  const names = layout.names.map((name, index) => (headerless ? `x${index + 1}` : name || `column${index + 1}`));
  checkNames(names, `${grid.place} ${top.line}`);
  // Which column of a headerless file is `y` shows only at the end, so all keep their text if `y` must.
  const keepsText = (name: string): boolean =>
    forcedType(options, name) === "text" || (headerless && forcedType(options, "y") === "text");
  const { collectors, lines } = collect(grid, layout, names.map(keepsText));

  let kept = names.map((_, index) => index);
  if (headerless) {
    kept = kept.slice(0, countColumns(grid, layout, collectors, options));
    // A model's types may name the last column as a predictor: the file then has no outcome.
    const last = Math.max(0, kept.length - 1);
    if (typeof options.types !== "object" || !forcedType(options, names[last])) names[last] = "y";
  } else {
    const isFiller = (index: number): boolean => isEmpty(collectors[index]) || (index === 0 && isIndex(collectors[0]));
    kept = kept.filter((index) => layout.names[index] !== "" || !isFiller(index));
  }
  const context: FileContext = { options, mark, locate: (row) => `${grid.place} ${lines[row]}` };
  const columns = kept.map((index) => finishColumn(names[index], collectors[index], context));
  if (endsInTotals(columns)) {
    const message = `The file has totals in ${context.locate(lines.length - 1)}, which would count as a case. Remove that row.`;
    throw new FastlogitError("invalid-file", message);
  }
  return createTable(columns, lines, headerless);
}

/**
 * How many columns a file without a header has. Lines that end in a separator may have an empty outcome or a stray
 * separator, and guessing the second would make the last predictor the outcome.
 */
function countColumns(grid: Grid, { top }: Layout, collectors: Collector[], options: ReadOptions): number {
  // A first cell such as NA shows that an empty column is meant as one.
  const filled = collectors.findLastIndex((collector, index) => top.cells[index] !== "" || !isEmpty(collector)) + 1;
  if (options.trailingSeparator) return filled;
  // A file that is read with a model's types may well lack its outcome, and its predictors are the same either way.
  const isSettled = options.trailingSeparator === false || options.types !== undefined || !grid.separator;
  if (isSettled || filled === collectors.length) return collectors.length;
  throw new FastlogitError(
    "ambiguous-file",
    `The file has no header, and its last column is empty. If the outcome is column ${filled} and the lines only end ` +
      "in a separator, give --trailing-separator. If the outcome is missing, give --no-trailing-separator.",
  );
}

/** The last row is labelled as a total, and some column bears that out. */
function endsInTotals(columns: Column[]): boolean {
  const isLabel = /^(?:(?:grand )?totals?|sum|summe|gesamt|合计|总计|合計):?$/i;
  if (!columns.some(({ values }) => isLabel.test(String(values.at(-1))))) return false;
  return columns.some(({ values }) => {
    if (!(values instanceof Float64Array) || values.length < 3) return false;
    const sum = values.subarray(0, -1).reduce((total, value) => total + (value || 0), 0);
    // Totals are often rounded for show.
    return Math.abs(sum - values[values.length - 1]) < 1e-4 * Math.abs(sum);
  });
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
  if (collector instanceof NumberCollector) {
    const sorted = collector.numbers.view().toSorted();
    return sorted.every((value, row) => Number.isInteger(value) && value !== sorted[row - 1]);
  }
  const texts = collector.cells.map((cell) => String(cell ?? ""));
  return texts.length === collector.codes.length && texts.every((text) => /^\d+$/.test(text) || isWord(text));
}
