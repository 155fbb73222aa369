// The coefficients that a learner's state stands for. They are worked out when they are asked for, and only for the
// columns that are asked for, so that neither an update nor a prediction costs as much as all columns.
import { centredOutside } from "./centring.js";
import { NO_ROWS, type Subject, startingGaps, withResident } from "./resident.js";
import { BLOCK, BlockLayout, COEFFICIENT, integersOf, RecordLayout } from "./state.js";

/** Some columns' coefficients less their starts, as if none were in the blocks: all of one linear predictor, then of the next. */
export function diagonalChanges(subject: Subject, columns: ArrayLike<number>): Float64Array {
  const { blocks, rows } = subject.state;
  const changes = new Float64Array(blocks.length * columns.length);
  if (!rows || !columns.length) return changes;
  withResident(subject, { stored: columns.length, longestRow: 0 }, (resident, workspace) => {
    const indices = workspace.allocate(Int32Array, columns.length);
    const out = workspace.doubles(changes.length);
    const local = indices.values;
    for (let k = 0; k < columns.length; k++) local[k] = resident.indexOf(columns[k]);
    workspace.kernels.solveDiagonal(resident.address, indices.address, columns.length, out.address);
    changes.set(out.values);
  });
  return changes;
}

/** Each block's parameters less their starts. */
function blockChanges(subject: Subject): Float64Array[] {
  const { blocks, rows } = subject.state;
  const { width } = BlockLayout.of(subject.state);
  const changes = new Float64Array(blocks.length * width);
  if (rows) {
    withResident(subject, NO_ROWS, (resident, workspace) => {
      const out = workspace.doubles(changes.length);
      workspace.kernels.solveBlocks(resident.address, out.address);
      changes.set(out.values);
    });
  }
  return blocks.map((_, c) => changes.subarray(c * width, (c + 1) * width));
}

/** The model of a state that does not change meanwhile. */
export class Solution {
  /** One for each linear predictor, or the thresholds. */
  readonly intercepts: Float64Array;
  private readonly changes: Float64Array[];

  constructor(private readonly subject: Subject) {
    const { state } = subject;
    const { positions, centres, blocks, thresholds } = state;
    this.changes = blockChanges(subject);
    const outside = centredOutside(state);
    const others = diagonalChanges(subject, outside);
    const intercepts = Float64Array.from(blocks, (block, c) => {
      let intercept = block[BLOCK.start] + this.changes[c][0];
      let next = c * outside.length;
      for (let k = 0; k < centres.length; k++)
        intercept -= centres[k] * (positions[k] < 0 ? others[next++] : this.changes[c][positions[k]]);
      return intercept;
    });
    this.intercepts = !thresholds.length
      ? intercepts
      : state.rows
        ? risingThresholds(-intercepts[0], startingGaps(state), this.changes[0])
        : Float64Array.from(thresholds);
  }

  /** The coefficients of some columns: all of one linear predictor, then of the next. */
  coefficients(columns: ArrayLike<number>): Float64Array {
    const { state } = this.subject;
    const layout = RecordLayout.of(state);
    const integers = integersOf(state);
    const hasOthers = state.joint.length < state.columns;
    const values = hasOthers
      ? diagonalChanges(this.subject, columns)
      : new Float64Array(state.blocks.length * columns.length);
    for (let k = 0; k < columns.length; k++) {
      const role = integers[layout.role(columns[k])];
      const position = role > 0 ? state.positions[role - 1] : -1 - role;
      for (let c = 0; c < this.changes.length; c++) {
        const start = state.hasStart ? state.records[layout.coefficient(columns[k], c) + COEFFICIENT.start] : 0;
        const index = c * columns.length + k;
        values[index] = start + (position < 0 ? values[index] : this.changes[c][position]);
      }
    }
    return values;
  }
}

function risingThresholds(first: number, gaps: number[], changes: Float64Array): Float64Array {
  const thresholds = new Float64Array(gaps.length + 1).fill(first);
  for (const [k, gap] of gaps.entries()) thresholds[k + 1] = thresholds[k] + (gap + changes[k + 1]);
  return thresholds;
}
