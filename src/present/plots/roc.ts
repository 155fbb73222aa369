import { refuseData } from "../../core/error.js";
import { auc, forEachTie, type Observed } from "../../core/metrics.js";
import { checkOptions } from "../../core/options.js";
import { type Assessment, assess } from "../inputs/assessment.js";
import type { Data } from "../inputs/observations.js";
import type { Predictor } from "../inputs/predictor.js";
import { classifierViewOf } from "../inputs/view.js";
import { shareAxis } from "../svg/axes.js";
import { drawChart, type Place } from "../svg/chart.js";
import { GUIDE, line, type Point, strokeOf } from "../svg/marks.js";
import { type ClassCurve, classesOf } from "./classes.js";
import { type PlotOptions, plotOptions } from "./options.js";

/** The ROC curve of a binary model's event, or of each class against the rest. */
export function plotRoc(model: Predictor, data: Data, options?: PlotOptions): string {
  const settings = checkOptions(plotOptions, options);
  return drawRoc(assess(classifierViewOf(model, "ROC curve"), data), settings);
}

/** `plotRoc`, for rows that are already read. */
export function drawRoc(assessment: Assessment, settings: PlotOptions): string {
  const { subject, observed, classes, notes } = classesOf(assessment);
  const areas = classes.map(({ level, keys }) => auc(observed, level, keys));
  if (areas.some(Number.isNaN)) refuseData("All rows have the same class. A ROC curve needs rows of two.");
  const draw = (place: Place): string =>
    line([place(0, 0), place(1, 1)], GUIDE) +
    classes
      .map((curve) =>
        line(
          curveOf(observed, curve).map(([x, y]) => place(x, y)),
          strokeOf(curve.series),
        ),
      )
      .join("");
  return drawChart({
    name: `ROC curve for ${subject}`,
    width: 480,
    height: 500,
    ...settings,
    legend: classes.map(({ name, series }) => ({
      text: `${classes.length > 1 ? `${name}: ` : ""}AUC ${areas[series].toFixed(3)}`,
      series,
      mark: "line",
    })),
    notes,
    x: shareAxis("False positive rate (1 − specificity)"),
    panels: [{ y: shareAxis("True positive rate (sensitivity)"), draw }],
  });
}

function curveOf(observed: Observed, { level, keys }: ClassCurve): Point[] {
  const [others, events] = [[0], [0]];
  forEachTie(observed, level, keys, (_, moreOthers, moreEvents) => {
    others.push(others[others.length - 1] + moreOthers);
    events.push(events[events.length - 1] + moreEvents);
  });
  const last = others.length - 1;
  const points: Point[] = [];
  let travelled = -1;
  for (let k = 0; k <= last; k++) {
    const [x, y] = [others[k] / others[last], events[k] / events[last]];
    // Points closer than this share a pixel.
    if (k < last && x + y - travelled < 1e-3) continue;
    points.push([1 - x, 1 - y]);
    travelled = x + y;
  }
  return points;
}
