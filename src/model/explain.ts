// Takes a row's linear predictor apart. Term t contributes β_t · (x_t - mean of x_t), which for a linear predictor is its
// Shapley value (Lundberg and Lee 2017, corollary 1).

import type { Label, MatrixInput } from "../core/data.js";
import { formatIsoDate } from "../core/dates.js";
import { refuseOption } from "../core/error.js";
import { likeliest } from "../core/metrics.js";
import { checkShape, readerOf } from "../core/rows.js";
import type { TableInput } from "../core/table.js";
import { indicesWhere, sum } from "../core/vectors.js";
import { omitOption, option, phrase, quote, quoteList } from "../core/wording.js";
import { withAverageLevels } from "../design/average-levels.js";
import { isLabel, labelOf } from "../design/cells.js";
import type { Columns } from "../design/column-types.js";
import {
  numberedName,
  numberedPredictors,
  type Predictors,
  type TermComponent,
  type Variable,
  widthOf,
} from "../design/design.js";
import { encoderOf, readInputs } from "../design/encoder.js";
import { cellsOf, evaluateExpression } from "../design/expression.js";
import { groupModes } from "../design/group-modes.js";
import { findLevel } from "../design/level-index.js";
import { sizeOf, termOf } from "../design/terms/registry.js";
import { hasPredictorByLevel } from "../families/family.js";
import type { Contribution, ExplainOptions, Explanation } from "./explanation.js";
import type { ModelParameters } from "./parameters.js";
import { openForScoring, widenedCoefficients } from "./table-scoring.js";

/** What is explained: a sum of linear predictors, each with its sign. */
interface Target extends Pick<Explanation, "level" | "against"> {
  signs: [predictor: number, sign: number][];
}

/** The rows of some data, taken apart for any target. */
interface Decomposition {
  /** What the baseline row's terms add up to. */
  baselineOf(target: Target): number;
  contributionsOf(row: number, target: Target): Contribution[];
}

/** The target's combination of the values at `index` in an array that has `stride` for each linear predictor. */
function combined({ signs }: Target, values: Float64Array | undefined, stride: number, index: number): number {
  let total = 0;
  if (values) for (const [predictor, sign] of signs) total += sign * values[predictor * stride + index];
  return total;
}

function levelIndex(levels: readonly Label[], name: "level" | "against", given: Label | undefined): number | undefined {
  if (given === undefined) return undefined;
  const index = findLevel(levels as Label[], given);
  if (index >= 0) return index;
  refuseOption(
    phrase`Option ${option(name)} is ${quote(given)}, which is no level of the outcome.`,
    `use one of ${quoteList(levels)}`,
  );
}

/** Makes a function that gives each row's target. `eta` has all rows' linear predictors. */
function targetChooser(
  parameters: ModelParameters,
  eta: Float64Array,
  options: ExplainOptions,
): (row: number) => Target {
  const { model, family, levels, event } = parameters;
  const isOneScale = event === undefined && family.predictors === 1 && !hasPredictorByLevel(family);
  for (const name of ["level", "against"] as const) {
    if (options[name] !== undefined && (name === "level" ? levels.length === 0 : !family.isShiftInvariant))
      refuseOption(phrase`Option ${option(name)} does not apply to this ${model} model.`, omitOption(name));
  }
  const level = levelIndex(levels, "level", options.level);
  const against = levelIndex(levels, "against", options.against);
  if (isOneScale) return () => ({ signs: [[0, 1]] });
  if (event !== undefined)
    return () => ({ level: levels[level ?? event], signs: [[0, (level ?? event) === event ? 1 : -1]] });
  // With nominal terms there is a linear predictor for the threshold above each level but the last.
  if (family.hasScale) return () => ({ signs: [[Math.min(level ?? 0, family.predictors - 2), 1]] });
  return (row) => {
    const chosen = level ?? likeliest(eta, family.predictors, row);
    const target: Target = { level: levels[chosen], signs: [[chosen, 1]] };
    return against === undefined
      ? target
      : { ...target, against: levels[against], signs: [...target.signs, [against, -1]] };
  };
}

