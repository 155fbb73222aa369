// When L-BFGS takes the curvature anew, and of which kind.
import type { Curvature, Sketch } from "../objectives/curvature.js";
import type { Evaluated, Objective } from "../objectives/objective.js";
import type { StepMemory } from "./memory.js";
import { type Preconditioner, preconditioner } from "./preconditioner.js";

/** Where L-BFGS gets its preconditioner. */
export interface Preconditioning {
  /** The rows to sketch the Gram matrices from. Without it the diagonal serves. */
  sketchRows?: number | undefined;
  /** The curvature near the start, to guide the first sketch. */
  guide?: Curvature | undefined;
  isEven?: Sketch["isEven"];
  isPooled?: Sketch["isPooled"];
  /** What a new preconditioner costs, in passes. One is built at most that often. */
  cost: number;
  /** A better plan, for a run that turns out long enough to repay it. */
  upgrade?: Preconditioning | undefined;
  /** One to use throughout, in place of all that. */
  fixed?: Preconditioner | undefined;
  /** Steps to start from, and to add to. */
  memory?: StepMemory | undefined;
  /** Whether Newton's method will check the result, so that a last step needs no margin of safety. */
  isChecked?: boolean;
}

/** A point, with the curvature if that was taken there. */
export type Visited = Evaluated & { curvature?: Curvature };

/** A preconditioner is stale once the objective has fallen by this share, or after this many iterations. */
const STALE_GAIN = 0.03;
const STALE_ITERATIONS = 12;

/** Keeps one run's preconditioner. */
export class Surveyor {
  inverse: Preconditioner;
  /** The objective where the curvature was last taken, and the iterations since. */
  builtAt = 0;
  private age = 0;

  constructor(
    private readonly objective: Objective,
    public plan: Preconditioning,
    public curvature = plan.guide,
  ) {
    this.inverse = plan.fixed as Preconditioner;
  }

  /** A pass that takes the curvature too. */
  async survey(point: Float64Array): Promise<Visited> {
    const { objective, plan } = this;
    if (plan.fixed) return objective.evaluate(point, true);
    if (!plan.sketchRows) return objective.withCurvature(point);
    this.curvature ??= (await objective.withCurvature(point)).curvature;
    return objective.withCurvature(point, { ...plan, guide: this.curvature, rows: plan.sketchRows });
  }

  /** For each iteration's point. */
  async visit({ curvature, value }: Visited, builtAt = value): Promise<void> {
    this.age++;
    if (!curvature) return;
    this.curvature = curvature;
    this.inverse = await preconditioner(this.objective, curvature);
    this.builtAt = builtAt;
    this.age = 1;
  }

  /** Buys the costly plan once the cheap one has cost a third as much, unless few iterations are `ahead`. */
  upgrades(iterations: number, ahead: number): boolean {
    const { upgrade } = this.plan;
    if (!upgrade || iterations < upgrade.cost / 3 || ahead <= upgrade.cost / 2) return false;
    this.plan = { ...this.plan, ...upgrade, upgrade: undefined };
    return true;
  }

  /** Whether a new preconditioner would repay itself at the next point, where the objective is about `value`. */
  isDue(value: number, ahead: number): boolean {
    const { plan, age } = this;
    const isStale =
      !this.objective.isQuadratic && (this.builtAt - value > STALE_GAIN * value || age > STALE_ITERATIONS);
    // A pooled sketch changes little, so that is left to the upgrade.
    return isStale && age >= plan.cost && ahead > 2 * plan.cost && !(plan.isPooled && plan.upgrade);
  }
}
