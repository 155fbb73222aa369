// Standardised predictions (Lane and Nelder 1982): the mean over some rows, with one column set to each of some values.

import * as v from "valibot";
import { nameFinder } from "../../core/column-names.js";
import type { Label } from "../../core/data.js";
import { exp, log } from "../../core/elementary.js";
import { refuse, refuseData, refuseOption } from "../../core/error.js";
import { Monitor } from "../../core/monitor.js";
import { checkOptions, type Declarations } from "../../core/options.js";
import { label, text } from "../../core/schema.js";
import type { TableInput } from "../../core/table.js";
import { indicesWhere, moved, pick, range, scale, sum } from "../../core/vectors.js";
import { column, option, phrase, quote, quoteList } from "../../core/wording.js";
import type { Columns } from "../../design/column-types.js";
import { openTable } from "../../design/columns.js";
import type { Design, Input } from "../../design/design.js";
import { sumOffsets } from "../../design/encoder.js";
import { columnsIn } from "../../design/expression.js";
import { levelName } from "../../design/level-spelling.js";
import { buildMatrix } from "../../design/matrix.js";
import { numbersOf } from "../../design/numbers.js";
import { type CellOptions, cellOptions } from "../../design/options.js";
import { predictorColumns } from "../../design/reading.js";
import { termOf } from "../../design/terms/registry.js";
import { type SubsetOptions, subsetOption } from "../../design/within-subset.js";
import { type Average, averagesOf } from "../../inference/averages/averages.js";
import { changedTerms } from "../../inference/averages/changed-terms.js";
import { difference } from "../../inference/averages/effects.js";
import { sparseOf } from "../../inference/contrasts/directions.js";
import { deltaMethod, type Estimates } from "../../inference/contrasts/estimates.js";
import { quartilesOf, twoValuesOf } from "../../inference/effects/coverage.js";
import { waldEstimates, withoutTest } from "../../inference/tests.js";
import { fitOptions } from "../../problem/options.js";
import type { Margin, Margins } from "../../results/questions.js";
import { releaseMemory } from "../../wasm/workspace-pool.js";
import { refuseWithoutCovariance } from "../covariance.js";
import { estimatesOf } from "../estimates.js";
import type { Model } from "../model.js";
import { checkForMargins } from "./designs.js";
import { populationOf, type TablePopulation } from "./population.js";

/** The options of `margins`. */
export interface MarginOptions extends CellOptions, SubsetOptions {
  /** The column that is set. */
  over: string;
  /**
   * The values that it is set to, of which the first is the one compared with. Default: a factor's levels from its
   * reference on, the two values of a number that has no others, or else its quartiles.
   */
  at?: readonly Label[] | undefined;
  /** The level of the confidence intervals. Default: that of the fit. */
  confidence?: number | undefined;
  /** Ends the call when it is aborted. */
  signal?: AbortSignal | undefined;
}

/** @internal */
export const marginOptions: Declarations<MarginOptions> = {
  over: { schema: text, takes: "a column's name" },
  at: { schema: v.pipe(v.array(label), v.minLength(1)), takes: "a list of levels or numbers" },
  confidence: fitOptions.confidence,
  signal: fitOptions.signal,
  subset: subsetOption,
  ...cellOptions,
};

/** The mean prediction over a table's rows with one column set to each level or value, and each against the first. */
export async function margins(model: Model, data: TableInput, options: MarginOptions): Promise<Margins> {
  if (typeof model?.fitRecord !== "function") refuseData("margins takes a fitted model first, and then the data.");
  const checked = checkOptions(marginOptions, options);
  const { parameters } = model;
  const { design, family, levels, event } = parameters;
  const record = model.fitRecord();
  if (!design) refuseData("margins needs a model with a formula.", "fit it to a table");
  checkForMargins(design);
  if (record.errors && !record.covariance) refuseWithoutCovariance(record);
  const over = columnToSet(design, checked.over);
  const population = populationOf(model, data, checked);
  const { table, rows, weights, cases } = population;
  const values = checked.at ?? defaultValues(model, over, () => pick(table.numbers(over), rows), weights);
  const estimates = estimatesOf(parameters, record);
  const outcomes = event === undefined ? [...range(family.levels || 1)] : [1];
  const averages = await averagesAt({ design, estimates, outcomes }, population, { over, values }, checked);

  const { confidence = record.summary.confidence ?? 0.95 } = checked;
  const withWald = waldEstimates({ ...record.summary, confidence });
  const standardErrorOf = deltaMethod(estimates);
  const rowOf = (index: number, k: number, { estimate, gradient }: Average): Margin => {
    const value = values[index];
    const se = standardErrorOf(sparseOf(gradient));
    if (se === "aliased") {
      refuseData(
        phrase`The data cannot estimate the mean with ${column(over)} at ${quote(value)}: it needs predictions for an empty cell, or for values that the other predictors rule out.`,
        phrase`give other values in ${option("at")}`,
        "give only the rows that can have them",
      );
    }
    const outcome = outcomes.length > 1 && { outcome: String(levels[outcomes[k]]) };
    return withWald({
      term: `${over}[${levelName(value)}]`,
      value,
      ...outcome,
      estimate,
      ...(typeof se === "number" && { se }),
    });
  };
  const eachLater = (make: (index: number, k: number, later: Average, first: Average) => Margin[]): Margin[] =>
    averages.flatMap((ofValue, index) =>
      index > 0 ? ofValue.flatMap((later, k) => make(index, k, later, averages[0][k])) : [],
    );
  return {
    over,
    cases,
    confidence,
    // That a mean is 0 is of no interest.
    levels: averages.flatMap((ofValue, index) => ofValue.map((average, k) => withoutTest(rowOf(index, k, average)))),
    differences: eachLater((index, k, later, first) => [rowOf(index, k, difference(later, first))]),
    ratios: eachLater((index, k, later, first) =>
      later.estimate > 0 && first.estimate > 0 ? [exponentiated(rowOf(index, k, logRatio(later, first)))] : [],
    ),
  };
}

