// A model's predictors as the user's columns, and its predictions at chosen values of them.

import type { Cell, Label } from "../../core/data.js";
import { memoized, once } from "../../core/once.js";
import { quantiles } from "../../core/quantiles.js";
import type { Table } from "../../core/table.js";
import { tabulate } from "../../core/vectors.js";
import { labelOf } from "../../design/cells.js";
import { codeValues } from "../../design/codes.js";
import type { Variable } from "../../design/design.js";
import { columnsIn, isBands, isGapTest, textMatchesIn, valueColumnsIn } from "../../design/expression.js";
import { sortCoded } from "../../design/levels.js";
import { indexOfLabel, pooledIndex } from "../../design/terms/factor.js";
import { termOf } from "../../design/terms/registry.js";
import type { FittedModel } from "../../model/printed.js";
import { predictionIntervals } from "../../model/questions/intervals.js";
import type { ScoringOptions } from "../../model/scoring-options.js";
import type { PredictionInterval } from "../../results/questions.js";
import type { Observations } from "../inputs/observations.js";
import { designOf, type Predictor, predictFlat } from "../inputs/predictor.js";
import type { ModelView } from "../inputs/view.js";
import { type Axis, linearAxis, namedAxis } from "../svg/axes.js";

/** A column that a model reads. */
export interface ModelColumn {
  name: string;
  kind: "number" | "factor" | "text" | "offset";
  /** Whether it passes through a function, which may have no value outside the data's range. */
  isTransformed: boolean;
  /** The factor that the column is, unless it is one only through a function. */
  factor?: Variable | undefined;
  levels?: readonly (Label | null)[] | undefined;
}

/** A column along an axis, on which a factor's levels are 0, 1, 2 and so on. */
export interface Dimension {
  axis: Axis;
  /** Each row's position on the axis. */
  positions: Float64Array;
  levels: readonly (Label | null)[] | undefined;
  /** The column's value at a position. */
  cellAt(position: number): Cell;
}

/** A model and some rows, with what several plots of them share. */
export interface Scene extends ModelView {
  observations: Observations;
  /** The rows' weights, if they are numbers of cases. */
  frequencies: Float64Array | undefined;
  /** A value that some row has: a number's weighted median, or a factor's commonest level. Text has no words, nor a set any tags. */
  typicalValue(column: string): Cell;
}

/** Puts a model and its rows together. */
export function sceneOf(view: ModelView, observations: Observations): Scene {
  const columns = once(() => new Map(columnsOf(view.model).map((column) => [column.name, column])));
  const scene: Scene = {
    ...view,
    observations,
    frequencies: view.hasFrequencies ? observations.weights : undefined,
    typicalValue: memoized((name) => findTypicalValue(columns().get(name) as ModelColumn, scene)),
  };
  return scene;
}

/** The columns behind a model's terms and offsets, each once, in the formula's order. */
export function columnsOf(model: Predictor): ModelColumn[] {
  const { variables, offsets } = designOf(model);
  const columns = new Map<string, ModelColumn>();
  for (const variable of variables) {
    const { value, levels } = variable;
    const { variation } = termOf(variable);
    const isPlain = typeof value === "string";
    for (const name of columnsIn(value)) {
      const column = columns.get(name) ?? { name, kind: "number", isTransformed: false };
      if (variation === "words" || variation === "vector") column.kind = column.kind === "factor" ? "factor" : "text";
      else if (levels && !isBands(value))
        Object.assign(column, { kind: "factor" }, isPlain && { factor: variable, levels });
      else if (textMatchesIn(value).some((match) => match.column === name)) column.kind = "factor";
      column.isTransformed ||= !isPlain && !isGapTest(value);
      columns.set(name, column);
    }
  }
  for (const name of offsets.flatMap(({ value }) => columnsIn(value))) {
    columns.set(name, { kind: "offset", ...columns.get(name), name, isTransformed: true });
  }
  // A column that is only tested for gaps may hold anything.
  const valued = new Set([...variables, ...offsets].flatMap(({ value }) => valueColumnsIn(value)));
  return [...columns.values()].map((column) => (valued.has(column.name) ? column : { ...column, kind: "text" }));
}

