// The contributions of a formula's terms, and of the words of its texts.

import type { Label } from "../../core/data.js";
import { formatIsoDate } from "../../core/dates.js";
import type { TableInput } from "../../core/table.js";
import { sum } from "../../core/vectors.js";
import { withAverageLevels } from "../../design/average-levels.js";
import { isLabel, labelOf } from "../../design/cells.js";
import type { Columns } from "../../design/column-types.js";
import { type TermComponent, termStarts, type Variable, widthOf } from "../../design/design.js";
import { type Encoder, termEncoder } from "../../design/encoder.js";
import { cellsOf, evaluateExpression } from "../../design/expression.js";
import { groupModes } from "../../design/group-modes.js";
import { termName } from "../../design/names.js";
import { sizeOf, termOf } from "../../design/terms/registry.js";
import type { ModelParameters } from "../parameters.js";
import { readForScoring, widenedCoefficients } from "../table-scoring.js";
import type { Contribution, ExplainOptions } from "./explanation.js";
import { combined, type Decomposition, offsetContribution, type Target } from "./target.js";

type CellReader = (row: number) => Label | null;

/** One term of a model, on the rows of a table. */
interface TermOnTable {
  components: TermComponent[];
  encoder: Encoder;
  /** The target's coefficient of one of the term's own columns. */
  coefficient(target: Target, column: number): number;
  /** The term's part of the target in the baseline row. */
  average(target: Target): number;
}

/** The variables of a model, on the rows of a table. */
interface VariablesOnTable {
  variables: Variable[];
  sizes: number[];
  cellReaders: CellReader[];
}

/** Adds one term's contributions in a row to a list. */
type Explainer = (row: number, target: Target, contributions: Contribution[]) => void;

/** Makes a function that gives a variable's value in a row, as the table has it. */
function cellReader(variable: Variable, table: Columns): CellReader {
  const cells = cellsOf(variable, table);
  const isDays = typeof variable.value === "string" && table.info?.[variable.value]?.unit?.startsWith("days since");
  return (row) => {
    const label = labelOf(cells[row]);
    if (typeof label === "number" && (isDays || cells[row] instanceof Date)) return formatIsoDate(label) ?? label;
    return isLabel(label) ? label : null;
  };
}

/** The cells of an interaction, joined by commas, or `null` if one is missing. */
function joinedCells(readers: CellReader[]): CellReader {
  if (readers.length === 1) return readers[0];
  return (row) => {
    const cells = readers.map((read) => read(row));
    return cells.includes(null) ? null : cells.join(", ");
  };
}

/** A term without text has one contribution. */
function plainExplainer(
  { components, encoder: { read, indices, values }, coefficient, average }: TermOnTable,
  { variables, cellReaders }: VariablesOnTable,
): Explainer {
  const term = termName(variables, components);
  const valueIn = joinedCells(components.map(([index]) => cellReaders[index]));
  return (row, target, contributions) => {
    const count = read(row);
    let contribution = count < 0 ? NaN : -average(target);
    for (let k = 0; k < count; k++) contribution += values[k] * coefficient(target, indices[k]);
    contributions.push({ term, value: valueIn(row), contribution });
  };
}

/** The words of the term's component `textAt` are listed one by one. The term itself takes away the average text's effect. */
function textExplainer(
  { components, encoder: { read, indices, values }, coefficient, average }: TermOnTable,
  { variables, sizes, cellReaders }: VariablesOnTable,
  textAt: number,
): Explainer {
  const term = termName(variables, components);
  const [textIndex] = components[textAt];
  const text = variables[textIndex];
  const textTerm = termOf(text);
  const stride = widthOf([components.slice(0, textAt)], sizes);
  const nameWith = (word: string): string =>
    components.map(([index], k) => variables[index].name + (k === textAt ? `[${word}]` : "")).join(":");
  return (row, target, contributions) => {
    const count = read(row);
    const holders = textTerm.wordsByColumn?.(text, String(cellReaders[textIndex](row) ?? ""));
    const byWord = new Map<string, number>();
    let rest = count < 0 ? NaN : -average(target);
    for (let k = 0; k < count; k++) {
      const effect = values[k] * coefficient(target, indices[k]);
      const column = Math.floor(indices[k] / stride) % sizeOf(text);
      const label = textTerm.label?.(text, column);
      // A run of characters means nothing to a reader, so the words that hold it share its effect.
      const words = holders?.get(column) ?? (label === undefined ? [] : [label]);
      if (words.length === 0) rest += effect;
      else if (effect) for (const word of words) byWord.set(word, (byWord.get(word) ?? 0) + effect / words.length);
    }
    for (const [word, contribution] of byWord) contributions.push({ term: nameWith(word), value: word, contribution });
    contributions.push({ term, value: null, contribution: rest });
  };
}

/** The mean of each term's part of each linear predictor. A model of unnamed predictors keeps their means instead. */
function termAverages({ design, averages, coefficients, columns }: ModelParameters): Float64Array | undefined {
  return design || !averages ? averages : coefficients.map((coefficient, k) => coefficient * averages[k % columns]);
}

/** Takes the rows of a table apart, term by term. Offsets and a random intercept count as terms. */
export function decomposeTable(data: TableInput, parameters: ModelParameters, options: ExplainOptions): Decomposition {
  const { design, levelCounts } = parameters;
  const { predictors, table, inputs: narrow } = readForScoring(data, parameters, options);
  const { variables, terms } = predictors;
  const wider = withAverageLevels(predictors, narrow, (variable) => levelCounts?.[variable]);
  const { inputs, sizes } = wider ?? { inputs: narrow, sizes: variables.map(sizeOf) };
  const { columns, coefficients } = wider ? widenedCoefficients(wider, parameters) : parameters;
  const averages = termAverages(parameters);
  const starts = termStarts(terms, sizes);
  const onTable = { variables, sizes, cellReaders: variables.map((variable) => cellReader(variable, table)) };

  const explainers = terms.map((components, t) => {
    const term: TermOnTable = {
      components,
      encoder: termEncoder(variables, components, inputs, sizes),
      coefficient: (target, column) => combined(target, coefficients, columns, starts[t] + column),
      average: (target) => combined(target, averages, terms.length, t),
    };
    const textAt = components.findIndex(([index]) => termOf(variables[index]).variation === "words");
    return textAt < 0 ? plainExplainer(term, onTable) : textExplainer(term, onTable, textAt);
  });
  const offsets = predictors.offsets.map((offset) => ({
    term: offset.name,
    values: evaluateExpression(offset, table),
  }));
  const modes = groupModes(design, data, options);
  if (modes && design?.grouping) offsets.push({ term: design.grouping.printed, values: modes });
  return {
    baselineOf: (target) => sum(terms.map((_, t) => combined(target, averages, terms.length, t))),
    contributionsOf(row, target) {
      const contributions: Contribution[] = [];
      for (const explainer of explainers) explainer(row, target, contributions);
      for (const { term, values } of offsets) contributions.push(offsetContribution(term, values[row], target));
      return contributions;
    },
  };
}
