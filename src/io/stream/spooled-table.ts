import { inferParser, plainNumberFacts } from "../cells/column.js";
import { type ColumnFacts, parseCells } from "../cells/column-parser.js";
import { type FileConventions, likelyMark } from "../cells/context.js";
import { verbatimText } from "../cells/text-column.js";
import { type BodyEnd, scanBody } from "../grid/body.js";
import type { Grid } from "../grid/grid.js";
import { gridTableInfo, type Layout } from "../grid/layout.js";
import { forcedTextColumns, selectColumns } from "../grid/select-columns.js";
import { checkSummaryRows } from "../grid/summary-rows.js";
import { GrowingArray } from "../growing-array.js";
import { checkLimit, checkShape } from "../limits.js";
import { refuseEmpty } from "../refusals.js";
import { assembleTable, type ColumnValues, type FileTable, type TableInfo } from "../table.js";
import { sampleColumn } from "./column-sample.js";
import { isIndex } from "./index-column.js";
import { type Packed, pack, unpack } from "./packing.js";
import type { Spool } from "./spool.js";
import { SpooledColumn } from "./spooled-column.js";

/** Each record costs a few system calls, so the blocks of a very wide table grow up to fourfold to have this many rows. */
const FEWEST_ROWS = 256;

/** A column whose type is known. */
interface TypedColumn {
  facts: ColumnFacts;
  valuesOf(block: number): ColumnValues;
}

/** The table within a grid, kept in a spool. Its batches, end to end, are what `readGrid` gives. */
export class SpooledTable {
  readonly names: readonly string[];
  rows = 0;
  /** Other records may be kept in it too. */
  readonly spool: Spool;
  private readonly conventions: FileConventions;
  private readonly tableInfo: TableInfo;
  private readonly columns: Map<string, SpooledColumn>;
  private readonly typed = new Map<string, TypedColumn>();
  /** For each block, the line of the row before it, and the address of the differences between its rows' lines. */
  private readonly lineBlocks: { lineBefore: number; address: number }[] = [];

  /** Scans the grid once. A block ends at `blockSize`, counted as its characters and 8 for each cell. */
  constructor(grid: Grid, layout: Layout, spool: Spool, blockSize: number) {
    this.spool = spool;
    this.conventions = layout.conventions;
    const { options } = layout.conventions;
    const mark = likelyMark(layout.conventions);
    const all = forcedTextColumns(grid, layout, options).map((isText) => new SpooledColumn(spool, mark, isText));
    const { lastRows, footnotes } = this.collect(grid, layout, all, blockSize);
    const selected = selectColumns(grid, layout, options, {
      isEmpty: (index) => all[index].isEmpty,
      startsWithIndex: () => isIndex(all[0], this.rows),
    });
    if (this.rows === 0 || selected.length === 0) refuseEmpty();
    this.columns = new Map(selected.map(({ name, index }) => [name, all[index]]));
    this.names = [...this.columns.keys()];
    this.tableInfo = gridTableInfo(grid, layout, footnotes);
    checkSummaryRows(grid, selected, { rows: this.rows, lastRows, partsOf: (k) => this.partsOf(this.names[k]) });
  }

  /**
   * The rows from the top, with some or all of the columns. A column is typed when it is first asked for, so the notes
   * of a batch tell only of its own columns.
   */
  *batches(names = this.names): Generator<FileTable> {
    for (let block = 0; block < this.lineBlocks.length; block++) {
      const columns = names.map((name) => {
        const { facts, valuesOf } = this.typedColumn(name);
        return { name, ...facts, values: valuesOf(block) };
      });
      yield assembleTable(columns, this.linesOf(block), this.tableInfo);
    }
  }

  /** One batch of a column, with its cells as text. */
  asWritten(name: string, batch: number): ColumnValues {
    const { cells, codes } = (this.columns.get(name) as SpooledColumn).cells(batch);
    return parseCells(verbatimText, cells, codes);
  }

  /** All rows as one table in memory. */
  whole(names = this.names): FileTable {
    checkShape(this.rows, names.length);
    const columns = names.map((name) => {
      const parts = [...this.partsOf(name)];
      const values =
        parts[0] instanceof Float64Array
          ? joinInto(new Float64Array(this.rows), parts as Float64Array[])
          : parts.flat();
      return { name, ...this.typedColumn(name).facts, values: values as ColumnValues };
    });
    const lines = this.lineBlocks.map((_, block) => this.linesOf(block));
    return assembleTable(columns, joinInto(new Uint32Array(this.rows), lines), this.tableInfo);
  }

  private collect(grid: Grid, layout: Layout, columns: SpooledColumn[], blockSize: number): BodyEnd {
    const steps = new GrowingArray(Uint32Array);
    let lineBefore = 0;
    let lastLine = 0;
    let size = 0;
    const endBlock = (): void => {
      checkLimit("lines", lastLine);
      for (const column of columns) column.endBlock();
      this.lineBlocks.push({ lineBefore, address: this.spool.append(pack(steps.view())) });
      this.rows += steps.length;
      steps.clear();
      lineBefore = lastLine;
      size = 0;
    };
    const end = scanBody(grid, layout, (cells, line) => {
      for (let index = 0; index < columns.length; index++) {
        const cell = (cells[index] ?? "") as string;
        columns[index].add(cell);
        size += cell.length + 8;
      }
      steps.push(line - lastLine);
      lastLine = line;
      if (size >= (steps.length < FEWEST_ROWS ? 4 : 1) * blockSize) endBlock();
    });
    if (steps.length > 0) endBlock();
    return end;
  }

  private linesOf(block: number): Uint32Array {
    const { lineBefore, address } = this.lineBlocks[block];
    const lines = new Uint32Array(unpack(this.spool.read<Packed>(address)));
    for (let row = 0; row < lines.length; row++) lines[row] += row === 0 ? lineBefore : lines[row - 1];
    return lines;
  }

  private *partsOf(name: string): Generator<ColumnValues> {
    for (let block = 0; block < this.lineBlocks.length; block++) yield this.typedColumn(name).valuesOf(block);
  }

  private typedColumn(name: string): TypedColumn {
    const typed = this.typed.get(name) ?? this.inferType(name, this.columns.get(name) as SpooledColumn);
    this.typed.set(name, typed);
    return typed;
  }

  private inferType(name: string, column: SpooledColumn): TypedColumn {
    const { spool, conventions } = this;
    const plainFacts = column.plainNumbers && plainNumberFacts(name, column.plainNumbers, conventions);
    if (plainFacts) return { facts: plainFacts, valuesOf: (block) => column.numbers(block) };
    const sample = sampleColumn(name, column, (block, row) => ({ line: this.linesOf(block)[row] }));
    const parser = inferParser(sample, conventions);
    const facts = { info: parser.info, assumption: parser.assumption };
    const parseBlock = (block: number): ColumnValues => {
      const { cells, codes } = column.cells(block);
      return parseCells("label" in parser ? parser : { number: parser.number }, cells, codes);
    };
    if ("label" in parser) return { facts, valuesOf: parseBlock };
    // Dates and amounts are slow to read, and a fit asks for them on every pass.
    const addresses = this.lineBlocks.map((_, block) => spool.append(pack(parseBlock(block) as Float64Array)));
    return { facts, valuesOf: (block) => unpack(spool.read<Packed>(addresses[block])) };
  }
}

function joinInto<T extends Float64Array | Uint32Array>(whole: T, parts: T[]): T {
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
