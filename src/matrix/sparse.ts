import type { SparseMatrix } from "../core/data.js";
import { refuse } from "../core/error.js";
import { longestRow, type RowReader, readerOf } from "../core/rows.js";
import { indicesWhere } from "../core/vectors.js";
import { copyValues } from "../wasm/copy.js";
import type { Floats, Workspace } from "../wasm/workspace.js";
import type { Matrix, WindowPlan } from "./matrix.js";
import { BlockWindow } from "./window.js";

/** Compressed sparse rows, with indices that rise within each row. */
export class Sparse implements Matrix {
  readonly isSparse = true;
  readonly isStreamed = false;
  readonly heldRowCount: number;
  readonly valueBytes: number;
  readonly rows: number;
  readonly stored: number;
  readonly indexed: number;

  constructor(
    readonly data: Floats,
    readonly indices: Int32Array,
    readonly indptr: Int32Array,
    readonly columns: number,
  ) {
    this.rows = indptr.length - 1;
    this.heldRowCount = this.rows;
    this.stored = indptr[this.rows];
    this.indexed = this.stored;
    this.valueBytes = data.BYTES_PER_ELEMENT;
  }

  /** Uses the caller's arrays where their types allow it. */
  static borrowing({ data, indices, indptr }: SparseMatrix, columns: number): Sparse {
    const values = data instanceof Float32Array || data instanceof Float64Array ? data : Float64Array.from(data);
    return new Sparse(values, asIntegers(indices), asIntegers(indptr), columns);
  }

  /** Copies rows whose indices come in any order. Repeated ones add up, and zeros are left out. */
  static fromReader(reader: RowReader): Sparse {
    const sums = new Float64Array(reader.columns);
    return buildSparse(reader.rows, reader.columns, 0, (i, add) => {
      const count = reader.read(i);
      const indices = reader.indices as Int32Array;
      let isSorted = true;
      for (let k = 0; k < count; k++) {
        sums[indices[k]] += reader.values[k];
        if (k > 0 && indices[k] < indices[k - 1]) isSorted = false;
      }
      const ordered = isSorted ? indices : indices.slice(0, count).sort();
      for (let k = 0; k < count; k++) {
        add(ordered[k], sums[ordered[k]]);
        sums[ordered[k]] = 0;
      }
    });
  }

  reader(): RowReader {
    return readerOf(this, this.rows, this.columns);
  }

  open(workspace: Workspace, { blockRows, order, startsAnywhere }: WindowPlan): BlockWindow {
    const { data, indices, indptr, rows } = this;
    let capacity = order ? Math.min(blockRows * longestRow(indptr), this.stored) : 0;
    for (let first = 0; first < rows; first += startsAnywhere ? 1 : blockRows) {
      capacity = Math.max(capacity, indptr[Math.min(first + blockRows, rows)] - indptr[first]);
    }
    const cached = order ? undefined : workspace.cacheEntry(this, 12);
    const valueRegion = workspace.allocate(Float64Array, cached ? this.stored : capacity, cached?.address);
    const indexRegion = workspace.allocate(Int32Array, valueRegion.length, cached && valueRegion.at(this.stored));
    const startRegion = workspace.allocate(Int32Array, blockRows + 1);
    const copy = (from: number, to: number, offset: number): void => {
      copyValues(valueRegion.values, data.subarray(from, to), offset);
      copyValues(indexRegion.values, indices.subarray(from, to), offset);
    };
    const fillInTurn = (first: number, count: number): void => {
      // The kernels add a row's start to these addresses.
      const shift = cached ? 0 : -indptr[first];
      window.show(valueRegion.at(shift), indexRegion.at(shift), indptr[first]);
      startRegion.values.set(indptr.subarray(first, first + count + 1));
      if (cached?.filledRows === rows) return;
      if (cached) cached.filledRows += count;
      copy(indptr[first], indptr[first + count], indptr[first] + shift);
    };
    const gather = (picked: Int32Array): void => {
      window.show(valueRegion.address, indexRegion.address);
      const starts = startRegion.values;
      for (let i = 0, first = 0; i < picked.length; i++) {
        const row = picked[i];
        starts[i + 1] = starts[i] + indptr[row + 1] - indptr[row];
        // Rows that follow each other are copied at once.
        if (picked[i + 1] === row + 1) continue;
        copy(indptr[picked[first]], indptr[row + 1], starts[first]);
        first = i + 1;
      }
    };
    const fill = order ? (first: number, count: number) => gather(order.subarray(first, first + count)) : fillInTurn;
    const window = new BlockWindow(workspace, this.columns, blockRows, Float64Array, capacity, fill, {
      starts: startRegion.address,
    });
    return window;
  }

  occupiedColumns(): Int32Array | undefined {
    if (this.stored > 20 * this.columns) return undefined;
    const isOccupied = new Uint8Array(this.columns);
    for (let k = 0; k < this.stored; k++) isOccupied[this.indices[k]] = 1;
    const occupied = indicesWhere(this.columns, (j) => isOccupied[j] === 1);
    return occupied.length < 0.7 * this.columns ? occupied : undefined;
  }

