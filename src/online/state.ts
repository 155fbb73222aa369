// All that a learner remembers of the rows that it has seen. It is plain data, so that saving it loses nothing.
// assembly/learner/state.ts describes each field of the records that the kernels share.
import type { Label } from "../core/data.js";
import type { Family } from "../families/family.js";
import { LINKS, type LinkName } from "../families/links/registry.js";
import { FAMILIES, type FamilyName } from "../families/registry.js";

/** The most columns that a block learns jointly. A row costs their number squared. */
export const BLOCK_COLUMNS = 64;

/** The most levels of an ordinal model. Each gap between its thresholds has a place in the block. */
export const MOST_ORDERED_LEVELS = 100;

/** A column's count of values, which is a u16, stops here at the latest. */
export const MOST_COUNT = 1 << 15;

/** The fields of `Totals`. The kernels' copy is followed by three settings. */
export const TOTALS = {
  weight: 0,
  fitWeight: 1,
  count: 2,
  inflation: 3,
  stored: 4,
  recentCurvature: 5,
  shrinkage: 6,
  shrinkageCurvature: 7,
  length: 8,
};
/** The fields of `Column`. The last holds two i32: the role, and the count with the run above it. */
export const COLUMN = { scale: 0, integers: 1, length: 2 };
/** The fields of `Moments`, from the start of a record. */
export const MOMENTS = { sum: 2, squares: 3, isStandardized: 4, length: 4 };
/** The fields of `Coefficient`. */
export const COEFFICIENT = { linear: 0, precision: 1, start: 2, anchor: 3 };
/** The fields of `Block`. */
export const BLOCK = { start: 0, isFitted: 1, weight: 2, solvedAt: 3, leverage: 4, length: 6 };

/** What the steps read and write. */
export interface LearnerState {
  /** A classifier is `binary` until it meets a third class. */
  model: FamilyName;
  link: LinkName;
  levels: Label[];
  /** Binary: the event's index in `levels`. It is 1 while only the other level has come. */
  event: number;
  needsOffset: boolean;
  /** The rows that it has learnt itself, and their number when the columns are next centred. */
  rows: number;
  nextCentring: number;
  /** The rows of a model whose columns' scales are known. They stand until the learner has had as many. */
  scaledRows: number;
  /** Users' weights are divided by this. 0 before the first. */
  weightScale: number;
  totals: Float64Array;

  columns: number;
  /** Whether the records hold a model's coefficients, and whether they hold moments. */
  hasStart: boolean;
  standardizes: boolean;
  /** A record for each column. */
  records: Float64Array;
  /** The columns that are centred, their centres, and their means and ranges since they were last centred. */
  centred: number[];
  centres: Float64Array;
  means: Float64Array;
  highest: Float64Array;
  lowest: Float64Array;
  /** The columns in the blocks, in the order of their positions. */
  joint: number[];
  /** Each centred column's position in the blocks, or -1. `markRoles` keeps it. */
  positions: number[];
  /** One for each linear predictor. */
  blocks: Float64Array[];
  /** An ordinal model's thresholds at the start. */
  thresholds: number[];
  /** The formula's variables whose kind follows from their values, each with its column. */
  inferred: InferredVariable[];
  /** For each factor of the model that it began with, the weights of that model's levels. Empty for other variables. */
  startCounts: number[][];
}

/** A variable's index in the design, and the column that it reads. */
export type InferredVariable = [variable: number, column: string];

/** The family whose loss the steps take. */
export function familyOf({ model, link, levels }: Pick<LearnerState, "model" | "link" | "levels">): Family {
  return FAMILIES[model].create({ levels: levels.length, link: LINKS[link] });
}

/** Where the parts of a column's record lie. */
export class RecordLayout {
  readonly length: number;
  readonly coefficientsAt: number;
  readonly coefficientLength: number;

  constructor(state: Pick<LearnerState, "hasStart" | "standardizes">, predictors: number) {
    this.coefficientsAt = COLUMN.length + (state.standardizes ? MOMENTS.length : 0);
    this.coefficientLength = state.hasStart ? 4 : 2;
    this.length = this.coefficientsAt + predictors * this.coefficientLength;
  }

  static of(state: LearnerState): RecordLayout {
    return new RecordLayout(state, state.blocks.length);
  }

  /** The index of the `Coefficient` of a column and linear predictor c. */
  coefficient(column: number, c: number): number {
    return column * this.length + this.coefficientsAt + c * this.coefficientLength;
  }

  /** The index of a column's role among the records' i32. Its count follows. */
  role(column: number): number {
    return 2 * (column * this.length + COLUMN.integers);
  }
}

