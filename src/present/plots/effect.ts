import { max } from "d3-array";
import type { Cell, Label } from "../../core/data.js";
import { refuse, refuseOption } from "../../core/error.js";
import { checkOptions, type Declarations } from "../../core/options.js";
import { present } from "../../core/present.js";
import { quantiles } from "../../core/quantiles.js";
import { label, recordOf, text } from "../../core/schema.js";
import { range } from "../../core/vectors.js";
import { column as mention, phrase, quote, quoteList } from "../../core/wording.js";
import { labelOf } from "../../design/columns.js";
import { columnsIn } from "../../design/expression.js";
import { keyOf } from "../../design/level-index.js";
import { emptyCellFinder } from "../../inference/effects/coverage.js";
import { type Data, observe } from "../inputs/observations.js";
import { designOf, type Predictor } from "../inputs/predictor.js";
import { type Names, viewOf } from "../inputs/view.js";
import { linearAxis, shareAxis } from "../svg/axes.js";
import { drawChart, type Place } from "../svg/chart.js";
import { colourOf, line, lines, MOST_SERIES, MUTED, markers, type Point, strokeOf } from "../svg/marks.js";
import { setting } from "../tables/numbers.js";
import {
  columnsOf,
  type Dimension,
  dimensionOf,
  drawableColumns,
  type ModelColumn,
  predictAt,
  type Scene,
  sceneOf,
} from "./columns.js";
import { type PlotOptions, plotOptions } from "./options.js";

const STEPS = 200;
const RUG_MARKS = 150;
const MOST_NAMED_VALUES = 6;

/** Every other predictor needs its median, which takes a pass over the rows. */
const MOST_PREDICTORS = 2000;

/** The options of `plotEffect`. */
export interface EffectOptions extends PlotOptions {
  /** The column along the axis. Default: the first predictor. */
  predictor?: string | undefined;
  /** Where the other predictors are held. Default: at their medians and commonest levels. */
  at?: Record<string, Label> | undefined;
}

const effectOptions: Declarations<EffectOptions> = {
  ...plotOptions,
  predictor: { schema: text },
  at: {
    schema: recordOf(label),
    takes: "{ column: value }",
  },
};

interface Curve {
  name: string;
  values: number[];
}

/**
 * The predicted probabilities, or the mean, along one predictor with the others held fixed. A model with one curve
 * gets a curve for each level of a factor that interacts with the predictor.
 */
export function plotEffect(model: Predictor, data: Data, options?: EffectOptions): string {
  const settings = checkOptions(effectOptions, options);
  return drawEffect(sceneOf(viewOf(model), observe(model, data)), settings);
}