  selectRows(rows: Int32Array): Matrix {
    const indptr = new Int32Array(rows.length + 1);
    for (let i = 0; i < rows.length; i++) indptr[i + 1] = indptr[i] + this.indptr[rows[i] + 1] - this.indptr[rows[i]];
    const data = new Float64Array(indptr[rows.length]);
    const indices = new Int32Array(data.length);
    for (let i = 0; i < rows.length; i++) {
      for (let from = this.indptr[rows[i]], to = indptr[i]; to < indptr[i + 1]; from++, to++) {
        data[to] = this.data[from];
        indices[to] = this.indices[from];
      }
    }
    return new Sparse(data, indices, indptr, this.columns);
  }

  selectColumns(columns: Int32Array): Matrix {
    const { data, indices, indptr, rows } = this;
    const positions = new Int32Array(this.columns).fill(-1);
    for (let k = 0; k < columns.length; k++) positions[columns[k]] = k;
    // Pages that are never written cost nothing, so there is room for every value's position.
    const sources = new Int32Array(this.stored + 1);
    const keptIndptr = new Int32Array(rows + 1);
    let count = 0;
    for (let i = 0; columns.length > 0 && i < rows; i++) {
      for (let k = indptr[i], end = indptr[i + 1]; k < end; k++) {
        // Write first and keep or overwrite after: a branch here would be guessed wrongly half the time.
        sources[count] = k;
        count += ~positions[indices[k]] >>> 31;
      }
      keptIndptr[i + 1] = count;
    }
    const keptData = new Float64Array(count);
    for (let k = 0; k < count; k++) {
      keptData[k] = data[sources[k]];
      sources[k] = positions[indices[sources[k]]];
    }
    return new Sparse(keptData, sources.subarray(0, count), keptIndptr, columns.length);
  }

  rescaled(shifts: Float64Array, scales: Float64Array): Matrix {
    const shifted = indicesWhere(this.columns, (j) => shifts[j] !== 0);
    if (!shifted.length) {
      const data = new Float64Array(this.data);
      for (let k = 0; k < data.length; k++) data[k] *= scales[this.indices[k]];
      return new Sparse(data, this.indices, this.indptr, this.columns);
    }
    return this.rewritten(
      shifted,
      (_, position, value) => (value - shifts[shifted[position]]) * scales[shifted[position]],
      (column, value) => value * scales[column],
    );
  }

  replaceColumns(columns: Int32Array, valueAt: (row: number, position: number) => number): Matrix {
    return this.rewritten(columns, valueAt, (_, value) => value);
  }

  zeroFilled(): Matrix {
    return new Sparse(
      this.data.map((value) => value || 0),
      this.indices,
      this.indptr,
      this.columns,
    );
  }

  /** New values for every row of some columns, and for the stored values of the others. */
  private rewritten(
    full: Int32Array,
    fullValue: (row: number, position: number, value: number) => number,
    otherValue: (column: number, value: number) => number,
  ): Matrix {
    const { data, indices, indptr } = this;
    return buildSparse(this.rows, this.columns, 0, (i, add) => {
      let k = indptr[i];
      for (let position = 0; position <= full.length; position++) {
        const column = position < full.length ? full[position] : this.columns;
        for (; k < indptr[i + 1] && indices[k] < column; k++) add(indices[k], otherValue(indices[k], data[k]));
        if (position === full.length) break;
        const value = k < indptr[i + 1] && indices[k] === column ? data[k++] : 0;
        add(column, fullValue(i, position, value));
      }
    });
  }
}

function asIntegers(values: ArrayLike<number>): Int32Array {
  if (values instanceof Uint32Array) return new Int32Array(values.buffer, values.byteOffset, values.length);
  return values instanceof Int32Array ? values : new Int32Array(values);
}

const MOST_VALUES = 1 << 29;

/** Refuses to make a matrix that would not fit in one array. */
export function checkValues(count: number): void {
  if (count <= MOST_VALUES) return;
  refuse("limit", `The matrix would have over ${MOST_VALUES} values.`, "use fewer terms or fewer rows");
}

/** Collects rows whose length is not known beforehand, with room for `expected` values at first. Zeros are left out. */
export function buildSparse(
  rows: number,
  columns: number,
  expected: number,
  writeRow: (row: number, add: (column: number, value: number) => void) => void,
): Sparse {
  checkValues(expected);
  const indptr = new Int32Array(rows + 1);
  let data = new Float64Array(expected);
  let indices = new Int32Array(expected);
  let row = 0;
  let end = 0;
  const grow = (): void => {
    checkValues(end + 1);
    const [earlierData, earlierIndices] = [data, indices];
    // Enough for all rows if they are like those so far, unless these are too few to tell.
    data = new Float64Array(Math.min(Math.ceil(Math.min(64, (1.25 * rows) / (row + 1)) * (end + 64)), MOST_VALUES));
    indices = new Int32Array(data.length);
    data.set(earlierData);
    indices.set(earlierIndices);
  };
  const add = (column: number, value: number): void => {
    if (value === 0) return;
    if (end === data.length) grow();
    data[end] = value;
    indices[end++] = column;
  };
  for (; row < rows; indptr[++row] = end) writeRow(row, add);
  return new Sparse(data.subarray(0, end), indices.subarray(0, end), indptr, columns);
}