/** Where the parts of a block lie. Its positions are the intercept, the gaps between thresholds, and columns. */
export class BlockLayout {
  readonly width: number;
  readonly solution = BLOCK.length;
  readonly linear: number;
  readonly barriers: number;
  readonly variances: number;
  readonly length: number;

  constructor(readonly size: number) {
    this.width = size + (size & 1);
    this.linear = this.solution + this.width;
    this.barriers = this.linear + this.width;
    this.variances = this.barriers + this.width;
    this.length = this.hessian(this.width, 0);
  }

  static of(state: LearnerState): BlockLayout {
    return new BlockLayout(firstColumnPosition(state) + state.joint.length);
  }

  /** The index of an element of the symmetric H. */
  hessian(j: number, k: number): number {
    return j < k ? this.hessian(k, j) : this.variances + this.width + ((j * (j + 2) + (j & 1)) >> 1) + k;
  }
}

/** The position in a block of its first column. */
export function firstColumnPosition({ thresholds }: Pick<LearnerState, "thresholds">): number {
  return thresholds.length || 1;
}

/** The records as i32. */
export function integersOf({ records }: LearnerState): Int32Array {
  return new Int32Array(records.buffer, records.byteOffset, 2 * records.length);
}

/** Marks a block's solution as stale, by a leverage far past the kernel's limit, so that it is solved before its next use. */
export function expire(block: Float64Array): void {
  block[BLOCK.leverage] = 1e9;
}

/** The state before the first row. `intercepts` are the family's: one for each linear predictor, or the thresholds. */
export function emptyState(
  shape: Pick<
    LearnerState,
    "model" | "link" | "levels" | "event" | "needsOffset" | "columns" | "hasStart" | "standardizes"
  >,
  intercepts: ArrayLike<number>,
): LearnerState {
  const { hasThresholds, predictors } = familyOf(shape);
  const thresholds = hasThresholds ? Array.from(intercepts) : [];
  const blocks = Array.from({ length: predictors }, (_, c) => {
    const block = new Float64Array(new BlockLayout(firstColumnPosition({ thresholds })).length);
    // The first threshold is held at 0, and the intercept stands for it.
    block[BLOCK.start] = hasThresholds ? -intercepts[0] : intercepts[c];
    expire(block);
    return block;
  });
  const totals = new Float64Array(TOTALS.length);
  totals[TOTALS.inflation] = 1;
  totals[TOTALS.shrinkage] = 1;
  return {
    ...shape,
    rows: 0,
    nextCentring: 1,
    scaledRows: 0,
    weightScale: 0,
    totals,
    records: new Float64Array(shape.columns * new RecordLayout(shape, predictors).length),
    centred: [],
    centres: new Float64Array(0),
    means: new Float64Array(0),
    highest: new Float64Array(0),
    lowest: new Float64Array(0),
    joint: [],
    positions: [],
    blocks,
    thresholds,
    inferred: [],
    startCounts: [],
  };
}

/** The rows in which a column has had a value, up to `MOST_COUNT`. It is the low half of the i32 after its role. */
export function valueCountOf(state: LearnerState): (column: number) => number {
  const layout = RecordLayout.of(state);
  const integers = integersOf(state);
  return (column) => integers[layout.role(column) + 1] & 0xffff;
}

/** Writes into the records which columns are centred, and which are in the blocks. */
export function markRoles(state: LearnerState): void {
  const layout = RecordLayout.of(state);
  const integers = integersOf(state);
  for (const [k, column] of state.joint.entries()) integers[layout.role(column)] = -1 - firstColumnPosition(state) - k;
  state.positions = state.centred.map((column, k) => {
    const role = integers[layout.role(column)];
    integers[layout.role(column)] = k + 1;
    return role < 0 ? -1 - role : -1;
  });
}

/** A copy of the state with `columns` columns, in which column j lies at `indices[j]`, or nowhere if that is -1. */
export function moveColumns(state: LearnerState, indices: Int32Array, columns: number): LearnerState {
  const length = 2 * RecordLayout.of(state).length;
  const moved = {
    ...state,
    columns,
    records: new Float64Array((columns * length) / 2),
    centred: state.centred.map((column) => indices[column]),
    joint: state.joint.map((column) => indices[column]),
  };
  const [from, to] = [integersOf(state), integersOf(moved)];
  for (let j = 0; j < indices.length; j++)
    if (indices[j] >= 0) for (let k = 0; k < length; k++) to[indices[j] * length + k] = from[j * length + k];
  return moved;
}
