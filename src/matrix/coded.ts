// Factor-coded rows. A row costs its variables, not its columns, and a Gram matrix is a set of cross-tabulations.
import type { RowReader } from "../core/rows.js";
import { pick } from "../core/vectors.js";
import { copyValues } from "../wasm/copy.js";
import type { Numbers, Region, Workspace } from "../wasm/workspace.js";
import type { Matrix, WindowPlan } from "./matrix.js";
import { buildSparse, type Sparse } from "./sparse.js";
import { BlockWindow } from "./window.js";

/** One value for each row: a number, which fills one column; or a factor, whose value stands in one of several. */
export interface CodedVariable {
  /** Its columns are those from `start` up to `end`. */
  start: number;
  end: number;
  values: Float64Array;
  /** Of a factor: each row's column. A row at a level without one has any of them, and the value 0. */
  columns?: Int32Array | undefined;
}

/** Rows that are stored by variables. The variables' columns rise, and do not overlap. */
export class Coded implements Matrix {
  readonly isSparse = true;
  readonly isStreamed = false;
  readonly valueBytes = 8;
  readonly heldRowCount: number;
  readonly stored: number;
  readonly indexed: number;
  private readonly numbers: CodedVariable[];
  private readonly factors: CodedVariable[];

  constructor(
    private readonly variables: readonly CodedVariable[],
    readonly rows: number,
    readonly columns: number,
  ) {
    this.numbers = variables.filter((variable) => !variable.columns);
    this.factors = variables.filter((variable) => variable.columns);
    this.heldRowCount = rows;
    this.stored = rows * variables.length;
    this.indexed = rows * this.factors.length;
  }

  reader(): RowReader {
    const { variables, rows, columns } = this;
    const values = new Float64Array(variables.length);
    const indices = new Int32Array(variables.length);
    const read = (row: number): number => {
      let count = 0;
      for (let k = 0; k < variables.length; k++) {
        const variable = variables[k];
        const value = variable.values[row];
        values[count] = value;
        indices[count] = variable.columns ? variable.columns[row] : variable.start;
        count += Number(value !== 0);
      }
      return count;
    };
    return { rows, columns, values, indices, read };
  }

  open(workspace: Workspace, { blockRows, order }: WindowPlan): BlockWindow {
    const { numbers, factors, rows } = this;
    const variables = [...numbers, ...factors];
    const cached = order ? undefined : workspace.cacheEntry(this, 8 + (4 * factors.length) / (variables.length || 1));
    const pitch = cached ? rows : blockRows;
    const values = workspace.allocate(Float64Array, pitch * variables.length, cached?.address);
    const indices = workspace.allocate(Int32Array, pitch * factors.length, cached && values.at(values.length));
    const numberColumns = workspace.struct(numbers.map(({ start }) => start));
    const fill = (first: number, count: number): void => {
      const offset = cached ? first : 0;
      window.show(values.at(offset), indices.at(offset));
      if (cached?.filledRows === rows) return;
      if (cached) cached.filledRows += count;
      const copy = (source: Numbers, region: Region<Numbers>, start: number): void => {
        const target = region.values;
        if (!order) copyValues(target, source.subarray(first, first + count), start);
        else for (let i = 0; i < count; i++) target[start + i] = source[order[first + i]];
      };
      for (const [k, variable] of variables.entries()) copy(variable.values, values, k * pitch + offset);
      for (const [k, { columns }] of factors.entries()) copy(columns as Int32Array, indices, k * pitch + offset);
    };
    const coding = { numbers: numbers.length, factors: factors.length, numberColumns, pitch, columnPitch: pitch };
    const capacity = blockRows * variables.length;
    const window = new BlockWindow(workspace, this.columns, blockRows, Float64Array, capacity, fill, { coding });
    return window;
  }

  occupiedColumns(): Int32Array | undefined {
    return this.indexed > 20 * this.columns ? undefined : this.toSparse().occupiedColumns();
  }

  selectRows(rows: Int32Array): Matrix {
    const variables = this.variables.map(({ start, end, values, columns }) => ({
      start,
      end,
      values: pick(values, rows),
      columns: columns && pick(columns, rows),
    }));
    return new Coded(variables, rows.length, this.columns);
  }

  selectColumns(chosen: Int32Array): Matrix {
    const positions = new Int32Array(this.columns).fill(-1);
    for (let k = 0; k < chosen.length; k++) positions[chosen[k]] = k;
    const variables = this.variables.flatMap((variable) => {
      const kept = positions.subarray(variable.start, variable.end).filter((position) => position >= 0);
      if (kept.length === 0) return [];
      const [start] = kept;
      const end = start + kept.length;
      let { values, columns } = variable;
      const isWhole = kept.length === variable.end - variable.start;
      if (columns && !(isWhole && start === variable.start)) {
        const earlier = columns;
        if (!isWhole) values = values.slice();
        columns = new Int32Array(earlier.length);
        for (let i = 0; i < columns.length; i++) {
          columns[i] = Math.max(positions[earlier[i]], start);
          if (positions[earlier[i]] < 0) values[i] = 0;
        }
      }
      return [{ start, end, values, columns }];
    });
    return new Coded(variables, this.rows, chosen.length);
  }

  rescaled(shifts: Float64Array, scales: Float64Array): Matrix {
    if (this.factors.some(({ start, end }) => shifts.subarray(start, end).some((shift) => shift !== 0)))
      return this.toSparse().rescaled(shifts, scales);
    const variables = this.variables.map(({ start, end, values, columns }) => {
      if (shifts[start] === 0 && scales.subarray(start, end).every((scale) => scale === 1))
        return { start, end, values, columns };
      const changed = new Float64Array(values.length);
      for (let i = 0; i < changed.length; i++)
        changed[i] = (values[i] - shifts[start]) * scales[columns ? columns[i] : start];
      return { start, end, values: changed, columns };
    });
    return new Coded(variables, this.rows, this.columns);
  }

  replaceColumns(columns: Int32Array, valueAt: (row: number, position: number) => number): Matrix {
    return this.toSparse().replaceColumns(columns, valueAt);
  }

  zeroFilled(): Matrix {
    const variables = this.variables.map((variable) => ({ ...variable, values: variable.values.map((x) => x || 0) }));
    return new Coded(variables, this.rows, this.columns);
  }

  private toSparse(): Sparse {
    const { read, values, indices = [] } = this.reader();
    return buildSparse(this.rows, this.columns, this.stored, (row, add) => {
      for (let k = 0, count = read(row); k < count; k++) add(indices[k], values[k]);
    });
  }
}
