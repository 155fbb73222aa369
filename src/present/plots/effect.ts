import { extent } from "d3-array";
import * as v from "valibot";
import type { Label } from "../../core/data.js";
import { log } from "../../core/elementary.js";
import { checkOptions, type Declarations } from "../../core/options.js";
import { present } from "../../core/present.js";
import { label, recordOf, text } from "../../core/schema.js";
import { type Data, observe } from "../inputs/observations.js";
import type { Predictor } from "../inputs/predictor.js";
import { viewOf } from "../inputs/view.js";
import { type Axis, linearAxis, logAxis, shareAxis } from "../svg/axes.js";
import { drawChart, type Place } from "../svg/chart.js";
import { colourOf, lines, markers } from "../svg/marks.js";
import { confidenceLevel } from "../tables/estimates.js";
import { type Band, drawBands, drawRug, hasBand, MOST_BANDS, RUG_NOTE, within } from "./bands.js";
import { type Scene, sceneOf } from "./columns.js";
import { type EffectCurves, effectCurves } from "./effect-curves.js";
import { type PlotOptions, plotOptions } from "./options.js";

/** Probabilities that reach this get the whole axis from 0 to 1. */
const HIGH_PROBABILITY = 0.7;

/** The options of `plotEffect`. */
export interface EffectOptions extends PlotOptions {
  /** The column along the axis. Default: the first predictor. */
  predictor?: string | undefined;
  /** Where the other predictors are held. Default: at their medians and commonest levels. */
  at?: Record<string, Label> | undefined;
  /** Other predictors whose plots should have the same vertical scale as this one. */
  sameScaleAs?: readonly string[] | undefined;
}

const effectOptions: Declarations<EffectOptions> = {
  ...plotOptions,
  predictor: { schema: text },
  at: { schema: recordOf(label), takes: "{ column: value }" },
  sameScaleAs: { schema: v.array(text), takes: "a list of predictors" },
};

/**
 * The predicted probabilities, or the mean, along one predictor with the others held fixed, with confidence bands. A model
 * with one curve gets a curve for each level of a factor that interacts with the predictor.
 */
export function plotEffect(model: Predictor, data: Data, options?: EffectOptions): string {
  const { predictor, at = {}, sameScaleAs = [], ...settings } = checkOptions(effectOptions, options);
  const scene = sceneOf(viewOf(model), observe(model, data));
  const plot = effectCurves(scene, predictor, at);
  const others = sameScaleAs.map((other) =>
    effectCurves(scene, other, Object.fromEntries(Object.entries(at).filter(([name]) => name !== other))),
  );
  return drawEffect(scene, plot, sharedAxis(scene, [plot, ...others]), settings);
}

/** The plots of some predictors, on one vertical scale. */
export function drawEffects(scene: Scene, predictors: string[], settings: PlotOptions): string[] {
  const plots = predictors.map((name) => effectCurves(scene, name));
  const y = sharedAxis(scene, plots);
  return plots.map((plot) => drawEffect(scene, plot, y, settings));
}

/** An axis for all curves, and for their bands unless those would flatten the curves. */
function sharedAxis({ parameters, names }: Scene, plots: EffectCurves[]): Axis {
  const curves = plots.flatMap((plot) => plot.curves);
  const shares = plots.flatMap(({ observed }) => observed.flat().map(([, share]) => share));
  const [least = 0, most = 0] = extent([...curves.flatMap(({ values }) => values), ...shares]);
  const [lowest = least, highest = most] = extent(curves.flatMap(({ lower, upper }) => [...lower, ...upper]));
  if (parameters.levels.length > 0) {
    const top = Math.min(highest, 3 * most);
    return top > HIGH_PROBABILITY
      ? shareAxis("Predicted probability")
      : linearAxis("Predicted probability", [0, most, top]);
  }
  const room = 3 * (most - least) || Infinity;
  const limits = [Math.max(lowest, least - room), Math.min(highest, most + room)];
  return linearAxis(`Predicted ${names.column(names.outcome)}`, [least, most, ...limits], 0.08);
}

/** Each level's markers side by side, with their confidence intervals. */
function drawLevels(curves: Band[], place: Place): string {
  const drawn = curves.map(({ values, lower, upper }, series) => {
    const steps = [...values.keys()].filter((step) => !Number.isNaN(values[step]));
    const shift = (series - (curves.length - 1) / 2) * Math.min(0.14, 0.75 / curves.length);
    const bars = steps
      .filter((step) => !Number.isNaN(lower[step]))
      .map((step) => [place(step + shift, lower[step]), place(step + shift, upper[step])]);
    const points = steps.map((step) => place(step + shift, values[step]));
    const radius = values.length * curves.length > 40 ? 3 : 5;
    return lines(bars, { stroke: colourOf(series), "stroke-width": 1.5 }) + markers(points, series, radius);
  });
  return drawn.join("");
}

function drawEffect(scene: Scene, plot: EffectCurves, y: Axis, settings: PlotOptions): string {
  const { names, parameters, observations, record } = scene;
  const { levels, event } = parameters;
  const { column, dimension, isLogarithmic, positions, curves, observed, notes } = plot;
  const outcome = names.label(names.outcome);
  const subject =
    levels.length === 0
      ? `mean of ${outcome}`
      : `probability of ${event === undefined ? outcome : names.event(levels[event])}`;
  const across = isLogarithmic ? log : (value: number): number => value;
  const hasRug = !dimension.levels && observed.length === 0;
  const draw = (onAxes: Place): string => {
    const place: Place = (value, height) => within(y, onAxes)(across(value), height);
    if (dimension.levels) return drawLevels(curves, place);
    return [
      hasRug ? drawRug(dimension.positions, observations.weights, (value) => place(value, y.low)) : "",
      drawBands(positions, curves, place),
      ...observed.map((points, series) =>
        markers(
          points.map((point) => place(...point)),
          series,
        ),
      ),
    ].join("");
  };
  const { label: name } = dimension.axis;
  const numberAxis = isLogarithmic ? logAxis(`${name} (log scale)`, positions.map(log)) : linearAxis(name, positions);
  const mark = dimension.levels ? "marker" : "line";
  const showsIntervals = curves.some(hasBand) && (!!dimension.levels || curves.length <= MOST_BANDS);
  const level = confidenceLevel(record?.summary ?? {});
  return drawChart({
    name: `Predicted ${subject}, by ${names.label(column.name)}`,
    ...settings,
    legend: curves.length > 1 ? curves.map(({ name }, series) => ({ text: name, series, mark })) : [],
    notes: present([
      showsIntervals && `${dimension.levels ? "Bars" : "Bands"} are ${level} confidence intervals.`,
      ...notes,
      hasRug && RUG_NOTE,
    ]),
    x: dimension.levels ? dimension.axis : numberAxis,
    panels: [{ y, draw }],
  });
}
