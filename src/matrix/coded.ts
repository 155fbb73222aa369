// Factor-coded rows. A row costs its variables, not its columns, and a Gram matrix is a set of cross-tabulations.
import type { RowReader } from "../core/rows.js";
import { pick } from "../core/vectors.js";
import { copyValues } from "../wasm/copy.js";
import { type Address, NONE } from "../wasm/kernels.js";
import type { Numbers, Region, Workspace } from "../wasm/workspace.js";
import type { Matrix, WindowPlan } from "./matrix.js";
import { buildSparse, type Sparse } from "./sparse.js";
import { BlockWindow } from "./window.js";

/** A factor's rows as codes, and what each level stands for. The tables go by `slotOf` a code. */
export interface Levels {
  codes: Int32Array;
  /** A level without a column has any of the factor's, and the value 0. */
  columns: Int32Array;
  values: Float64Array;
}

/**
 * One value for each row: a number, which fills one column; or a factor, whose value stands in one of several. An
 * interaction has both `values` and `levels`, and their values multiply.
 */
export interface CodedVariable {
  /** Its columns are those from `start` up to `end`. */
  start: number;
  end: number;
  values: Float64Array | undefined;
  levels: Levels | undefined;
}

/** Where the tables of `Levels` have a code. Slot 0 is for a row without a level. */
export const slotOf = (code: number): number => (code >= 0 ? code + 1 : 0);

/** To the kernels, a factor with one column is a number. */
const hasColumns = ({ start, end }: CodedVariable): boolean => end - start > 1;

/** Each row's value of an interaction, with that of its level. Nothing changes where the levels' values are all 1. */
function withLevelValues(variable: CodedVariable): CodedVariable {
  const { start, end, values, levels } = variable;
  if (!values || !levels || levels.values.every((value) => value === 1)) return variable;
  const products = new Float64Array(values.length);
  for (let i = 0; i < products.length; i++) products[i] = values[i] * levels.values[slotOf(levels.codes[i])];
  return {
    start,
    end,
    values: products,
    levels: { codes: levels.codes, columns: levels.columns, values: levels.values.map(() => 1) },
  };
}

/** A factor's tables in WebAssembly memory, each at the address of code 0, and room for a block's codes. */
function lookupOf(
  workspace: Workspace,
  levels: Levels,
  blockRows: number,
): { codes: Region<Int32Array>; columns: Address; values: Address } {
  const columns = workspace.allocate(Int32Array, levels.columns.length);
  columns.values.set(levels.columns);
  const values = workspace.copy(levels.values);
  return { codes: workspace.allocate(Int32Array, blockRows), columns: columns.at(1), values: values.at(1) };
}

/** Rows that are stored by variables. The variables' columns rise, and do not overlap. */
export class Coded implements Matrix {
  readonly isSparse = true;
  readonly isCoded = true;
  readonly isStreamed = false;
  readonly valueBytes = 8;
  readonly heldRowCount: number;
  readonly stored: number;
  readonly indexed: number;
  private readonly numbers: CodedVariable[];
  private readonly factors: CodedVariable[];
  private readonly variables: CodedVariable[];

  constructor(
    given: readonly CodedVariable[],
    readonly rows: number,
    readonly columns: number,
  ) {
    const variables = given.map(withLevelValues);
    this.variables = variables;
    this.numbers = variables.filter((variable) => !hasColumns(variable));
    this.factors = variables.filter(hasColumns);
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
        const { start, values: own, levels } = variables[k];
        const slot = levels ? slotOf(levels.codes[row]) : 0;
        const value = own ? own[row] : (levels as Levels).values[slot];
        values[count] = value;
        indices[count] = levels ? levels.columns[slot] : start;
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
    const isFilled = (): boolean => cached?.filledRows === rows;
    // Only the codes are copied. The thread that takes the block looks up their values and columns.
    const lookups = variables.map(({ levels }) => levels && !isFilled() && lookupOf(workspace, levels, blockRows));
    const fill = (first: number, count: number): void => {
      const offset = cached ? first : 0;
      window.show(values.at(offset), indices.at(offset));
      if (isFilled()) return;
      if (cached) cached.filledRows += count;
      const copy = (source: Numbers, region: Region<Numbers>, start: number): void => {
        const target = region.values;
        if (!order) copyValues(target, source.subarray(first, first + count), start);
        else for (let i = 0; i < count; i++) target[start + i] = source[order[first + i]];
      };
      for (const [k, { values: own, levels }] of variables.entries()) {
        const lookup = lookups[k];
        if (own) copy(own, values, k * pitch + offset);
        if (!levels || !lookup) continue;
        copy(levels.codes, lookup.codes, 0);
        const toValues = own ? NONE : values.at(k * pitch + offset);
        const toColumns = k < numbers.length ? NONE : indices.at((k - numbers.length) * pitch + offset);
        workspace.kernels.expandLevels(lookup.codes.address, count, lookup.values, toValues, lookup.columns, toColumns);
      }
    };
    const coding = { numbers: numbers.length, factors: factors.length, numberColumns, pitch, columnPitch: pitch };
    const capacity = blockRows * variables.length;
    const window = new BlockWindow(workspace, this.columns, blockRows, Float64Array, capacity, fill, { coding });
    return window;
  }