/** For unnamed predictors. A column that the model does not use is left out. */
function decomposeMatrix(x: MatrixInput, parameters: ModelParameters): Decomposition {
  const { columns, coefficients, averages, family, fillsZeros } = parameters;
  const { read, values, indices } = readerOf(x, checkShape(x).rows, columns);
  const used = indicesWhere(columns, (j) => {
    for (let c = 0; c < family.predictors; c++) if (coefficients[c * columns + j]) return true;
    return false;
  });
  return {
    baselineOf: (target) =>
      sum(Array.from(used, (j) => combined(target, coefficients, columns, j) * (averages?.[j] ?? 0))),
    contributionsOf(row, target) {
      const cells = new Float64Array(columns);
      for (let k = read(row) - 1; k >= 0; k--) cells[indices ? indices[k] : k] += values[k];
      const listed = cells.includes(NaN)
        ? indicesWhere(columns, (j) => Number.isNaN(cells[j]) || used.includes(j))
        : used;
      return Array.from(listed, (j) => {
        const isMissing = Number.isNaN(cells[j]);
        const distance = (isMissing && fillsZeros ? 0 : cells[j]) - (averages?.[j] ?? 0);
        const contribution = combined(target, coefficients, columns, j) * distance;
        return {
          term: parameters.design?.variables[j].name ?? numberedName(j),
          value: isMissing ? null : cells[j],
          contribution,
        };
      });
    },
  };
}

/** Makes a function that gives a variable's value in a row, as the table has it. */
function valueReader(variable: Variable, table: Columns): (row: number) => Label | null {
  const cells = cellsOf(variable, table);
  const isDays = typeof variable.value === "string" && table.info?.[variable.value]?.unit?.startsWith("days since");
  return (row) => {
    const label = labelOf(cells[row]);
    if (typeof label === "number" && (isDays || cells[row] instanceof Date)) return formatIsoDate(label) ?? label;
    return isLabel(label) ? label : null;
  };
}

