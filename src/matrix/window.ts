import { symmetric } from "../linalg/symmetric.js";
import { type Address, NONE } from "../wasm/kernels.js";
import type { ArrayKind, Floats, Region, Workspace } from "../wasm/workspace.js";

/** Sums of rows times factors, for several sets of factors at once. */
export interface RowSums {
  /** For the block in the window. The sets of factors lie `stride` apart. */
  add(factors: Address, stride: number): void;
  /** One sum after another, as a copy. */
  read(): Float64Array;
  /** Writes one sum after another at the start of an array. */
  writeTo(target: Float64Array): void;
}

/** A sum of weight * (row, 1)ᵀ (row, 1), with the constant column last. */
export interface GramSum {
  /** For the block in the window. */
  add(weights: Address): void;
  /** Adds any rows that still wait. */
  flush(): void;
  /** A view of the lower triangle, whose rows start at `gramStart`. */
  lower(): Float64Array;
  /** The full symmetric matrix, row-major. */
  read(): Float64Array;
}

/** See `Coding` in assembly/products/coded.ts. */
export interface Coding {
  numbers: number;
  factors: number;
  numberColumns: Address;
  pitch: number;
  columnPitch: number;
}

/** What the kernels need to know of rows that are not dense: where each compressed row starts, or the coded variables. */
export type SparseStorage = { starts: Address; coding?: undefined } | { coding: Coding; starts?: undefined };

/** The side of a Gram matrix of some columns and the constant, which the kernels pad to a multiple of eight. */
export const gramSide = (columns: number): number => (columns + 8) & ~7;

/** Where a row of a Gram matrix starts. See `gramRow` in assembly/products/gram.ts. */
export const gramStart = (a: number): number => gramSide(a) * (a - 4 * (a >> 3));

/** Rows that a sampled Gram gathers before it multiplies them, so that adding up the tiles costs little. */
const PANEL_ROWS = 128;

/** See `GROUP` in assembly/products/forms.ts. */
const FORM_ROWS = 32;

/**
 * One block of rows in WebAssembly memory, and the products with it. The block stays in cache while it is used, so a
 * pass reads the matrix from main memory once.
 */
export interface ProductWindow {
  /** The rows now in the window. */
  readonly rows: number;
  readonly columns: number;
  readonly blockRows: number;
  load(first: number, count: number): void;
  /** A second window, whose `load` squares what this one holds. */
  squared(): ProductWindow;
  /** Copies `count` vectors, one after another, into the type and layout that the kernels want. */
  vectors(values: Float64Array, count: number): Region<Floats>;
  /** out[c * stride + i] = row i · vector c. */
  multiply(vectors: Region<Floats>, count: number, out: Address, stride: number): void;
  rowSums(count: number): RowSums;
  /**
   * Makes a function that writes (row, 1)ᵀ A (row, 1) for each row in the window, which must be exact. A is row-major,
   * with the constant last, and need not be symmetric.
   */
  quadraticForms(matrix: Float64Array): (out: Address) => void;
  /** In f64, for weights of either sign. The window must be exact. */
  exactGram(): GramSum;
  /** For weights that are mostly 0 and never negative. It may be summed in f32. */
  roughGram(): GramSum;
}

/** A window whose rows any kernel can read, as a `Block` of assembly/products/block.ts. */
export class BlockWindow implements ProductWindow {
  rows = 0;
  readonly block: Address;
  private readonly coding: Address;
  private indices = NONE;
  private firstValue = 0;
  private sharedPanels: Address | undefined;

  constructor(
    private readonly workspace: Workspace,
    readonly columns: number,
    readonly blockRows: number,
    private readonly kind: ArrayKind<Floats>,
    /** The most values in a block. */
    private readonly capacity: number,
    /** Gets the rows into memory, and calls `show`. */
    private readonly fill: (first: number, count: number) => void,
    private readonly sparse?: SparseStorage,
  ) {
    this.block = workspace.allocate(Int32Array, 6).address;
    const coding = sparse?.coding;
    this.coding = coding
      ? workspace.struct([coding.numbers, coding.factors, coding.numberColumns, coding.pitch, coding.columnPitch])
      : NONE;
  }

  load(first: number, count: number): void {
    this.rows = count;
    this.fill(first, count);
  }

