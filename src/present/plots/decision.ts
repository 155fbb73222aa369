import { max } from "d3-array";
import { refuseData, refuseOption } from "../../core/error.js";
import { meanOver } from "../../core/metrics.js";
import { checkOptions } from "../../core/options.js";
import { quantiles } from "../../core/quantiles.js";
import { ThresholdCounts } from "../../validation/thresholds.js";
import { type Assessment, assess } from "../inputs/assessment.js";
import type { Data } from "../inputs/observations.js";
import type { Predictor } from "../inputs/predictor.js";
import { viewOf } from "../inputs/view.js";
import { linearAxis } from "../svg/axes.js";
import { drawChart, type Place } from "../svg/chart.js";
import { line, strokeOf } from "../svg/marks.js";
import { stepsBetween, within } from "./bands.js";
import { classesOf } from "./classes.js";
import { type PlotOptions, plotOptions } from "./options.js";

const STEPS = 100;

/** Near 1, a threshold's odds make one false positive outweigh all true ones. */
const HIGHEST_THRESHOLD = 0.95;

/** The net benefit of treating the rows above each threshold, beside treating all and none (Vickers and Elkin 2006). */
export function plotDecisionCurve(model: Predictor, data: Data, options?: PlotOptions): string {
  const settings = checkOptions(plotOptions, options);
  return drawDecisionCurve(assess(viewOf(model), data), settings);
}

/** `plotDecisionCurve`, for rows that are already read. */
export function drawDecisionCurve(assessment: Assessment, settings: PlotOptions): string {
  const { judged, parameters } = assessment;
  const { event } = parameters;
  if (event === undefined) refuseOption("A decision curve needs a binary model.", "draw another plot");
  const { subject, classes } = classesOf(assessment);
  const prevalence = meanOver(judged, (row) => Number(judged.outcomes[row] === event));
  if (prevalence === 0) refuseData("No row has the event. A decision curve needs some.");
  // Above its highest predictions a model treats no one, and a rare event's whole curve lies far below 1.
  const [high] = quantiles(classes[0].probabilities, judged.weights, [0.99]);
  const thresholds = stepsBetween(0, Math.min(HIGHEST_THRESHOLD, Math.max(high, 1.5 * prevalence)), STEPS);
  const counts = new ThresholdCounts(thresholds);
  counts.add(judged, judged.probabilities, event);
  const measures = counts.measures();
  const strategies = [
    { text: "Follow the model", benefits: measures.map(({ netBenefit }) => netBenefit) },
    { text: "Treat all", benefits: measures.map(({ netBenefitAll }) => netBenefitAll) },
    { text: "Treat none", benefits: measures.map(() => 0) },
  ];
  const harm = max(strategies[0].benefits, (benefit) => -benefit) ?? 0;
  const y = linearAxis("Net benefit", [-Math.min(prevalence, Math.max(harm, prevalence / 10)), prevalence]);
  const draw = (place: Place): string =>
    strategies
      .map(({ benefits }, series) =>
        line(
          benefits.map((benefit, step) => within(y, place)(thresholds[step], benefit)),
          strokeOf(series),
        ),
      )
      .reverse()
      .join("");
  return drawChart({
    name: `Decision curve for ${subject}`,
    width: 480,
    height: 500,
    ...settings,
    legend: strategies.map(({ text }, series) => ({ text, series, mark: "line" })),
    notes: [
      "Net benefit is the share of true positives, less that of false positives times the threshold's odds. The model helps where its curve is the highest.",
    ],
    x: linearAxis("Threshold probability", thresholds, 0.02),
    panels: [{ y, draw }],
  });
}
