import type { Monitor } from "../core/monitor.js";
import type { Family } from "../families/family.js";
import type { HessianEvaluation, PointEvaluation } from "./evaluation.js";
import type { Layout } from "./layout.js";
import type { Objective } from "./objective.js";

/** An objective that adds something to another, and has that one's parameters and start. */
export abstract class PenalizedObjective implements Objective {
  readonly family: Family;
  readonly layout: Layout;
  readonly monitor: Monitor;
  readonly nullLoss: number;
  readonly heldParameters: readonly number[];

  constructor(
    inner: Objective,
    private readonly start: Float64Array,
  ) {
    this.family = inner.family;
    this.layout = inner.layout;
    this.monitor = inner.monitor;
    this.nullLoss = inner.nullLoss;
    this.heldParameters = inner.heldParameters;
  }

  nullPoint(): Float64Array {
    return this.start.slice();
  }

  /** The penalty has a part in the value, so a low one proves nothing. */
  provesSeparation(): boolean {
    return false;
  }

  abstract evaluate(point: Float64Array): Promise<PointEvaluation>;
  abstract withHessian(point: Float64Array): Promise<HessianEvaluation>;
}
