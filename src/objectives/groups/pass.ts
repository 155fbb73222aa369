// A pass over rows that are sorted by group, in blocks of whole groups. See assembly/groups/groups.ts.

import type { Monitor } from "../../core/monitor.js";
import { symmetric } from "../../linalg/symmetric.js";
import type { Matrix } from "../../matrix/matrix.js";
import { blockRowsFor, GRAM_BLOCK_ROWS } from "../../matrix/passes.js";
import { type BlockWindow, gramSide, gramStart } from "../../matrix/window.js";
import { type Address, NONE } from "../../wasm/kernels.js";
import type { Workspace } from "../../wasm/workspace.js";
import { passWorkspaces } from "../../wasm/workspace-pool.js";

/** Hears a group's gradient, in an array that is soon overwritten. */
export type ScoreListener = (group: number, score: Float64Array) => void;

/** What a pass is over. */
export interface GroupPass {
  matrix: Matrix;
  starts: Int32Array;
  parameters: number;
  monitor: Monitor;
  onScore?: ScoreListener | undefined;
}

/** The groups from `first` up to `end`, which are in the window. */
export interface GroupBlock {
  first: number;
  end: number;
  /** The kernels' `Groups`. */
  groups: Address;
}

/** What is summed. `add` returns the work that it did, in multiplications. */
export interface GroupAccumulator<T> {
  add(block: GroupBlock): number;
  finish(): T;
}

/** Runs on the calling thread, with pauses between blocks. A block grows to hold the largest group. */
export async function sumGroups<T>(
  { matrix, starts, parameters, monitor, onScore }: GroupPass,
  open: (workspace: Workspace, window: BlockWindow) => GroupAccumulator<T>,
): Promise<T> {
  const count = starts.length - 1;
  let blockRows = blockRowsFor(matrix, GRAM_BLOCK_ROWS);
  for (let group = 0; group < count; group++) blockRows = Math.max(blockRows, starts[group + 1] - starts[group]);
  const mostGroups = Math.min(count, blockRowsFor(matrix, GRAM_BLOCK_ROWS));
  const workspace = passWorkspaces.take();
  const window = matrix.open(workspace, { blockRows, exact: true, startsAnywhere: true });
  const blockStarts = workspace.allocate(Int32Array, mostGroups + 1);
  const scores = onScore && workspace.doubles(mostGroups * parameters);
  const groups = workspace.allocate(Int32Array, 4).address;
  const accumulator = open(workspace, window);
  for (let first = 0, end = 0; first < count; first = end) {
    const within = blockStarts.values;
    for (; end < count && end - first < mostGroups && starts[end + 1] - starts[first] <= blockRows; end++)
      within[end - first + 1] = starts[end + 1] - starts[first];
    workspace.struct([end - first, blockStarts.address, parameters, scores?.address ?? NONE], groups);
    scores?.values.fill(0);
    window.load(starts[first], starts[end] - starts[first]);
    const work = accumulator.add({ first, end, groups });
    for (let k = 0; scores && k < end - first; k++)
      onScore(first + k, scores.values.subarray(k * parameters, (k + 1) * parameters));
    if (monitor.spend(work)) await monitor.pause();
  }
  const result = accumulator.finish();
  passWorkspaces.giveBack(workspace);
  return result;
}

/** The kernels' `OuterProducts` for vectors of some length, and a way to read their sum in full. */
export function outerProducts(workspace: Workspace, length: number): { address: Address; read(): Float64Array } {
  const side = gramSide(length);
  const capacity = GRAM_BLOCK_ROWS | 1;
  const gram = workspace.doubles(gramStart(side));
  const address = workspace.struct([length, workspace.doubles(capacity * side).address, capacity, 0, gram.address]);
  return {
    address,
    read() {
      workspace.kernels.flushOuterProducts(address);
      return symmetric(gram.values, gramStart, length);
    },
  };
}
