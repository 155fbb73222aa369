import { copyRow, type RowReader } from "../core/rows.js";
import { pick } from "../core/vectors.js";
import { copyValues } from "../wasm/copy.js";
import type { ArrayKind, Floats, Workspace } from "../wasm/workspace.js";
import type { Matrix, WindowPlan } from "./matrix.js";
import { BlockWindow } from "./window.js";

/** Writes `count` rows, from row `first` on, into `target` at `offset`. */
type RowSource = (first: number, count: number, target: Floats, offset: number) => void;

/** (x - shift) * scale, by column. */
interface Rescaling {
  shifts: Float64Array;
  scales: Float64Array;
}

/** One rescaling and then another, as one. */
export function combined(earlier: Rescaling, shifts: Float64Array, scales: Float64Array): Rescaling {
  return {
    shifts: shifts.map((shift, j) => earlier.shifts[j] + (shift && shift / earlier.scales[j])),
    scales: scales.map((scale, j) => scale * earlier.scales[j]),
  };
}

/** Up to this many values, rows that are slow to read are copied into one array at the start. */
const COPIED_VALUES = 1 << 22;

/** Past this, a typed row is quicker to copy whole, and a fit takes ten passes or more. */
const MANY_COLUMNS = 100;

/** A source that goes column by column needs its target to stay in cache. */
const CACHED_ROWS = 256;

/** The caller's row-major array, or its columns; and the time that reading them takes, as a multiple of a plain copy's. */
interface Origin {
  flat?: Floats;
  byColumn?: readonly Float64Array[];
  readCost?: number;
}

/** Rows in full, read from wherever the caller keeps them. */
export class Dense implements Matrix {
  readonly isSparse = false;
  readonly isStreamed = false;
  readonly indexed = 0;
  readonly heldRowCount: number;
  readonly stored: number;
  readonly valueBytes: number;
  readonly readCost: number;

  private constructor(
    readonly rows: number,
    readonly columns: number,
    private readonly kind: ArrayKind<Floats>,
    private readonly source: RowSource,
    private readonly rescaling?: Rescaling,
    private readonly origin: Origin = {},
  ) {
    this.heldRowCount = rows;
    this.stored = rows * columns;
    this.valueBytes = kind.BYTES_PER_ELEMENT;
    this.readCost = origin.readCost ?? 1;
  }

  /** Borrows a row-major array. */
  static fromFlat(data: Floats, rows: number, columns: number, rescaling?: Rescaling): Dense {
    const source: RowSource = (first, count, target, offset) => {
      const start = first * columns;
      const length = count * columns;
      // Making a view costs as much as copying a few dozen numbers.
      if (length > 32) copyValues(target, data.subarray(start, start + length), offset);
      else for (let j = 0; j < length; j++) target[offset + j] = data[start + j];
    };
    return new Dense(rows, columns, typeOf(data) === "Float32Array" ? Float32Array : Float64Array, source, rescaling, {
      flat: data,
    });
  }

  /** Borrows an array of rows. Each is checked whenever it is read, unless all are typed alike. */
  static fromRows(x: readonly ArrayLike<unknown>[], columns: number): Dense {
    const allAre = (name: string): boolean => x.every((row) => typeOf(row) === name && row.length === columns);
    const kind = allAre("Float32Array") ? Float32Array : Float64Array;
    const isWhole = columns > MANY_COLUMNS && (kind === Float32Array || allAre("Float64Array"));
    const source: RowSource = (first, count, target, offset) => {
      for (let i = first; i < first + count; i++, offset += columns) {
        if (isWhole) copyValues(target, x[i] as Floats, offset);
        else copyRow(x, i, columns, target, offset);
      }
    };
    // Reading rows is at least twice as slow. Where many passes are sure to come, the first counts for them all.
    const readCost = columns > MANY_COLUMNS ? 48 : 2;
    return new Dense(x.length, columns, kind, source, undefined, { readCost }).copiedIfSmall();
  }

  /** Borrows one array for each column. */
  static fromColumns(values: readonly Float64Array[], rows: number): Dense {
    const columns = values.length;
    const source: RowSource = (first, count, target, offset) => {
      for (let j = 0; j < columns; j++) {
        const column = values[j];
        for (let i = 0; i < count; i++) target[offset + i * columns + j] = column[first + i];
      }
    };
    return new Dense(rows, columns, Float64Array, source, undefined, { byColumn: values }).copiedIfSmall();
  }

  reader(): RowReader {
    const { rows, columns, rescaling } = this;
    const values = new Float64Array(columns);
    const read = (row: number): number => {
      this.source(row, 1, values, 0);
      if (rescaling)
        for (let j = 0; j < columns; j++) values[j] = (values[j] - rescaling.shifts[j]) * rescaling.scales[j];
      return columns;
    };
    return { rows, columns, values, read };
  }

