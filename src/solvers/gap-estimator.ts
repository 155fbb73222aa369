import { log } from "../core/elementary.js";
import { sum } from "../core/vectors.js";
import type { RowObjective } from "../objectives/objective.js";
import type { Preconditioner } from "./preconditioner.js";

/** The iterations over which the gains that were promised are compared with those that came. */
const HINDSIGHT = 10;

/** After this many iterations that neither lower the value nor bring the promise below this share, rounding has the last word. */
const STALL = { iterations: 50, share: 0.9 };

/**
 * Estimates how far L-BFGS still is from the optimum. Each iteration's quadratic model promises a gain, which would be
 * the gap if the model were exact. The run's own history tells how far to trust it.
 */
export class GapEstimator {
  private readonly history: { value: number; promised: number }[] = [];

  /** `noise` is the share of a value that may be rounding error. */
  constructor(private readonly noise: number) {}

  record(value: number, promised: number): void {
    this.history.push({ value, promised });
  }

  /**
   * Where earlier promises fell short of the gains, this one will too. And a long run converges slowly, so it is taken
   * to have as much ahead of it as it gained in its last tenth.
   */
  estimate(value: number, promised: number, safety: number): number {
    const { history, noise } = this;
    const gainSince = (past: { value: number }): number => past.value - value - noise * value;
    const shortfall = history
      .slice(-HINDSIGHT)
      .reduce((most, past) => Math.max(most, gainSince(past) / past.promised), 1);
    const tenth = Math.floor(history.length / 10);
    return Math.max(promised * shortfall * safety, tenth > 1 ? gainSince(history[history.length - tenth]) : 0);
  }

  /** The share of its promise that the last step left, if that step gained what it promised. Otherwise 1. */
  contraction(value: number, promised: number): number {
    const last = this.history.at(-1);
    return last && Math.abs((last.value - value) / last.promised - 1) < 0.2 ? promised / last.promised : 1;
  }

  /** Whether the run has come to the end of its digits. */
  isStalled(value: number): boolean {
    const [first, ...later] = this.history.slice(-STALL.iterations);
    if (later.length + 1 < STALL.iterations || first.value - value > this.noise * value) return false;
    return later.every(({ promised }) => promised >= STALL.share * first.promised);
  }

  /** The iterations that it takes to shrink the gap by a factor, at the pace of the last three. */
  iterationsFor(factor: number, promised: number): number {
    const span = Math.min(this.history.length, 3);
    const pace = span ? log(this.history[this.history.length - span].promised / promised) / span : 0;
    return pace > 0 ? log(factor) / pace : Infinity;
  }
}

/** The most that a promise is taken to fall short by. Rounding keeps a strict bound from ever reaching a tight tolerance. */
const MOST_SAFETY = 1e5;

/** The factor by which the promise of a Gram matrix may fall short. A sketch misses how thresholds and coefficients interact. */
export function gramSafety({ family }: RowObjective, isSketched: boolean): number {
  return isSketched && family.hasThresholds ? 10 : 2;
}

/**
 * The factor by which a diagonal's promise may fall short of the gap. Under a lasso, with a share s as many free
 * coefficients as rows, the least curvature is about (1 - √s)² of the diagonal (Marchenko and Pastur 1967).
 */
export function diagonalSafety({ shape, family }: RowObjective, free: Float64Array | undefined): number {
  const room = 1 - Math.sqrt(Math.min(sum(free ?? []) / family.predictors / shape.rows, 0.99));
  return Math.max(4, 1 / (room * room));
}

/**
 * The factor for any preconditioner, with about as many columns as rows. Some directions then have no curvature but the
 * ridge's, which a diagonal or a sketch overstates by orders of magnitude. Strong convexity bounds the gap by
 * Σ gradient² / 2 ridge, where the gradient is that of centred columns, since the intercepts have no ridge.
 */
export function wideSafety(
  { shape, ridge, layout }: RowObjective,
  preconditioner: Preconditioner,
  gradient: Float64Array,
  promised: number,
): number {
  if (!ridge || 2 * shape.columns <= shape.rows) return 1;
  const centred = preconditioner.centredGradient?.(gradient) ?? gradient;
  let bound = 0;
  for (let start = 0; start < layout.coefficients; start += layout.columns)
    for (let j = 0; j < layout.columns; j++) bound += (centred[start + j] * centred[start + j]) / ridge[j] / 2;
  return Math.min(bound / promised || 0, MOST_SAFETY);
}
