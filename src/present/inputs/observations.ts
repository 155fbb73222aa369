// The rows that a model can use, in one form for tables and for arrays.
import type { Cell, Label, MatrixInput } from "../../core/data.js";
import { refuse, refuseData } from "../../core/error.js";
import type { Observed } from "../../core/metrics.js";
import { memoized } from "../../core/once.js";
import { checkShape, isMatrixInput, readerOf } from "../../core/rows.js";
import type { Table, TableInput } from "../../core/table.js";
import { asMatrix } from "../../core/tensor.js";
import { pick, range } from "../../core/vectors.js";
import { quote, quoteList, rowAt } from "../../core/wording.js";
import { labelsOf } from "../../design/case-labels.js";
import { casesOfDesign } from "../../design/cases.js";
import { labelOf } from "../../design/cells.js";
import type { Columns } from "../../design/column-types.js";
import type { Design, Rows, Variable } from "../../design/design.js";
import { encoderOf, readInputs, sumOffsets } from "../../design/encoder.js";
import { columnsIn } from "../../design/expression.js";
import { spelledAsLevels } from "../../design/level-index.js";
import { type Grouping, groupingIn, identifiersOf, type Survey, surveyIn } from "../../design/membership.js";
import type { DesignOptions } from "../../design/options.js";
import { hasColumn, readOutcome, subsetFor } from "../../design/reading.js";
import { spelledAlike } from "../../design/similar-levels.js";
import { termOf } from "../../design/terms/registry.js";
import { withTrialsSplit } from "../../design/trials.js";
import { type Arrays, checkKeys, checkLength, type Gaps, usableRows } from "../../problem/arrays.js";
import type { FitOptions } from "../../problem/options.js";
import { checkPredictor, type PredictionKind, type Predictor, predictFlat } from "./predictor.js";

/** A table, or `{ x, y, weights?, offset? }`. */
export type Data = TableInput | Arrays;

/** The rows that have an outcome, every predictor and a weight above 0. */
export interface Observations {
  rows: number;
  labels: ArrayLike<Label>;
  weights: Float64Array | undefined;
  offsets: Float64Array | undefined;
  clusters: ArrayLike<Label | null> | undefined;
  /** Any matched sets or groups, if the data have their columns. */
  grouping?: Grouping | undefined;
  survey?: Survey | undefined;
  /** A column by its name, which for arrays is `x1`, `x2` and so on. */
  cells(name: string): ArrayLike<Cell>;
  /** A column as numbers, with any gaps filled as the model fills them. */
  numbers(name: string): Float64Array;
  /** For a table: its rows as the model's terms read them. */
  table?: Columns;
  /** Reads the rows as the columns that the coefficients multiply. */
  encoder(): Rows;
  /** The model's predictions, row by row. */
  predict(kind: PredictionKind): Float64Array;
}

/** The usable rows of some data. Given the option `cluster`, a row without a cluster is not usable; likewise `surveyStrata`. */
export function observe(
  model: Predictor,
  data: Data,
  cluster?: FitOptions["cluster"],
  surveyStrata?: string,
): Observations {
  checkPredictor(model);
  const { design } = model.parameters;
  if (design) return observeTable(model, design, data as TableInput, cluster as string | undefined, surveyStrata);
  if (!isMatrixInput(asMatrix((data as Arrays)?.x))) refuseData("The model has no formula, so its data are { x, y }.");
  return observeArrays(model, data as Arrays, cluster as ArrayLike<Cell> | undefined);
}

