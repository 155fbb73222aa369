// Which columns are centred and which are learnt jointly, and the moves of their centres.
import {
  BLOCK,
  BLOCK_COLUMNS,
  BlockLayout,
  COEFFICIENT,
  COLUMN,
  expire,
  integersOf,
  type LearnerState,
  MOMENTS,
  markRoles,
  RecordLayout,
  TOTALS,
} from "./state.js";

/** Gives columns that have had no values yet a place in the blocks, as far as there is room. */
export function joinBlocks(state: LearnerState, columns: number[]): void {
  const before = BlockLayout.of(state);
  state.joint = [...state.joint, ...columns.slice(0, BLOCK_COLUMNS - state.joint.length)];
  const after = BlockLayout.of(state);
  if (after.size > before.size) {
    state.blocks = state.blocks.map((block) => {
      const wider = new Float64Array(after.length);
      wider.set(block.subarray(0, before.linear));
      wider.set(block.subarray(before.linear, before.barriers), after.linear);
      wider.set(block.subarray(before.barriers, before.variances), after.barriers);
      wider.set(block.subarray(before.hessian(0, 0)), after.hessian(0, 0));
      expire(wider);
      return wider;
    });
  }
  markRoles(state);
}

function joined(first: Float64Array, second: ArrayLike<number>): Float64Array {
  const both = new Float64Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** Starts to centre some columns. */
export function addCentres(state: LearnerState, columns: number[], centres: number[]): void {
  state.centred = state.centred.concat(columns);
  state.centres = joined(state.centres, centres);
  state.means = joined(state.means, new Float64Array(centres.length));
  state.highest = joined(state.highest, centres);
  state.lowest = joined(state.lowest, centres);
  markRoles(state);
}

/** Forgets what a column outside the block has taught, but for its effect at one value, which goes to the intercepts. */
export function restartColumn(state: LearnerState, column: number, value: number, changes: ArrayLike<number>): void {
  const layout = RecordLayout.of(state);
  const { records } = state;
  const first = column * layout.length;
  records.fill(0, first, first + (state.standardizes ? MOMENTS.isStandardized : layout.coefficientsAt));
  for (const [c, block] of state.blocks.entries()) {
    block[BLOCK.start] += changes[c] * value;
    records.fill(0, layout.coefficient(column, c), layout.coefficient(column, c) + COEFFICIENT.start);
  }
}

/** The centred columns that are outside the blocks. */
export function centredOutside({ centred, positions }: LearnerState): number[] {
  return centred.filter((_, k) => positions[k] < 0);
}

/**
 * Moves each centre to its column's recent mean, and leaves the linear predictors as they are. An outlier thus leaves
 * the centre again, and a timestamp's follows it. `changes` are the `diagonalChanges` of `centredOutside`.
 */
export function recentre(state: LearnerState, changes: Float64Array): void {
  const { centred, positions, centres, means, totals, records, blocks } = state;
  if (!(totals[TOTALS.recentCurvature] > 0)) return;
  const record = RecordLayout.of(state);
  const layout = BlockLayout.of(state);
  const shifts = new Float64Array(layout.size);
  let outside = 0;
  for (const [k, column] of centred.entries()) {
    // Where only outliers had any weight, the mean is theirs.
    if (Math.abs(means[k] - centres[k]) > 2 * records[column * record.length + COLUMN.scale]) means[k] = centres[k];
    const shift = means[k] - centres[k];
    if (positions[k] >= 0) shifts[positions[k]] = shift;
    else {
      for (const [c, block] of blocks.entries())
        block[BLOCK.start] += changes[(c * changes.length) / blocks.length + outside] * shift;
      outside++;
    }
    if (!state.standardizes) continue;
    const at = column * record.length;
    const sum = records[at + MOMENTS.sum];
    records[at + MOMENTS.sum] -= shift * totals[TOTALS.weight];
    records[at + MOMENTS.squares] -= shift * (sum + records[at + MOMENTS.sum]);
  }
  for (const block of blocks) shiftBlock(block, layout, shifts);
  centres.set(means);
}

/** Begins the means and the ranges anew. */
export function forgetRecent({ means, highest, lowest, totals }: LearnerState): void {
  means.fill(0);
  highest.fill(-Number.MAX_VALUE);
  lowest.fill(Number.MAX_VALUE);
  totals[TOTALS.recentCurvature] = 0;
}

/** Rewrites a block's sums for rows x - shifts. The first element of a row is 1. */
export function shiftBlock(block: Float64Array, layout: BlockLayout, shifts: Float64Array): void {
  const { size, linear, solution } = layout;
  const curvature = block[layout.hessian(0, 0)];
  for (let j = size - 1; j > 0; j--) {
    const row = layout.hessian(j, 0);
    const shifted = block[row] - shifts[j] * curvature;
    for (let k = 1; k <= j; k++) block[row + k] -= shifts[j] * block[layout.hessian(k, 0)] + shifts[k] * shifted;
    block[row] = shifted;
    block[linear + j] -= shifts[j] * block[linear];
    block[solution] += shifts[j] * block[solution + j];
  }
  expire(block);
}

/** Whether a column is centred or in the blocks. */
export function hasRole(state: LearnerState): (column: number) => boolean {
  const layout = RecordLayout.of(state);
  const integers = integersOf(state);
  return (column) => integers[layout.role(column)] !== 0;
}
