import type { ColumnInfo } from "../../core/table.js";
import type { RawCell } from "../cells/cell.js";
import { asText, judgeColumn, readCells } from "../cells/column.js";
import { scanBody } from "../grid/body.js";
import type { Grid } from "../grid/grid.js";
import type { Layout } from "../grid/layout.js";
import { keepsTexts, keptColumns } from "../grid/read-grid.js";
import { checkTotals } from "../grid/totals.js";
import { GrowingArray } from "../growing-array.js";
import { checkLimit, checkShape } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { refuseEmpty } from "../refusals.js";
import { assemble, type ColumnValues, type FileTable } from "../table.js";
import { type Packed, pack, unpack } from "./packing.js";
import type { Spool } from "./spool.js";
import { SpooledColumn } from "./spooled-column.js";
import { gatherEvidence, isIndex } from "./survey.js";

/** Each record costs a few system calls, so the blocks of a very wide table grow up to fourfold to have this many rows. */
const FEWEST_ROWS = 256;

/** A column whose type is known. */
interface TypedColumn {
  info: ColumnInfo;
  valuesOf(block: number): ColumnValues;
}

/** The table within a grid, kept in a spool. Its batches, end to end, are what `readGrid` gives. */
export class SpooledTable {
  readonly names: readonly string[];
  rows = 0;
  /** Other records may be kept in it too. */
  readonly spool: Spool;
  private readonly layout: Layout;
  private readonly options: ReadOptions;
  private readonly columns: Map<string, SpooledColumn>;
  private readonly typed = new Map<string, TypedColumn>();
  /** For each block, the line of the row before it, and the address of each row's step from the line of the last. */
  private readonly lineBlocks: [before: number, address: number][] = [];

  /** Scans the grid once. A block ends at `blockSize`, counted as its characters and 8 for each cell. */
  constructor(grid: Grid, layout: Layout, options: ReadOptions, spool: Spool, blockSize: number) {
    this.spool = spool;
    this.layout = layout;
    this.options = options;
    const all = keepsTexts(grid, layout, options).map((keeps) => new SpooledColumn(spool, layout.mark, keeps));
    const [lastRow, lastLine] = this.collect(grid, all, blockSize);
    const kept = keptColumns(grid, layout, options, {
      isEmpty: (index) => all[index].isEmpty,
      startsWithIndex: () => isIndex(all[0], this.rows),
    });
    if (this.rows === 0 || kept.length === 0) refuseEmpty();
    this.columns = new Map(kept.map(([name, index]) => [name, all[index]]));
    this.names = [...this.columns.keys()];
    checkTotals(
      kept.map(([, index]) => lastRow[index]),
      (at) => this.partsOf(this.names[at]),
      `line ${lastLine}`,
    );
  }

  /** The rows from the top, with some or all of the columns. A column is typed when it is first asked for. */
  *batches(names = this.names): Generator<FileTable> {
    for (let block = 0; block < this.lineBlocks.length; block++) {
      const columns = names.map((name) => {
        const { info, valuesOf } = this.typedColumn(name);
        return { name, info, values: valuesOf(block) };
      });
      yield assemble(columns, this.linesOf(block), this.layout.headerless);
    }
  }

  /** One batch of a column, with its cells as text. */
  asWritten(name: string, batch: number): ColumnValues {
    const { cells, codes } = (this.columns.get(name) as SpooledColumn).cells(batch);
    return readCells(asText, cells, codes);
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
      return { name, info: this.typedColumn(name).info, values: values as ColumnValues };
    });
    const lines = this.lineBlocks.map((_, block) => this.linesOf(block));
    return assemble(columns, joinInto(new Uint32Array(this.rows), lines), this.layout.headerless);
  }

  private collect(grid: Grid, columns: SpooledColumn[], blockSize: number): [lastRow: RawCell[], line: number] {
    const steps = new GrowingArray(Uint32Array);
    let lastRow: RawCell[] = [];
    let [lineBefore, lastLine, size] = [0, 0, 0];
    const endBlock = (): void => {
      checkLimit("lines", lastLine);
      for (const column of columns) column.endBlock();
      this.lineBlocks.push([lineBefore, this.spool.append(pack(steps.view()))]);
      this.rows += steps.length;
      steps.clear();
      lineBefore = lastLine;
      size = 0;
    };
    scanBody(grid, this.layout, (cells, line) => {
      for (let index = 0; index < columns.length; index++) {
        const cell = (cells[index] ?? "") as string;
        columns[index].add(cell);
        size += cell.length + 8;
      }
      steps.push(line - lastLine);
      lastRow = cells;
      lastLine = line;
      if (size >= (steps.length < FEWEST_ROWS ? 4 : 1) * blockSize) endBlock();
    });
    if (steps.length > 0) endBlock();
    return [lastRow, lastLine];
  }

  private linesOf(block: number): Uint32Array {
    const [before, address] = this.lineBlocks[block];
    const lines = new Uint32Array(unpack(this.spool.read(address) as Packed));
    for (let row = 0; row < lines.length; row++) lines[row] += row === 0 ? before : lines[row - 1];
    return lines;
  }

  private *partsOf(name: string): Generator<ColumnValues> {
    for (let block = 0; block < this.lineBlocks.length; block++) yield this.typedColumn(name).valuesOf(block);
  }

  private typedColumn(name: string): TypedColumn {
    const typed = this.typed.get(name) ?? this.findType(name, this.columns.get(name) as SpooledColumn);
    this.typed.set(name, typed);
    return typed;
  }

  private findType(name: string, column: SpooledColumn): TypedColumn {
    if (column.isPlain) return { info: {}, valuesOf: (block) => column.numbers(block) };
    const { spool, options, layout } = this;
    const evidence = gatherEvidence(column, (block, row) => `line ${this.linesOf(block)[row]}`);
    const { info = {}, ...verdict } = judgeColumn(name, evidence, { options, mark: layout.mark });
    const read = (block: number): ColumnValues => {
      const { cells, codes } = column.cells(block);
      return readCells("label" in verdict ? verdict : { number: verdict.number }, cells, codes);
    };
    if ("label" in verdict) return { info, valuesOf: read };
    // Dates and amounts are slow to read, and a fit asks for them on every pass.
    const addresses = this.lineBlocks.map((_, block) => spool.append(pack(read(block) as Float64Array)));
    return { info, valuesOf: (block) => unpack(spool.read(addresses[block]) as Packed) };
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