/** `plotEffect`, for rows that are already read. */
export function drawEffect(scene: Scene, options: EffectOptions): string {
  const { predictor, at = {}, ...settings } = options;
  const { levels, event, needsOffset } = scene.parameters;
  const isNumeric = levels.length === 0;
  const { model, names } = scene;
  const column = columnNamed(drawableColumns(model), predictor, "predictor");
  const others = columnsOf(model).filter(({ name }) => name !== column.name);
  if (others.length >= MOST_PREDICTORS) {
    refuse("limit", `An effect plot takes up to ${MOST_PREDICTORS} predictors.`, "use a forest plot");
  }
  for (const name of Object.keys(at)) columnNamed(others, name, "at");
  const hasOneCurve = isNumeric || event !== undefined;
  const free = others.filter(({ name }) => !Object.hasOwn(at, name));
  const partner = hasOneCurve ? free.find((other) => isPartner(model, column, other)) : undefined;
  const held = others
    .filter((other) => other !== partner)
    .map((other): [ModelColumn, Cell] => [
      other,
      free.includes(other) ? scene.typicalValue(other.name) : at[other.name],
    ]);

  const dimension = dimensionOf(column, scene);
  const positions = positionsAlong(dimension);
  const isInEmptyCell = emptyCellTest(scene);
  let hasEmptyCells = false;
  const predict = (more: [ModelColumn, Cell][]): Float64Array => {
    const fixed = [...held, ...more].map(([{ name }, cell]): [string, Cell[]] => [name, positions.map(() => cell)]);
    const grid = new Map([[column.name, positions.map(dimension.cellAt)], ...fixed]);
    const predictions = predictAt(model, grid, positions.length);
    const width = levels.length || 1;
    for (const step of positions.keys()) {
      if (!isInEmptyCell((name) => grid.get(name)?.[step])) continue;
      predictions.fill(NaN, step * width, (step + 1) * width);
      hasEmptyCells = true;
    }
    return predictions;
  };
  const curveOf = (name: string, predictions: Float64Array, level: number): Curve => ({
    name,
    values: positions.map((_, step) => (isNumeric ? predictions[step] : predictions[step * levels.length + level])),
  });
  const shared = partner ? undefined : predict([]);
  const all = shared
    ? (hasOneCurve ? [event ?? 0] : [...levels.keys()]).map((level) =>
        curveOf(names.level(names.outcome, levels[level]), shared, level),
      )
    : (partner?.levels ?? []).map((level) =>
        curveOf(
          valueText(partner as ModelColumn, level, names),
          predict([[partner as ModelColumn, level]]),
          event ?? 0,
        ),
      );
  const curves = highest(all);

  const subject = isNumeric
    ? `mean of ${names.outcome}`
    : `probability of ${event === undefined ? names.outcome : names.event(levels[event])}`;
  const values = curves.flatMap((curve) => curve.values);
  const y = isNumeric
    ? linearAxis(`Predicted ${names.column(names.outcome)}`, values, 0.08)
    : values.some((value) => value > 0.2)
      ? shareAxis("Predicted probability")
      : linearAxis("Predicted probability", [0, ...values]);
  const draw = (place: Place): string => {
    const drawn = curves.map(({ values }, series) => {
      const steps = [...values.keys()].filter((step) => !Number.isNaN(values[step]));
      if (!dimension.levels)
        return line(
          steps.map((step) => place(positions[step], values[step])),
          strokeOf(series),
        );
      // A level's markers stand side by side, and probabilities stand on stems.
      const shift = (series - (curves.length - 1) / 2) * Math.min(0.14, 0.75 / curves.length);
      const points = steps.map((step) => place(step + shift, values[step]));
      const stems = isNumeric ? [] : points.map((point, k) => [point, place(steps[k] + shift, 0)]);
      const radius = positions.length * curves.length > 40 ? 3 : 5;
      return lines(stems, { stroke: colourOf(series), "stroke-width": 1.5 }) + markers(points, series, radius);
    });
    return rugOf(dimension, scene.observations.weights, (x) => place(x, y.low)) + drawn.join("");
  };
  const mark = dimension.levels ? "marker" : "line";
  return drawChart({
    name: `Predicted ${subject}, by ${column.name}`,
    ...settings,
    legend: curves.length > 1 ? curves.map(({ name }, series) => ({ text: name, series, mark })) : [],
    notes: present([
      heldNote(held, at, names),
      hasEmptyCells && "Nothing is drawn for a combination of levels that no fitted row has.",
      scene.parameters.family.hasScale &&
        values.some(Number.isNaN) &&
        "Nothing is drawn where the nominal terms give no valid probabilities.",
      needsOffset && "The offset is 0.",
      curves.length < all.length && `These are the ${curves.length} highest of ${all.length} curves.`,
      !dimension.levels && "Marks on the axis show where the rows lie.",
    ]),
    x: dimension.axis,
    panels: [{ y, draw }],
  });
}

