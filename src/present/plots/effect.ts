import { max } from "d3-array";
import type { Cell, Label } from "../../core/data.js";
import { FastlogitError, refuseOption } from "../../core/error.js";
import { checkOptions, type Declarations } from "../../core/options.js";
import { present } from "../../core/present.js";
import { label, recordOf, text } from "../../core/schema.js";
import { range } from "../../core/vectors.js";
import { quote, quoteList } from "../../core/wording.js";
import { labelOf } from "../../design/columns.js";
import { columnsIn } from "../../design/expression.js";
import { type Names, namesFor } from "../report/names.js";
import { type Data, designOf, type Observations, observe, type Predictor } from "../report/observations.js";
import { linearAxis, shareAxis } from "../svg/axes.js";
import { drawChart, type Place } from "../svg/chart.js";
import { colourOf, line, lines, MOST_SERIES, MUTED, markers, type Point, strokeOf } from "../svg/marks.js";
import { setting } from "../tables/numbers.js";
import { type PlotOptions, plotOptions } from "./options.js";
import {
  type Dimension,
  dimensionOf,
  drawableSources,
  predictAt,
  type Source,
  sourcesOf,
  typicalValue,
} from "./predictors.js";

const [STEPS, RUG_MARKS, MOST_NAMED_VALUES] = [200, 150, 6];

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
 * The predicted probabilities, or a linear model's mean, along one predictor with the others held fixed. A binary or
 * linear model gets a curve for each level of a factor that interacts with the predictor.
 */
export function plotEffect(model: Predictor, data: Data, options?: EffectOptions): string {
  const settings = checkOptions(effectOptions, options);
  return drawEffect(model, observe(model, data), settings);
}

/** `plotEffect`, for rows that are already read. */
export function drawEffect(model: Predictor, observations: Observations, options: EffectOptions): string {
  const { predictor, at = {}, ...settings } = options;
  const { levels, event, needsOffset } = model.parameters;
  const isNumeric = levels.length === 0;
  const names = namesFor(model);
  const source = sourceNamed(drawableSources(model), predictor, "predictor");
  const others = sourcesOf(model).filter(({ name }) => name !== source.name);
  if (others.length >= MOST_PREDICTORS) {
    throw new FastlogitError("limit", `An effect plot takes up to ${MOST_PREDICTORS} predictors. Use a forest plot.`);
  }
  for (const name of Object.keys(at)) sourceNamed(others, name, "at");
  const hasOneCurve = isNumeric || event !== undefined;
  const free = others.filter(({ name }) => !Object.hasOwn(at, name));
  const partner = hasOneCurve ? free.find((other) => isPartner(model, source, other)) : undefined;
  const held = others
    .filter((other) => other !== partner)
    .map((other): [Source, Cell] => [
      other,
      free.includes(other) ? typicalValue(other, observations, names) : at[other.name],
    ]);

  const dimension = dimensionOf(source, observations, names);
  const places = placesAlong(dimension);
  const predict = (more: [Source, Cell][]): Float64Array => {
    const fixed = [...held, ...more].map(([{ name }, cell]): [string, Cell[]] => [name, places.map(() => cell)]);
    return predictAt(model, new Map([[source.name, places.map(dimension.cellAt)], ...fixed]), places.length);
  };
  const curveOf = (name: string, predictions: Float64Array, level: number): Curve => ({
    name,
    values: places.map((_, step) => (isNumeric ? predictions[step] : predictions[step * levels.length + level])),
  });
  const shared = partner ? undefined : predict([]);
  const all = shared
    ? (hasOneCurve ? [event ?? 0] : [...levels.keys()]).map((level) =>
        curveOf(names.level(names.outcome, levels[level]), shared, level),
      )
    : (partner?.levels ?? []).map((level) =>
        curveOf(valueText(partner as Source, level, names), predict([[partner as Source, level]]), event ?? 0),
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
          steps.map((step) => place(places[step], values[step])),
          strokeOf(series),
        );
      // A level's markers stand side by side, and probabilities stand on stems.
      const shift = (series - (curves.length - 1) / 2) * Math.min(0.14, 0.75 / curves.length);
      const points = steps.map((step) => place(step + shift, values[step]));
      const stems = isNumeric ? [] : points.map((point, k) => [point, place(steps[k] + shift, 0)]);
      const radius = places.length * curves.length > 40 ? 3 : 5;
      return lines(stems, { stroke: colourOf(series), "stroke-width": 1.5 }) + markers(points, series, radius);
    });
    return rugOf(dimension, (x) => place(x, y.low)) + drawn.join("");
  };
  const mark = dimension.levels ? "marker" : "line";
  return drawChart({
    name: `Predicted ${subject}, by ${source.name}`,
    ...settings,
    legend: curves.length > 1 ? curves.map(({ name }, series) => ({ text: name, series, mark })) : [],
    notes: present([
      heldNote(held, at, names),
      values.some(Number.isNaN) && "Nothing is drawn where the nominal terms give no valid probabilities.",
      needsOffset && "The offset is 0.",
      curves.length < all.length && `These are the ${curves.length} highest of ${all.length} curves.`,
      !dimension.levels && "Marks on the axis show where the rows lie.",
    ]),
    x: dimension.axis,
    panels: [{ y, draw }],
  });
}

