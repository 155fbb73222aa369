import { indicesWhere, pick } from "../core/vectors.js";
import type { Matrix } from "../matrix/matrix.js";
import type { Evaluated, Objective } from "../objectives/objective.js";
import { begin, type Goal, type Solution } from "./goal.js";
import { lassoValue } from "./lasso.js";
import { minimize } from "./minimize.js";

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

/** A copy of the set repays itself only if it leaves most stored values behind. */
const WORTH_COPYING = 0.4;

/** The share of the stored values that lie in some columns, judged from a few rows. */
function storedShare(matrix: Matrix, columns: Int32Array): number {
  if (!matrix.isSparse) return columns.length / matrix.columns;
  const inSet = new Set(columns);
  const reader = matrix.reader();
  let [inside, all] = [0, 0];
  for (let i = 0; i < matrix.rows; i += Math.ceil(matrix.rows / 200)) {
    for (let k = reader.read(i) - 1; k >= 0; k--, all++) if (inSet.has((reader.indices as Int32Array)[k])) inside++;
  }
  return inside / (all || 1);
}

/** A lasso solution, with the gradient there, which screens the columns for the next penalty of a path. */
export type LassoSolution = Solution & { evaluated?: Evaluated };

/** Solves on a few columns at a time, until a pass over all of them finds no other that should be in use. */
export async function minimizeLasso(
  objective: Objective,
  earlier: LassoSolution | undefined,
  goal: Goal & { lasso: Float64Array },
): Promise<LassoSolution> {
  const { lasso } = goal;
  const { rows } = objective.dataset.matrix;
  let least = Math.min(Math.max(100, rows / 2), 20000);
  if (objective.columns <= 100) return minimize(objective, earlier?.point, goal);

  let evaluated = earlier?.evaluated ?? (await begin(objective, earlier?.point, (point) => objective.evaluate(point)));
  let urgency = urgencies(objective, evaluated, lasso);
  for (let iterations = 0, round = 0; ; round++) {
    const columns = chooseColumns(urgency, least);
    if (storedShare(objective.dataset.matrix, columns) > WORTH_COPYING) {
      const whole = await minimize(objective, evaluated.point, {
        ...goal,
        maxIterations: goal.maxIterations - iterations,
      });
      return { ...whole, iterations: iterations + whole.iterations };
    }
    const places = objective.placesOf(columns);
    const expand = (part: Float64Array): Float64Array => {
      const point = new Float64Array(objective.parameterCount);
      for (let k = 0; k < places.length; k++) point[places[k]] = part[k];
      return point;
    };
    const part = await minimize(objective.onColumns(columns), pick(evaluated.point, places), {
      ...goal,
      maxIterations: goal.maxIterations - iterations,
      lasso: pick(lasso, places),
      observe: goal.observe && ((point) => goal.observe?.(expand(point))),
    });
    iterations += Math.max(part.iterations, 1);
    evaluated = await objective.evaluate(expand(part.point));
    urgency = urgencies(objective, evaluated, lasso);
    const inSet = new Set(columns);
    const isComplete = urgency.every((value, j) => value <= 1 || inSet.has(j));
    if (isComplete || !part.converged || iterations >= goal.maxIterations) {
      const { point, value } = evaluated;
      return {
        point,
        value: value + lassoValue(lasso, point),
        iterations,
        converged: isComplete && part.converged,
        evaluated,
      };
    }
    // Growth rules out cycling between sets.
    least *= round > 1 ? 2 : 1.5;
  }
}
