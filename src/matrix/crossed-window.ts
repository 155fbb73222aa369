// The products with a block whose factors are crossed. The kernels work on the numbers, and on tables by combination.
import { tabulate } from "../core/vectors.js";
import { submatrix, symmetric } from "../linalg/symmetric.js";
import { copyValues } from "../wasm/copy.js";
import { type Address, doubleAt } from "../wasm/kernels.js";
import type { Floats, Region, Workspace } from "../wasm/workspace.js";
import type { Combinations } from "./combinations.js";
import { type BlockWindow, type GramSum, gramSide, gramStart, type ProductWindow, type RowSums } from "./window.js";

/** Some crossed factors, and the room for a block's codes. */
interface Group {
  combinations: Combinations;
  codes: Region<Int32Array>;
}

/** The f64 that a Gram matrix sums for each combination. See `record` in assembly/products/lookups.ts. */
export const recordLength = (numbers: number): number => (numbers + 2) & ~1;

/** A window on a matrix's numbers, and on the codes of its combinations. */
export class CrossedWindow implements ProductWindow {
  readonly blockRows: number;
  private readonly groups: Group[];
  /** Each pair of groups, with the smaller first. */
  private readonly pairs: [Group, Group][];

  /** A window of squares reads the `codes` of the window that it squares, and loads none. */
  constructor(
    private readonly workspace: Workspace,
    readonly columns: number,
    private readonly numbers: BlockWindow,
    private readonly numberColumns: number[],
    combinations: Combinations[],
    private readonly codes?: Region<Int32Array>[],
  ) {
    this.blockRows = numbers.blockRows;
    this.groups = combinations.map((group, k) => ({
      combinations: group,
      codes: codes?.[k] ?? workspace.allocate(Int32Array, numbers.blockRows),
    }));
    const bySize = this.groups.toSorted((a, b) => a.combinations.size - b.combinations.size);
    this.pairs = bySize.flatMap((group, k) => bySize.slice(0, k).map((smaller): [Group, Group] => [smaller, group]));
  }

  get rows(): number {
    return this.numbers.rows;
  }

  load(first: number, count: number): void {
    this.numbers.load(first, count);
    if (this.codes) return;
    for (const { combinations, codes } of this.groups)
      copyValues(codes.values, combinations.codes.subarray(first, first + count), 0);
  }

  squared(): CrossedWindow {
    const { workspace, columns, numbers, numberColumns, groups } = this;
    const squares = groups.map(({ combinations }) => combinations.squared());
    const codes = groups.map((group) => group.codes);
    return new CrossedWindow(workspace, columns, numbers.squared(), numberColumns, squares, codes);
  }

  /** The vectors are interleaved: an element for each number, and then one for each combination. */
  vectors(values: Float64Array, count: number): Region<Floats> {
    const { columns, numberColumns, groups } = this;
    const length = groups.reduce((total, { combinations }) => total + combinations.size, numberColumns.length);
    const region = this.workspace.doubles(count * length);
    for (let c = 0; c < count; c++) {
      const vector = values.subarray(c * columns, (c + 1) * columns);
      for (const [a, column] of numberColumns.entries()) region.values[a * count + c] = vector[column];
      let start = numberColumns.length;
      for (const { combinations } of groups) {
        combinations.addProducts(vector, region.values.subarray(start * count + c), count);
        start += combinations.size;
      }
    }
    return region;
  }

  multiply(vectors: Region<Floats>, count: number, out: Address, stride: number): void {
    this.numbers.multiply(vectors, count, out, stride);
    let start = this.numberColumns.length;
    for (const { combinations, codes } of this.groups) {
      for (let c = 0; c < count; c++) {
        const table = vectors.at(start * count + c);
        this.workspace.kernels.addEntries(codes.address, this.rows, table, 8 * count, doubleAt(out, c * stride));
      }
      start += combinations.size;
    }
  }

  rowSums(count: number): RowSums {
    const { workspace, columns, numberColumns, groups } = this;
    const ofNumbers = this.numbers.rowSums(count);
    const tables = groups.map(({ combinations }) => workspace.sums(count * combinations.size));
    const read = (): Float64Array => {
      const sums = new Float64Array(count * columns);
      const numberSums = ofNumbers.read();
      for (let c = 0; c < count; c++) {
        const sum = sums.subarray(c * columns);
        for (const [a, column] of numberColumns.entries()) sum[column] = numberSums[c * numberColumns.length + a];
        for (const [k, { combinations }] of groups.entries())
          combinations.addRows(tables[k].values.subarray(c * combinations.size), 1, sum);
      }
      return sums;
    };
    const add = (factors: Address, stride: number): void => {
      ofNumbers.add(factors, stride);
      for (const [k, { combinations, codes }] of groups.entries())
        for (let c = 0; c < count; c++) {
          const table = tables[k].at(c * combinations.size);
          workspace.kernels.addToEntries(codes.address, this.rows, doubleAt(factors, c * stride), table);
        }
    };
    return { add, read, writeTo: (target) => target.set(read()) };
  }