/** For each value that a column is set to, the population's mean of each of the fitted values `outcomes`. */
async function averagesAt(
  { design, estimates, outcomes }: { design: Design; estimates: Estimates; outcomes: number[] },
  { table, inputs, rows, weights }: TablePopulation,
  { over, values }: { over: string; values: readonly (Label | null)[] },
  options: MarginOptions,
): Promise<Average[][]> {
  const total = sum(weights);
  const shares = weights.map((weight) => weight / total);
  const changed = [
    ...indicesWhere(design.variables.length, (k) => columnsIn(design.variables[k].value).includes(over)),
  ];
  const terms = changedTerms(design, changed);
  const readsOthers = changed.some((k) => columnsIn(design.variables[k].value).some((name) => name !== over));
  const settings = values.map((value) => ({ value, table: withValue(table, over, value, options.at && design) }));
  const inputsIn = (changedTable: Columns): Input[] =>
    inputs.map((input, k) => {
      const variable = design.variables[k];
      return changed.includes(k)
        ? termOf(variable).read(variable, changedTable, { ...options, fillsZeros: false, unseenLevels: "error" })
        : input;
    });
  const selection = { count: rows.length, rows, locate: table.locate };
  const matrix = buildMatrix(design, inputsIn(settings[0].table), selection);
  const monitor = new Monitor(options.signal);
  const averages: Average[][] = [];
  try {
    for (const setting of settings) {
      const changedInputs = inputsIn(setting.table);
      const firstRow = terms.rowReader(changedInputs)(rows[0]);
      if (!firstRow)
        refuseOption(phrase`Option ${option("at")} has ${quote(setting.value)}, which is a missing value.`);
      const offsets = sumOffsets(design.offsets, setting.table);
      const population = { matrix, weights: shares, offsets: offsets && pick(offsets, rows), monitor };
      const change =
        terms.areAlone && !readsOthers
          ? { additions: [firstRow] }
          : { replacement: terms.matrix(changedInputs, selection) };
      for await (const found of averagesOf(estimates, population, { replaced: terms.columns, ...change }, outcomes))
        averages.push(found);
    }
  } finally {
    releaseMemory();
  }

  return averages;
}

function logRatio(later: Average, first: Average): Average {
  const gradient = moved(scale(later.gradient.slice(), 1 / later.estimate), -1 / first.estimate, first.gradient);
  return { estimate: log(later.estimate / first.estimate), gradient };
}

function exponentiated(row: Margin): Margin {
  const estimate = exp(row.estimate);
  const { se, lower = NaN, upper = NaN } = row;
  return se ? { ...row, estimate, se: estimate * se, lower: exp(lower), upper: exp(upper) } : { ...row, estimate };
}

/** The model's spelling of the option `over`. */
function columnToSet(design: Design, over: string | undefined): string {
  if (over === undefined) refuseOption(phrase`margins needs option ${option("over")}.`, "name the column to set");
  const names = predictorColumns(design);
  const found = nameFinder(names)(over);
  if (found === undefined)
    refuse("unknown-column", phrase`The model has no predictor ${column(over)}.`, `use one of ${quoteList(names)}`);
  return found;
}

function defaultValues(
  model: Model,
  over: string,
  numbers: () => Float64Array,
  weights: Float64Array,
): (Label | null)[] {
  const { variables } = model.parameters.design as Design;
  const factor = variables.find(({ value, levels }) => value === over && levels);
  if (factor?.levels) {
    const reference = model.fitRecord().summary.factors?.find(({ name }) => name === factor.name)?.reference;
    const first = Math.max(
      factor.levels.findIndex((level) => levelName(level) === reference),
      0,
    );
    return [factor.levels[first], ...factor.levels.toSpliced(first, 1)];
  }
  if (variables.some((variable) => variable.value === over && termOf(variable).variation === "words"))
    refuseOption(
      phrase`Column ${column(over)} is text, which has no levels.`,
      phrase`give the texts in ${option("at")}`,
    );
  const values = numbers();
  return twoValuesOf(values) ?? [...new Set(quartilesOf(values, weights))];
}

/** A table in which one column has the same value in every row. With a `design`, it is read as a cell of new data is. */
function withValue(table: Columns, name: string, value: Label | null, design: Design | undefined): Columns {
  const locate = () => option("at");
  const number = (): number =>
    numbersOf({ ...openTable({ [name]: [value] }, { names: [name], design }), locate }, name, false)[0];
  return {
    ...table,
    info: table.info && Object.assign(Object.create(null), table.info, { [name]: undefined }),
    locate,
    cells: (other) => (other === name ? new Array(table.rows).fill(value) : table.cells(other)),
    numbers: (other) => (other === name ? new Float64Array(table.rows).fill(number()) : table.numbers(other)),
  };
}
