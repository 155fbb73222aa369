// A learner's state in WebAssembly memory, for the length of one job. Between jobs it is in ordinary arrays, so a
// learner holds no memory of its own there. A small job copies only the records of the columns that it meets.
import type { Family } from "../families/family.js";
import { Frame } from "../objectives/frame.js";
import type { Address } from "../wasm/kernels.js";
import type { Region, Workspace } from "../wasm/workspace.js";
import { releaseMemory, withWorkspace } from "../wasm/workspace-pool.js";
import { copyPart } from "./copy.js";
import type { LearnerOptions } from "./options.js";
import {
  BlockLayout,
  COLUMN,
  firstColumnPosition,
  type LearnerState,
  MOST_COUNT,
  RecordLayout,
  TOTALS,
} from "./state.js";

/** The first rows set the scales of centred columns freely. */
export const YOUNG_ROWS = 8;
/** A column's count stops at this many half-lives' rows, but not below the least. */
const COUNT = { halfLives: 16, least: 512 };
/** Picking out the record for one value costs about as much as copying this many at once. */
const PICKING_COST = 2;
/** In f64: the rows that wait to enter the blocks and their factors, a `Term`, and the solver's vectors. */
const SCRATCH = { pendingRows: 4 * 168, pendingFactors: 8, term: 9, solverVectors: 7 };
/** After a job that has used more bytes than this, spare memory is let go. */
const KEPT_BYTES = 32 << 20;

/** A model may have equal thresholds, where no row could fall. */
const LEAST_GAP = 1e-6;

const ONE_ROW = { outcomes: new Float64Array(1) };

/** Besides the centred columns, a job meets at most `stored` columns, and at most `longestRow` in one row. */
export interface JobSize {
  stored: number;
  longestRow: number;
}

/** The size of a job that reads no rows. */
export const NO_ROWS: JobSize = { stored: 0, longestRow: 0 };

/** What a job needs of a learner. */
export interface Subject {
  state: LearnerState;
  family: Family;
  options: LearnerOptions;
  /** For each column, 1 + its index in the present job, and otherwise 0. Made when it is first needed. */
  localIndices: Int32Array | undefined;
}

/** The gaps between an ordinal model's first thresholds. */
export function startingGaps({ thresholds }: LearnerState): number[] {
  return thresholds.slice(1).map((threshold, k) => Math.max(threshold - thresholds[k], LEAST_GAP));
}

/** Runs a job on the state. Unless it saves it, the job changes nothing. */
export function withResident(
  subject: Subject,
  size: JobSize,
  job: (resident: ResidentState, workspace: Workspace) => void,
): void {
  const bytes = withWorkspace((workspace) => {
    const resident = new ResidentState(workspace, subject, size);
    try {
      job(resident, workspace);
    } finally {
      for (const column of resident.picked ?? []) (subject.localIndices as Int32Array)[column] = 0;
    }
    return workspace.bytes;
  });
  if (bytes > KEPT_BYTES) releaseMemory();
}

/** The state in a workspace: the `Learner` of assembly/learner/state.ts. */
export class ResidentState {
  readonly address: Address;
  /** The columns whose records are here, in their order; or nothing if all are. */
  readonly picked: number[] | undefined;
  private readonly recordLength: number;
  /** One region holds all arrays, the records first, since each region costs a small job dearly. */
  private readonly region: Region;
  /** The state's other arrays that kernels change, each with its index in the region. */
  private readonly parts: [values: Float64Array, at: number][] = [];

