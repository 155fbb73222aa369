import { power } from "../core/elementary.js";
import { indicesWhere, largest, pick } from "../core/vectors.js";
import type { Matrix } from "../matrix/matrix.js";
import type { Evaluated, Objective } from "../objectives/glm.js";
import { minimize } from "./minimize.js";
import { begin, type Goal, type Solution } from "./solver.js";
import { solveOnColumns } from "./subset.js";
import { descentOn, type Trail } from "./warm-start.js";

/** A point, and a gradient that is right for the slopes that are 0. */
export type Screened = Omit<Evaluated, "value">;

/** A lasso solution, with the gradient there, which screens the columns for the next penalty of a path. */
export type LassoSolution = Solution & { screened?: Screened | undefined };

/** Up to this many columns, all are solved on. */
const FEW_COLUMNS = 100;

/** Columns whose gradient is this share of their penalty are likely to enter, so they join the set early. */
const NEAR = 0.8;

/** For each column, its largest |gradient| / penalty, or Infinity if it is in use. Above 1, it should be in use. */
export function urgencies(objective: Objective, { point, gradient }: Screened, lasso: Float64Array): Float64Array {
  const { columns, slopes } = objective;
  const urgency = new Float64Array(columns);
  for (let start = 0; start < slopes; start += columns) {
    for (let j = 0; j < columns; j++) {
      urgency[j] = Math.max(
        urgency[j],
        point[start + j] ? Infinity : Math.abs(gradient[start + j]) / lasso[start + j] || 0,
      );
    }
  }
  return urgency;
}

/** Along a path, the last set serves until a column outside it has this share of its penalty. */
const LIKELY = 0.97;

/** The tolerance for a set that will hardly be the last, since it leaves out columns that should be in use. */
const ROUGH = 1e-3;

/** Whether a set has all the columns above some urgency. */
export function holdsAll(columns: Int32Array, urgency: Float64Array, bound: number): boolean {
  const outside = urgency.slice();
  for (const j of columns) outside[j] = 0;
  return largest(outside) <= bound;
}

/** Whether a copy of some columns repays itself. Sparse rows are slow to copy, so most of them must be left behind. */
function isWorthCopying(matrix: Matrix, columns: Int32Array): boolean {
  if (!matrix.isSparse) return columns.length < 0.8 * matrix.columns;
  const inSet = new Set(columns);
  const reader = matrix.reader();
  let [inside, all] = [0, 0];
  for (let i = 0; i < matrix.rows; i += Math.ceil(matrix.rows / 200)) {
    for (let k = reader.read(i) - 1; k >= 0; k--, all++) if (inSet.has((reader.indices as Int32Array)[k])) inside++;
  }
  // An iteration spends about as much on a column as on thirty stored values.
  return (inside / (all || 1)) * matrix.stored + 30 * columns.length < 0.4 * (matrix.stored + 30 * matrix.columns);
}

/**
 * The columns to solve on, unless they are not worth copying: the trail's, if they will do; or those in use and the most
 * urgent others, twice as many in all, as in Bertrand and others (2022). The least size grows with the `round`, which
 * rules out cycling between sets.
 */
export function workingSet(
  { dataset: { matrix } }: Objective,
  urgency: Float64Array,
  round: number,
  { subset }: Trail = {},
): Int32Array | undefined {
  if (!round && subset?.whole === matrix && holdsAll(subset.columns, urgency, LIKELY)) return subset.columns;
  const least = Math.ceil(Math.min(Math.max(FEW_COLUMNS, matrix.rows >> 1), 20000) * power(1.5, round));
  const near = indicesWhere(urgency.length, (j) => urgency[j] > NEAR);
  const sorted = pick(urgency, near).sort();
  const inUse = sorted.filter((value) => value === Infinity).length;
  const cutoff = sorted[Math.max(sorted.length - Math.max(2 * inUse, least), 0)];
  const columns = near.filter((j) => urgency[j] >= cutoff);
  return isWorthCopying(matrix.held ?? matrix, columns) ? columns : undefined;
}

/** With more columns than rows, a penalty this far below the last is reached by way of one a tenth as far. */
const FAR = 30;

/** Solves on a few columns at a time, until a pass over all of them finds no other that should be in use. */
export async function minimizeLasso(
  objective: Objective,
  earlier: Partial<LassoSolution> | undefined,
  goal: Goal & { lasso: Float64Array },
): Promise<LassoSolution> {
  const { lasso, trail } = goal;
  const { rows, columns: all, isSparse } = objective.dataset.matrix;
  if (all <= FEW_COLUMNS) return minimize(objective, earlier?.point, goal);

  // Sparse rows are often solved on whole, and L-BFGS then resumes from this pass.
  const open = async (point: Float64Array): Promise<Evaluated> => {
    if (!(isSparse && trail)) return objective.evaluate(point);
    const evaluated = await objective.withCurvature(point);
    trail.descent = { objective, evaluated, curvature: evaluated.curvature, builtAt: evaluated.value };
    return evaluated;
  };
  let screened: Screened = earlier?.screened ?? (await begin(objective, earlier?.point, open));
  let urgency = urgencies(objective, screened, lasso);
  let iterations = 0;
  if (rows < all && urgency.some((value) => value > FAR && value < 1e300)) {
    const easier = { ...goal, tolerance: ROUGH, lasso: lasso.map((penalty) => 10 * penalty) };
    const nearer = await minimizeLasso(objective, { screened }, easier);
    ({ iterations, screened = await objective.evaluate(nearer.point) } = nearer);
    urgency = urgencies(objective, screened, lasso);
  }
  for (let round = 0; ; round++) {
    const columns = workingSet(objective, urgency, round, trail);
    const rest = { ...goal, maxIterations: goal.maxIterations - iterations };
    if (!columns) {
      const whole = await minimize(objective, screened.point, rest);
      const last = descentOn(objective, trail)?.evaluated;
      return {
        ...whole,
        iterations: iterations + whole.iterations,
        screened: last?.point === whole.point ? last : undefined,
      };
    }
    const isRough = goal.tolerance < ROUGH && !holdsAll(columns, urgency, 1);
    const part = await solveOnColumns(
      minimize,
      objective,
      columns,
      screened.point,
      isRough ? { ...rest, tolerance: ROUGH } : rest,
    );
    iterations += Math.max(part.iterations, 1);
    screened = await objective.evaluate(part.point);
    urgency = urgencies(objective, screened, lasso);
    const isComplete = !isRough && holdsAll(columns, urgency, 1);
    if (isComplete || iterations >= goal.maxIterations)
      return { ...part, iterations, converged: isComplete && part.converged, screened };
  }
}
