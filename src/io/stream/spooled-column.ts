import type { RawCell } from "../cells/cell.js";
import { CellCollector, NumberCollector } from "../cells/collectors.js";
import type { DecimalMark } from "../cells/numbers.js";
import { GrowingArray } from "../growing-array.js";
import { type Packed, pack, unpack } from "./packing.js";
import { formOf, LITERAL, spell } from "./spelling.js";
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

  /** Whether every cell so far is a plain number or missing. */
  get isPlain(): boolean {
    return this.collector instanceof NumberCollector;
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
      this.collector = this.spellOut(collector.numbers.view(), this.forms.view(), this.literals);
      this.collector.add(cell);
      this.literals = [];
    }
  }

  /** Moves the rows since the last call to the spool. */
  endBlock(): void {
    const { collector, spool } = this;
    if (collector instanceof CellCollector) {
      this.isEmpty &&= collector.cells.every((cell) => cell === null);
      this.textBlocks.push(spool.append([collector.cells, pack(collector.codes.view())]));
      this.collector = new CellCollector();
      return;
    }
    const [numbers, forms] = [collector.numbers.view(), this.forms.view()];
    let decimals = 0;
    for (let row = 0; row < forms.length; row++) decimals = Math.max(decimals, forms[row]);
    this.isEmpty &&= numbers.every(Number.isNaN);
    this.numberBlocks.push(spool.append(pack(numbers, decimals)));
    this.textBlocks.push(spool.append([new Int8Array(forms), this.literals.join("\n")]));
    collector.numbers.clear();
    this.forms.clear();
    this.literals = [];
  }

  /** A block of a plain column. */
  numbers(block: number): Float64Array {
    return unpack(this.spool.read(this.numberBlocks[block]) as Packed);
  }

  /** A block of any column, as it was written. */
  cells(block: number): CodedCells {
    const record = this.spool.read(this.textBlocks[block]);
    if (block >= this.numberBlocks.length) {
      const [cells, codes] = record as [RawCell[], Packed];
      return { cells, codes: new Uint32Array(unpack(codes)) };
    }
    const [forms, literals] = record as [Int8Array, string];
    const { cells, codes } = this.spellOut(this.numbers(block), forms, literals.split("\n"));
    return { cells, codes: codes.view() };
  }

  private spellOut(numbers: Float64Array, forms: ArrayLike<number>, literals: readonly string[]): CellCollector {
    const collector = new CellCollector();
    let next = 0;
    numbers.forEach((value, row) => {
      collector.add(forms[row] === LITERAL ? literals[next++] : spell(value, forms[row], this.mark));
    });
    return collector;
  }
}
