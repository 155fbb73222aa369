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

  /** The largest factor of a matrix, if it leaves at most so many other columns. */
  static async of(matrix: AnyMatrix, mostOthers: number): Promise<LargeFactor | undefined> {
    const run = matrix.isSparse ? await exclusiveRun(matrix, Math.max(matrix.columns - mostOthers, 1)) : undefined;
    if (!run || (run.end - run.start) * (matrix.columns - (run.end - run.start) + 2) > MOST_CELLS) return undefined;
    const factor = new LargeFactor(run.start, run.end, matrix.columns);
    const { occurs, cellsBefore, width } = factor;
    for (let level = 1; level <= factor.levels; level++) {
      mark(occurs, level * width - 2);
      mark(occurs, level * width - 1);
    }
    for await (const part of partsOf({ matrix })) factor.markCells(part.matrix);
    for (let word = 1; word < occurs.length; word++)
      cellsBefore[word] = cellsBefore[word - 1] + bitCount(occurs[word - 1]);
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

  /** For the matrix that the factor was found in, or any of its rows. The last result is kept. */
  split(matrix: Matrix): FactorSplit {
    if (this.last?.matrix !== matrix)
      this.last = {
        matrix,
        split: { others: matrix.selectColumns(this.others), crossProducts: this.crossProducts(matrix) },
      };
    return this.last.split;
  }

  private markCells(matrix: Matrix): void {
    const { occurs, width } = this;
    const cells = new Int32Array(width);
    const cellsOf = this.rowCells(matrix, cells, new Float64Array(width));
    for (let i = 0; i < matrix.rows; i++) for (let k = cellsOf(i) - 3; k >= 0; k--) mark(occurs, cells[k]);
  }

  private numberOf(cell: number): number {
    return this.cellsBefore[cell >>> 5] + bitCount(this.occurs[cell >>> 5] & ~(-1 << (cell & 31)));
  }

  /** A function that writes a row's cells and their products, and returns how many they are: 0 if it has no level. */
  private rowCells(matrix: Matrix, cells: Int32Array, products: Float64Array): (row: number) => number {
    const { start, end, levels, width } = this;
    const { read, values, indices = [] } = matrix.reader();
    return (row) => {
      const count = read(row);
      let levelAt = 0;
      while (levelAt < count && indices[levelAt] < start) levelAt++;
      if (levelAt === count || indices[levelAt] >= end) return 0;
      const first = (indices[levelAt] - start) * width;
      const value = values[levelAt];
      for (let k = 0; k < levelAt; k++) {
        cells[k] = first + indices[k];
        products[k] = value * values[k];
      }
      for (let k = levelAt + 1; k < count; k++) {
        cells[k - 1] = first + indices[k] - levels;
        products[k - 1] = value * values[k];
      }
      cells[count - 1] = first + width - 2;
      products[count - 1] = value;
      cells[count] = first + width - 1;
      products[count] = value * value;
      return count + 1;
    };
  }

  private crossProducts(matrix: Matrix): Matrix {
    const { rows, stored } = matrix;
    const cells = new Int32Array(this.width);
    const products = new Float64Array(this.width);
    const cellsOf = this.rowCells(matrix, cells, products);
    const data = new Float64Array(stored + rows);
    const indices = new Int32Array(data.length);
    const indptr = new Int32Array(rows + 1);
    for (let i = 0, end = 0; i < rows; indptr[++i] = end) {
      for (let k = 0, count = cellsOf(i); k < count; k++, end++) {
        data[end] = products[k];
        indices[end] = this.numberOf(cells[k]);
      }
    }
    return new Sparse(data, indices, indptr, this.firstCell(this.levels));
  }
}
