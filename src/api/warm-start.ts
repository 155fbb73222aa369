// The option `warmStart`: an earlier model's parameters as a point of a new problem.

import { columnNamer } from "../design/names.js";
import { levelCode } from "../families/levels.js";
import type { ModelParameters } from "../model/parameters.js";
import type { GlmObjective } from "../objectives/glm.js";
import type { Problem } from "../problem/problem.js";

/** A start is judged on about this many rows. */
const JUDGED_ROWS = 2000;

/** For each of a problem's linear predictors, the earlier model's, or -1. Nothing if the models do not correspond. */
function matchPredictors({ outcome, objective }: Problem, earlier: ModelParameters): number[] | undefined {
  const { family } = objective;
  const isAlike = earlier.model === outcome.model && earlier.family.link === family.link && !earlier.family.hasScale;
  if (!isAlike || earlier.intercepts.length === 0) return undefined;
  const indices = new Map(earlier.levels.map((level, index) => [String(level), index]));
  const matches = outcome.levels.map((level) => indices.get(String(level)) ?? -1);
  if (family.predictors === family.levels) return matches;
  const hasSameLevels =
    matches.length === indices.size &&
    matches.every((index, k) => index >= 0 && (!family.hasThresholds || index === k));
  return hasSameLevels ? [0] : undefined;
}

/** -1 where a binary model's event was the earlier one's other level. */
function signOf({ outcome }: Problem, earlier: ModelParameters): number {
  if (outcome.event === undefined) return 1;
  return String(outcome.levels[outcome.event]) === String(earlier.levels[levelCode(earlier, 1)]) ? 1 : -1;
}

/** Columns and levels are matched by name. What the earlier model lacks stays as in the fit without predictors. */
function pointOf(problem: Problem, earlier: ModelParameters, predictors: number[]): Float64Array {
  const { layout, family } = problem.objective;
  const { coefficients, intercepts } = earlier;
  const [earlierName, name] = [earlier.design, problem.encoding?.design].map(columnNamer);
  const columnByName = new Map<string, number>();
  for (let j = 0; j < earlier.columns; j++) columnByName.set(earlierName(j), j);
  const sign = signOf(problem, earlier);
  const point = problem.objective.nullPoint();
  for (let j = 0; j < layout.columns; j++) {
    const column = columnByName.get(name(j));
    if (column === undefined) continue;
    for (const [c, from] of predictors.entries())
      if (from >= 0) point[c * layout.columns + j] = sign * coefficients[from * earlier.columns + column];
  }
  for (let k = 0; k < layout.intercepts; k++) {
    const from = family.hasThresholds ? k : predictors[k];
    if (from >= 0) point[layout.coefficients + k] = sign * intercepts[from];
  }
  return point;
}

/** Whether a point has a lower loss than the fit without predictors, on a sample of the rows. */
async function beatsNull(objective: GlmObjective, point: Float64Array): Promise<boolean> {
  const isSmall = objective.shape.rows <= 2 * JUDGED_ROWS;
  const sample = isSmall ? objective : (await objective.sample(JUDGED_ROWS)).sample.with({ ridge: undefined });
  return (await sample.evaluate(point, true)).value < (await sample.evaluate(objective.nullPoint(), true)).value;
}

/** The start that the option `warmStart` gives, on the user's columns. Nothing if it is no better than the usual one. */
export async function warmStartOf(problem: Problem): Promise<Float64Array | undefined> {
  const earlier = (problem.options.warmStart as { parameters: ModelParameters } | undefined)?.parameters;
  const predictors = earlier && matchPredictors(problem, earlier);
  if (!earlier || !predictors) return undefined;
  const point = pointOf(problem, earlier, predictors);
  return (await beatsNull(problem.objective, point)) ? point : undefined;
}
