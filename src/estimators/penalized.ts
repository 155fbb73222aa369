// Fits with a penalty, alone or along a path.
import { tabulate } from "../core/vectors.js";
import type { Encoding } from "../design/frame-options.js";
import { columnMoments } from "../matrix/moments.js";
import { conditionedBasis, type RescaledBasis } from "../objectives/basis.js";
import type { Objective } from "../objectives/glm.js";
import type { FitOptions } from "../problem/options.js";
import { costsOf } from "../solvers/costs.js";
import { type Stage, solveStages } from "../solvers/lasso-path.js";
import { minimize } from "../solvers/minimize.js";
import { centreAcross } from "../solvers/preconditioner.js";
import { type Goal, TIGHTEST } from "../solvers/solver.js";
import type { Trail } from "../solvers/warm-start.js";
import { type LassoSolution, minimizeLasso } from "../solvers/working-set.js";

export interface Penalty {
  l1: number;
  l2: number;
}

/** The penalties that the options give as numbers. */
export function penaltyOf({ l1, l2 }: FitOptions): Penalty {
  return { l1: typeof l1 === "number" ? l1 : 0, l2: typeof l2 === "number" ? l2 : 0 };
}

/**
 * About a millisecond. A fit goes on until the digits run out if a pass costs under a tenth of this; or if it costs
 * under this, and a Hessian under fifty times this.
 */
const SMALL_PASS = 2e7;

/**
 * A gap g leaves an estimate at most √(2 n g) standard errors off, so 1e-5 / n keeps that below a hundredth.
 */
export function goalOf(objective: Objective, options: FitOptions, weightScale = 1): Goal {
  const cases = Math.max(objective.dataset.matrix.rows, objective.totals.weight * weightScale);
  const { pass, hessian } = costsOf(objective);
  const isSmall = pass < SMALL_PASS && Math.min(hessian / 50, 10 * pass) < SMALL_PASS;
  const tolerance = options.tolerance ?? (isSmall ? TIGHTEST : Math.min(1e-10, 1e-5 / cases));
  return { tolerance, maxIterations: options.maxIterations ?? 10000 };
}

/** Lassos are solved together while both penalties are above this share of the first, and their residuals and gradients fit. */
const CLOSE = 0.5;
const MOST_STAGES = 16;
const STAGE_NUMBERS = 1e7;

/** A loss that is ready for any penalty. */
export class Penalizer {
  private readonly trail: Trail = {};

  private constructor(
    readonly basis: RescaledBasis,
    /** For each column, what its slope in the basis is multiplied by before it is penalised. */
    readonly factors: Float64Array,
  ) {}

  static async of(
    objective: Objective,
    standardize: boolean | undefined,
    encoding: Encoding | undefined,
  ): Promise<Penalizer> {
    const basis = conditionedBasis(objective);
    if (!standardize) return new Penalizer(basis, basis.scales);
    const { matrix, weights } = basis.objective.dataset;
    const { deviations } = await columnMoments(matrix, weights, objective.monitor);
    const factors = deviations.map((deviation, j) => deviation || basis.scales[j]);
    for (const { start, end, isText } of encoding?.terms ?? [])
      if (isText) factors.set(basis.scales.subarray(start, end), start);
    return new Penalizer(basis, factors);
  }

  /** The objective with the ridge, and each parameter's lasso. `basis` may rescale this one's columns further. */
  apply({ l1, l2 }: Penalty, basis = this.basis): { objective: Objective; lasso: Float64Array | undefined } {
    const factors =
      basis === this.basis
        ? this.factors
        : this.factors.map((factor, j) => (factor * basis.scales[j]) / this.basis.scales[j]);
    const { columns, slopes, parameterCount } = basis.objective;
    const ridge = l2 ? tabulate(columns, (j) => l2 * factors[j] * factors[j]) : undefined;
    return {
      objective: l1 || l2 ? basis.objective.with({ ridge, base: undefined }) : basis.objective,
      lasso: l1 ? tabulate(parameterCount, (k) => (k < slopes ? l1 * factors[k % columns] : 0)) : undefined,
    };
  }

  /** `earlier` is a solution for a nearby penalty. */
  solve(penalty: Penalty, given: Goal, earlier?: LassoSolution): Promise<LassoSolution> {
    const goal = { ...given, trail: this.trail };
    const { objective, lasso } = this.apply(penalty);
    return lasso ? minimizeLasso(objective, earlier, { ...goal, lasso }) : minimize(objective, earlier?.point, goal);
  }

  /**
   * The solutions along a path, each from the last, with their places. `begin` hears what is being worked on, and
   * `earlier` is one for a penalty just before it.
   */
  async *solveAll(
    penalties: Penalty[],
    given: Goal,
    begin: (place: number) => void,
    earlier?: LassoSolution,
  ): AsyncIterable<[number, LassoSolution]> {
    const { dataset, family, slopes } = this.basis.objective;
    const { rows, parts } = dataset.matrix;
    const most = parts ? 0 : Math.min(MOST_STAGES, STAGE_NUMBERS / (slopes + rows * family.predictors));
    const goal = { ...given, trail: this.trail };
    for (let k = 0, count = most, last = earlier; k < penalties.length; ) {
      begin(k);
      const first = penalties[k];
      const close = penalties
        .slice(k, k + count)
        .filter(({ l1, l2 }) => l1 > CLOSE * first.l1 && l2 >= CLOSE * first.l2);
      const stagesOf = (): Stage[] => close.map((penalty) => this.apply(penalty) as Stage);
      const found = last?.screened && close.length > 2 ? await solveStages(stagesOf(), last.screened, goal) : [];
      // The work after a stage that needs another column is lost, so a run that ends early shortens the next.
      if (found.length) count = Math.min(most, 2 * found.length + 1);
      for (last of found.length ? found : [await this.solve(first, given, last)]) yield [k++, last];
    }
  }

  /** A solution on the user's columns. A multinomial model's intercepts are made to sum to 0. */
  toUser(point: Float64Array): Float64Array {
    const { family, slopes } = this.basis.objective;
    const user = this.basis.toUser(point);
    if (family.kind === "multinomial") centreAcross(user.subarray(slopes), family.predictors);
    return user;
  }
}
