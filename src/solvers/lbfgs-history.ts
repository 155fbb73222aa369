import { dot, scale } from "../core/vectors.js";
import type { PointEvaluation } from "../objectives/evaluation.js";
import type { RowObjective } from "../objectives/objective.js";
import type { Region, Workspace } from "../wasm/workspace.js";
import { solverWorkspaces } from "../wasm/workspace-pool.js";
import { costsOf } from "./costs.js";
import type { Preconditioner } from "./preconditioner.js";
import { HISTORY } from "./tuning.js";

/** A step s, and the change of gradient y that it brought. */
interface Pair {
  step: Region;
  change: Region;
  /** s · y over the free parameters, or 0 until that is needed. */
  curvature: number;
}

/** The history's part of WebAssembly memory. */
interface Storage {
  workspace: Workspace;
  /** The vector that the two loops work on. */
  vector: Region;
  /** 1 for each free parameter, and 0 for the others. */
  mask: Region;
  spare: Pair[];
}

/** The latest steps and changes of gradient, from which L-BFGS corrects a preconditioner. */
export class LbfgsHistory {
  private pairs: Pair[] = [];
  private storage: Storage | undefined;
  private readonly length: number;
  private readonly capacity: number;

  constructor(objective: RowObjective) {
    this.length = objective.layout.size;
    const affordable = Math.min(costsOf(objective).pass / HISTORY.stepCost, HISTORY.mostNumbers) / 2 / this.length;
    this.capacity = Math.max(HISTORY.fewestSteps, Math.min(affordable, HISTORY.mostSteps));
  }

  get isEmpty(): boolean {
    return this.pairs.length === 0;
  }

  clear(): void {
    this.storage?.spare.push(...this.pairs.splice(0));
  }

  /** Forgets all steps, and returns their memory. */
  release(): void {
    if (this.storage) solverWorkspaces.giveBack(this.storage.workspace);
    this.storage = undefined;
    this.pairs = [];
  }

  /** Corrects each change of gradient, given its step. */
  amend(correct: (step: Float64Array, change: Float64Array) => void): void {
    for (const pair of this.pairs) {
      correct(pair.step.values, pair.change.values);
      pair.curvature = 0;
    }
  }

  remember(from: PointEvaluation, to: PointEvaluation): void {
    const { pairs, length } = this;
    const { workspace, spare } = this.open();
    const reused = pairs.length + 1 > this.capacity ? pairs.shift() : spare.pop();
    const pair = reused ?? { step: workspace.doubles(length), change: workspace.doubles(length) };
    const step = pair.step.values;
    const change = pair.change.values;
    for (let j = 0; j < length; j++) {
      step[j] = to.point[j] - from.point[j];
      change[j] = to.gradient[j] - from.gradient[j];
    }
    pairs.push({ ...pair, curvature: 0 });
  }

  /** The descent direction, by the two loops of Nocedal and Wright (2006), algorithm 7.4, on the free parameters. */
  direction(gradient: Float64Array, preconditioner: Preconditioner, free?: Float64Array): Float64Array {
    const { vector, mask, workspace } = this.open();
    /** vector = keep × vector + factor × values, on the free parameters. Returns vector · next. */
    const update = (keep: number, factor: number, values: Region, next: Region): number =>
      workspace.kernels.blendAndDot(
        vector.address,
        keep,
        factor,
        values.address,
        mask.address,
        next.address,
        this.length,
      );
    if (free) mask.values.set(free);
    vector.values.fill(0);
    for (const pair of this.pairs) if (free || !pair.curvature) pair.curvature = update(0, 1, pair.step, pair.change);
    const pairs = this.pairs.filter((pair) => pair.curvature > 0);
    const latest = pairs.at(-1);
    if (!latest) return scale(preconditioner.apply(gradient, free), -1);

    const alphas: number[] = [];
    vector.values.set(gradient);
    let product = update(-1, 0, mask, latest.step);
    for (let k = pairs.length - 1; k >= 0; k--) {
      alphas[k] = product / pairs[k].curvature;
      product = update(1, -alphas[k], pairs[k].change, pairs[k - 1]?.step ?? mask);
    }
    const gamma = latest.curvature / dot(latest.change.values, preconditioner.apply(latest.change.values, free));
    vector.values.set(preconditioner.apply(vector.values, free));
    product = update(gamma, 0, mask, pairs[0].change);
    for (let k = 0; k < pairs.length; k++) {
      product = update(1, alphas[k] - product / pairs[k].curvature, pairs[k].step, pairs[k + 1]?.change ?? mask);
    }
    return vector.values.slice();
  }

  private open(): Storage {
    if (!this.storage) {
      const workspace = solverWorkspaces.take();
      this.storage = {
        workspace,
        vector: workspace.doubles(this.length),
        mask: workspace.doubles(this.length),
        spare: [],
      };
      this.storage.mask.values.fill(1);
    }
    return this.storage;
  }
}