function observeTable(
  model: Predictor,
  design: Design,
  data: TableInput,
  cluster?: string,
  surveyStrata?: string,
): Observations {
  const { weightsColumn, parameters } = model;
  const weights = weightsColumn !== undefined && hasColumn(data, weightsColumn) ? weightsColumn : undefined;
  const sources = [...design.variables, ...design.offsets];
  const { outcome } = design;
  const grouping = design.grouping?.columns.every((name) => hasColumn(data, name)) ? design.grouping : undefined;
  const options: DesignOptions = {
    weights,
    weightKind: outcome.isTrials && "frequency",
    cluster,
    subset: subsetFor(design, data),
    identifiers: identifiersOf(grouping, surveyStrata),
    missing: parameters.fillsZeros ? "zero" : "drop",
    similarLevels: outcome.similarLevels,
  };
  const cases = withTrialsSplit(casesOfDesign(design, data, options), outcome);
  const { rows, cells, numbers, info } = cases.table;
  if (rows === 0) refuseData("No row has both an outcome and every predictor, so there is nothing to show.");
  const names = [...[outcome, ...sources].flatMap(({ value }) => columnsIn(value)), ...(grouping?.columns ?? [])];
  const table: Table = { names, rows, info, columns: Object.fromEntries(names.map((name) => [name, cells(name)])) };
  return {
    rows,
    labels: cases.trialOutcomes ?? (spelledAsLevels(readOutcome(design, table), parameters.levels) as ArrayLike<Label>),
    weights: cases.weights,
    offsets: sumOffsets(design.offsets, cases.table),
    clusters:
      cluster === undefined
        ? undefined
        : spelledAlike(labelsOf({ name: cluster, value: cluster }, cases), design.outcome),
    grouping: grouping && groupingIn(grouping, cases, options),
    survey: surveyStrata === undefined ? undefined : surveyIn(surveyStrata, cases, options),
    cells,
    numbers,
    table: cases.table,
    encoder: () => encoderOf(design, readInputs(design, cases.table, parameters)),
    predict: memoized((kind) => predictFlat(model, kind, table)),
  };
}

function observeArrays(model: Predictor, data: Arrays, cluster?: ArrayLike<Cell>): Observations {
  checkKeys(data);
  const { offset } = data;
  const x = asMatrix<MatrixInput>(data.x);
  const { rows, columns } = checkShape(x);
  const predictAll = memoized((kind: PredictionKind) => predictFlat(model, kind, x, { offset }));
  const scores = predictAll("linearPredictors");
  const gaps: Gaps = new Map();
  if (cluster) checkLength(cluster, "cluster", rows);
  for (let row = 0; row < rows; row++) {
    if (Number.isNaN(scores[(row * scores.length) / rows])) gaps.set(row, "x");
    else if (cluster && labelOf(cluster[row]) === null) gaps.set(row, "cluster");
  }
  const { kept = range(rows), y, weights, offsets } = usableRows(data, rows, "drop", gaps);
  const reader = readerOf(x, rows, columns);
  const numbers = (name: string): Float64Array => {
    const column = Number(name.slice(1)) - 1;
    return Float64Array.from(kept, (row) => {
      const { values, indices } = reader;
      if ("data" in x && !indices) return x.data[row * columns + column] || 0;
      const count = reader.read(row);
      if (!indices) return values[column] || 0;
      let value = 0;
      for (let k = 0; k < count; k++) if (indices[k] === column) value += values[k] || 0;
      return value;
    });
  };
  const predict = memoized((kind: PredictionKind) => {
    const all = predictAll(kind);
    if (kept.length === rows) return all;
    const width = all.length / rows;
    return pick(
      all,
      range(kept.length * width).map((k) => kept[Math.floor(k / width)] * width + (k % width)),
    );
  });
  return {
    rows: kept.length,
    labels: spelledAsLevels(y, model.parameters.levels),
    weights,
    offsets,
    clusters: cluster && Array.from(kept, (row) => labelOf(cluster[row])),
    cells: numbers,
    numbers,
    encoder: () => ({ ...reader, read: (row) => reader.read(kept[row]) }),
    predict,
  };
}

/** A variable's number, or the index of its level, in each row. */
export function valuesOf(
  variable: Variable,
  { rows, cells, numbers, table = { rows, cells, numbers, locate: rowAt } }: Observations,
): Float64Array {
  return termOf(variable).read(variable, table, { fillsZeros: false }) as Float64Array;
}

/** Each row's outcome as its index among some levels, or as a number if there are none. */
export function outcomesOf({ labels, weights }: Observations, levels: readonly Label[]): Observed {
  const indices = new Map(levels.map((level, index) => [String(level), index]));
  const outcomes = Float64Array.from(labels, (label) => {
    const outcome = levels.length > 0 ? indices.get(String(label)) : Number(label);
    if (Number.isFinite(outcome)) return outcome as number;
    const known = levels.length > 0 ? quoteList(levels) : "numbers";
    refuse(
      "unseen-level",
      `The data have the outcome ${quote(label)}, but the model knows only ${known}.`,
      "leave those rows out",
    );
  });
  return { outcomes, weights };
}
