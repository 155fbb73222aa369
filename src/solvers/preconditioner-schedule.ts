// When L-BFGS takes the curvature anew, and of which kind.
import type { Curvature, Sketch } from "../objectives/curvature.js";
import type { Evaluated, Objective } from "../objectives/glm.js";
import { CHEAP, costsOf } from "./costs.js";
import type { StepMemory } from "./lbfgs-history.js";
import { type Preconditioner, preconditioner } from "./preconditioner.js";
import type { Goal } from "./solver.js";

/** What L-BFGS knows before its first pass. */
export interface HeadStart extends Pick<Sketch, "isEven"> {
  start?: Float64Array | undefined;
  /** The curvature near the start, to guide the first sketch. */
  guide?: Curvature | undefined;
  /** A preconditioner to use throughout. */
  fixed?: Preconditioner;
  /** Steps to start from, and to add to. */
  memory?: StepMemory | undefined;
}

/** A kind of preconditioner. */
interface Plan extends Pick<Sketch, "isPooled"> {
  /** The rows to sketch the Gram matrices from. Without it the diagonal serves. */
  sketchRows?: number;
  /** What a new one costs, in passes. One is built at most that often. */
  cost: number;
}

/** The most numbers that the sketches of all predictors may hold. */
const SKETCH_ENTRIES = 2e7;

const DIAGONAL: Plan = { cost: 2 };

/** Under a lasso, a sketch repays itself only below this tolerance. */
const SKETCHED_LASSO = 1e-5;

/**
 * The best plan that costs under ten passes, and then any better one that fits in memory. From the cheapest: the
 * diagonal, one sketch for all predictors, and one for each.
 */
function plansFor(objective: Objective, { lasso, tolerance }: Goal): Plan[] {
  const { pass, sketch, sketchRows, factor } = costsOf(objective);
  const { columns, family } = objective;
  const { rows, isSparse } = objective.dataset.matrix;
  const plans = (family.kind === "multinomial" ? [1, family.predictors] : [family.predictors])
    .filter((count) => count * columns * columns <= SKETCH_ENTRIES)
    .map((count) => ({ sketchRows, isPooled: count < family.predictors, cost: 1 + (count * sketch) / pass }));
  if (lasso) {
    // The factor is made anew whenever the free slopes change.
    const repays = !isSparse && family.predictors === 1 && rows >= 3 * columns && factor < 5 * pass;
    return [(repays && tolerance < SKETCHED_LASSO && plans[0]) || DIAGONAL];
  }
  const first = plans.findLast(({ cost }) => (cost - 1) * pass < Math.max(10 * pass, 20 * CHEAP)) ?? DIAGONAL;
  return [first, ...plans.slice(-1).filter((best) => best !== first)];
}

/** The rows that a first sketch's guide is taken from, where a pass over all would cost much more. */
const GUIDE_ROWS = 1500;

/** A point, with the curvature if that was taken there. */
export type Visited = Evaluated & { curvature?: Curvature };

/** A preconditioner is stale once the objective has fallen by this share, or after this many iterations. */
const STALE_GAIN = 0.03;
const STALE_ITERATIONS = 12;

/** Keeps one run's preconditioner. */
export class Surveyor {
  inverse: Preconditioner;
  curvature: Curvature | undefined;
  /** The objective where the curvature was last taken, and the iterations since. */
  builtAt = 0;
  private age = 0;
  private isEven: Sketch["isEven"];
  /** The plan in use comes first. */
  private readonly plans: Plan[];

  constructor(
    private readonly objective: Objective,
    private readonly head: HeadStart,
    goal: Goal,
  ) {
    this.inverse = head.fixed as Preconditioner;
    this.curvature = head.guide;
    this.isEven = head.isEven;
    this.plans = head.fixed ? [DIAGONAL] : plansFor(objective, goal);
  }

  get isSketched(): boolean {
    return !this.head.fixed && !!this.curvature?.blocks[0].gram;
  }

  /** A pass that takes the curvature too. */
  async survey(point: Float64Array): Promise<Visited> {
    const { objective } = this;
    const [{ sketchRows, isPooled }] = this.plans;
    if (this.head.fixed) return objective.evaluate(point, true);
    if (!sketchRows) return objective.withCurvature(point);
    if (!this.curvature) {
      const { rows, isSparse } = objective.dataset.matrix;
      const isMany = !isSparse && rows >= 8 * GUIDE_ROWS && this.isEven === undefined;
      const drawn = isMany ? await objective.sample(GUIDE_ROWS) : undefined;
      this.isEven ??= drawn?.isEven;
      this.curvature = (await (drawn?.sample ?? objective).withCurvature(point)).curvature;
    }
    return objective.withCurvature(point, { guide: this.curvature, rows: sketchRows, isEven: this.isEven, isPooled });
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
    const [, upgrade] = this.plans;
    if (!upgrade || iterations < upgrade.cost / 3 || ahead <= upgrade.cost / 2) return false;
    this.plans.shift();
    return true;
  }

  /** Whether a new preconditioner would repay itself at the next point, where the objective is about `value`. */
  isDue(value: number, ahead: number): boolean {
    const { age } = this;
    const [plan, upgrade] = this.plans;
    const isStale =
      !this.objective.isQuadratic && (this.builtAt - value > STALE_GAIN * value || age > STALE_ITERATIONS);
    // A pooled sketch changes little, so that is left to the upgrade.
    return isStale && age >= plan.cost && ahead > 2 * plan.cost && !(plan.isPooled && upgrade);
  }
}
