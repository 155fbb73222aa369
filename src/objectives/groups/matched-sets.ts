// The exact conditional likelihood of matched sets. See assembly/groups/matched-sets.ts.

import { logGamma } from "../../core/distributions.js";
import type { SortedGroups } from "../../core/groups.js";
import { scale } from "../../core/vectors.js";
import { products } from "../../matrix/passes.js";
import { inMemory } from "../../matrix/streamed.js";
import { NONE } from "../../wasm/kernels.js";
import type { HessianEvaluation } from "../evaluation.js";
import type { GlmObjective } from "../glm.js";
import type { Layout } from "../layout.js";
import { GroupedLikelihood, type Wanted } from "./grouped-likelihood.js";
import { outerProducts, sumGroups } from "./pass.js";

/** Sets that each have some events, which come first, and some other rows. */
export interface SortedSets extends SortedGroups {
  events: Int32Array;
}

/** The recursion costs about this many multiplications for each of a set's states. */
const STATE_WORK = 200;

/** The number of states in the recursion for one set. */
export function statesOf(rows: number, events: number): number {
  return events * (rows - events + 1);
}

/** The rows are dense and f64, and have neither weights nor an intercept. */
export class ConditionalLikelihood extends GroupedLikelihood {
  readonly layout: Layout;
  readonly heldParameters = [];
  /** Without predictors or offsets, all subsets of a set's rows are equally likely to be its events. */
  readonly nullLoss: number;
  /** The number of states in all sets. */
  readonly states: number;
  private readonly most = { states: 0, events: 0 };

  constructor(
    independent: GlmObjective,
    override readonly groups: SortedSets,
  ) {
    super(independent, groups);
    this.layout = independent.layout;
    const { starts, events } = groups;
    let loss = 0;
    let logSubsets = 0;
    this.states = 0;
    for (let set = 0, shape = -1; set < events.length; set++) {
      const rows = starts[set + 1] - starts[set];
      const states = statesOf(rows, events[set]);
      // Most sets are like the one before.
      if (states !== shape || events[set] !== events[set - 1])
        logSubsets = logGamma(rows + 1) - logGamma(events[set] + 1) - logGamma(rows - events[set] + 1);
      shape = states;
      loss += logSubsets;
      this.states += states;
      this.most.states = Math.max(this.most.states, states);
      this.most.events = Math.max(this.most.events, events[set]);
    }
    this.nullLoss = loss / this.totals.weight;
  }

  nullPoint(): Float64Array {
    return new Float64Array(this.layout.size);
  }

  /** If the observed events have a probability above a half in every set, each has a higher η than its set's other rows. */
  provesSeparation(value: number): boolean {
    return !this.dataset.offsets && value * this.totals.weight < Math.LN2 / 2;
  }

  usualCurvatures(): Float64Array {
    return this.independent.usualCurvatures();
  }

  /** The Hessian's diagonal, for the search past huge cells. */
  async withCurvature(point: Float64Array) {
    const evaluation = await this.withHessian(point);
    const squares = point.map((_, j) => evaluation.hessian[j * (point.length + 1)]);
    return { ...evaluation, curvature: { blocks: [{ squares }] } };
  }

  /** The most that a direction changes the difference between two sums of η that a set's events could have. */
  async largestChange(direction: Float64Array): Promise<number> {
    const eta = await this.products(direction);
    const { starts, events } = this.groups;
    let largest = 0;
    for (let set = 0; set < events.length; set++) {
      let [low, high] = [Infinity, -Infinity];
      for (let i = starts[set]; i < starts[set + 1]; i++) {
        low = Math.min(low, eta[i]);
        high = Math.max(high, eta[i]);
      }
      largest = Math.max(largest, events[set] * (high - low));
    }
    return largest;
  }

  /** Each event's η less that of each other row in its set. */
  async margins(direction: Float64Array): Promise<Float64Array> {
    const eta = await this.products(direction);
    const { starts, events } = this.groups;
    const margins = new Float64Array(this.states);
    let length = 0;
    for (let set = 0; set < events.length; set++) {
      const firstOther = starts[set] + events[set];
      for (let i = starts[set]; i < firstOther; i++)
        for (let j = firstOther; j < starts[set + 1]; j++) margins[length++] = eta[i] - eta[j];
    }
    return margins.subarray(0, length);
  }

  protected pass(point: Float64Array, { hessian, onScore }: Wanted): Promise<HessianEvaluation> {
    const { monitor, most, totals } = this;
    const { starts, events } = this.groups;
    const { offsets } = this.dataset;
    const { columns } = this.layout;
    const matrix = inMemory(this.dataset.matrix);
    const rowWork = (this.states / matrix.rows) * (STATE_WORK + (hessian ? columns * (columns + 8) : 0)) + 6 * columns;
    return sumGroups({ matrix, starts, parameters: columns, monitor, onScore }, (workspace, window) => {
      const byRow = () => workspace.doubles(window.blockRows + 2);
      const coefficients = window.vectors(point, 1);
      const blockEvents = workspace.allocate(Int32Array, window.blockRows);
      const [eta, residuals, blockOffsets] = [byRow(), byRow(), offsets && byRow()];
      const scratch = [most.states, most.states, most.events + 1, (most.events + 1) * (columns + 1), columns + 1];
      const sets = workspace.struct([
        blockEvents.address,
        eta.address,
        blockOffsets?.address ?? NONE,
        residuals.address,
        byRow().address,
        ...scratch.map((length) => workspace.doubles(length).address),
      ]);
      const loss = workspace.doubles(1);
      const gradient = window.rowSums(1);
      const variance = hessian ? outerProducts(workspace, columns) : undefined;
      return {
        add({ first, end, groups }) {
          blockEvents.values.set(events.subarray(first, end));
          if (offsets) blockOffsets?.values.set(offsets.subarray(starts[first], starts[end]));
          window.multiply(coefficients, 1, eta.address, 0);
          workspace.kernels.addMatchedSets(window.block, groups, sets, variance?.address ?? NONE, loss.address);
          gradient.add(residuals.address, 0);
          return window.rows * rowWork;
        },
        finish: () => ({
          point,
          value: loss.values[0] / totals.weight,
          gradient: scale(gradient.read(), 1 / totals.weight),
          hessian: scale(variance?.read() ?? new Float64Array(0), 1 / totals.weight),
        }),
      };
    });
  }

  private products(direction: Float64Array): Promise<Float64Array> {
    return products(inMemory(this.dataset.matrix), direction, 1, this.monitor);
  }
}