/** For a table. The words of a text are listed one by one, and the term itself then takes away the average text's effect. */
function decomposeTable(data: TableInput, parameters: ModelParameters, options: ExplainOptions): Decomposition {
  const { design, fillsZeros, levelCounts } = parameters;
  const { unseenLevels, similarLevels } = options;
  const predictors: Predictors = design ?? numberedPredictors(parameters.columns);
  const { variables, terms } = predictors;
  const table = openForScoring(data, predictors, parameters, options);
  const narrow = readInputs(predictors, table, { fillsZeros, unseenLevels, similarLevels });
  const wider = withAverageLevels(predictors, narrow, (variable) => levelCounts?.[variable]);
  const { inputs, sizes } = wider ?? { inputs: narrow, sizes: variables.map(sizeOf) };
  const { columns, coefficients } = wider ? widenedCoefficients(wider, parameters) : parameters;
  const averages =
    design || !parameters.averages
      ? parameters.averages
      : coefficients.map((coefficient, k) => coefficient * (parameters.averages as Float64Array)[k % columns]);
  const valuesOf = variables.map((variable) => valueReader(variable, table));
  const nameOf = (term: TermComponent[], word?: string, at?: number): string =>
    term.map(([index], position) => variables[index].name + (position === at ? `[${word}]` : "")).join(":");

  let end = 0;
  const explainers = terms.map((term, t) => {
    const start = end;
    end += widthOf([term], sizes);
    const { read, indices, values } = encoderOf({ variables, terms: [term] }, inputs, sizes);
    const textAt = term.findIndex(([index]) => termOf(variables[index]).variation === "words");
    const text = textAt < 0 ? undefined : variables[term[textAt][0]];
    const stride = widthOf([term.slice(0, Math.max(textAt, 0))], sizes);
    return (row: number, target: Target): Contribution[] => {
      const count = read(row);
      const byWord = new Map<string, number>();
      const holders = text && termOf(text).wordsByColumn?.(text, String(valuesOf[term[textAt][0]](row) ?? ""));
      let contribution = count < 0 ? NaN : -combined(target, averages, terms.length, t);
      for (let k = 0; k < count; k++) {
        const effect = values[k] * combined(target, coefficients, columns, start + indices[k]);
        const column = text ? Math.floor(indices[k] / stride) % sizeOf(text) : -1;
        const label = text && termOf(text).label?.(text, column);
        if (label === undefined) contribution += effect;
        else if (effect) {
          // A run of characters means nothing to a reader, so the words that hold it share its effect.
          const words = holders?.get(column) ?? [label];
          for (const word of words) byWord.set(word, (byWord.get(word) ?? 0) + effect / words.length);
        }
      }
      const cells = text ? [null] : term.map(([index]) => valuesOf[index](row));
      const value =
        cells.length === 1 || cells.includes(null) ? (cells.includes(null) ? null : cells[0]) : cells.join(", ");
      return [
        ...Array.from(byWord, ([word, effect]) => ({
          term: nameOf(term, word, textAt),
          value: word,
          contribution: effect,
        })),
        { term: nameOf(term), value, contribution },
      ];
    };
  });
  const offsets = predictors.offsets.map((offset) => ({
    term: offset.name,
    values: evaluateExpression(offset, table),
  }));
  const modes = groupModes(design, data, options);
  if (modes && design?.grouping) offsets.push({ term: design.grouping.printed, values: modes });
  return {
    baselineOf: (target) => sum(terms.map((_, t) => combined(target, averages, terms.length, t))),
    contributionsOf: (row, target) => [
      ...explainers.flatMap((explainer) => explainer(row, target)),
      ...offsets.map(({ term, values }) => offsetContribution(term, values[row], target)),
    ],
  };
}

function offsetContribution(term: string, value: number, { signs }: Target): Contribution {
  return { term, value: Number.isNaN(value) ? null : value, contribution: value * sum(signs.map(([, sign]) => sign)) };
}

/** Largest first, with any that are missing before them. Past `top`, the rest are summed. */
function ranked(contributions: Contribution[], top = Infinity): Contribution[] {
  const size = ({ contribution }: Contribution): number =>
    Number.isNaN(contribution) ? Number.MAX_VALUE : Math.abs(contribution);
  // Adding 0 turns -0 into 0.
  for (const each of contributions) each.contribution += 0;
  contributions.sort((a, b) => size(b) - size(a));
  const rest = contributions.splice(top).map(({ contribution }) => contribution);
  if (rest.length > 0) contributions.push({ term: "(other terms)", value: null, contribution: sum(rest) });
  return contributions;
}

/** Each row's explanation. The data have been scored, which has checked them, and `eta` has their linear predictors. */
export function explanationsOf(
  parameters: ModelParameters,
  data: { x: MatrixInput } | { table: TableInput },
  eta: Float64Array,
  options: ExplainOptions,
): Explanation[] {
  const { family, intercepts, averages } = parameters;
  const targetOf = targetChooser(parameters, eta, options);
  if (eta.length === 0) return [];
  const { baselineOf, contributionsOf } =
    "x" in data ? decomposeMatrix(data.x, parameters) : decomposeTable(data.table, parameters, options);
  return Array.from({ length: eta.length / family.predictors }, (_, row) => {
    const target = targetOf(row);
    const { signs: _signs, ...levels } = target;
    const contributions = contributionsOf(row, target);
    if (options.offset) contributions.push(offsetContribution("offset", options.offset[row] ?? NaN, target));
    return {
      ...levels,
      baseline: averages ? "average" : "zero",
      base: (family.hasThresholds ? 0 : combined(target, intercepts, 1, 0)) + baselineOf(target),
      contributions: ranked(contributions, options.top),
    };
  });
}
