import { once } from "../core/once.js";
import { centreAcross, tabulate } from "../core/vectors.js";
import type { ColumnDescription } from "../design/encoding.js";
import { type Basis, fittingBasis, type RescaledBasis } from "../objectives/basis.js";
import type { GlmObjective } from "../objectives/glm.js";
import type { Standardization } from "../results/summary.js";
import { type Stage, solveStages } from "../solvers/lasso-path.js";
import { minimize, withElimination } from "../solvers/minimize.js";
import type { Solution, SolverOptions } from "../solvers/solver.js";
import { PATH } from "../solvers/tuning.js";
import { releaseWarmStart, type WarmStart } from "../solvers/warm-start.js";
import { minimizeLasso, type ScreenedStart } from "../solvers/working-set.js";
import { LassoTies } from "./lasso-ties.js";
import type { Penalty } from "./penalty.js";
import { penaltyFactors } from "./standardization.js";

/** A loss that is ready for any penalty, alone or along a path. */
export class PenalizedLoss {
  /** A hash's columns are mostly empty, and leaving those out saves more than eliminating them. */
  private readonly largeFactor = once(async () => {
    const { objective } = this.basis;
    const isMostlyEmpty = (objective.occupiedColumns()?.length ?? Infinity) < objective.layout.columns / 4;
    return isMostlyEmpty ? undefined : (await withElimination(objective)).largeFactor;
  });

  private constructor(
    readonly basis: RescaledBasis,
    /** For each column, what its coefficient in the basis is multiplied by before it is penalised. */
    readonly factors: Float64Array,
    private readonly ties: LassoTies,
  ) {}

  static async of(
    objective: GlmObjective,
    standardize: Standardization,
    encoding: ColumnDescription | undefined,
  ): Promise<PenalizedLoss> {
    const basis = await fittingBasis(objective);
    return new PenalizedLoss(
      basis,
      await penaltyFactors(basis, standardize, encoding),
      new LassoTies(basis.objective, encoding),
    );
  }

  /** The objective with the ridge, and each parameter's lasso. `basis` may rescale this one's columns further. */
  apply({ l1, l2 }: Penalty, basis = this.basis): { objective: GlmObjective; lasso: Float64Array | undefined } {
    const factors =
      basis === this.basis
        ? this.factors
        : this.factors.map((factor, j) => (factor * basis.scales[j]) / this.basis.scales[j] || factor);
    const { columns, coefficients, size } = basis.objective.layout;
    const ridge = l2 ? tabulate(columns, (j) => l2 * factors[j] * factors[j]) : undefined;
    return {
      objective: l1 || l2 ? basis.objective.with({ ridge, base: undefined }) : basis.objective,
      lasso: l1 ? tabulate(size, (k) => (k < coefficients ? l1 * factors[k % columns] : 0)) : undefined,
    };
  }

  /** The solution for one penalty. `point` is a start in the basis. */
  async solve(penalty: Penalty, options: SolverOptions, point?: Float64Array): Promise<Solution> {
    const solution = await this.solveFrom(point && { point }, penalty, options);
    releaseWarmStart(solution);
    return solution;
  }

  /**
   * The solutions along a path, each from the last. `onBegin` hears the index of the penalty that is being worked on, and
   * `earlier` is a solution for a penalty just before the path.
   */
  async *solvePath(
    penalties: Penalty[],
    given: SolverOptions,
    onBegin: (index: number) => void,
    earlier?: WarmStart,
  ): AsyncIterable<{ index: number; solution: Solution }> {
    const { shape, family, layout } = this.basis.objective;
    const affordable = PATH.mostNumbers / (layout.coefficients + shape.rows * family.predictors);
    const mostStages = shape.isStreamed ? 0 : Math.min(PATH.mostStages, affordable);
    const options = { ...given, keepsState: true };
    let stageCount = mostStages;
    let last = earlier;
    try {
      for (let index = 0; index < penalties.length; ) {
        onBegin(index);
        const first = penalties[index];
        const close = penalties
          .slice(index, index + stageCount)
          .filter(({ l1, l2 }) => l1 > PATH.close * first.l1 && l2 >= PATH.close * first.l2);
        let solutions: Solution[] = [];
        if (last?.gradient && close.length >= PATH.fewestStages) {
          solutions = await solveStages(
            close.map((penalty) => this.apply(penalty) as Stage),
            last as ScreenedStart,
            options,
          );
        }
        // The work after a stage that needs another column is lost, so a run that ends early shortens the next.
        if (solutions.length > 0) stageCount = Math.min(mostStages, 2 * solutions.length + 1);
        else solutions = [await this.solveFrom(last, first, options)];
        last = solutions.at(-1);
        for (const solution of solutions) yield { index: index++, solution };
      }
    } finally {
      releaseWarmStart(last);
    }
  }

  /** A solution's point; or, where other optima tie with it, the one that depends on no order. */
  async reported(penalty: Penalty, solution: Solution): Promise<Float64Array> {
    const lasso = penalty.l1 && !penalty.l2 && solution.converged && this.apply(penalty).lasso;
    return lasso ? this.ties.settle(solution, lasso) : solution.point;
  }

  /** A solution on the user's columns. A softmax's intercepts are made to sum to 0. */
  toUser(point: Float64Array, basis: Basis = this.basis): Float64Array {
    const { family, layout } = basis.objective;
    const user = basis.toUser(point);
    if (family.isShiftInvariant) centreAcross(user.subarray(layout.coefficients), family.predictors);
    return user;
  }

  private async solveFrom(start: WarmStart | undefined, penalty: Penalty, options: SolverOptions): Promise<Solution> {
    const { objective, lasso } = this.apply(penalty);
    if (lasso) return minimizeLasso(objective, start, { ...options, lasso });
    return minimize(objective.with({ largeFactor: await this.largeFactor() }), start, options);
  }
}
