import { criticalValue } from "../../core/distributions.js";
import { sigmoid } from "../../core/logistic.js";
import { checkOptions } from "../../core/options.js";
import { sum } from "../../core/vectors.js";
import { type Assessment, assess } from "../inputs/assessment.js";
import type { Data } from "../inputs/observations.js";
import type { Predictor } from "../inputs/predictor.js";
import { classifierViewOf } from "../inputs/view.js";
import { linearAxis } from "../svg/axes.js";
import { drawChart, type Place } from "../svg/chart.js";
import { colourOf, GUIDE, INK, line, lines, MUTED, markers } from "../svg/marks.js";
import { type Band, centralSpan, drawBands, drawRug, stepsBetween } from "./bands.js";
import { type Bin, binsOf, classesOf } from "./classes.js";
import { type PlotOptions, plotOptions } from "./options.js";
import { smoothLogOdds } from "./smoother.js";

const BINS = 10;

/** The smooth curve is fitted to rows that are pooled into this many bins. */
const NARROW_BINS = 400;
const STEPS = 60;

/** With fewer events or distinct predictions than this, a smooth curve says nothing that the points do not. */
const LEAST_FOR_CURVE = 20;

/** How often a class occurs, against its predicted probability, in up to ten groups of rows; and an event also as a smooth curve. */
export function plotCalibration(model: Predictor, data: Data, options?: PlotOptions): string {
  const settings = checkOptions(plotOptions, options);
  return drawCalibration(assess(classifierViewOf(model, "calibration plot"), data), settings);
}

/** `plotCalibration`, for rows that are already read. */
export function drawCalibration(assessment: Assessment, settings: PlotOptions): string {
  const { subject, observed, classes, notes } = classesOf(assessment);
  const curves = classes.map((curve) => binsOf(observed, curve, BINS, assessment.hasFrequencies));
  // Wilson's intervals assume independent rows.
  const hasBars = classes.length === 1 && !assessment.record?.summary.cluster;
  const bars = hasBars ? curves[0].map((bin) => ({ x: bin.predicted, limits: wilsonInterval(bin) })) : [];
  const smooth =
    classes.length === 1
      ? smoothCurve(binsOf(observed, classes[0], NARROW_BINS, assessment.hasFrequencies), hasBars)
      : undefined;
  // The axes end where the points do, or a rare event's would all lie in one corner.
  const values = [
    0,
    ...curves.flat().flatMap((bin) => [bin.predicted, bin.observed]),
    ...bars.flatMap((bar) => bar.limits),
    ...(smooth ? [...smooth.positions, ...smooth.values, ...smooth.upper] : []),
  ];
  const y = linearAxis("Observed share", values, 0.03);
  const pointStyle = smooth ? { fill: INK } : {};
  const draw = (place: Place): string => {
    const drawn = curves.map((bins, series) => {
      const points = bins.map((bin) => place(bin.predicted, bin.observed));
      const path = line(curves.length > 1 || smooth ? [] : points, { stroke: colourOf(series) });
      return path + markers(points, series, smooth ? 3.5 : 4.5, pointStyle);
    });
    const whiskers = bars.map(({ x, limits }) => limits.map((limit) => place(x, limit)));
    const top = 1.1 * y.high;
    return [
      line([place(0, 0), place(top, top)], GUIDE),
      smooth ? drawBands(smooth.positions, [smooth], place) : "",
      smooth ? drawRug(classes[0].probabilities, observed.weights, (x) => place(x, y.low)) : "",
      lines(whiskers, { stroke: smooth ? MUTED : colourOf(0) }),
      ...drawn,
    ].join("");
  };
  return drawChart({
    name: `Calibration for ${subject}`,
    width: 480,
    height: 500,
    ...settings,
    legend: classes.length > 1 ? classes.map(({ name, series }) => ({ text: name, series, mark: "marker" })) : [],
    notes: [
      ...(smooth ? [`The curve is a local logistic fit${hasBars ? ", with its 95% confidence band" : ""}.`] : []),
      `Each point is a group of rows with similar predictions${bars.length > 0 ? ", with its 95% confidence interval" : ""}. On the dashed line, the predictions are right.`,
      ...notes,
    ],
    x: linearAxis("Predicted probability", values, 0.03),
    panels: [{ y, draw }],
  });
}

/** The smooth curve over the central 98% of the predictions, if the rows are enough for one. */
function smoothCurve(bins: Bin[], hasBand: boolean): (Band & { positions: number[] }) | undefined {
  const sizes = Float64Array.from(bins, ({ size }) => size);
  const events = sum(bins.map(({ size, observed }) => size * observed));
  if (Math.min(bins.length, events, sum(sizes) - events) < LEAST_FOR_CURVE) return undefined;
  const predictions = bins.map(({ predicted }) => predicted);
  const [low, high] = centralSpan(predictions, sizes);
  const positions = stepsBetween(low, high, STEPS);
  const fits = smoothLogOdds(bins, positions);
  const shifted = (z: number): number[] => fits.map(({ estimate, se }) => sigmoid(estimate + z * se));
  const z = hasBand ? criticalValue(0.95) : NaN;
  const values = shifted(0);
  return values.some(Number.isFinite) ? { positions, values, lower: shifted(-z), upper: shifted(z) } : undefined;
}

/** The 95% score interval of a share (Wilson 1927), which stays between 0 and 1. */
function wilsonInterval({ size, observed }: Bin): number[] {
  const z = criticalValue(0.95);
  const margin = z * Math.sqrt(size * observed * (1 - observed) + (z * z) / 4);
  return [-margin, margin].map((side) => (size * observed + (z * z) / 2 + side) / (size + z * z));
}
