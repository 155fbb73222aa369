import { criticalValue } from "../../core/distributions.js";
import { checkOptions } from "../../core/options.js";
import { type Data, observe } from "../inputs/observations.js";
import type { Predictor } from "../inputs/predictor.js";
import { classifierViewOf } from "../inputs/view.js";
import { linearAxis } from "../svg/axes.js";
import { drawChart, type Place } from "../svg/chart.js";
import { colourOf, GUIDE, line, lines, markers } from "../svg/marks.js";
import { type Bin, binsOf, classesOf } from "./classes.js";
import { type Scene, sceneOf } from "./columns.js";
import { type PlotOptions, plotOptions } from "./options.js";

const BINS = 10;

/** How often a class occurs, against its predicted probability, in up to ten groups of rows. */
export function plotCalibration(model: Predictor, data: Data, options?: PlotOptions): string {
  const settings = checkOptions(plotOptions, options);
  return drawCalibration(sceneOf(classifierViewOf(model, "calibration plot"), observe(model, data)), settings);
}

/** `plotCalibration`, for rows that are already read. */
export function drawCalibration(scene: Scene, settings: PlotOptions): string {
  const { subject, observed, classes, notes } = classesOf(scene);
  const curves = classes.map((curve) => binsOf(observed, curve, BINS, scene.hasFrequencies));
  // Wilson's intervals assume independent rows.
  const hasBars = classes.length === 1 && !scene.record?.summary.cluster;
  const bars = hasBars ? curves[0].map((bin) => ({ x: bin.predicted, limits: wilsonLimits(bin) })) : [];
  // The axes end where the points do, or a rare event's would all lie in one corner.
  const values = [
    0,
    ...curves.flat().flatMap((bin) => [bin.predicted, bin.observed]),
    ...bars.flatMap((bar) => bar.limits),
  ];
  const draw = (place: Place): string => {
    const drawn = curves.map((bins, series) => {
      const points = bins.map((bin) => place(bin.predicted, bin.observed));
      return line(curves.length > 1 ? [] : points, { stroke: colourOf(series) }) + markers(points, series, 4.5);
    });
    const whiskers = bars.map(({ x, limits }) => limits.map((limit) => place(x, limit)));
    const top = 1.1 * Math.max(...values);
    return line([place(0, 0), place(top, top)], GUIDE) + lines(whiskers, { stroke: colourOf(0) }) + drawn.join("");
  };
  return drawChart({
    name: `Calibration for ${subject}`,
    width: 480,
    height: 500,
    ...settings,
    legend: classes.length > 1 ? classes.map(({ name, series }) => ({ text: name, series, mark: "marker" })) : [],
    notes: [
      `Each point is a group of rows with like predictions${bars.length > 0 ? ", with its 95% confidence interval" : ""}. On the dashed line, the predictions are right.`,
      ...notes,
    ],
    x: linearAxis("Predicted probability", values, 0.03),
    panels: [{ y: linearAxis("Observed share", values, 0.03), draw }],
  });
}

/** The 95% score interval of a share (Wilson 1927), which stays between 0 and 1. */
function wilsonLimits({ size, observed }: Bin): number[] {
  const z = criticalValue(0.95);
  const margin = z * Math.sqrt(size * observed * (1 - observed) + (z * z) / 4);
  return [-margin, margin].map((side) => (size * observed + (z * z) / 2 + side) / (size + z * z));
}
