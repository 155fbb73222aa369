import type { DecimalMark } from "../../core/table.js";
import { isEmptyOrNa, type RawCell } from "../cells/cell.js";
import { CellCollector, NumberCollector } from "../cells/collectors.js";
import { GrowingArray } from "../growing-array.js";
import { formOf, LITERAL, numberText } from "./number-text.js";
import { type Packed, pack, unpack } from "./packing.js";
import type { Spool } from "./spool.js";

/** The rows of one block, as codes into its cells, which are as a `CellCollector` has them. */
export interface CodedCells {
  cells: RawCell[];
  codes: ArrayLike<number>;
}

/**
 * Collects a column into a spool, a block of rows at a time. It is taken for plain numbers until a cell shows
 * otherwise. Those are stored with their spelling, since the text cannot be read a second time.
 */
export class SpooledColumn {
  /** Whether every cell so far is missing. */
  isEmpty = true;
  private readonly spool: Spool;
  private readonly mark: DecimalMark | undefined;
  private collector: NumberCollector | CellCollector;
  private readonly forms = new GrowingArray(Int32Array);
  private literals: string[] = [];
  /** For each of the first blocks, while the column was plain, the address of its numbers. */
  private readonly numberBlocks: number[] = [];
  /** For each block, the address of its cells; or of its spelling, if it has numbers. */
  private readonly textBlocks: number[] = [];

  constructor(spool: Spool, mark: DecimalMark | undefined, keepsText: boolean) {
    this.spool = spool;
    this.mark = mark;
    this.collector = keepsText ? new CellCollector() : new NumberCollector(mark);
  }

  /** The column's collector, if every cell so far is a plain number or missing. */
  get plainNumbers(): NumberCollector | undefined {
    return this.collector instanceof NumberCollector ? this.collector : undefined;
  }

  get blocks(): number {
    return this.textBlocks.length;
  }

  add(cell: string): void {
    const { collector } = this;
    if (collector instanceof CellCollector) collector.add(cell);
    else if (collector.add(cell)) {
      const text = cell.trim();
      const form = formOf(text, collector.numbers.last(), this.mark);
      this.forms.push(form);
      if (form === LITERAL) this.literals.push(text);
    } else {
      this.collector = this.restoreTexts(collector.numbers.view(), this.forms.view(), this.literals);
      this.collector.add(cell);
      this.literals = [];
    }
  }

  /** Moves the rows since the last call to the spool. */
  endBlock(): void {
    const { collector, spool } = this;
    if (collector instanceof CellCollector) {
      this.isEmpty &&= collector.cells.every(isEmptyOrNa);
      this.textBlocks.push(spool.append({ cells: collector.cells, codes: pack(collector.codes.view()) }));
      this.collector = new CellCollector();
      return;
    }
    const numbers = collector.numbers.view();
    const forms = this.forms.view();
    let decimals = 0;
    for (let row = 0; row < forms.length; row++) decimals = Math.max(decimals, forms[row]);
    this.isEmpty &&= numbers.every(Number.isNaN);
    this.numberBlocks.push(spool.append(pack(numbers, decimals)));
    this.textBlocks.push(spool.append({ forms: new Int8Array(forms), literals: this.literals.join("\n") }));
    collector.numbers.clear();
    this.forms.clear();
    this.literals = [];
  }

  /** A block of a plain column. */
  numbers(block: number): Float64Array {
    return unpack(this.spool.read<Packed>(this.numberBlocks[block]));
  }

  /** A block of any column, as it was written. */
  cells(block: number): CodedCells {
    const address = this.textBlocks[block];
    if (block >= this.numberBlocks.length) {
      const { cells, codes } = this.spool.read<{ cells: RawCell[]; codes: Packed }>(address);
      return { cells, codes: new Uint32Array(unpack(codes)) };
    }
    const { forms, literals } = this.spool.read<{ forms: Int8Array; literals: string }>(address);
    const { cells, codes } = this.restoreTexts(this.numbers(block), forms, literals.split("\n"));
    return { cells, codes: codes.view() };
  }

  private restoreTexts(numbers: Float64Array, forms: ArrayLike<number>, literals: readonly string[]): CellCollector {
    const collector = new CellCollector();
    let next = 0;
    numbers.forEach((value, row) => {
      collector.add(forms[row] === LITERAL ? literals[next++] : numberText(value, forms[row], this.mark));
    });
    return collector;
  }
}
