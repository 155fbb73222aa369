import { addScaled, dot, moved, scale } from "../core/vectors.js";
import type { Evaluated } from "../objectives/objective.js";
import type { Preconditioner } from "./preconditioner.js";

/** The numbers that the remembered steps may hold. */
const ROOM = 4e7;

interface Pair {
  step: Float64Array;
  change: Float64Array;
}

function masked(values: Float64Array, free: Uint8Array): Float64Array {
  const result = new Float64Array(values.length);
  for (let j = 0; j < values.length; j++) result[j] = values[j] * free[j];
  return result;
}

/** The latest steps and the changes of gradient that they brought, from which L-BFGS corrects a preconditioner. */
export class StepMemory {
  private pairs: Pair[] = [];

  private readonly size: number;

  /** Keeps as many steps as take about half as long to go through as a pass, which costs this much a parameter. */
  constructor(passCost: number) {
    this.size = Math.min(passCost / 80, 20);
  }

  get isEmpty(): boolean {
    return this.pairs.length === 0;
  }

  clear(): void {
    this.pairs = [];
  }

  /** Corrects each change of gradient, given its step. */
  amend(correct: (step: Float64Array, change: Float64Array) => void): void {
    for (const { step, change } of this.pairs) correct(step, change);
  }

  remember(from: Evaluated, to: Evaluated): void {
    this.pairs.push({ step: moved(to.point, -1, from.point), change: moved(to.gradient, -1, from.gradient) });
    if (this.pairs.length > Math.max(4, Math.min(this.size, ROOM / 2 / to.point.length))) this.pairs.shift();
  }

  /** The descent direction, by the two loops of Nocedal and Wright (2006), algorithm 7.4, on the free parameters. */
  direction(gradient: Float64Array, inverse: Preconditioner, free?: Uint8Array): Float64Array {
    const pairs = this.pairs
      .map(({ step, change }) => (free ? { step: masked(step, free), change: masked(change, free) } : { step, change }))
      .map((pair) => ({ ...pair, curvature: dot(pair.step, pair.change), share: 0 }))
      .filter((pair) => pair.curvature > 0);
    const rest = gradient.slice();
    for (const pair of pairs.toReversed()) {
      pair.share = dot(pair.step, rest) / pair.curvature;
      addScaled(rest, -pair.share, pair.change);
    }
    const direction = inverse.apply(rest, free);
    const latest = pairs.at(-1);
    if (latest) scale(direction, latest.curvature / dot(latest.change, inverse.apply(latest.change, free)));
    for (const { step, change, curvature, share } of pairs)
      addScaled(direction, share - dot(change, direction) / curvature, step);
    return scale(direction, -1);
  }
}