  occupiedColumns(): Int32Array | undefined {
    return this.indexed > 20 * this.columns ? undefined : this.toSparse().occupiedColumns();
  }

  widestFactor(): CodedVariable | undefined {
    return this.factors.toSorted((a, b) => b.end - b.start - (a.end - a.start))[0];
  }

  selectRows(rows: Int32Array): Matrix {
    const variables = this.variables.map(({ start, end, values, levels }) => ({
      start,
      end,
      values: values && pick(values, rows),
      levels: levels && { codes: pick(levels.codes, rows), columns: levels.columns, values: levels.values },
    }));
    return new Coded(variables, rows.length, this.columns);
  }

  selectColumns(chosen: Int32Array): Matrix {
    const positions = new Int32Array(this.columns).fill(-1);
    for (let k = 0; k < chosen.length; k++) positions[chosen[k]] = k;
    const variables = this.variables.flatMap(({ start: earlierStart, end: earlierEnd, values, levels }) => {
      const kept = positions.subarray(earlierStart, earlierEnd).filter((position) => position >= 0);
      if (kept.length === 0) return [];
      const [start] = kept;
      const moved = levels && {
        codes: levels.codes,
        columns: levels.columns.map((column) => Math.max(positions[column], start)),
        values: levels.values.map((value, slot) => (positions[levels.columns[slot]] < 0 ? 0 : value)),
      };
      return [{ start, end: start + kept.length, values, levels: moved }];
    });
    return new Coded(variables, this.rows, chosen.length);
  }

  rescaled(shifts: Float64Array, scales: Float64Array): Matrix {
    if (this.factors.some(({ start, end }) => shifts.subarray(start, end).some((shift) => shift !== 0)))
      return this.toSparse().rescaled(shifts, scales);
    const variables = this.variables.map((variable) => {
      const { start, end, values, levels } = variable;
      const [shift, scale] = [shifts[start], scales[start]];
      if (values && !hasColumns(variable)) {
        if (shift === 0 && scale === 1) return variable;
        const changed = new Float64Array(values.length);
        for (let i = 0; i < changed.length; i++) changed[i] = (values[i] - shift) * scale;
        return { start, end, values: changed, levels: undefined };
      }
      const { codes, columns, values: ofLevels } = levels as Levels;
      const changed = ofLevels.map((value, slot) => (value - shift) * scales[columns[slot]]);
      return { start, end, values, levels: { codes, columns, values: changed } };
    });
    return new Coded(variables, this.rows, this.columns);
  }

  replaceColumns(columns: Int32Array, valueAt: (row: number, position: number) => number): Matrix {
    return this.toSparse().replaceColumns(columns, valueAt);
  }

  zeroFilled(): Matrix {
    const variables = this.variables.map((variable) => ({ ...variable, values: variable.values?.map((x) => x || 0) }));
    return new Coded(variables, this.rows, this.columns);
  }

  private toSparse(): Sparse {
    const { read, values, indices = [] } = this.reader();
    return buildSparse(this.rows, this.columns, this.stored, (row, add) => {
      for (let k = 0, count = read(row); k < count; k++) add(indices[k], values[k]);
    });
  }
}