function columnNamed(columns: ModelColumn[], name: string | undefined, role: string): ModelColumn {
  const found = name === undefined ? columns[0] : columns.find((candidate) => candidate.name === name);
  if (found) return found;
  if (name === undefined) refuseOption("The model has no number or factor to plot along.", "add a predictor");
  const remedy = columns.length > 0 ? `use one of ${quoteList(columns.map((other) => other.name))}` : "leave it out";
  refuse("unknown-column", phrase`The plot's ${role} names ${mention(name)}, which it cannot use.`, remedy);
}

/** Makes a test of whether a row, given as a function from a column to its cell, lies where no fitted row does. */
function emptyCellTest({ model, record }: Scene): (cellOf: (column: string) => Cell) => boolean {
  const findEmptyCell = emptyCellFinder(record?.coverage);
  const names = new Set(record?.coverage?.interactions.flatMap((interaction) => interaction.names));
  const twoValued = record?.coverage?.landmarks.filter(({ values }) => values.length === 2) ?? [];
  const variables = designOf(model).variables.filter(({ name, value }) => names.has(name) && typeof value === "string");
  return (cellOf) => {
    const settings = variables.map(({ name, value, levels }) => {
      const label = labelOf(cellOf(value as string));
      if (levels) return { name, value: levels.map(keyOf).indexOf(keyOf(label)), level: String(label), isGroup: true };
      const isGroup = twoValued.some((one) => one.name === name && one.values.includes(Number(label)));
      return { name, value: Number(label), isGroup };
    });
    return findEmptyCell(settings) !== undefined;
  };
}

/** Whether a factor shares a term with the plotted predictor. */
function isPartner(model: Predictor, column: ModelColumn, other: ModelColumn): boolean {
  const { variables, terms } = designOf(model);
  const holdsBoth = (columns: string[]): boolean => columns.includes(column.name) && columns.includes(other.name);
  return (
    !!other.levels && terms.some((parts) => holdsBoth(parts.flatMap(([index]) => columnsIn(variables[index].value))))
  );
}

/** Every level, or even steps over the range of the data. */
function positionsAlong({ levels, positions }: Dimension): number[] {
  if (levels) return [...levels.keys()];
  const { low, high } = linearAxis("", positions, 0);
  return Array.from(range(STEPS), (step) => low + ((high - low) * step) / (STEPS - 1));
}

function highest(curves: Curve[]): Curve[] {
  const peaks = new Map(curves.map((curve) => [curve, max(curve.values) ?? 0]));
  const ranked = curves.toSorted((a, b) => (peaks.get(b) as number) - (peaks.get(a) as number)).slice(0, MOST_SERIES);
  return curves.filter((curve) => ranked.includes(curve));
}

/** Short marks at evenly spaced quantiles of the data. */
function rugOf(
  { levels, positions }: Dimension,
  weights: Float64Array | undefined,
  footOf: (value: number) => Point,
): string {
  if (levels) return "";
  const ranks = quantiles(
    positions,
    weights,
    Array.from(range(RUG_MARKS + 1), (k) => k / RUG_MARKS),
  );
  const marks = [...new Set(ranks)].map(footOf).map(([x, y]): Point[] => [
    [x, y],
    [x, y - 6],
  ]);
  return lines(marks, { stroke: MUTED, "stroke-opacity": "0.6" });
}

function valueText({ name, kind }: ModelColumn, cell: Cell, names: Names): string {
  if (kind === "text") return cell === "." ? `${name} without words` : `${name} = ${quote(cell)}`;
  return `${name} = ${kind === "factor" ? names.level(name, labelOf(cell)) : (setting(Number(cell)) ?? cell)}`;
}

function heldNote(held: [ModelColumn, Cell][], at: Record<string, Label>, names: Names): string | false {
  const isLong = held.length > MOST_NAMED_VALUES;
  const named = held.filter(([{ name }]) => !isLong || Object.hasOwn(at, name));
  const values = named.map(([column, cell]) => valueText(column, cell, names)).join(", ");
  const rest = named.length < held.length && "The other predictors are at their medians or commonest levels.";
  return present([values && `Held fixed: ${values}.`, rest]).join(" ");
}
