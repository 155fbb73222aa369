// A model's linear predictors in SQL.

import { refuse } from "../core/error.js";
import { addScaled } from "../core/vectors.js";
import { withAverageLevels } from "../design/average-levels.js";
import { componentWidth, type Design, NO_LEVEL, type TermComponent, widthOf } from "../design/design.js";
import { sizeOf } from "../design/terms/registry.js";
import { type ModelParameters, predictorsOf } from "../model/parameters.js";
import { literal, sumOf } from "./arithmetic.js";
import { SqlCells } from "./cells.js";
import { asDouble, type Dialect } from "./dialects.js";
import { fallbackLevels, sqlVariable } from "./variables.js";

/** Each coefficient takes some tens of characters, and a database parses a statement whole. */
const MOST_COEFFICIENTS = 200_000;

/** A random intercept: the mode of a known group, and 0 for a new or a missing one. */
function groupMode(random: NonNullable<Design["random"]>, cells: SqlCells): string {
  const write = sqlVariable(random, cells, Float64Array.of(NO_LEVEL, NO_LEVEL));
  return write(([group]) => literal(group ? random.modes[group[0]] : 0));
}

/** One expression for each linear predictor. It is NULL for a row that the model gives no prediction for, or refuses. */
export function sqlLinearPredictors(parameters: ModelParameters, dialect: Dialect): string[] {
  const { family, intercepts, fillsZeros, levelCounts, needsOffset } = parameters;
  const random = parameters.design?.random;
  const checkSize = (): void => {
    if (parameters.columns * family.predictors + (random?.modes.length ?? 0) <= MOST_COEFFICIENTS) return;
    refuse("limit", `SQL takes a model of up to ${MOST_COEFFICIENTS} coefficients.`, "score with fastlogit/predict");
  };
  if (!parameters.design) checkSize();
  const design = predictorsOf(parameters);
  const cells = new SqlCells(dialect, parameters);
  const narrow = design.variables.map((variable) =>
    variable.levels ? fallbackLevels(variable, fillsZeros) : new Float64Array(0),
  );
  const wider = withAverageLevels(design, narrow, (variable) => levelCounts?.[variable]);
  const { inputs, sizes } = wider ?? { inputs: narrow, sizes: design.variables.map(sizeOf) };
  const variables = design.variables.map((variable, k) => sqlVariable(variable, cells, inputs[k] as Float64Array));
  checkSize();
  const coefficients = wider?.widen(parameters.coefficients, family.predictors) ?? parameters.coefficients;

  /** The last variable varies slowest, so each of its columns has one slice of the term's coefficients. */
  const termSql = (term: TermComponent[], values: Float64Array): string => {
    const last = term.at(-1);
    if (!last) return literal(values[0]);
    const [index, omitted] = last;
    const others = term.slice(0, -1);
    const length = widthOf([others], sizes);
    return variables[index]((weights) => {
      const combined = new Float64Array(length);
      for (const [column, weight] of weights) {
        const slice = column - Number(omitted >= 0 && column > omitted);
        if (column !== omitted && slice < componentWidth(last, sizes))
          addScaled(combined, weight, values.subarray(slice * length, (slice + 1) * length));
      }
      return termSql(others, combined);
    });
  };

  const offsets = design.offsets.map(({ value }) => cells.value(value));
  if (needsOffset) offsets.push(cells.value("offset", false));
  if (random) offsets.push(groupMode(random, cells));
  let end = 0;
  return Array.from({ length: family.predictors }, (_, c) => {
    const terms = design.terms.map((term) => {
      const start = end;
      end += widthOf([term], sizes);
      return termSql(term, coefficients.subarray(start, end));
    });
    const isScale = family.hasScale && c === family.predictors - 1;
    return sumOf([asDouble(literal(family.hasThresholds ? 0 : intercepts[c])), ...terms, ...(isScale ? [] : offsets)]);
  });
}
