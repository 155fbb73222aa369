// What a solver knows of the function that it minimises. Every value is a mean over the rows' weight.
import type { Monitor } from "../core/monitor.js";
import type { Family } from "../families/family.js";
import { FullMatrix } from "../linalg/symmetric-matrix.js";
import type { LargeFactor } from "../matrix/large-factor.js";
import type { MatrixShape } from "../matrix/matrix.js";
import type { Curvature, ExactPart, Sketch } from "./curvature.js";
import type { HessianEvaluation, NewtonEvaluation, PointEvaluation } from "./evaluation.js";
import type { Layout } from "./layout.js";

/** A smooth function of the parameters: all that Newton's method needs. Solvers add any lasso themselves. */
export interface Objective {
  readonly family: Family;
  readonly layout: Layout;
  readonly monitor: Monitor;
  /** Its value without predictors, which sets the scale of its gaps. */
  readonly nullLoss: number;
  /** The parameters that stay as they start, since the others can make up for them. */
  readonly heldParameters: readonly number[];
  /** No coefficients, and about the best intercepts for that. */
  nullPoint(): Float64Array;
  /** `exact` takes the products of f32 values in f64. */
  evaluate(point: Float64Array, exact?: boolean): Promise<PointEvaluation>;
  withHessian(point: Float64Array): Promise<HessianEvaluation>;
  /** Where it has a large factor that is eliminated: the same, with that Hessian as an arrow matrix. */
  withArrowHessian?: ((point: Float64Array) => Promise<NewtonEvaluation>) | undefined;
  /** Whether a value this low proves that there is no minimum, since the classes are completely separated. */
  provesSeparation(value: number): boolean;
}

/** A sum over the rows of a matrix, plus a ridge: what the solvers for many rows or many columns need. */
export interface RowObjective extends Objective {
  readonly shape: MatrixShape;
  /** The ridge penalty of each column, if any. */
  readonly ridge: Float64Array | undefined;
  /** The columns that Newton's method eliminates first, if any. */
  readonly largeFactor: LargeFactor | undefined;
  /** For each column, about the curvature that its usual values and its ridge give a coefficient. */
  usualCurvatures(): Float64Array;
  /** Adds a multiple of the ridge's gradient, and returns that multiple of its value. */
  addRidge(point: Float64Array, gradient: Float64Array, factor?: number): number;
  /** An evaluation with the loss's diagonal curvature or, if asked for, its Gram matrices: sketched, in part, or of all rows. */
  withCurvature(
    point: Float64Array,
    more?: Sketch | ExactPart | "all rows",
  ): Promise<PointEvaluation & { curvature: Curvature }>;
  /** Nearly the same objective on about `rows` rows. `isEven` says that no column has rare or outlying values. */
  sample(rows: number): Promise<{ sample: RowObjective; isEven: boolean }>;
  /** The objective on some columns, given in rising order. `copy` is an earlier result whose copy of them may be shared. */
  onColumns(columns: Int32Array, copy?: RowObjective): RowObjective;
  /** For rows in memory, and a ridge on every column: the dual problem, at dual variables of 0. */
  dual(): Dual;
  /** For dense rows in memory, and a ridge on every column. */
  rowSpace(): Promise<RowSpace>;
  /** Whether another objective sums over the very same matrix. */
  sharesMatrixWith(other: RowObjective): boolean;
  /** The columns that store any value, if they are so few that leaving out the others pays. */
  occupiedColumns(): Int32Array | undefined;
  /** About the share of the stored values that lie in some columns. */
  shareOfValuesIn(columns: Int32Array): number;
  /** For rows in memory: the same objective, whose evaluations have `residuals`. */
  keepingResiduals(): RowObjective;
  /** The loss's gradient by the coefficients for each of several sets of residuals, which follow each other. */
  gradientsOf(residuals: Float64Array): Promise<Float64Array>;
}

/** A `RowObjective` on about as many columns as it has rows, which span all that its optimum can use. */
export interface RowSpace {
  readonly whole: RowObjective;
  /** The objective on those columns, for one on the same matrix whose ridge is a multiple of the `whole` one's. */
  objectiveFor(other: RowObjective): RowObjective;
  /** The point with the same linear predictors. */
  fromWhole(point: Float64Array): Float64Array;
  toWhole(point: Float64Array): Float64Array;
}

/** The dual of a `RowObjective`, whose variables belong to the rows. */
export interface Dual {
  /** Before the first epoch: moves to dual variables that about give a point. */
  startNear(point: Float64Array): void;
  /** Maximises over the variables of each row in a list, which is no longer than the rows. Returns about what each row last gained. */
  ascend(order: Int32Array): Promise<Float64Array>;
  /** After an epoch: the objective at `point`, and a bound on how far that is above the optimum. */
  evaluate(): Promise<{ value: number; gap: number }>;
  point(): Float64Array;
  /** Returns its memory. */
  release(): void;
}

/** An evaluation with the Hessian in the cheapest storage that an objective has. */
export async function evaluateForNewton(objective: Objective, point: Float64Array): Promise<NewtonEvaluation> {
  return objective.withArrowHessian ? objective.withArrowHessian(point) : inFull(await objective.withHessian(point));
}

/** An evaluation whose Hessian is stored in full, in that form. */
export function inFull(evaluation: HessianEvaluation): NewtonEvaluation {
  const { point, value, gradient, residuals, hessian } = evaluation;
  return { point, value, gradient, residuals, hessian: new FullMatrix(hessian, point.length) };
}
