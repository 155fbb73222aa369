// Firth's (1993) adjusted score, which removes the estimates' first-order bias and keeps them finite.
import { dot, moved } from "../core/vectors.js";
import { expectedInformation, isCanonical } from "../inference/covariance.js";
import { Cholesky } from "../linalg/cholesky.js";
import type { RescaledBasis } from "../objectives/basis.js";
import { type Evaluated, Objective } from "../objectives/glm.js";
import { RowModel } from "../objectives/row-model.js";
import { begin, type Goal, reportIteration, type Solution } from "../solvers/solver.js";
import { independentBasis } from "./likelihood/aliasing.js";
import { againstBase, bestOfStarts, conclude, type Maximum } from "./likelihood/maximize.js";

/**
 * Its gradient is the adjusted score, and its Hessian the expected information. Its value has the penalty of Jeffreys'
 * prior, which has that gradient only where the link is canonical.
 */
class FirthObjective extends Objective {
  constructor(
    private readonly plain: Objective,
    private readonly cases: number,
  ) {
    super(plain.dataset, plain.settings, plain.totals);
  }

  /** Each level c of each row gains tr(V ∇²p_c) / 2 cases, where V is the covariance (Kosmidis 2014). */
  override async withHessian(point: Float64Array): Promise<Evaluated & { hessian: Float64Array }> {
    const { plain, cases } = this;
    const { value, gradient } = await plain.evaluate(point, true);
    const hessian = await expectedInformation(plain, point);
    const factor = Cholesky.of(hessian, point.length);
    if (factor.dropped > plain.redundant.length) return { point, value: Infinity, gradient, hessian };
    const inverse = factor.inverse();
    const model = new RowModel(plain, point);
    const { sum, fitted, indices } = model;
    const isSoftmax = this.family.kind === "multinomial";
    const variances = indices.slice();
    await model.visitRows((_, weight) => {
      for (let j = 0; !isSoftmax && j < indices.length; j++) variances[j] = model.indexForm(j, inverse);
      for (let c = 0; c < fitted.length; c++) {
        sum.clear();
        model.addScore(c, 1);
        // For softmax, ∇²p_c is p_c g gᵀ less a multiple of p_c, which adds nothing to the score.
        let gain = isSoftmax ? fitted[c] * sum.quadraticForm(inverse) : 0;
        for (let j = 0; !isSoftmax && j < indices.length; j++) gain += model.curvature(c, j) * variances[j];
        sum.addTo(gradient, (-weight * gain) / (2 * cases * this.totals.weight));
      }
    });
    return { point, value: value - factor.logDeterminant() / (2 * cases), gradient, hessian };
  }
}

/** A decrement at which the estimates have about ten digits. */
const SETTLED = 1e-21;
const MOST_ITERATIONS = 1000;

/**
 * Fisher scoring that needs no value to fall. The information leaves out the adjustment's own slope, so a step's length
 * comes from the last one's secant (Barzilai and Borwein 1988), and is halved while it overshoots.
 */
export async function solveScore(objective: Objective, start: Float64Array, goal: Goal): Promise<Solution> {
  let current = await objective.withHessian(start);
  let earlier: Evaluated | undefined;
  for (let iterations = 0; ; iterations++) {
    const { point, value, gradient, hessian } = current;
    const factor = Cholesky.damped(hessian, point.length);
    const step = factor.solve(gradient);
    const decrement = dot(gradient, step);
    const here = { point, value, iterations, converged: decrement < SETTLED && value < Infinity };
    reportIteration(objective, goal, iterations, here, decrement);
    if (here.converged || iterations >= Math.min(goal.maxIterations, MOST_ITERATIONS)) return here;
    let length = 1;
    if (earlier) {
      const change = moved(gradient, -1, earlier.gradient);
      const secant = dot(moved(point, -1, earlier.point), change) / dot(change, factor.solve(change));
      if (secant > 0.1) length = Math.min(secant, 4);
    }
    earlier = current;
    for (; ; length /= 2) {
      if (length < 1e-20) return here;
      current = await objective.withHessian(moved(point, -length, step));
      if (current.value < Infinity && dot(current.gradient, step) > -decrement / 2) break;
    }
  }
}

/** `cases` is the number that the rows stand for. The solution's value is the loss without the penalty. */
export async function maximizeFirth(given: RescaledBasis, goal: Goal, cases: number): Promise<Maximum> {
  await begin(given.objective, undefined, (point) => given.objective.evaluate(point));
  const independent = await independentBasis(given);
  const basis = independent ?? given;
  const { objective } = basis;
  const adjusted = new FirthObjective(objective, cases);
  let found = await solveScore(adjusted, againstBase(objective, objective.nullPoint()), goal);
  // A row of high leverage can give the penalised likelihood a second maximum.
  if (isCanonical(objective.family)) found = await bestOfStarts(objective, found, solveScore, adjusted, goal);
  const { value, hessian } = await objective.withHessian(found.point);
  const inverse = Cholesky.damped(hessian, found.point.length).inverse();
  const maximum = await conclude(basis, { ...found, value }, [], inverse, independent?.aliased);
  return { ...maximum, firth: { objective: adjusted, value: found.value } };
}
