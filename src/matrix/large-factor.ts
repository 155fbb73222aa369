// Finds the columns of a large factor in a sparse matrix, and sets out the sums that its part of a Hessian needs.

import { indicesWhere } from "../core/vectors.js";
import type { AnyMatrix, Matrix } from "./matrix.js";
import { Sparse } from "./sparse.js";
import { partsOf } from "./streamed.js";

/** The most cells, levels × other columns, whose occurrence is recorded: 256 MB. */
const MOST_CELLS = 2 ** 30;

/** A matrix in two parts. The sums of the second's rows are those of the factor with itself and with the other columns. */
export interface FactorSplit {
  others: Matrix;
  crossProducts: Matrix;
}

function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function mark(bits: Int32Array, index: number): void {
  bits[index >>> 5] |= 1 << (index & 31);
}

function markAll(bits: Int32Array, { indices, stored }: Sparse): void {
  for (let k = 0; k < stored; k++) mark(bits, indices[k]);
}

/** The longest run of columns in which no row stores two values, if it has `fewest` or more. */
async function exclusiveRun(matrix: AnyMatrix, fewest: number): Promise<{ start: number; end: number } | undefined> {
  const known = matrix.isStreamed ? undefined : matrix.widestFactor?.();
  if (known) return known.end - known.start >= fewest ? known : undefined;
  // A run that holds column j starts at `earliest[j]` or later.
  const earliest = new Int32Array(matrix.columns);
  const longest = (): { start: number; end: number } | undefined => {
    let best = { start: 0, end: 0 };
    for (let j = 0, start = 0; j < earliest.length; j++) {
      start = Math.max(start, earliest[j]);
      if (j + 1 - start > best.end - best.start) best = { start, end: j + 1 };
    }
    return best.end - best.start >= fewest ? best : undefined;
  };
  for await (const part of partsOf({ matrix })) {
    const { read, indices = [], rows } = part.matrix.reader();
    for (let i = 0, nextLook = 64; i < rows; i++) {
      for (let k = 1, count = read(i); k < count; k++)
        if (earliest[indices[k]] <= indices[k - 1]) earliest[indices[k]] = indices[k - 1] + 1;
      if (i < nextLook) continue;
      // Text has no such run, and a few rows show that.
      if (!longest()) return undefined;
      nextLook *= 8;
    }
  }
  return longest();
}

/**
 * The columns from `start` up to `end`, of which no row has two. A level has a cell for each other column that any of
 * its rows stores, then one for the constant, and one for itself. The cells are numbered level by level.
 */
export class LargeFactor {
  readonly levels: number;
  /** The other columns. */
  readonly others: Int32Array;
  /** A level's possible cells. */
  private readonly width: number;
  /** A bit for each possible cell, and the number of cells before each word. */
  private readonly occurs: Int32Array;
  private readonly cellsBefore: Int32Array;
  /** The Gram matrices that the other columns are crossed for. Left out for a streamed matrix, whose parts cannot be. */
  private grams: number | undefined;
  private last: { matrix: Matrix; split: FactorSplit } | undefined;

  private constructor(
    readonly start: number,
    readonly end: number,
    columns: number,
  ) {
    this.levels = end - start;
    this.others = indicesWhere(columns, (j) => j < start || j >= end);
    this.width = this.others.length + 2;
    this.occurs = new Int32Array(((this.levels * this.width) >>> 5) + 1);
    this.cellsBefore = new Int32Array(this.occurs.length);
  }

  /** The largest factor of a matrix, if it leaves at most so many other columns. A Hessian has so many `grams`. */
  static async of(matrix: AnyMatrix, mostOthers: number, grams: number): Promise<LargeFactor | undefined> {
    const run = matrix.isSparse ? await exclusiveRun(matrix, Math.max(matrix.columns - mostOthers, 1)) : undefined;
    if (!run || (run.end - run.start) * (matrix.columns - (run.end - run.start) + 2) > MOST_CELLS) return undefined;
    const factor = new LargeFactor(run.start, run.end, matrix.columns);
    const { occurs, cellsBefore, width } = factor;
    for (let level = 1; level <= factor.levels; level++) {
      mark(occurs, level * width - 2);
      mark(occurs, level * width - 1);
    }
    // Rows in memory are read once: their products are kept, and given their cells' numbers afterwards.
    const products = matrix.isStreamed ? undefined : factor.productsByCell(matrix);
    if (products) markAll(occurs, products);
    else for await (const part of partsOf({ matrix })) markAll(occurs, factor.productsByCell(part.matrix));
    for (let word = 1; word < occurs.length; word++)
      cellsBefore[word] = cellsBefore[word - 1] + bitCount(occurs[word - 1]);
    if (!matrix.isStreamed) {
      factor.grams = grams;
      factor.split(matrix, products);
    }
    return factor;
  }

  /** The number of a level's first cell. That of `levels` is the number of all cells. */
  firstCell(level: number): number {
    return this.numberOf(level * this.width);
  }

  /** Writes the positions among `others` of a level's cells, and returns how many they are. */
  writeOthersOf(level: number, target: Int32Array): number {
    const { occurs, width } = this;
    let count = 0;
    for (let position = 0, cell = level * width; position < width - 2; position++, cell++)
      if (occurs[cell >>> 5] & (1 << (cell & 31))) target[count++] = position;
    return count;
  }

  /** For the matrix that the factor was found in, or any of its rows. The last result is kept. It overwrites their `products`, if given. */
  split(matrix: Matrix, products?: Sparse): FactorSplit {
    if (this.last?.matrix === matrix) return this.last.split;
    const { data, indices, indptr, stored } = products ?? this.productsByCell(matrix);
    for (let k = 0; k < stored; k++) indices[k] = this.numberOf(indices[k]);
    const others = matrix.selectColumns(this.others);
    const split = {
      others: (this.grams && others.crossed?.(this.grams)) || others,
      crossProducts: new Sparse(data, indices, indptr, this.firstCell(this.levels)),
    };
    this.last = { matrix, split };
    return split;
  }

  private numberOf(cell: number): number {
    return this.cellsBefore[cell >>> 5] + bitCount(this.occurs[cell >>> 5] & ~(-1 << (cell & 31)));
  }

  /** Each row's products of its level with its other values, the constant and itself, by their possible cells. */
  private productsByCell(matrix: Matrix): Sparse {
    const { start, end, levels, width } = this;
    const { read, values, indices = [] } = matrix.reader();
    const products = new Float64Array(matrix.stored + matrix.rows);
    const cells = new Int32Array(products.length);
    const indptr = new Int32Array(matrix.rows + 1);
    let filled = 0;
    const addRow = (count: number): void => {
      let levelAt = 0;
      while (levelAt < count && indices[levelAt] < start) levelAt++;
      if (levelAt === count || indices[levelAt] >= end) return;
      const first = (indices[levelAt] - start) * width;
      const value = values[levelAt];
      let to = filled;
      for (let k = 0; k < count; k++) {
        if (k === levelAt) continue;
        cells[to] = first + indices[k] - (k > levelAt ? levels : 0);
        products[to++] = value * values[k];
      }
      cells[to] = first + width - 2;
      products[to] = value;
      cells[to + 1] = first + width - 1;
      products[to + 1] = value * value;
      filled = to + 2;
    };
    for (let i = 0; i < matrix.rows; i++) {
      addRow(read(i));
      indptr[i + 1] = filled;
    }
    return new Sparse(products, cells, indptr, levels * width);
  }
}
