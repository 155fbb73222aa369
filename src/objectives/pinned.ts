import { extended } from "../core/extended.js";
import { moved } from "../core/vectors.js";
import type { HessianEvaluation, PointEvaluation } from "./evaluation.js";
import { evaluateForNewton, type Objective } from "./objective.js";
import { PenalizedObjective } from "./penalized.js";

/** An objective whose points are measured from an `origin`, and whose `pinned` parameters stay as they start. */
export class PinnedObjective extends PenalizedObjective {
  override readonly heldParameters: readonly number[];
  readonly withArrowHessian: Objective["withArrowHessian"];

  constructor(
    private readonly free: Objective,
    private readonly origin: Float64Array,
    pinned: number[],
  ) {
    super(free, free.nullPoint());
    this.heldParameters = [...free.heldParameters, ...pinned];
    this.withArrowHessian =
      free.withArrowHessian &&
      (async (point) => extended(await evaluateForNewton(free, this.toFree(point)), { point }));
  }

  /** A point as the free objective has it. */
  toFree(point: Float64Array): Float64Array {
    return moved(point, 1, this.origin);
  }

  async evaluate(point: Float64Array): Promise<PointEvaluation> {
    return extended(await this.free.evaluate(this.toFree(point), true), { point });
  }

  async withHessian(point: Float64Array): Promise<HessianEvaluation> {
    return extended(await this.free.withHessian(this.toFree(point)), { point });
  }
}
