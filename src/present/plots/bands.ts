// Curves with confidence bands, and the marks that show where the rows lie.

import { quantiles } from "../../core/quantiles.js";
import { range } from "../../core/vectors.js";
import type { Axis } from "../svg/axes.js";
import type { Place } from "../svg/chart.js";
import { colourOf, lines, MUTED, type Point, strokeOf } from "../svg/marks.js";

const RUG_MARKS = 150;

/** More bands than this would hide each other. */
export const MOST_BANDS = 4;

/** A curve and its confidence limits at each of some positions. NaN leaves a gap. */
export interface Band {
  values: number[];
  lower: number[];
  upper: number[];
}

/** Whether a curve has a confidence band anywhere. */
export function hasBand({ lower }: Band): boolean {
  return lower.some(Number.isFinite);
}

/** The runs of steps at which a value is not NaN. */
function runsOf(values: number[]): number[][] {
  const runs: number[][] = [[]];
  for (const [step, value] of values.entries()) {
    if (Number.isNaN(value)) runs.push([]);
    else runs[runs.length - 1].push(step);
  }
  return runs;
}

/** Clamps heights to one axis length beyond either end of the axis, since SVG viewers fail on huge coordinates. */
export function within({ low, high }: Axis, place: Place): Place {
  return (x, y) => place(x, Math.max(2 * low - high, Math.min(2 * high - low, y)));
}

/** Some curves, over their bands unless they are too many. */
export function drawBands(positions: number[], bands: Band[], place: Place): string {
  const along = (values: number[], steps: number[]): Point[] =>
    steps.map((step) => place(positions[step], values[step]));
  const shaded = (bands.length > MOST_BANDS ? [] : bands).map(({ lower, upper }, series) =>
    lines(
      runsOf(lower).map((steps) => [...along(lower, steps), ...along(upper, steps).reverse()]),
      { fill: colourOf(series), "fill-opacity": "0.16" },
    ),
  );
  const curves = bands.map(({ values }, series) =>
    lines(
      runsOf(values).map((steps) => along(values, steps)),
      strokeOf(series),
    ),
  );
  return [...shaded, ...curves].join("");
}

/** Short marks at evenly spaced quantiles of some values. */
export function drawRug(
  values: Float64Array,
  weights: Float64Array | undefined,
  footOf: (value: number) => Point,
): string {
  const shares = Array.from(range(RUG_MARKS + 1), (k) => k / RUG_MARKS);
  const marks = [...new Set(quantiles(values, weights, shares))].map(footOf).map(([x, y]): Point[] => [
    [x, y],
    [x, y - 6],
  ]);
  return lines(marks, { stroke: MUTED, "stroke-opacity": "0.6" });
}

/** What a plot with those marks says of them. */
export const RUG_NOTE = "Marks on the axis show where the rows lie.";

/** The span in which a bent curve is drawn. Beyond it the curve rests on too few rows, and its band would set the scale. */
export function centralSpan(values: ArrayLike<number>, weights: Float64Array | undefined): number[] {
  return quantiles(values, weights, [0.01, 0.99]);
}

/** What a plot says of that span. */
export const SPAN_NOTE = "The central 98% of the rows are covered.";

/** Even steps from one value to another. */
export function stepsBetween(low: number, high: number, steps: number): number[] {
  return Array.from(range(steps + 1), (step) => low + ((high - low) * step) / steps);
}
