import { extent } from "d3-array";
import { checkOptions } from "../../core/options.js";
import { sum, tabulate } from "../../core/vectors.js";
import { type Assessment, assess } from "../inputs/assessment.js";
import type { Data } from "../inputs/observations.js";
import type { Predictor } from "../inputs/predictor.js";
import { viewOf } from "../inputs/view.js";
import { linearAxis, scaleOf } from "../svg/axes.js";
import { drawChart, type Place } from "../svg/chart.js";
import { cloud, GUIDE, line, lines, MUTED, markers } from "../svg/marks.js";
import { binsOf, classesOf } from "./classes.js";
import { type PlotOptions, plotOptions } from "./options.js";
import { sampleRows } from "./sample.js";

/** A sample would miss the outliers, so a row is also drawn in each cell of a grid this fine that the sample leaves empty. */
const GRID = 40;

/** A numeric outcome's residuals against its fitted values; a classifier's in groups of rows with similar predictions. */
export function plotResiduals(model: Predictor, data: Data, options?: PlotOptions): string {
  const settings = checkOptions(plotOptions, options);
  return drawResiduals(assess(viewOf(model), data), settings);
}

/** `plotResiduals`, for rows that are already read. */
export function drawResiduals(assessment: Assessment, settings: PlotOptions): string {
  return (assessment.parameters.family.levels === 0 ? drawRowResiduals : drawBinnedResiduals)(assessment, settings);
}

/** Where the variance follows the mean, these are Pearson residuals: (y - μ) / √V(μ). */
function drawRowResiduals(assessment: Assessment, settings: PlotOptions): string {
  const { outcome } = assessment.names;
  const { outcomes, weights, predictedAt } = assessment.judged;
  const fitted = tabulate(outcomes.length, predictedAt);
  const { variance = () => 1 } = assessment.parameters.family;
  const isScaled = fitted.some((mean) => variance(mean) !== 1);
  const residuals = fitted.map((mean, row) =>
    outcomes[row] === mean ? 0 : (outcomes[row] - mean) / Math.sqrt(variance(mean) || Number.MIN_VALUE),
  );
  const { drawn, notes } = sampleRows(outcomes.length, assessment.hasFrequencies ? weights : undefined);
  const x = linearAxis(`Fitted ${outcome}`, fitted);
  const y = linearAxis(isScaled ? "Pearson residual" : "Observed − fitted", [0, ...(extent(residuals) as number[])]);
  const [across, up] = [scaleOf(x, 0, GRID), scaleOf(y, 0, GRID)];
  const cellOf = (row: number): number => GRID * Math.floor(across(fitted[row])) + Math.floor(up(residuals[row]));
  const rows = [...drawn];
  const filled = new Set(rows.map(cellOf));
  for (let row = 0; row < residuals.length; row++) {
    if (filled.has(cellOf(row))) continue;
    filled.add(cellOf(row));
    rows.push(row);
  }
  const draw = (place: Place): string =>
    cloud(
      rows.map((row) => place(fitted[row], residuals[row])),
      0,
    ) + line([place(x.low, 0), place(x.high, 0)], GUIDE);
  return drawChart({
    name: `Residuals of ${outcome}`,
    ...settings,
    notes: notes.map((note) => `${note} So are ${rows.length - drawn.length} more, from where those leave gaps.`),
    x,
    panels: [{ y, draw }],
  });
}

/** One row's residual can take only two values, so rows are pooled (Gelman and Hill 2007, section 5.6). */
function drawBinnedResiduals(assessment: Assessment, settings: PlotOptions): string {
  const { subject, observed, classes, notes } = classesOf(assessment);
  const cases = assessment.hasFrequencies && observed.weights ? sum(observed.weights) : observed.outcomes.length;
  const count = Math.min(classes.length > 1 ? 20 : 50, Math.ceil(Math.sqrt(cases)));
  const groups = classes.map((curve) =>
    binsOf(observed, curve, count, assessment.hasFrequencies).map(({ size, predicted, observed, variance }) => ({
      predicted,
      residual: observed === predicted ? 0 : (observed - predicted) / Math.sqrt(variance / size),
    })),
  );
  const all = groups.flat();
  const x = linearAxis("Predicted probability", [0, ...all.map(({ predicted }) => predicted)]);
  const y = linearAxis("Observed − predicted, in standard errors", [-3, 3, ...all.map(({ residual }) => residual)]);
  const draw = (place: Place): string => {
    const level = (height: number) => [place(x.low, height), place(x.high, height)];
    // A group that was called impossible and yet occurs has an infinite residual, and is drawn at the edge.
    const dots = groups.map((bins, series) =>
      markers(
        bins.map(({ predicted, residual }) => place(predicted, Math.max(y.low, Math.min(y.high, residual)))),
        series,
      ),
    );
    return line(level(0), { stroke: MUTED }) + lines([level(-2), level(2)], GUIDE) + dots.join("");
  };
  return drawChart({
    name: `Binned residuals for ${subject}`,
    ...settings,
    legend: classes.length > 1 ? classes.map(({ name, series }) => ({ text: name, series, mark: "marker" })) : [],
    notes: [
      `Each point is a group of rows with similar predictions. If the model is right${assessment.record?.summary.cluster ? " and the rows were independent" : ""}, about 95% lie between the dashed lines, without a pattern.`,
      ...notes,
    ],
    x,
    panels: [{ y, draw }],
  });
}
