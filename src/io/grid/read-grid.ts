// Reads the table within a grid into memory.
import { isEmptyOrNa } from "../cells/cell.js";
import { CellCollector, type Collector, NumberCollector } from "../cells/collectors.js";
import { cellColumn, numberColumn } from "../cells/column.js";
import { type FileContext, likelyMark } from "../cells/context.js";
import { GrowingArray } from "../growing-array.js";
import { checkShape } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { createTable, type FileTable, type NamedColumn } from "../table.js";
import { type BodyEnd, scanBody } from "./body.js";
import type { Grid } from "./grid.js";
import { findLayout, gridTableInfo, type Layout } from "./layout.js";
import { areRowNumbers, forcedTextColumns, isRowName, type SelectedColumn, selectColumns } from "./select-columns.js";
import { checkSummaryRows } from "./summary-rows.js";

/** The table within a grid. */
export function readGrid(grid: Grid, options: ReadOptions): FileTable {
  const layout = findLayout(grid, options);
  const { collectors, lines, end } = collect(grid, layout, forcedTextColumns(grid, layout, options));
  const selected = selectColumns(grid, layout, options, {
    isEmpty: (index) => isEmpty(collectors[index]),
    startsWithIndex: () => isIndex(collectors[0]),
  });
  const context: FileContext = { ...layout.conventions, locate: (row) => grid.locate(lines[row]) };
  const columns = typeColumns(grid, layout, selected, collectors, context);
  checkSummaryRows(grid, selected, {
    rows: lines.length,
    lastRows: end.lastRows,
    partsOf: (column) => [columns[column].values],
  });
  return createTable(columns, lines, gridTableInfo(grid, layout, end.footnotes));
}

/**
 * Takes each column for plain numbers, whose text need not be kept, until a cell shows otherwise.
 * If that cell is not the first, the column's earlier text is gone, and a second pass collects it.
 */
function collect(
  grid: Grid,
  layout: Layout,
  isText: boolean[],
): { collectors: Collector[]; lines: Uint32Array; end: BodyEnd } {
  const mark = likelyMark(layout.conventions);
  const collectors = isText.map((keepsText) => (keepsText ? new CellCollector() : new NumberCollector(mark)));
  const lines = new GrowingArray(Uint32Array);
  const needsSecondPass = new Uint8Array(collectors.length);
  const end = scanBody(grid, layout, (cells, line) => {
    checkShape(lines.length + 1, collectors.length);
    for (let index = 0; index < collectors.length; index++) {
      if (needsSecondPass[index] || collectors[index].add(cells[index])) continue;
      collectors[index] = new CellCollector();
      if (lines.length === 0) collectors[index].add(cells[index]);
      else needsSecondPass[index] = 1;
    }
    lines.push(line);
  });
  const indices = [...needsSecondPass.keys()].filter((index) => needsSecondPass[index]);
  collectAgain(grid, layout, collectors, indices);
  return { collectors, lines: lines.view(), end };
}

/** Replaces the collectors at some indices by ones that hold the cells as they are written. */
function collectAgain(grid: Grid, layout: Layout, collectors: Collector[], indices: readonly number[]): void {
  if (indices.length === 0) return;
  for (const index of indices) collectors[index] = new CellCollector();
  scanBody(grid, layout, (cells) => {
    for (const index of indices) collectors[index].add(cells[index]);
  });
}

/** Gives each column its type. One of plain numbers whose decimal mark proves doubtful is collected again first. */
function typeColumns(
  grid: Grid,
  layout: Layout,
  selected: readonly SelectedColumn[],
  collectors: Collector[],
  context: FileContext,
): NamedColumn[] {
  const columns = selected.map(({ name, index }) => {
    const collector = collectors[index];
    return collector instanceof CellCollector
      ? cellColumn(name, collector, context)
      : numberColumn(name, collector, context);
  });
  const doubtful = selected.filter((_, k) => columns[k] === undefined).map(({ index }) => index);
  collectAgain(grid, layout, collectors, doubtful);
  return selected.map(
    ({ name, index }, k) => columns[k] ?? cellColumn(name, collectors[index] as CellCollector, context),
  );
}

function isEmpty(collector: Collector): boolean {
  if (collector instanceof NumberCollector) return collector.numbers.view().every(Number.isNaN);
  return collector.cells.every(isEmptyOrNa);
}

/** Row numbers or row names, as R and pandas write them: all different, and whole numbers or words. */
function isIndex(collector: Collector): boolean {
  if (collector instanceof NumberCollector) return areRowNumbers(collector.numbers.view());
  return collector.cells.length === collector.codes.length && collector.cells.every(isRowName);
}
