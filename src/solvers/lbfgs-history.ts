import type { Monitor } from "../core/monitor.js";
import { dot, scale } from "../core/vectors.js";
import type { Evaluated, Objective } from "../objectives/glm.js";
import { type Region, Workspace } from "../wasm/workspace.js";
import { costsOf } from "./costs.js";
import type { Preconditioner } from "./preconditioner.js";

/** The numbers that the remembered steps may hold. */
const ROOM = 4e7;

/** What a remembered step costs an iteration for each parameter, in the units of `costsOf`. */
const STEP_COST = 20;

/** A workspace up to this size is kept for the next fit. */
const KEPT_BYTES = 16 << 20;

/**
 * Each fit's latest memory, whose workspace passes to its next, and the workspace of a fit that has ended. Where address
 * space is short, making one costs several garbage collections.
 */
const latestOf = new WeakMap<Monitor, StepMemory>();
let idle: Workspace | undefined;

/** For the end of a fit. */
export function releaseSteps(monitor: Monitor): void {
  const workspace = latestOf.get(monitor)?.workspace;
  if (workspace && workspace.bytes <= KEPT_BYTES) idle = workspace;
}

interface Pair {
  step: Region;
  change: Region;
  /** step · change over the free parameters, or 0 until that is needed. */
  curvature: number;
}

/** The latest steps and the changes of gradient that they brought, from which L-BFGS corrects a preconditioner. */
export class StepMemory {
  private pairs: Pair[] = [];
  private readonly spare: Pair[] = [];
  private readonly size: number;
  readonly workspace: Workspace;
  private readonly vector: Region;
  private readonly mask: Region;

  /** Keeps as many steps as take about half as long to go through as a pass. */
  private constructor(objective: Objective) {
    const { parameterCount, monitor } = objective;
    const former = latestOf.get(monitor);
    former?.clear();
    latestOf.set(monitor, this);
    this.size = Math.max(4, Math.min(Math.min(costsOf(objective).pass / STEP_COST, ROOM) / 2 / parameterCount, 20));
    this.workspace = former?.workspace ?? idle ?? new Workspace();
    if (!former) idle = undefined;
    this.workspace.clear();
    this.vector = this.workspace.doubles(parameterCount);
    this.mask = this.workspace.doubles(parameterCount);
    this.mask.values.fill(1);
  }

  /** `earlier`, unless another has taken its workspace since; or a new one. */
  static of(objective: Objective, earlier?: StepMemory): StepMemory {
    return earlier && earlier === latestOf.get(objective.monitor) ? earlier : new StepMemory(objective);
  }

  get isEmpty(): boolean {
    return this.pairs.length === 0;
  }

  clear(): void {
    this.spare.push(...this.pairs.splice(0));
  }

  /** Corrects each change of gradient, given its step. */
  amend(correct: (step: Float64Array, change: Float64Array) => void): void {
    for (const pair of this.pairs) {
      correct(pair.step.values, pair.change.values);
      pair.curvature = 0;
    }
  }

  remember(from: Evaluated, to: Evaluated): void {
    const { pairs, workspace } = this;
    const { length } = this.vector;
    const pair = (pairs.length + 1 > this.size ? pairs.shift() : this.spare.pop()) ?? {
      step: workspace.doubles(length),
      change: workspace.doubles(length),
    };
    const [step, change] = [pair.step.values, pair.change.values];
    for (let j = 0; j < length; j++) {
      step[j] = to.point[j] - from.point[j];
      change[j] = to.gradient[j] - from.gradient[j];
    }
    pairs.push({ ...pair, curvature: 0 });
  }

  /** The descent direction, by the two loops of Nocedal and Wright (2006), algorithm 7.4, on the free parameters. */
  direction(gradient: Float64Array, inverse: Preconditioner, free?: Float64Array): Float64Array {
    const { vector, mask, workspace } = this;
    const blend = (keep: number, factor: number, values: Region, next: Region): number =>
      workspace.kernels.blendAndDot(
        vector.address,
        keep,
        factor,
        values.address,
        mask.address,
        next.address,
        vector.length,
      );
    if (free) mask.values.set(free);
    vector.values.fill(0);
    for (const pair of this.pairs) if (free || !pair.curvature) pair.curvature = blend(0, 1, pair.step, pair.change);
    const pairs = this.pairs.filter((pair) => pair.curvature > 0);
    const latest = pairs.at(-1);
    if (!latest) return scale(inverse.apply(gradient, free), -1);

    const shares: number[] = [];
    vector.values.set(gradient);
    for (let k = pairs.length - 1, product = blend(-1, 0, mask, latest.step); k >= 0; k--) {
      shares[k] = product / pairs[k].curvature;
      product = blend(1, -shares[k], pairs[k].change, pairs[k - 1]?.step ?? mask);
    }
    const size = latest.curvature / dot(latest.change.values, inverse.apply(latest.change.values, free));
    vector.values.set(inverse.apply(vector.values, free));
    for (let k = 0, product = blend(size, 0, mask, pairs[0].change); k < pairs.length; k++)
      product = blend(1, shares[k] - product / pairs[k].curvature, pairs[k].step, pairs[k + 1]?.change ?? mask);
    return vector.values.slice();
  }
}
