import type { ColumnInfo } from "../../core/table.js";
import { forcedType, type ReadOptions } from "../options.js";
import type { Column, ColumnValues } from "../table.js";
import { cellText, type RawCell, readBoolean } from "./cell.js";
import { CellCollector, type Collector, expand, NumberCollector } from "./collectors.js";
import type { DecimalMark } from "./numbers.js";
import { readNumeric } from "./numeric-column.js";
import { countVotes, favoursNumbers } from "./votes.js";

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

/** What the type of a column depends on. */
export interface Evidence {
  /** Its different cells in order of first appearance, or all of those that could sway the verdict. */
  cells: readonly RawCell[];
  isMeantAsNumbers(): boolean;
  /** Where one of `cells` first stands. */
  locate(index: number): string;
}

/** How a column is read. */
export type Verdict = { info?: ColumnInfo } & (
  | { label(cell: RawCell): string | boolean | null }
  // `numbers` are those of the evidence's cells, if they have been read already.
  | { number(cell: RawCell): number; numbers?: Float64Array }
);

/** Reads every cell as it is written. */
export const asText: Verdict = { label: (cell) => (cell === null ? null : cellText(cell)) };

/** Decides whether a column holds numbers, booleans or text. */
export function judgeColumn(name: string, evidence: Evidence, { options, mark }: Omit<FileContext, "locate">): Verdict {
  const { cells, locate } = evidence;
  const type = forcedType(options, name);
  if (type === "text") return asText;
  if (cells.some((cell) => cell !== null) && cells.every((cell) => cell === null || readBoolean(cell) !== undefined)) {
    if (type) return { number: (cell) => Number(readBoolean(cell) ?? Number.NaN) };
    return { label: (cell) => readBoolean(cell) ?? null };
  }
  if (!type && !evidence.isMeantAsNumbers()) return asText;
  const result = readNumeric({ options, mark, name, cells, forced: type === "number", locate });
  if ("problem" in result) return { ...asText, info: result };
  const { numbers, reading, unit } = result;
  // The reading fits every cell but the gaps.
  return { number: (cell) => reading.read(cell)?.value ?? Number.NaN, numbers, info: unit ? { unit } : {} };
}

/** The values of rows that are codes into `cells`. */
export function readCells(verdict: Verdict, cells: readonly RawCell[], codes: ArrayLike<number>): ColumnValues {
  if ("label" in verdict) return expand(codes, cells.map(verdict.label));
  const numbers = verdict.numbers ?? cells.map(verdict.number);
  return new Float64Array(codes.length).map((_, row) => numbers[codes[row]]);
}

/** Gives a collected column its type. */
export function finishColumn(name: string, collector: Collector, context: FileContext): Column {
  if (collector instanceof NumberCollector) return { name, values: collector.numbers.view() };
  const { cells } = collector;
  const codes = collector.codes.view();
  const evidence: Evidence = {
    cells,
    isMeantAsNumbers: () => favoursNumbers(countVotes(cells, codes)),
    locate: (index) => context.locate(codes.indexOf(index)),
  };
  const verdict = judgeColumn(name, evidence, context);
  return { name, values: readCells(verdict, cells, codes), info: verdict.info ?? {} };
}

/** Types a column whose cells are all at hand. A file that declares a column as text is believed. */
export function readColumn(name: string, cells: Iterable<RawCell>, context: FileContext, declaredText = false): Column {
  const isText = (forcedType(context.options, name) ?? (declaredText ? "text" : "number")) === "text";
  const numbers = new NumberCollector(context.mark);
  if (!isText && addAll(numbers, cells)) return finishColumn(name, numbers, context);
  const collector = new CellCollector();
  addAll(collector, cells);
  if (isText) return { name, values: readCells(asText, collector.cells, collector.codes.view()) };
  return finishColumn(name, collector, context);
}

function addAll(collector: Collector, cells: Iterable<RawCell>): boolean {
  for (const cell of cells) if (!collector.add(cell)) return false;
  return true;
}
