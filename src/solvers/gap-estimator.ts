import { log } from "../core/elementary.js";

/** The iterations over which the gains that were promised are compared with those that came. */
const HINDSIGHT = 10;

/**
 * Estimates how far L-BFGS still is from the optimum. Each iteration's quadratic model promises a gain, which would be
 * the gap if the model were exact. The run's own history tells how far to trust it.
 */
export class Forecast {
  private readonly history: { value: number; promised: number }[] = [];

  /** `noise` is the share of a value that may be rounding error. */
  constructor(private readonly noise: number) {}

  note(value: number, promised: number): void {
    this.history.push({ value, promised });
  }

  /**
   * Where earlier promises fell short of the gains, this one will too. And a long run converges slowly, so it is taken
   * to have as much ahead of it as it gained in its last tenth.
   */
  gap(value: number, promised: number, safety: number): number {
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

  /** The iterations that it takes to shrink the gap by a factor, at the pace of the last three. */
  iterationsFor(factor: number, promised: number): number {
    const span = Math.min(this.history.length, 3);
    const pace = span ? log(this.history[this.history.length - span].promised / promised) / span : 0;
    return pace > 0 ? log(factor) / pace : Infinity;
  }
}