function sourceNamed(sources: Source[], name: string | undefined, option: string): Source {
  const source = name === undefined ? sources[0] : sources.find((candidate) => candidate.name === name);
  if (source) return source;
  if (name === undefined) refuseOption("The model has no number or factor to plot along. Add a predictor.");
  const known = sources.length > 0 ? `Use one of ${quoteList(sources.map((other) => other.name))}.` : "Leave it out.";
  throw new FastlogitError(
    "unknown-column",
    `The plot's ${option} names ${quote(name)}, which it cannot use. ${known}`,
  );
}

/** Whether a factor shares a term with the plotted predictor. */
function isPartner(model: Predictor, source: Source, other: Source): boolean {
  const { variables, terms } = designOf(model);
  const holdsBoth = (columns: string[]): boolean => columns.includes(source.name) && columns.includes(other.name);
  return (
    !!other.levels && terms.some((parts) => holdsBoth(parts.flatMap(([place]) => columnsIn(variables[place].value))))
  );
}

/** Every level, or even steps over the range of the data. */
function placesAlong({ levels, places }: Dimension): number[] {
  if (levels) return [...levels.keys()];
  const { low, high } = linearAxis("", places, 0);
  return Array.from(range(STEPS), (step) => low + ((high - low) * step) / (STEPS - 1));
}

function highest(curves: Curve[]): Curve[] {
  const peaks = new Map(curves.map((curve) => [curve, max(curve.values) ?? 0]));
  const ranked = curves.toSorted((a, b) => (peaks.get(b) as number) - (peaks.get(a) as number)).slice(0, MOST_SERIES);
  return curves.filter((curve) => ranked.includes(curve));
}

/** Short marks at evenly spaced ranks of the data. */
function rugOf({ levels, places }: Dimension, footOf: (value: number) => Point): string {
  if (levels) return "";
  const sorted = places.toSorted();
  const ranks = Array.from(range(RUG_MARKS + 1), (k) => sorted[Math.round((k * (sorted.length - 1)) / RUG_MARKS)]);
  const marks = [...new Set(ranks)].map(footOf).map(([x, y]): Point[] => [
    [x, y],
    [x, y - 6],
  ]);
  return lines(marks, { stroke: MUTED, "stroke-opacity": "0.6" });
}

function valueText({ name, kind }: Source, cell: Cell, names: Names): string {
  if (kind === "text") return cell === "." ? `${name} without words` : `${name} = ${quote(cell)}`;
  return `${name} = ${kind === "factor" ? names.level(name, labelOf(cell)) : (setting(Number(cell)) ?? cell)}`;
}

function heldNote(held: [Source, Cell][], at: Record<string, Label>, names: Names): string | false {
  const isLong = held.length > MOST_NAMED_VALUES;
  const named = held.filter(([{ name }]) => !isLong || Object.hasOwn(at, name));
  const values = named.map(([source, cell]) => valueText(source, cell, names)).join(", ");
  const rest = named.length < held.length && "The other predictors are at their medians or commonest levels.";
  return present([values && `Held fixed: ${values}.`, rest]).join(" ");
}
