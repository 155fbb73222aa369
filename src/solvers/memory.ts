import { dot, moved, scale } from "../core/vectors.js";
import type { Evaluated } from "../objectives/objective.js";
import type { Preconditioner } from "./preconditioner.js";

/** The numbers that the remembered steps may hold. */
const ROOM = 4e7;

interface Pair {
  step: Float64Array;
  change: Float64Array;
  /** step · change, once it has been needed. */
  curvature?: number | undefined;
}

/** Σ a b over the free parameters. */
function freeDot(a: Float64Array, b: Float64Array, free: Uint8Array): number {
  let total = 0;
  for (let j = 0; j < a.length; j++) total += a[j] * b[j] * free[j];
  return total;
}

/** x += factor * values over the free parameters. Returns next · x, since one loop costs little more than half of two. */
function addAndDot(
  x: Float64Array,
  factor: number,
  values: Float64Array,
  next: Float64Array,
  free?: Uint8Array,
): number {
  let total = 0;
  for (let j = 0; j < x.length; j++) {
    const value = x[j] + factor * (free ? values[j] * free[j] : values[j]);
    x[j] = value;
    total += value * next[j];
  }
  return total;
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
    this.pairs = this.pairs.map(({ step, change }) => {
      correct(step, change);
      return { step, change };
    });
  }

  remember(from: Evaluated, to: Evaluated): void {
    this.pairs.push({ step: moved(to.point, -1, from.point), change: moved(to.gradient, -1, from.gradient) });
    if (this.pairs.length > Math.max(4, Math.min(this.size, ROOM / 2 / to.point.length))) this.pairs.shift();
  }

  /** The descent direction, by the two loops of Nocedal and Wright (2006), algorithm 7.4, on the free parameters. */
  direction(gradient: Float64Array, inverse: Preconditioner, free?: Uint8Array): Float64Array {
    for (const pair of this.pairs) {
      if (free) pair.curvature = freeDot(pair.step, pair.change, free);
      else pair.curvature ??= dot(pair.step, pair.change);
    }
    const pairs = this.pairs.filter((pair): pair is Pair & { curvature: number } => (pair.curvature as number) > 0);
    const latest = pairs.at(-1);
    const rest = scale(gradient.slice(), -1);
    if (!latest) return inverse.apply(rest, free);
    const shares: number[] = [];
    for (let k = pairs.length - 1, product = dot(latest.step, rest); k >= 0; k--) {
      shares[k] = product / pairs[k].curvature;
      product = addAndDot(rest, -shares[k], pairs[k].change, pairs[k - 1]?.step ?? rest, free);
    }
    const size = latest.curvature / dot(latest.change, inverse.apply(latest.change, free));
    const direction = scale(inverse.apply(rest, free), size);
    for (let k = 0, product = dot(pairs[0].change, direction); k < pairs.length; k++) {
      const { step, curvature } = pairs[k];
      product = addAndDot(direction, shares[k] - product / curvature, step, pairs[k + 1]?.change ?? step, free);
    }
    return direction;
  }
}
