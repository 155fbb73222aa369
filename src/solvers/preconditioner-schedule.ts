// When L-BFGS builds its preconditioner anew, and of which kind.

import { hasPredictorByLevel } from "../families/family.js";
import type { Curvature, ExactPart, Sketch } from "../objectives/curvature.js";
import type { PointEvaluation } from "../objectives/evaluation.js";
import type { RowObjective } from "../objectives/objective.js";
import { costsOf, sketchesAllRows } from "./costs.js";
import { blockPreconditioner, type Preconditioner } from "./preconditioner.js";
import { passesForRowSpace } from "./row-space.js";
import type { SolverOptions } from "./solver.js";
import { NEWTON, PRECONDITIONER } from "./tuning.js";

/** What may be known of the curvature before the first pass. */
export interface CurvatureHints extends Pick<Sketch, "isEven"> {
  /** The curvature near the start, to guide the first sketch. */
  guide?: Curvature | undefined;
  /** A preconditioner to use throughout. */
  preconditioner?: Preconditioner;
  /** Columns whose Gram matrix is to be taken exactly, beside the diagonal of the others. */
  exactPart?: ExactPart | undefined;
}

/** An evaluation, with the curvature if that was taken there. */
export type CurvedEvaluation = PointEvaluation & { curvature?: Curvature };

/** A kind of preconditioner. */
interface Plan extends Pick<Sketch, "isPooled"> {
  /** The rows to sketch the Gram matrices from. Without it the diagonal serves. */
  sketchRows?: number;
  /** What a new one costs, in passes. One is built at most that often. */
  cost: number;
}

const DIAGONAL: Plan = { cost: PRECONDITIONER.diagonalCost };

/**
 * The best plan that is cheap enough to start with, and then any better one that fits in memory. From the cheapest: the
 * diagonal, one sketch for all linear predictors, and one for each.
 */
function plansFor(objective: RowObjective, options: SolverOptions): Plan[] {
  // The span of the rows is a smaller and better stand-in than a Gram matrix of the columns.
  if (passesForRowSpace(objective, options) < Infinity) return [DIAGONAL];
  const { lasso, tolerance } = options;
  const { pass, sketch, sketchRows, factor } = costsOf(objective);
  const { predictors } = objective.family;
  const { rows, columns, isSparse } = objective.shape;
  const { mostEntries, underLasso, startingBudget } = PRECONDITIONER;
  // The classes of a softmax, and labels, are alike enough to share a sketch.
  const plans = (hasPredictorByLevel(objective.family) ? [1, predictors] : [predictors])
    .filter((count) => count * columns * columns <= mostEntries)
    .map((count) => ({ sketchRows, isPooled: count < predictors, cost: 1 + (count * sketch) / pass }));
  if (lasso) {
    // The factor is made anew whenever the free coefficients change.
    const isTall = !isSparse && predictors === 1 && rows >= underLasso.rowsPerColumn * columns;
    const repays = isTall && factor < underLasso.factorPasses * pass && tolerance < underLasso.tolerance;
    return [(repays && plans[0]) || DIAGONAL];
  }
  const budget = Math.max(startingBudget.passes * pass, startingBudget.cheapHessians * NEWTON.cheapHessian);
  const first = plans.findLast(({ cost }) => (cost - 1) * pass < budget) ?? DIAGONAL;
  const best = plans.at(-1);
  return best && best !== first ? [first, best] : [first];
}

/** Keeps one run's preconditioner. It starts with a cheap one, and builds a better one if convergence is slow. */
export class PreconditionerSchedule {
  preconditioner: Preconditioner;
  curvature: Curvature | undefined;
  /** The objective's value where the curvature was last taken. */
  curvatureValue = 0;
  /** The iterations since then. */
  private age = 0;
  private isEven: Sketch["isEven"];
  readonly exactPart: ExactPart | undefined;
  private readonly isFixed: boolean;
  /** The plan in use comes first. */
  private readonly plans: Plan[];

  constructor(
    private readonly objective: RowObjective,
    { preconditioner, guide, isEven, exactPart }: CurvatureHints,
    options: SolverOptions,
  ) {
    // Unless one is given, the first `update` builds it.
    this.preconditioner = preconditioner as Preconditioner;
    this.isFixed = !!preconditioner;
    this.curvature = guide;
    this.isEven = isEven;
    this.exactPart = exactPart;
    this.plans = preconditioner || exactPart ? [DIAGONAL] : plansFor(objective, options);
  }

  get isSketched(): boolean {
    return !this.isFixed && !!this.curvature?.blocks[0].gram;
  }

  get isDiagonal(): boolean {
    return !this.isFixed && !this.isSketched;
  }

  /** A pass that takes the curvature too. */
  async evaluateWithCurvature(point: Float64Array): Promise<CurvedEvaluation> {
    const { objective } = this;
    const [{ sketchRows, isPooled }] = this.plans;
    if (this.isFixed) return objective.evaluate(point, true);
    if (!sketchRows) return objective.withCurvature(point, this.exactPart);
    const { rows, isSparse } = objective.shape;
    if (sketchesAllRows(objective)) return objective.withCurvature(point, "all rows");
    if (!this.curvature) {
      const { guideRows, guideThinning } = PRECONDITIONER;
      const isMany = !isSparse && rows >= guideThinning * guideRows && this.isEven === undefined;
      const drawn = isMany ? await objective.sample(guideRows) : undefined;
      this.isEven ??= drawn?.isEven;
      this.curvature = (await (drawn?.sample ?? objective).withCurvature(point)).curvature;
    }
    return objective.withCurvature(point, { guide: this.curvature, rows: sketchRows, isEven: this.isEven, isPooled });
  }

  /** For each iterate. If it comes with its curvature, the preconditioner is built from that. */
  async update({ curvature, value }: CurvedEvaluation, curvatureValue = value): Promise<void> {
    this.age++;
    if (!curvature) return;
    this.release();
    this.curvature = curvature;
    this.preconditioner = await blockPreconditioner(this.objective, curvature);
    this.curvatureValue = curvatureValue;
    this.age = 1;
  }

  /** Moves on to the costly plan once the cheap one has cost a share of it, unless few iterations are `ahead`. */
  upgrade(iterations: number, ahead: number): boolean {
    const [plan, better] = this.plans;
    const { usual, pooledLabels } = PRECONDITIONER.upgradeAfter;
    const share = plan.isPooled && this.objective.family.isMultiLabel ? pooledLabels : usual;
    if (!better || iterations < better.cost * share || ahead <= better.cost / 2) return false;
    this.plans.shift();
    return true;
  }

  /** Whether a new preconditioner would repay itself at the next point, where the objective is about `value`. */
  isDue(value: number, ahead: number): boolean {
    const { age } = this;
    const [plan, better] = this.plans;
    const { gain, iterations } = PRECONDITIONER.stale;
    const isStale =
      !this.objective.family.isQuadratic && (this.curvatureValue - value > gain * value || age > iterations);
    // A pooled sketch changes little, so that is left to the upgrade.
    return isStale && age >= plan.cost && ahead > 2 * plan.cost && !(plan.isPooled && better);
  }

  /** Returns the memory of the preconditioner in use. */
  release(): void {
    this.preconditioner?.release?.();
  }
}
