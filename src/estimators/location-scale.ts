// The ordinal model with nominal and scale terms: P(y <= j) = F((threshold j - x·b_j - offset) / exp(z·t)).
// A point has a row of slopes for each threshold, a row for the scale, and the thresholds.

import { log } from "../core/elementary.js";
import { refuseData, refuseOption } from "../core/error.js";
import { indicesWhere, range, scale } from "../core/vectors.js";
import { quote } from "../core/wording.js";
import { ordinalFamily } from "../families/ordinal.js";
import { hessianAt } from "../inference/covariance.js";
import type { Cholesky } from "../linalg/cholesky.js";
import { conditionedBasis, plainBasis, rescaledBasis } from "../objectives/basis.js";
import { type Evaluated, Objective } from "../objectives/glm.js";
import { RowModel, untied } from "../objectives/row-model.js";
import type { Role } from "../results/summary.js";
import { newton } from "../solvers/newton.js";
import { type Goal, splitsCompletely, TIGHTEST } from "../solvers/solver.js";
import { independentBasis, narrowed } from "./likelihood/aliasing.js";
import { conclude, type Maximum } from "./likelihood/maximize.js";
import { findDivergence } from "./likelihood/separation.js";

/** For each parameter, the place of the one whose value it has, or -1 if it is 0. A column without a role is left out. */
export function tiesOf({ columns, slopes, parameterCount }: Objective, roles: (Role | undefined)[]): Int32Array {
  return range(parameterCount).map((k) => {
    const role = roles[k % columns];
    if (k >= slopes) return k;
    if (!role || (role === "scale") !== k >= slopes - columns) return -1;
    return role === "location" ? k % columns : k;
  });
}

/** The mean loss of that model. The kernels know no scale, so the rows are summed here. */
export class FlexibleObjective extends Objective {
  constructor(
    { dataset, settings, totals }: Objective,
    readonly ties: Int32Array,
  ) {
    super(dataset, settings, totals);
  }

  override get redundant(): number[] {
    return [...indicesWhere(this.parameterCount, (k) => this.ties[k] !== k)];
  }

  override scores(point: Float64Array): Promise<Float64Array> {
    return super.scores(untied(point, this.ties));
  }

  override evaluate(point: Float64Array): Promise<Evaluated> {
    return this.withHessian(point);
  }

  /**
   * With g the gradient of log p, u the indices and z the gradient of the scale's log, a row's Hessian is
   * (g + z)(g + z)ᵀ + (Σ u ∂p/∂u / p - 1) z zᵀ - Σ ∂²p/∂u² ∇u ∇uᵀ / p.
   */
  override async withHessian(point: Float64Array): Promise<Evaluated & { hessian: Float64Array }> {
    const gradient = new Float64Array(point.length);
    const hessian = new Float64Array(point.length * point.length);
    const model = new RowModel(this, point);
    const { sum, indices } = model;
    let value = 0;
    // What the additions lose (Kahan 1965), which would otherwise hide the last steps' gains from the line search.
    let lost = 0;
    await model.visitRows((row, weight) => {
      const level = this.dataset.outcomes[row];
      const probability = model.fitted[level];
      const loss = -weight * log(probability) - lost;
      lost = value + loss - value - loss;
      value += loss;
      sum.clear();
      model.addScore(level, 1).addTo(gradient, -weight);
      model.addLogScale(1).addSquareTo(hessian, weight);
      let stretch = -1;
      for (let j = Math.max(level - 1, 0); j <= level && j < indices.length; j++) {
        stretch += (indices[j] * model.slope(level, j)) / probability;
        sum.clear();
        model.addIndex(j, 1).addSquareTo(hessian, (-weight * model.curvature(level, j)) / probability);
      }
      sum.clear();
      model.addLogScale(1).addSquareTo(hessian, weight * stretch);
    });
    const share = 1 / this.totals.weight;
    return {
      point,
      value: value >= 0 ? value * share : Infinity,
      gradient: scale(gradient, share),
      hessian: scale(hessian, share),
    };
  }
}

/** Past this ratio of a variance to what it would be for a lone, sound parameter, the maximum is not a single point. */
const MOST_INFLATION = 1e10;

/** `layout` has the model's predictors, on the user's columns. */
export async function maximizeFlexible(
  layout: Objective,
  roles: Role[],
  goal: Goal,
  nameOf: (column: number) => string,
): Promise<Maximum> {
  const { columns, slopes, family, parameterCount: n } = layout;
  const ordinary = conditionedBasis(layout.with({ family: ordinalFamily(family.levels, family.link) }));
  const aliasedAmong = async (...wanted: Role[]): Promise<number[]> => {
    const own = indicesWhere(columns, (j) => wanted.includes(roles[j]));
    const found = await independentBasis(narrowed(ordinary, own));
    return found?.aliased.map((k) => own[k]) ?? [];
  };
  const aliased = [...(await aliasedAmong("location", "nominal")), ...(await aliasedAmong("scale"))];
  const needless = await aliasedAmong("nominal");
  for (const j of aliased) {
    if (roles[j] === "nominal" && !needless.includes(j))
      refuseOption(`The nominal ${quote(nameOf(j))} is aliased with earlier terms. Put it before them in the formula.`);
  }

  // Centring a column of the scale would multiply the other parameters, which no linear map undoes.
  const shifts = ordinary.shifts.map((shift, j) => (roles[j] === "scale" ? 0 : shift));
  const given = rescaledBasis(plainBasis(layout), shifts, ordinary.scales);
  const without = (held?: Role): FlexibleObjective => {
    const kept = roles.map((role, j) => (role === held || aliased.includes(j) ? undefined : role));
    return new FlexibleObjective(given.objective, tiesOf(layout, kept));
  };
  // Without the scale the loss is convex, so that fit is a safe start.
  const exact = { ...goal, tolerance: TIGHTEST };
  const start = await newton(without("scale"), undefined, exact);
  const objective = without();
  const solution = await newton(objective, start.point, exact);
  if (splitsCompletely(objective, {}, solution.value))
    refuseData("The predictors split the outcomes completely, so fit without scale and nominal.");

  const factor = solution.factor as Cholesky;
  const inverse = factor.inverse();
  const hessian = await hessianAt(objective);
  let divergence = await findDivergence(objective, solution);
  // Margins do not show a scale that runs off to 0 or infinity, or one that the slopes can stand in for.
  const isFlat = (k: number): boolean =>
    objective.ties[k] === k &&
    (!divergence.length || (k < slopes && roles[k % columns] === "scale")) &&
    !(inverse[k * (n + 1)] > 0 && inverse[k * (n + 1)] * Math.abs(hessian[k * (n + 1)]) < MOST_INFLATION);
  if (range(n).some(isFlat) || (factor.damping && !divergence.length)) divergence = "undecided";
  solution.iterations += start.iterations;
  const basis = { objective, toUser: (point: Float64Array) => given.toUser(untied(point, objective.ties)) };
  return conclude(basis, solution, divergence, inverse, aliased);
}
