import { indicesWhere, largest } from "../core/vectors.js";
import type { Matrix } from "../matrix/matrix.js";
import type { Evaluated, Objective } from "../objectives/objective.js";
import { begin, type Goal, type Solution } from "./goal.js";
import { lassoValue } from "./lasso.js";
import { minimize } from "./minimize.js";
import { solveOnColumns } from "./subset.js";
import { descentOn } from "./trail.js";

/** Columns whose gradient is this share of their penalty are likely to enter, so they join the set early. */
const NEAR = 0.7;

/** For each column, its largest |gradient| / penalty, or Infinity if it is in use. Above 1, it should be in use. */
function urgencies(objective: Objective, { point, gradient }: Evaluated, lasso: Float64Array): Float64Array {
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

/** The columns in use and the most urgent others: twice as many in all, as in Bertrand and others (2022). */
function chooseColumns(urgency: Float64Array, least: number): Int32Array {
  const candidates = urgency.filter((value) => value > NEAR).sort();
  const inUse = candidates.filter((value) => value === Infinity).length;
  const cutoff = candidates[Math.max(candidates.length - Math.max(2 * inUse, least), 0)];
  return indicesWhere(urgency.length, (j) => urgency[j] >= cutoff);
}

/** Along a path, the last set serves until a column outside it has this share of its penalty. */
const LIKELY = 0.97;

/** The tolerance for a set that will hardly be the last, since it leaves out columns that should be in use. */
const ROUGH = 1e-3;

/** Whether a set has all the columns above some urgency. */
function holdsAll(columns: Int32Array, urgency: Float64Array, bound: number): boolean {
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

/** A lasso solution, with the gradient there, which screens the columns for the next penalty of a path. */
export type LassoSolution = Solution & { evaluated?: Evaluated };

/** With more columns than rows, a penalty this far below the last is reached by way of one a tenth as far. */
const FAR = 30;

/** Solves on a few columns at a time, until a pass over all of them finds no other that should be in use. */
export async function minimizeLasso(
  objective: Objective,
  earlier: LassoSolution | undefined,
  goal: Goal & { lasso: Float64Array },
): Promise<LassoSolution> {
  const { lasso } = goal;
  const { matrix } = objective.dataset;
  if (objective.columns <= 100) return minimize(objective, earlier?.point, goal);

  let evaluated = earlier?.evaluated ?? (await begin(objective, earlier?.point, (point) => objective.evaluate(point)));
  let urgency = urgencies(objective, evaluated, lasso);
  let iterations = 0;
  if (matrix.rows < matrix.columns && urgency.some((value) => value > FAR && value < 1e300)) {
    const easier = { ...goal, tolerance: 1e-3, lasso: lasso.map((penalty) => 10 * penalty) };
    const nearer = await minimizeLasso(objective, { ...evaluated, iterations, converged: false, evaluated }, easier);
    ({ iterations, evaluated = await objective.evaluate(nearer.point) } = nearer);
    urgency = urgencies(objective, evaluated, lasso);
  }
  // The set's least size grows, which rules out cycling between sets.
  for (let least = Math.min(Math.max(100, matrix.rows >> 1), 20000); ; least = Math.ceil(1.5 * least)) {
    const subset = iterations ? undefined : goal.trail?.subset;
    const kept = subset?.whole === matrix ? subset.columns : undefined;
    const columns = kept && holdsAll(kept, urgency, LIKELY) ? kept : chooseColumns(urgency, least);
    const rest = { ...goal, maxIterations: goal.maxIterations - iterations };
    if (columns !== kept && !isWorthCopying(matrix.held ?? matrix, columns)) {
      const whole = await minimize(objective, evaluated.point, rest);
      const last = descentOn(objective, goal.trail)?.evaluated;
      return {
        ...whole,
        iterations: iterations + whole.iterations,
        ...(last?.point === whole.point && { evaluated: last }),
      };
    }
    const isRough = goal.tolerance < ROUGH && !holdsAll(columns, urgency, 1);
    const own = isRough ? { ...rest, tolerance: ROUGH } : rest;
    const part = await solveOnColumns(minimize, objective, columns, evaluated.point, own);
    iterations += Math.max(part.iterations, 1);
    evaluated = await objective.evaluate(part.point);
    urgency = urgencies(objective, evaluated, lasso);
    const isComplete = !isRough && holdsAll(columns, urgency, 1);
    if (isComplete || iterations >= goal.maxIterations) {
      const { point, value } = evaluated;
      return {
        point,
        value: value + lassoValue(lasso, point),
        iterations,
        converged: isComplete && part.converged,
        evaluated,
      };
    }
  }
}
