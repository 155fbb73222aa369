// The two plots along a penalty: the coefficients, and the cross-validated error.

import { minIndex } from "d3-array";
import * as v from "valibot";
import { log } from "../../core/elementary.js";
import { refuseOption } from "../../core/error.js";
import { checkOptions, type Declarations } from "../../core/options.js";
import { isObject, positive } from "../../core/schema.js";
import { sum } from "../../core/vectors.js";
import { useOption } from "../../core/wording.js";
import { columnNamer } from "../../design/names.js";
import { hasPredictorByLevel } from "../../families/family.js";
import type { Candidate, PenaltySearch } from "../../results/summary.js";
import { type Data, type Observations, observe } from "../inputs/observations.js";
import type { Predictor } from "../inputs/predictor.js";
import { penaltyViewOf } from "../inputs/view.js";
import { linearAxis, logAxis } from "../svg/axes.js";
import { drawChart, type Place } from "../svg/chart.js";
import { colourOf, GUIDE, line, lines, markers } from "../svg/marks.js";
import { MEASURES } from "../tables/evaluation.js";
import { outcomeName, termName } from "../tables/names.js";
import { setting } from "../tables/numbers.js";
import { curvesPanel } from "./curves.js";
import { type PlotOptions, plotOptions } from "./options.js";

/** The options of `plotPath`. */
export interface PathOptions extends PlotOptions {
  /** A penalty to mark with a line. */
  chosen?: number | undefined;
  /** With these, each coefficient is drawn for one standard deviation of its column. */
  data?: Data | undefined;
}

const pathOptions: Declarations<PathOptions> = {
  ...plotOptions,
  chosen: {
    schema: positive,
    takes: "a number above 0",
  },
  data: {
    schema: v.custom<Data>(isObject),
    takes: "the data that were fitted",
  },
};

/** What `fitPath` gives. */
export interface PathModels {
  penalties: readonly number[];
  models: readonly Predictor[];
}

/** Each coefficient against the penalty, from the result of `fitPath`. */
export function plotPath(path: PathModels, options?: PathOptions): string {
  const { chosen, data, ...settings } = checkOptions(pathOptions, options);
  if (!path?.models?.length) refuseOption("There is no path to plot.", "give the result of fitPath");
  const { penalties, models } = path;
  const summary = penaltyViewOf(models[0]).summary();
  const { parameters } = models[0];
  const { family, levels, columns, coefficients } = parameters;
  const nameOf = columnNamer(parameters.design);
  const positions = penalties.map(log);
  const units = data && deviationsOf(observe(models[0], data), columns);
  const { panel, legend, notes } = curvesPanel({
    noun: units ? "Coefficient per standard deviation" : "Coefficient",
    count: coefficients.length,
    focus: chosen && minIndex(positions, (position) => Math.abs(position - log(chosen))),
    positions,
    valueAt: (curve, step) => models[step].parameters.coefficients[curve] * (units?.[curve % columns] ?? 1),
    nameOf: (curve) =>
      (hasPredictorByLevel(family) ? `${outcomeName(summary, levels[Math.floor(curve / columns)])}: ` : "") +
      termName(summary, nameOf(curve % columns)),
  });
  const marks = chosen === undefined ? [] : [log(chosen)];
  const draw = (place: Place): string =>
    panel.draw(place) +
    lines(
      marks.map((x) => [place(x, panel.y.low), place(x, panel.y.high)]),
      GUIDE,
    );
  const penalty = summary.penalty?.l1 === penalties[0] ? "l1" : "l2";
  return drawChart({
    name: `Penalty path for ${summary.outcome}`,
    ...settings,
    legend,
    notes: [...marks.map(() => `The vertical line is at ${penalty} = ${setting(chosen)}.`), ...notes],
    x: logAxis(`Penalty ${penalty} (log scale)`, [...positions, ...marks], 0.02),
    panels: [{ y: panel.y, draw }],
  });
}

/** Each column's weighted standard deviation. A sparse row's absent values are 0, so their part is added at the end. */
function deviationsOf({ rows, weights, encoder }: Observations, columns: number): Float64Array {
  const { read, values, indices } = encoder();
  const total = weights ? sum(weights) : rows;
  const meanOf = (term: (value: number, column: number) => number): Float64Array => {
    const means = new Float64Array(columns);
    for (let row = 0; row < rows; row++) {
      for (let k = read(row) - 1; k >= 0; k--) {
        const column = indices?.[k] ?? k;
        means[column] += ((weights?.[row] ?? 1) * term(values[k] || 0, column)) / total;
      }
    }
    return means;
  };
  const [means, stored] = [meanOf((value) => value), meanOf(() => 1)];
  const squares = meanOf((value, column) => (value - means[column]) * (value - means[column]));
  // Rounding leaves a full column's share a little off 1, which a large mean would magnify.
  const absent = stored.map((share) => (share > 1 - 1e-9 ? 0 : 1 - share));
  return squares.map((square, column) => Math.sqrt(square + absent[column] * means[column] * means[column]));
}

/** The error against the penalty, from `crossValidate` or from a model whose penalty was `"auto"`. */
export function plotCrossValidation(
  source: Omit<PenaltySearch, "warnings"> | Predictor,
  options?: PlotOptions,
): string {
  const settings = checkOptions(plotOptions, options);
  const result = source && "candidates" in source ? source : penaltyViewOf(source).summary().crossValidation;
  if (!result)
    refuseOption("No penalty was cross-validated.", useOption("l2", "auto", "in the fit"), useOption("l1", "auto"));
  const { metric, folds, candidates, best, oneStandardError } = result;
  const penalty = candidates.some(({ l1 }) => l1 !== best.l1) || !best.l2 ? "l1" : "l2";
  if (!best[penalty]) refuseOption("The cross-validation had no penalty to plot.", useOption("l2", "auto"));
  const positionOf = (candidate: Candidate): number => log(candidate[penalty]);
  const shown = candidates.filter(({ mean }) => Number.isFinite(mean));
  const errorBarOf = ({ mean, se }: Candidate): number[] => (Number.isFinite(se) ? [mean - se, mean + se] : [mean]);
  const y = linearAxis(`${MEASURES[metric]} on held-out rows`, shown.flatMap(errorBarOf));
  const draw = (place: Place): string => {
    const pointOf = (candidate: Candidate) => place(positionOf(candidate), candidate.mean);
    const bars = shown.map((candidate) => errorBarOf(candidate).map((limit) => place(positionOf(candidate), limit)));
    return [
      lines(bars, { stroke: colourOf(0), "stroke-opacity": "0.5" }),
      line(shown.map(pointOf), { stroke: colourOf(0), "stroke-width": 1.5 }),
      markers(shown.map(pointOf), 0, 3),
      markers([pointOf(oneStandardError)], 2, 7),
      markers([pointOf(best)], 1, 5.5),
    ].join("");
  };
  const keyOf = (name: string, candidate: Candidate, series: number) =>
    ({ text: `${name}: ${setting(candidate[penalty])}`, series, mark: "marker" }) as const;
  return drawChart({
    name: "Cross-validation of the penalty",
    ...settings,
    legend: [keyOf("Best", best, 1), keyOf("Within one standard error", oneStandardError, 2)],
    notes: [`${folds === 1 ? "One holdout" : `The mean of ${folds} folds`}, with one standard error either way.`],
    x: logAxis(`Penalty ${penalty} (log scale)`, shown.map(positionOf)),
    panels: [{ y, draw }],
  });
}