/** The columns along which a prediction can be drawn. */
export function drawableColumns(model: Predictor): ModelColumn[] {
  return columnsOf(model).filter(({ kind }) => kind === "number" || kind === "factor");
}

/** Lays a column along an axis. */
export function dimensionOf(column: ModelColumn, { observations, names }: Scene): Dimension {
  const { name, kind, isTransformed } = column;
  if (kind !== "factor") {
    const positions = observations.numbers(name);
    const axis = linearAxis(names.column(name), positions);
    // A model of dates takes no plain number that is far from them.
    const { low, high } =
      isTransformed || observations.table?.recordOf?.(name)?.span ? linearAxis("", positions, 0) : axis;
    return { axis, positions, levels: undefined, cellAt: (position) => Math.max(low, Math.min(high, position)) };
  }
  const labels = Array.from(observations.cells(name), labelOf);
  const levels = column.levels ?? sortCoded(codeValues(labels)).levels;
  const factor = column.factor ?? { name, value: name, levels: [...levels] };
  const positionOf = memoized((label: Label | null) => {
    const index = indexOfLabel(factor, label, observations.table);
    return index < 0 ? pooledIndex(factor) : index;
  });
  return {
    axis: namedAxis(
      names.label(name),
      levels.map((level) => names.level(name, level)),
    ),
    positions: Float64Array.from(labels, (label) => (positionOf(label) < 0 ? Number.NaN : positionOf(label))),
    levels,
    cellAt: (position) => levels[Math.max(0, Math.min(levels.length - 1, Math.round(position)))],
  };
}

function findTypicalValue(column: ModelColumn, scene: Scene): Cell {
  if (column.kind === "text") {
    const variable = designOf(scene.model).variables.find(({ value }) => value === column.name);
    if (variable?.words || variable?.tags) return variable.words ? "." : "[]";
    return Array.from(scene.observations.cells(column.name)).find((cell) => labelOf(cell) !== null);
  }
  const { weights } = scene.observations;
  const { positions, levels } = dimensionOf(column, scene);
  if (!levels) return quantiles(positions, weights, [0.5])[0];
  const totals = levels.map(() => 0);
  for (const [row, level] of positions.entries()) if (level >= 0) totals[level] += weights?.[row] ?? 1;
  return levels[totals.reduce((best, total, level) => (total > totals[best] ? level : best), 0)];
}

/**
 * A classifier's probabilities, or a numeric outcome's means, for rows given by column. An `offset` array is 0.
 * Probabilities are NaN where nominal terms would make one negative.
 */
export function predictAt(model: Predictor, columns: Map<string, ArrayLike<Cell>>, rows: number): Float64Array {
  return predictFlat(model, "fitted", ...gridOf(model, columns, rows));
}

/** For rows given by column, the confidence interval of a mean, of an event, or of each level; if the model has any. */
export function intervalsAt(
  { model, record }: ModelView,
  columns: Map<string, ArrayLike<Cell>>,
  rows: number,
): PredictionInterval[][] | undefined {
  if (!record?.covariance || record.summary.largeFactor) return undefined;
  return predictionIntervals(model as Predictor & FittedModel, ...gridOf(model, columns, rows)).map((row) =>
    [row].flat(),
  );
}

function gridOf(
  { parameters }: Predictor,
  columns: Map<string, ArrayLike<Cell>>,
  rows: number,
): [Table, ScoringOptions] {
  const table = { names: [...columns.keys()], rows, columns: Object.fromEntries(columns) };
  return [
    table,
    {
      unseenLevels: parameters.family.hasScale ? "missing" : "error",
      // A point of the grid may fall on a code for missing values.
      missingValues: [],
      offset: parameters.needsOffset ? tabulate(rows, () => 0) : undefined,
    },
  ];
}
