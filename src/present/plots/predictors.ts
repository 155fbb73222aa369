// A model's predictors as the user's columns, and its predictions at chosen values of them.
import { quickselect } from "d3-array";
import type { Cell, Label } from "../../core/data.js";
import { tabulate } from "../../core/vectors.js";
import { labelOf } from "../../design/columns.js";
import { columnsIn } from "../../design/expression.js";
import { indexByKey, keyOf } from "../../design/level-index.js";
import { codeValues, sortCoded } from "../../design/levels.js";
import type { Names } from "../report/names.js";
import { designOf, type Observations, type Predictor, predictFlat } from "../report/observations.js";
import { type Axis, linearAxis, namedAxis } from "../svg/axes.js";

/** A column that a model reads. */
export interface Source {
  name: string;
  kind: "number" | "factor" | "text" | "offset";
  /** Whether it passes through a function, which may have no value outside the data's range. */
  isTransformed: boolean;
  levels?: readonly (Label | null)[] | undefined;
}

/** A column along an axis, on which a factor's levels are 0, 1, 2 and so on. */
export interface Dimension {
  axis: Axis;
  /** Each row's place on the axis. */
  places: Float64Array;
  levels: readonly (Label | null)[] | undefined;
  /** The column's value at a place. */
  cellAt(place: number): Cell;
}

/** The columns behind a model's terms and offsets, each once, in the formula's order. */
export function sourcesOf(model: Predictor): Source[] {
  const { variables, offsets } = designOf(model);
  const sources = new Map<string, Source>();
  for (const { value, levels, words } of variables) {
    const isPlain = typeof value === "string";
    for (const name of columnsIn(value)) {
      const source = sources.get(name) ?? { name, kind: "number", isTransformed: false };
      if (words) source.kind = "text";
      else if (levels) Object.assign(source, { kind: "factor", levels: isPlain ? levels : source.levels });
      source.isTransformed ||= !isPlain;
      sources.set(name, source);
    }
  }
  for (const name of offsets.flatMap(({ value }) => columnsIn(value))) {
    sources.set(name, { kind: "offset", ...sources.get(name), name, isTransformed: true });
  }
  return [...sources.values()];
}

/** The columns along which a prediction can be drawn. */
export function drawableSources(model: Predictor): Source[] {
  return sourcesOf(model).filter(({ kind }) => kind === "number" || kind === "factor");
}

/** Lays a column along an axis. */
export function dimensionOf(source: Source, observations: Observations, names: Names): Dimension {
  const { name, kind, isTransformed } = source;
  if (kind !== "factor") {
    const places = observations.numbers(name);
    const axis = linearAxis(names.column(name), places);
    const { low, high } = isTransformed ? linearAxis("", places, 0) : axis;
    return { axis, places, levels: undefined, cellAt: (place) => Math.max(low, Math.min(high, place)) };
  }
  const labels = Array.from(observations.cells(name), labelOf);
  const levels = source.levels ?? sortCoded(codeValues(labels)).levels;
  const known = indexByKey(levels);
  return {
    axis: namedAxis(
      name,
      levels.map((level) => names.level(name, level)),
    ),
    places: Float64Array.from(labels, (label) => known.get(keyOf(label)) ?? Number.NaN),
    levels,
    cellAt: (place) => levels[Math.max(0, Math.min(levels.length - 1, Math.round(place)))],
  };
}

/** A value that some row has: a number's weighted median, or a factor's commonest level. Text has no words. */
export function typicalValue(source: Source, observations: Observations, names: Names): Cell {
  const known = typicalValues.get(observations) ?? new Map<string, Cell>();
  if (!known.has(source.name)) known.set(source.name, findTypicalValue(source, observations, names));
  typicalValues.set(observations, known);
  return known.get(source.name);
}

/** A report's plots all hold the same columns fixed. */
const typicalValues = new WeakMap<Observations, Map<string, Cell>>();

function findTypicalValue(source: Source, observations: Observations, names: Names): Cell {
  if (source.kind === "text") return ".";
  const { weights, rows } = observations;
  const { places, levels, cellAt } = dimensionOf(source, observations, names);
  const middle = (rows - 1) >> 1;
  if (!levels && !weights) return quickselect(places.slice(), middle)[middle];
  const totals = new Map<number, number>();
  let total = 0;
  places.forEach((place, row) => {
    totals.set(place, (totals.get(place) ?? 0) + (weights?.[row] ?? 1));
    total += weights?.[row] ?? 1;
  });
  if (levels) return cellAt([...totals].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0]);
  let below = 0;
  return Float64Array.from(totals.keys())
    .sort()
    .find((place) => {
      below += totals.get(place) as number;
      return below >= total / 2;
    });
}

/**
 * A classifier's probabilities, or a linear model's values, for rows given by column. An `offset` array is 0.
 * Probabilities are NaN where nominal terms would make one negative.
 */
export function predictAt(model: Predictor, columns: Map<string, ArrayLike<Cell>>, rows: number): Float64Array {
  const { family, needsOffset } = model.parameters;
  const table = { names: [...columns.keys()], rows, columns: Object.fromEntries(columns) };
  const options = {
    unseenLevels: family.hasScale ? "missing" : "error",
    offset: needsOffset ? tabulate(rows, () => 0) : undefined,
  } as const;
  return predictFlat(model, "fitted", table, options);
}
