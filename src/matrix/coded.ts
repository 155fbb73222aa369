// Factor-coded rows. A row costs its variables, not its columns, and a Gram matrix is a set of cross-tabulations.
import { memoized, once } from "../core/once.js";
import type { RowReader } from "../core/rows.js";
import { pick } from "../core/vectors.js";
import { copyValues } from "../wasm/copy.js";
import { type Address, NONE } from "../wasm/kernels.js";
import type { Numbers, Region, Workspace } from "../wasm/workspace.js";
import { Combinations } from "./combinations.js";
import { CrossedWindow, recordLength } from "./crossed-window.js";
import { crossFactors, repaysCrossing } from "./crossing.js";
import { type Levels, slotOf } from "./levels.js";
import type { Matrix, WindowPlan } from "./matrix.js";
import { buildSparse, type Sparse } from "./sparse.js";
import { BlockWindow, type ProductWindow } from "./window.js";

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

/** The variables of a crossed matrix: the numbers as a matrix of their own, and the factors by the codes that they share. */
function crossedParts(
  variables: CodedVariable[],
  rows: number,
): { numbers: Coded; numberColumns: number[]; groups: Combinations[] } {
  const numbers = variables.filter(({ levels }) => !levels);
  const renumbered = numbers.map(({ values }, start) => ({ start, end: start + 1, values, levels: undefined }));
  const factors = variables.flatMap(({ levels }) => levels ?? []);
  const shared = [...new Set(factors.map(({ codes }) => codes))];
  return {
    numbers: new Coded(renumbered, rows, numbers.length),
    numberColumns: numbers.map(({ start }) => start),
    groups: shared.map((codes) => new Combinations(factors.filter((factor) => factor.codes === codes))),
  };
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
  private readonly parts = once(() => crossedParts(this.variables, this.rows));

  /** If it `isCrossed`, its factors have no `values` of their own and no negative code, and some may share their codes. */
  constructor(
    given: readonly CodedVariable[],
    readonly rows: number,
    readonly columns: number,
    private readonly isCrossed = false,
  ) {
    const variables = given.map(withLevelValues);
    this.variables = variables;
    this.numbers = variables.filter((variable) => !hasColumns(variable));
    this.factors = variables.filter(hasColumns);
    this.heldRowCount = rows;
    this.stored = rows * variables.length;
    this.indexed = rows * this.factors.length;
  }

  get crossing(): Matrix["crossing"] {
    return this.isCrossed ? { numbers: this.parts().numbers.columns, codes: this.parts().groups.length } : undefined;
  }

  crossed(grams: number): Matrix {
    const { variables, rows, columns } = this;
    const factors = variables.flatMap(({ levels }) => levels ?? []);
    const hasSlopes = variables.some(({ values, levels }) => values && levels);
    if (this.isCrossed || hasSlopes || factors.length === 0) return this;
    const crossed = crossFactors(factors, recordLength(variables.length - factors.length), grams);
    if (!crossed) return this;
    const changed = variables.map((variable) => ({
      ...variable,
      levels: variable.levels && crossed[factors.indexOf(variable.levels)],
    }));
    return new Coded(changed, rows, columns, true);
  }

  openProducts(workspace: Workspace, plan: WindowPlan): ProductWindow {
    if (!this.isCrossed) return this.open(workspace, plan);
    const { numbers, numberColumns, groups } = this.parts();
    return new CrossedWindow(workspace, this.columns, numbers.open(workspace, plan), numberColumns, groups);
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

  occupiedRows(): Int32Array | undefined {
    if (this.variables.some(({ levels }) => !levels)) return undefined;
    // Crossed factors share their codes, and one look at those serves them all.
    const hasValue = new Map<Int32Array, Uint8Array>();
    for (const { codes, values } of this.variables.map(({ levels }) => levels as Levels)) {
      const earlier = hasValue.get(codes);
      hasValue.set(
        codes,
        Uint8Array.from(values, (value, slot) => earlier?.[slot] || Number(value !== 0)),
      );
    }
    const isOccupied = new Uint8Array(this.rows);
    for (const [codes, bySlot] of hasValue)
      for (let row = 0; row < codes.length; row++) isOccupied[row] |= bySlot[slotOf(codes[row])];
    const rows: number[] = [];
    for (let row = isOccupied.indexOf(1); row >= 0; row = isOccupied.indexOf(1, row + 1)) rows.push(row);
    return Int32Array.from(rows);
  }

  widestFactor(): CodedVariable | undefined {
    return this.factors.toSorted((a, b) => b.end - b.start - (a.end - a.start))[0];
  }

  selectRows(rows: Int32Array): Matrix {
    const pickCodes = memoized((codes: Int32Array) => pick(codes, rows));
    const variables = this.variables.map(({ start, end, values, levels }) => ({
      start,
      end,
      values: values && pick(values, rows),
      levels: levels && { codes: pickCodes(levels.codes), columns: levels.columns, values: levels.values },
    }));
    const sizes = this.isCrossed && this.parts().groups.map(({ size }) => size);
    return new Coded(variables, rows.length, this.columns, sizes && repaysCrossing(sizes, rows.length));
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
    return new Coded(variables, this.rows, chosen.length, this.isCrossed);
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
    return new Coded(variables, this.rows, this.columns, this.isCrossed);
  }

  replaceColumns(columns: Int32Array, valueAt: (row: number, position: number) => number): Matrix {
    return this.toSparse().replaceColumns(columns, valueAt);
  }

  zeroFilled(): Matrix {
    const variables = this.variables.map((variable) => ({ ...variable, values: variable.values?.map((x) => x || 0) }));
    return new Coded(variables, this.rows, this.columns, this.isCrossed);
  }

  private toSparse(): Sparse {
    const { read, values, indices = [] } = this.reader();
    return buildSparse(this.rows, this.columns, this.stored, (row, add) => {
      for (let k = 0, count = read(row); k < count; k++) add(indices[k], values[k]);
    });
  }
}
