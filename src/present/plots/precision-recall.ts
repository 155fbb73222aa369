import { refuseData } from "../../core/error.js";
import { averagePrecision, meanOver, type Observed, precisionRecallCurve } from "../../core/metrics.js";
import { checkOptions } from "../../core/options.js";
import { type Assessment, assess } from "../inputs/assessment.js";
import type { Data } from "../inputs/observations.js";
import type { Predictor } from "../inputs/predictor.js";
import { classifierViewOf } from "../inputs/view.js";
import { shareAxis } from "../svg/axes.js";
import { drawChart, type Place } from "../svg/chart.js";
import { GUIDE, line, markers, type Point, strokeOf } from "../svg/marks.js";
import { label, textWidth } from "../svg/text.js";
import { type ClassCurve, classesOf } from "./classes.js";
import { type PlotOptions, plotOptions } from "./options.js";

/** The thresholds that may be marked. Where labels would touch, the earlier in this list stays. */
const THRESHOLDS = [0.5, 0.1, 0.9, 0.3, 0.7, 0.2, 0.4, 0.6, 0.8, 0.05, 0.02, 0.01, 0.95, 0.99, 0.005, 0.002, 0.001];

/** The least distance between two marks, in pixels. */
const ROOM = 40;

/** Precision against recall for a binary model's event, with thresholds marked on the curve; or for each class against the rest. */
export function plotPrecisionRecall(model: Predictor, data: Data, options?: PlotOptions): string {
  const settings = checkOptions(plotOptions, options);
  return drawPrecisionRecall(assess(classifierViewOf(model, "precision-recall curve"), data), settings);
}

/** `plotPrecisionRecall`, for rows that are already read. */
export function drawPrecisionRecall(assessment: Assessment, settings: PlotOptions): string {
  const { subject, observed, classes, notes } = classesOf(assessment);
  const areas = classes.map(({ level, keys }) => averagePrecision(observed, level, keys));
  if (areas.some(Number.isNaN)) refuseData("No row has the event. A precision-recall curve needs some.");
  const isBinary = assessment.parameters.event !== undefined;
  const draw = (place: Place): string =>
    classes.map((curve) => line(stepsOf(observed, curve, place), strokeOf(curve.series))).join("") +
    (isBinary ? drawThresholds(observed, classes[0], place) : "");
  return drawChart({
    name: `Precision and recall for ${subject}`,
    width: 480,
    height: 500,
    ...settings,
    legend: classes.map(({ name, series }) => ({
      text: `${isBinary ? "Average precision" : `${name}: AP`} ${areas[series].toFixed(3)}`,
      series,
      mark: "line",
    })),
    notes: isBinary ? ["The marks are thresholds. The dashed line is the share of events."] : notes,
    x: shareAxis("Recall (sensitivity)"),
    panels: [{ y: shareAxis("Precision"), draw }],
  });
}

/** The steps whose area is the average precision. Those narrower than half a pixel are merged. */
function stepsOf(observed: Observed, { level, keys }: ClassCurve, place: Place): Point[] {
  const points: Point[] = [];
  let reached = 0;
  for (const { precision, recall } of precisionRecallCurve(observed, level, keys)) {
    if (recall === reached || (recall < 1 && recall - reached < 1e-3)) continue;
    points.push(place(reached, precision), place(recall, precision));
    reached = recall;
  }
  return points;
}

/** A labelled mark where each threshold puts the rule "the event, if its probability is above this". */
function drawThresholds(observed: Observed, { level, probabilities, series }: ClassCurve, place: Place): string {
  const isEvent = (row: number): boolean => observed.outcomes[row] === level;
  const events = meanOver(observed, (row) => Number(isEvent(row)));
  const [right, top] = place(1, 1);
  const points: Point[] = [];
  let labels = "";
  for (const threshold of THRESHOLDS) {
    const called = meanOver(observed, (row) => Number(probabilities[row] > threshold));
    const hits = meanOver(observed, (row) => Number(probabilities[row] > threshold && isEvent(row)));
    const [x, y] = place(hits / events, hits / called);
    if (called === 0 || points.some((other) => Math.abs(other[0] - x) < ROOM && Math.abs(other[1] - y) < ROOM / 2))
      continue;
    points.push([x, y]);
    const text = String(threshold);
    const width = textWidth(text);
    const isAtEdge = x + width + 6 > right || y - 16 < top;
    labels += isAtEdge ? label(text, Math.max(x - width - 6, place(0, 0)[0]), y + 11) : label(text, x + 6, y - 9);
  }
  return line([place(0, events), place(1, events)], GUIDE) + markers(points, series, 3.5) + labels;
}
