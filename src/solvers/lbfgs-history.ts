import { dot, pick, range, scale } from "../core/vectors.js";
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
  /** For each part, s · y over its free parameters, or 0 until that is needed. */
  curvatures: Float64Array;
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

/** Writes a - b, to some positions or in order. */
function writeDifference(
  target: Float64Array,
  positions: Int32Array | undefined,
  a: Float64Array,
  b: Float64Array,
): void {
  if (positions) for (let j = 0; j < a.length; j++) target[positions[j]] = a[j] - b[j];
  else for (let j = 0; j < a.length; j++) target[j] = a[j] - b[j];
}

/**
 * The latest steps and changes of gradient, from which L-BFGS corrects a preconditioner. An objective that is a sum over
 * labels has a part for each, with an update of its own (Griewank and Toint 1982), so each converges as if it were alone.
 */
export class LbfgsHistory {
  private pairs: Pair[] = [];
  private storage: Storage | undefined;
  private readonly parts: number;
  /** The numbers that are stored for each part. */
  private readonly length: number;
  /** Where each parameter is stored, if there are several parts. */
  private readonly positions: Int32Array | undefined;
  private readonly capacity: number;

  constructor(objective: RowObjective) {
    const { size, columns, coefficients } = objective.layout;
    this.parts = objective.family.isMultiLabel ? objective.family.predictors : 1;
    // A label's coefficients, its intercept, and a 0 if the kernel's pairs of numbers need one.
    this.length = this.parts > 1 ? 2 * Math.ceil((columns + 1) / 2) : size;
    if (this.parts > 1)
      this.positions = range(size).map((k) =>
        k < coefficients
          ? Math.floor(k / columns) * this.length + (k % columns)
          : (k - coefficients) * this.length + columns,
      );
    const affordable = Math.min(costsOf(objective).pass / HISTORY.stepCost, HISTORY.mostNumbers) / 2 / size;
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
      const change = this.byParameter(pair.change.values);
      correct(this.byParameter(pair.step.values), change);
      if (this.positions) pair.change.values.set(this.byPart(change));
      pair.curvatures.fill(0);
    }
  }

  remember(from: PointEvaluation, to: PointEvaluation): void {
    const { pairs, parts, length, positions } = this;
    const { workspace, spare } = this.open();
    const reused = pairs.length + 1 > this.capacity ? pairs.shift() : spare.pop();
    const pair = reused ?? { step: workspace.doubles(parts * length), change: workspace.doubles(parts * length) };
    writeDifference(pair.step.values, positions, to.point, from.point);
    writeDifference(pair.change.values, positions, to.gradient, from.gradient);
    pairs.push({ ...pair, curvatures: new Float64Array(parts) });
  }

  /** The descent direction, by the two loops of Nocedal and Wright (2006), algorithm 7.4, on the free parameters. */
  direction(gradient: Float64Array, preconditioner: Preconditioner, free?: Float64Array): Float64Array {
    const { vector, mask, workspace } = this.open();
    const { length } = this;
    /** vector = keep × vector + factor × values, on a part's free parameters. Returns their vector · next. */
    const update = (part: number, keep: number, factor: number, values: Region, next: Region): number => {
      const start = part * length;
      const { blendAndDot } = workspace.kernels;
      return blendAndDot(vector.at(start), keep, factor, values.at(start), mask.at(start), next.at(start), length);
    };
    const partOf = (values: Float64Array, part: number): Float64Array =>
      values.subarray(part * length, (part + 1) * length);
    const preconditioned = (values: Float64Array): Float64Array =>
      this.byPart(preconditioner.apply(this.byParameter(values), free));

    if (free) mask.values.set(this.byPart(free));
    vector.values.fill(0);
    const pairsByPart = Array.from({ length: this.parts }, (_, part) => {
      for (const { step, change, curvatures } of this.pairs)
        if (free || !curvatures[part]) curvatures[part] = update(part, 0, 1, step, change);
      return this.pairs.filter(({ curvatures }) => curvatures[part] > 0);
    });
    if (pairsByPart.every((pairs) => pairs.length === 0)) return scale(preconditioner.apply(gradient, free), -1);

    vector.values.set(this.byPart(gradient));
    const latest = this.positions ? new Float64Array(this.parts * length) : undefined;
    const alphasByPart = pairsByPart.map((pairs, part) => {
      const last = pairs.at(-1);
      if (last && latest) partOf(latest, part).set(partOf(last.change.values, part));
      const alphas: number[] = [];
      let product = update(part, -1, 0, mask, last?.step ?? mask);
      for (let k = pairs.length - 1; k >= 0; k--) {
        alphas[k] = product / pairs[k].curvatures[part];
        product = update(part, 1, -alphas[k], pairs[k].change, pairs[k - 1]?.step ?? mask);
      }
      return alphas;
    });
    // Each part's latest change of gradient gives its scale, by equation 7.20.
    const changes = latest ?? pairsByPart[0][pairsByPart[0].length - 1].change.values;
    const scaledChanges = preconditioned(changes);
    const sizes = pairsByPart.map((_, part) => dot(partOf(changes, part), partOf(scaledChanges, part)));
    const scaled = preconditioned(vector.values);
    vector.values.set(scaled);
    for (const [part, pairs] of pairsByPart.entries()) {
      if (pairs.length === 0) continue;
      const gamma = pairs[pairs.length - 1].curvatures[part] / sizes[part];
      let product = update(part, gamma, 0, mask, pairs[0].change);
      for (const [k, { step, curvatures }] of pairs.entries()) {
        const factor = alphasByPart[part][k] - product / curvatures[part];
        product = update(part, 1, factor, step, pairs[k + 1]?.change ?? mask);
      }
    }
    return this.byParameter(vector.values).slice();
  }

  /** A vector in the order in which it is stored. With one part, the same array. */
  private byPart(values: Float64Array): Float64Array {
    if (!this.positions) return values;
    const stored = new Float64Array(this.parts * this.length);
    for (let k = 0; k < values.length; k++) stored[this.positions[k]] = values[k];
    return stored;
  }

  /** The inverse of `byPart`. */
  private byParameter(stored: Float64Array): Float64Array {
    return this.positions ? pick(stored, this.positions) : stored;
  }

  private open(): Storage {
    if (!this.storage) {
      const workspace = solverWorkspaces.take();
      this.storage = {
        workspace,
        vector: workspace.doubles(this.parts * this.length),
        mask: workspace.doubles(this.parts * this.length),
        spare: [],
      };
      this.storage.mask.values.fill(1);
    }
    return this.storage;
  }
}