  quadraticForms(matrix: Float64Array): (out: Address) => void {
    const { workspace, columns, numberColumns, groups, pairs } = this;
    const side = columns + 1;
    const length = recordLength(numberColumns.length);
    const twice = tabulate(side * side, (k) => matrix[k] + matrix[(k % side) * side + Math.floor(k / side)]);
    const ofNumbers = this.numbers.quadraticForms(submatrix(matrix, side, [...numberColumns, columns]));
    const records = groups.map(({ combinations }) => {
      const table = workspace.doubles(combinations.size * length);
      combinations.addHalfForms(twice, side, table.values, length);
      for (const [a, column] of [columns, ...numberColumns].entries())
        combinations.addProducts(twice.subarray(column * side), table.values.subarray(a), length);
      return table;
    });
    const crossTables = pairs.map(([{ combinations: first }, { combinations: second }]) => {
      const table = workspace.doubles(first.size * second.size);
      const halfway = new Float64Array(first.size * columns);
      for (let j = 0; j < columns; j++) first.addProducts(twice.subarray(j * side), halfway.subarray(j), columns);
      for (let code = 0; code < first.size; code++)
        second.addProducts(halfway.subarray(code * columns), table.values.subarray(code * second.size), 1);
      return table;
    });
    const pairCodes = this.pairCoder();
    return (out) => {
      ofNumbers(out);
      for (const [k, { codes }] of groups.entries())
        workspace.kernels.addRecordProducts(this.numbers.block, codes.address, this.rows, records[k].address, out);
      for (const [k, pair] of pairs.entries())
        workspace.kernels.addEntries(pairCodes(pair), this.rows, crossTables[k].address, 8, out);
    };
  }

  exactGram(): GramSum {
    const { workspace, columns, numberColumns, groups, pairs } = this;
    const ofNumbers = this.numbers.exactGram();
    const length = recordLength(numberColumns.length);
    const records = groups.map(({ combinations }) => workspace.sums(combinations.size * length));
    const crossTables = pairs.map(([first, second]) =>
      workspace.sums(first.combinations.size * second.combinations.size),
    );
    const pairCodes = this.pairCoder();
    const add = (weights: Address): void => {
      ofNumbers.add(weights);
      for (const [k, { codes }] of groups.entries())
        workspace.kernels.addToRecords(this.numbers.block, codes.address, this.rows, weights, records[k].address);
      for (const [k, pair] of pairs.entries())
        workspace.kernels.addToEntries(pairCodes(pair), this.rows, weights, crossTables[k].address);
    };
    const lower = (): Float64Array => this.gramFrom(ofNumbers.lower(), records, crossTables);
    return { add, flush: ofNumbers.flush, lower, read: () => symmetric(lower(), gramStart, columns + 1) };
  }

  roughGram(): GramSum {
    return this.exactGram();
  }

  /** Makes a function that writes each row's place in the cross-tabulation of two groups, and says where. */
  private pairCoder(): (pair: [Group, Group]) => Address {
    const { workspace } = this;
    const { address } = workspace.allocate(Int32Array, this.pairs.length > 0 ? this.blockRows : 0);
    return ([first, second]) => {
      const { size } = second.combinations;
      workspace.kernels.writePairCodes(first.codes.address, second.codes.address, size, this.rows, address);
      return address;
    };
  }

  /** The lower triangle on the matrix's columns, from that of the numbers, each group's records and each pair's table. */
  private gramFrom(ofNumbers: Float64Array, records: Region[], crossTables: Region[]): Float64Array {
    const { columns, numberColumns } = this;
    const lower = new Float64Array(gramStart(gramSide(columns)));
    const sum = new Float64Array(columns);
    /** Adds the sum of a group's rows, each times its entry in a table, as their products with one other column. */
    const addColumn = (column: number, combinations: Combinations, table: Float64Array, step: number): void => {
      combinations.addRows(table, step, sum.fill(0));
      for (let j = 0; j < columns; j++) lower[gramStart(Math.max(j, column)) + Math.min(j, column)] += sum[j];
    };
    const withConstant = [...numberColumns, columns];
    for (const [a, column] of withConstant.entries())
      for (let b = 0; b <= a; b++) lower[gramStart(column) + withConstant[b]] = ofNumbers[gramStart(a) + b];
    const length = recordLength(numberColumns.length);
    for (const [k, { combinations }] of this.groups.entries()) {
      const { values } = records[k];
      combinations.addGram(values, length, lower);
      for (const [a, column] of [columns, ...numberColumns].entries())
        addColumn(column, combinations, values.subarray(a), length);
    }
    for (const [k, [{ combinations: first }, { combinations: second }]] of this.pairs.entries()) {
      const halfway = new Float64Array(first.size * columns);
      for (let code = 0; code < first.size; code++)
        second.addRows(crossTables[k].values.subarray(code * second.size), 1, halfway.subarray(code * columns));
      for (const column of second.columns()) addColumn(column, first, halfway.subarray(column), columns);
    }
    return lower;
  }
}