  /** Tells the kernels where value 0 would lie, and its index. The block begins with value `firstValue`. */
  show(values: Address, indices = NONE, firstValue = 0): void {
    this.indices = indices;
    this.firstValue = firstValue;
    const starts = this.sparse?.starts ?? NONE;
    this.workspace.struct(
      [this.columns, this.kind.BYTES_PER_ELEMENT, values, indices, starts, this.coding],
      this.block,
    );
  }

  squared(): BlockWindow {
    const { workspace, kind, capacity, blockRows } = this;
    const sparse = this.sparse?.coding ? { coding: { ...this.sparse.coding, pitch: blockRows } } : this.sparse;
    const squares = workspace.allocate(kind, capacity);
    const fill = (): void => {
      window.show(squares.at(-this.firstValue), this.indices, this.firstValue);
      workspace.kernels.squareValues(this.block, this.rows, squares.address, blockRows);
    };
    const window = new BlockWindow(workspace, this.columns, blockRows, kind, capacity, fill, sparse);
    return window;
  }

  vectors(values: Float64Array, count: number): Region<Floats> {
    const region = this.workspace.allocate(this.kind, count * this.columns);
    const used = values.subarray(0, region.length);
    writeTransposed(region.values, used, this.sparse ? count : 1);
    return region;
  }

  /** The reverse of `vectors`. */
  readVectors(region: Region<Floats>, count: number): Float64Array {
    const values = new Float64Array(region.length);
    writeTransposed(values, region.values, this.sparse && count > 1 ? this.columns : 1);
    return values;
  }

  multiply(vectors: Region<Floats>, count: number, out: Address, stride: number): void {
    this.workspace.kernels.multiply(this.block, 0, this.rows, vectors.address, count, out, stride);
  }

  rowSums(count: number): RowSums {
    const { workspace } = this;
    const sums = workspace.sums(count * this.columns);
    const singles = this.kind.BYTES_PER_ELEMENT === 4 ? workspace.allocate(this.kind, sums.length) : undefined;
    return {
      add: (factors, stride) => {
        workspace.kernels.addRows(this.block, 0, this.rows, factors, stride, count, (singles ?? sums).address);
        if (singles) workspace.kernels.drainSingles(singles.address, sums.length, sums.address);
      },
      read: () => this.readVectors(sums, count),
      writeTo: (target) => writeTransposed(target, sums.values, this.sparse ? this.columns : 1),
    };
  }

  quadraticForms(matrix: Float64Array): (out: Address) => void {
    const { workspace } = this;
    const side = this.columns + 1;
    const scratch = workspace.doubles(FORM_ROWS);
    const triangle = workspace.copy(matrix);
    const { values } = triangle;
    for (let a = 0; a < side; a++) for (let b = 0; b < a; b++) values[a * side + b] += matrix[b * side + a];
    return (out) =>
      workspace.kernels.writeQuadraticForms(this.block, this.rows, triangle.address, scratch.address, out);
  }

  exactGram(): GramSum {
    this.sharedPanels ??= this.panels(8, this.blockRows);
    return this.gram(this.sharedPanels);
  }

  roughGram(): GramSum {
    return this.gram(this.panels(4, this.blockRows + PANEL_ROWS));
  }

  private panels(valueBytes: number, rows: number): Address {
    // With an odd capacity the panels do not compete for the same cache sets.
    const capacity = rows | 1;
    const values = this.workspace.doubles(
      this.sparse ? capacity : (capacity * gramSide(this.columns) * valueBytes) / 8,
    );
    return this.workspace.struct([valueBytes, values.address, capacity, 0]);
  }

  private gram(panels: Address): GramSum {
    const { workspace, block } = this;
    const sums = workspace.sums(gramStart(gramSide(this.columns)));

    return {
      add: (weights) => workspace.kernels.addGram(block, this.rows, weights, panels, sums.address),
      flush: () => workspace.kernels.flushPanels(block, panels, sums.address),
      lower: () => sums.values,
      read: () => symmetric(sums.values, gramStart, this.columns + 1),
    };
  }
}

/** Writes the transpose of a row-major matrix at the start of an array. */
function writeTransposed(target: Floats, values: Floats, rows: number): void {
  const columns = values.length / rows;
  if (rows <= 1 || columns === 1) target.set(values);
  else for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) target[j * rows + i] = values[i * columns + j];
}
