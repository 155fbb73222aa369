// A lasso has many optima where a constant can move between coefficients and change neither a prediction nor Σ |b|: between a
// factor's levels and the intercept, between nested factors, or among the classes of a softmax. A solver ends at one that
// depends on the rows' order. This goes on to the one with the least Σ b², which a vanishing ridge would give (Tibshirani 2013).

import { once } from "../core/once.js";
import { dot, indicesWhere, largest, sum, tabulate } from "../core/vectors.js";
import type { ColumnDescription } from "../design/encoding.js";
import { Cholesky } from "../linalg/cholesky.js";
import { shortestWithinSigns } from "../linalg/least-norm.js";
import { gram } from "../matrix/passes.js";
import { addConstant } from "../objectives/convert-point.js";
import type { GlmObjective } from "../objectives/glm.js";
import type { Solution } from "../solvers/solver.js";

/** A coefficient whose gradient is this share of its lasso may be at the bound, since no solution is exact. */
export const AT_BOUND = 0.99;

/** Ties are looked for in the narrowest terms, up to this many columns, and among this many of their coefficients. */
const MOST = { columns: 1000, coefficients: 1500 };

/** A column is a combination of earlier ones if they leave this share of its sum of squares. */
const DEPENDENT = 1e-11;

/** A move that changes Σ |b| by more than this share was along no tie. */
const TIED = 1e-8;

/** The columns of the narrowest terms whose variables all come in some term with a factor. */
function searchedColumns(columns: number, encoding: ColumnDescription | undefined): Int32Array {
  if (!encoding) return new Int32Array(0);
  const { variables, terms } = encoding.design;
  const withFactors = terms.filter((term) => term.some(([index]) => variables[index].levels));
  const related = new Set(withFactors.flat().map(([index]) => index));
  const candidates = encoding.terms.filter((_, t) => terms[t].every(([index]) => related.has(index)));
  const isSearched = new Uint8Array(columns);
  let room = MOST.columns;
  for (const { start, end, isText } of candidates.sort((a, b) => a.end - a.start - (b.end - b.start))) {
    if (isText || end - start > room) continue;
    isSearched.fill(1, start, end);
    room -= end - start;
  }
  return indicesWhere(columns, (j) => isSearched[j] === 1);
}

/** One linear predictor's coefficient of a searched column, or its constant, which comes after those. */
interface Member {
  predictor: number;
  position: number;
}

/** Chooses among the optima of lassos without a ridge on one objective. */
export class LassoTies {
  private readonly columns: Int32Array;
  private readonly gram = once(() =>
    gram(this.objective.dataset.matrix.selectColumns(this.columns), undefined, this.objective.monitor),
  );

  constructor(
    private readonly objective: GlmObjective,
    encoding: ColumnDescription | undefined,
  ) {
    this.columns = searchedColumns(objective.layout.columns, encoding);
  }

  /** The optimum to report, given one. `lasso` has each parameter's penalty. */
  async settle(solution: Solution, lasso: Float64Array): Promise<Float64Array> {
    const point = solution.point.slice();
    if (this.columns.length > 0)
      await this.shorten(point, solution.gradient ?? (await this.objective.evaluate(point)).gradient, lasso);
    if (this.objective.family.isShiftInvariant) this.centreClasses(point);
    return point;
  }

  private async shorten(point: Float64Array, gradient: Float64Array, lasso: Float64Array): Promise<void> {
    const { family, layout } = this.objective;
    const { columns } = this;
    const indexOf = ({ predictor, position }: Member): number => predictor * layout.columns + columns[position];
    const mayMove = (k: number): boolean => point[k] !== 0 || Math.abs(gradient[k]) >= AT_BOUND * lasso[k];
    const predictors = Array.from({ length: family.predictors }, (_, predictor) => predictor);
    const constants = layout.intercepts ? predictors.map((predictor) => ({ predictor, position: columns.length })) : [];
    const members = predictors
      .flatMap((predictor) => Array.from(columns, (_, position) => ({ predictor, position })))
      .filter((member) => mayMove(indexOf(member)));
    if (members.length > MOST.coefficients) return;
    const ties = await this.tiesAmong([...constants, ...members]);
    if (ties.length === 0) return;

    // On the penalty's scale, and with the sign that makes it positive.
    const indices = members.map(indexOf);
    const units = indices.map((k) => lasso[k] * Math.sign(point[k] || -gradient[k]));
    const sizes = tabulate(indices.length, (m) => units[m] * point[indices[m]]);
    const moves = ties.map((tie) => tabulate(indices.length, (m) => units[m] * tie[constants.length + m]));
    const { shortest, multiples } = shortestWithinSigns(sizes, moves);
    if (!(Math.abs(sum(shortest) - sum(sizes)) <= TIED * sum(sizes))) return;
    for (const [m, k] of indices.entries()) point[k] = shortest[m] / units[m];
    for (const { predictor } of constants) {
      const ofTies = tabulate(ties.length, (t) => ties[t][predictor]);
      addConstant(family, point.subarray(layout.coefficients), predictor, dot(multiples, ofTies));
    }
  }

  /** A basis of the moves of some members that change no prediction: the null space of their Gram matrix. */
  private async tiesAmong(members: Member[]): Promise<Float64Array[]> {
    const { predictors, isShiftInvariant } = this.objective.family;
    const sums = await this.gram();
    const n = members.length;
    // A softmax sees only how its linear predictors differ from their mean.
    const shared = isShiftInvariant ? 1 / predictors : 0;
    const products = tabulate(n * n, (k) => {
      const [a, b] = [members[Math.floor(k / n)], members[k % n]];
      return (Number(a.predictor === b.predictor) - shared) * sums[a.position * (this.columns.length + 1) + b.position];
    });
    const factor = Cholesky.of(products, n, (j) => DEPENDENT * products[j * (n + 1)]);
    return Array.from(
      indicesWhere(n, (j) => factor.squaredPivot(j) === 0),
      (j) => factor.nullVector(j),
    );
  }

  /** Gives each column's coefficients a median of 0, as glmnet does (Friedman, Hastie and Tibshirani 2010, section 4.1). */
  private centreClasses(point: Float64Array): void {
    const { columns } = this.objective.layout;
    const { predictors } = this.objective.family;
    const values = new Float64Array(predictors);
    // The median of an odd number is 0 at every optimum.
    for (let j = 0; predictors % 2 === 0 && j < columns; j++) {
      for (let c = 0; c < predictors; c++) values[c] = point[c * columns + j];
      if (largest(values) === 0) continue;
      values.sort();
      const median = (values[predictors / 2 - 1] + values[predictors / 2]) / 2;
      for (let c = 0; c < predictors; c++) point[c * columns + j] -= median;
    }
  }
}