  constructor(
    workspace: Workspace,
    private readonly subject: Subject,
    { stored, longestRow }: JobSize,
  ) {
    const { state, family, options } = subject;
    const { centred, joint, columns } = state;
    const { halfLife = Infinity, l1 = 0, l2 = 0 } = options;
    const predictors = state.blocks.length;
    const record = RecordLayout.of(state);
    const block = BlockLayout.of(state);
    const first = firstColumnPosition(state);
    const needed = stored + centred.length + joint.length;
    const entries = longestRow + centred.length + 2;
    // Kernels take the centred columns in pairs.
    const lanes = centred.length + 1;
    this.picked = PICKING_COST * needed < columns ? [] : undefined;
    this.recordLength = record.length;

    let end = (this.picked ? needed : columns) * record.length;
    const reserve = (length: number): number => {
      const start = end;
      end += length + (length & 1);
      return start;
    };
    const place = (values: Float64Array, length: number): number => {
      this.parts.push([values, end]);
      return reserve(length);
    };
    const at = {
      totals: place(state.totals, TOTALS.length + 3),
      centres: place(state.centres, lanes),
      means: place(state.means, lanes),
      highest: place(state.highest, lanes),
      lowest: place(state.lowest, lanes),
      blocks: state.blocks.map((values) => place(values, block.length))[0],
      gapStarts: reserve(first),
      scales: reserve(lanes),
      values: reserve(lanes),
      deviations: reserve(lanes),
      entryRecords: reserve(entries),
      entryDeviations: reserve(entries),
      steps: reserve(2 * entries * predictors),
      excessRecords: reserve(entries),
      excessSizes: reserve(entries),
      terms: reserve(SCRATCH.term * predictors),
      thresholds: reserve(2 * family.intercepts),
      pendingRows: reserve(SCRATCH.pendingRows),
      pendingFactors: reserve(SCRATCH.pendingFactors * predictors),
      solver: reserve((SCRATCH.solverVectors + 2 * block.size) * block.width),
    };
    const region = workspace.doubles(end);
    const { values } = region;
    this.region = region;
    if (!this.picked) values.set(state.records);
    for (const [part, index] of this.parts) values.set(part, index);
    values[at.totals + TOTALS.length] = Math.LN2 / halfLife;
    values[at.totals + TOTALS.length + 1] = l1;
    values[at.totals + TOTALS.length + 2] = l2;
    if (first > 1) values.set(startingGaps(state), at.gapStarts);

    const recordOf = (column: number): Address => region.at(this.indexOf(column) * record.length);
    const centredRecords = workspace.struct(centred.map(recordOf));
    // The intercept and the gaps, which come first, have no records.
    const jointRecords = workspace.struct(joint.map(recordOf)) - 4 * first;
    this.address = workspace.struct([
      new Frame(workspace, family, ONE_ROW, 1).address,
      region.at(at.totals),
      predictors,
      Number(family.isQuadratic),
      Number(options.intercept !== false),
      Number(state.rows < YOUNG_ROWS && !state.scaledRows),
      Math.min(Math.max(Math.ceil(COUNT.halfLives * halfLife), COUNT.least), MOST_COUNT),

      region.address,
      8 * record.length,
      state.standardizes ? 8 * COLUMN.length : 0,
      8 * record.coefficientsAt,
      8 * record.coefficientLength,

      centred.length,
      centredRecords,
      workspace.struct(state.positions),
      region.at(at.centres),
      region.at(at.means),
      region.at(at.highest),
      region.at(at.lowest),

      block.size,
      block.width,
      first - 1,
      region.at(at.gapStarts),
      jointRecords,
      region.at(at.blocks),
      8 * block.length,

      region.at(at.scales),
      region.at(at.values),
      region.at(at.deviations),
      0,
      region.at(at.entryRecords),
      region.at(at.entryDeviations),
      region.at(at.steps),
      0,
      region.at(at.excessRecords),
      region.at(at.excessSizes),
      region.at(at.terms),
      region.at(at.thresholds),
      region.at(at.pendingRows),
      region.at(at.pendingFactors),
      0,
      region.at(at.solver),
    ]);
  }

  /** The index here of a column's record, which is fetched if need be. */
  indexOf(column: number): number {
    const { picked, subject, recordLength } = this;
    if (!picked) return column;
    subject.localIndices ??= new Int32Array(subject.state.columns);
    if (!subject.localIndices[column]) {
      copyRecord(subject.state.records, column, this.region.values, picked.length, recordLength);
      subject.localIndices[column] = picked.push(column);
    }
    return subject.localIndices[column] - 1;
  }

  /** Copies back what the kernels have changed. */
  save(): void {
    const { records } = this.subject.state;
    const { picked, recordLength } = this;
    const { values } = this.region;
    if (!picked) copyPart(records, values, 0, records.length);
    else for (let k = 0; k < picked.length; k++) copyRecord(values, k, records, picked[k], recordLength);
    for (const [part, index] of this.parts) copyPart(part, values, index, index + part.length);
  }
}

function copyRecord(source: Float64Array, from: number, target: Float64Array, to: number, length: number): void {
  for (let k = 0; k < length; k++) target[to * length + k] = source[from * length + k];
}