  open(workspace: Workspace, { blockRows, exact, order }: WindowPlan): BlockWindow {
    const { columns, rescaling } = this;
    const kind: ArrayKind<Floats> = exact ? Float64Array : this.kind;
    const cached = !order && kind === this.kind ? workspace.cacheEntry(this, this.valueBytes) : undefined;
    const capacity = blockRows * columns;
    const values = workspace.allocate(kind, cached ? this.stored : capacity, cached?.address);
    const { byColumn } = this.origin;
    const staged = byColumn && !order && blockRows > 32 ? workspace.doubles(capacity) : undefined;
    const fill = (first: number, count: number): void => {
      const offset = cached ? first * columns : 0;
      window.show(values.at(offset));
      if (cached?.filledRows === this.rows) return;
      if (cached) cached.filledRows += count;
      const target = values.values;
      if (order) this.gather(order.subarray(first, first + count), target);
      else if (byColumn && staged) {
        for (let j = 0; j < columns; j++)
          copyValues(staged.values, byColumn[j].subarray(first, first + count), j * count);
        workspace.kernels.interleave(staged.address, count, columns, values.at(offset));
      } else this.source(first, count, target, offset);
      if (shifts && scales) workspace.kernels.rescaleColumns(window.block, count, shifts.address, scales.address);
    };
    const window = new BlockWindow(workspace, columns, blockRows, kind, capacity, fill);
    const shifts = rescaling && window.vectors(rescaling.shifts, 1);
    const scales = rescaling && window.vectors(rescaling.scales, 1);
    return window;
  }

  selectRows(rows: Int32Array): Matrix {
    const data = new this.kind(rows.length * this.columns);
    this.gather(rows, data);
    return Dense.fromFlat(data, rows.length, this.columns, this.rescaling);
  }

  selectColumns(columns: Int32Array): Matrix {
    const { rows, rescaling } = this;
    const width = columns.length;
    // A value picked from main memory costs as much as fifty that are copied in order.
    const flat = width * 50 < this.columns ? this.origin.flat : undefined;
    const data = new this.kind(rows * width);
    const row = flat ?? new this.kind(this.columns);
    for (let i = 0; width > 0 && i < rows; i++) {
      if (!flat) this.source(i, 1, row, 0);
      const start = flat ? i * this.columns : 0;
      for (let k = 0; k < width; k++) data[i * width + k] = row[start + columns[k]];
    }

    return Dense.fromFlat(
      data,
      rows,
      width,
      rescaling && { shifts: pick(rescaling.shifts, columns), scales: pick(rescaling.scales, columns) },
    );
  }

  rescaled(shifts: Float64Array, scales: Float64Array): Matrix {
    const earlier = this.rescaling;
    const rescaling = earlier ? combined(earlier, shifts, scales) : { shifts, scales };
    return new Dense(this.rows, this.columns, this.kind, this.source, rescaling, this.origin);
  }

  replaceColumns(columns: Int32Array, valueAt: (row: number, position: number) => number): Matrix {
    const reader = this.reader();
    const data = new Float64Array(this.stored);
    for (let i = 0; i < this.rows; i++) {
      reader.read(i);
      for (let k = 0; k < columns.length; k++) reader.values[columns[k]] = valueAt(i, k);
      data.set(reader.values, i * this.columns);
    }
    return Dense.fromFlat(data, this.rows, this.columns);
  }

  zeroFilled(): Matrix {
    const data = this.copy();
    for (let k = 0; k < data.length; k++) data[k] ||= 0;
    return Dense.fromFlat(data, this.rows, this.columns, this.rescaling);
  }

  /** Copies some rows, and those that follow each other at once. */
  private gather(rows: Int32Array, target: Floats): void {
    for (let i = 0, end = 1; i < rows.length; i = end++) {
      while (rows[end] === rows[end - 1] + 1 && end - i < CACHED_ROWS) end++;
      this.source(rows[i], end - i, target, i * this.columns);
    }
  }

  private copy(): Floats {
    const data = new this.kind(this.stored);
    for (let first = 0; first < this.rows; first += CACHED_ROWS) {
      this.source(first, Math.min(CACHED_ROWS, this.rows - first), data, first * this.columns);
    }
    return data;
  }

  private copiedIfSmall(): Dense {
    return this.stored > COPIED_VALUES ? this : Dense.fromFlat(this.copy(), this.rows, this.columns);
  }
}

/** By name, because an array may come from another realm, such as a frame or a test's sandbox. */
function typeOf(values: unknown): string | undefined {
  return (values as Floats | undefined)?.[Symbol.toStringTag];
}
