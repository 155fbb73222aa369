import { forcedType, type ReadOptions } from "../options.js";
import type { Column } from "../table.js";
import { cellText, type RawCell, readBoolean } from "./cell.js";
import { CellCollector, type Collector, NumberCollector } from "./collectors.js";
import type { DecimalMark } from "./numbers.js";
import { readNumeric } from "./numeric-column.js";
import { isGap, isQuantity } from "./readings.js";

/** What the columns of one file share. */
export interface FileContext {
  options: ReadOptions;
  /** The decimal mark that the file uses, where that is known. */
  mark: DecimalMark | undefined;
  /** Where a row stands, as in `line 7`. */
  locate(row: number): string;
}

/** The context of a format whose rows are simply counted. */
export function countedRows(options: ReadOptions): FileContext {
  return { options, mark: options.decimal ?? ".", locate: (row) => `row ${row + 1}` };
}

/** Gives a collected column its type: numbers, booleans or text. */
export function finishColumn(name: string, collector: Collector, context: FileContext): Column {
  if (collector instanceof NumberCollector) return { name, values: collector.numbers.view() };
  const { cells } = collector;
  const codes = collector.codes.view();
  const type = forcedType(context.options, name);
  if (type === "text") return textColumn(name, collector);
  if (cells.some((cell) => cell !== null) && cells.every((cell) => cell === null || readBoolean(cell) !== undefined)) {
    const booleans = collector.expand(cells.map((cell) => readBoolean(cell) ?? null));
    return { name, values: type ? Float64Array.from(booleans, (value) => Number(value ?? Number.NaN)) : booleans };
  }
  if (!type && !isMeantAsNumbers(cells, codes)) return textColumn(name, collector);
  const locate = (index: number): string => context.locate(codes.indexOf(index));
  const result = readNumeric({ ...context, name, cells, forced: type === "number", locate });
  if ("problem" in result) return { ...textColumn(name, collector), info: result };
  const values = new Float64Array(codes.length).map((_, row) => result.numbers[codes[row]]);
  return { name, values, info: result.unit ? { unit: result.unit } : {} };
}

/** Types a column whose cells are all at hand. A file that declares a column as text is believed. */
export function readColumn(name: string, cells: Iterable<RawCell>, context: FileContext, declaredText = false): Column {
  const isText = (forcedType(context.options, name) ?? (declaredText ? "text" : "number")) === "text";
  const numbers = new NumberCollector(context.mark);
  if (!isText && addAll(numbers, cells)) return finishColumn(name, numbers, context);
  const collector = new CellCollector();
  addAll(collector, cells);
  return isText ? textColumn(name, collector) : finishColumn(name, collector, context);
}

function addAll(collector: Collector, cells: Iterable<RawCell>): boolean {
  for (const cell of cells) if (!collector.add(cell)) return false;
  return true;
}

function textColumn(name: string, collector: CellCollector): Column {
  return { name, values: collector.expand(collector.cells.map((cell) => (cell === null ? null : cellText(cell)))) };
}

/** Numbers fill half the rows, or there are more different numbers than texts, as when most cells say "<0.5". */
function isMeantAsNumbers(cells: readonly RawCell[], codes: Uint32Array): boolean {
  // Among very many different cells, as in a column of names or times, a spread of thousands decides as well as all.
  const step = 2 * Math.floor(cells.length / 20_000) + 1;
  const votes = Int8Array.from(cells, (cell, index) =>
    index % step > 0 || isGap(cell) ? 0 : isQuantity(cell) ? 1 : -1,
  );
  if (!votes.includes(1)) return cells.every((cell) => cell === null);
  return votes.reduce((sum, vote) => sum + vote, 0) > 0 || codes.reduce((sum, code) => sum + votes[code], 0) >= 0;
}
