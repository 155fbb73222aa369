import { refuseOption } from "../../core/error.js";
import { checkOptions } from "../../core/options.js";
import { present } from "../../core/present.js";
import type { Summary } from "../../results/summary.js";
import { type Comparison, comparisonsOf, type Effect, isContrast } from "../report/effects.js";
import { effectCell } from "../report/intervals.js";
import { type Names, namesFor, summaryFor } from "../report/names.js";
import type { Predictor } from "../report/observations.js";
import { cautions, comparisonTitle, effectLabel, limitsSuffix, measureName } from "../report/rows.js";
import { type Axis, linearAxis, logAxis, scaleOf } from "../svg/axes.js";
import { drawHorizontalAxis, horizontalTicks, segment } from "../svg/chart.js";
import { type Drawn, drawFigure, MARGIN, type Room } from "../svg/figure.js";
import { colourOf, FAINT, GUIDE, INK, line, lines, MUTED, markers } from "../svg/marks.js";
import { element } from "../svg/markup.js";
import { label, shorten, textWidth, widest } from "../svg/text.js";
import { type PlotOptions, plotOptions } from "./options.js";

const [ROW_HEIGHT, INDENT] = [22, 12];
const MOST_ROWS = 300;

/** Limits beyond an odds ratio of about 1000 either way would squeeze the other rows, so they end in an arrow. */
const FARTHEST_LOG_LIMIT = 7;

/** A line of the plot: an effect, or a heading over some. */
interface Row {
  text: string;
  indent: number;
  effect?: Effect;
  isOutcome?: boolean;
}

/** Each slope with its limits, as odds ratios where the link is logit. Its height follows from its rows. */
export function plotForest(model: Predictor, options?: Omit<PlotOptions, "height">): string {
  const { title, width } = plotOptions;
  const settings = checkOptions<Omit<PlotOptions, "height">>({ title, width }, options);
  return drawForest(model, comparisonsOf(model, summaryFor(model)), settings);
}

/** `plotForest`, for effects that are already gathered. */
export function drawForest(model: Predictor, gathered: Comparison[], settings: PlotOptions): string {
  const summary = summaryFor(model);
  const comparisons = gathered.map((comparison) => ({
    ...comparison,
    effects: comparison.effects.filter(isContrast),
  }));
  const names = namesFor(model, summary);
  const all = comparisons.flatMap((comparison) => rowsOf(comparison, names, comparisons.length > 1));
  const rows = all.slice(0, MOST_ROWS);
  const effects = rows.flatMap(({ effect }) => effect ?? []);
  if (effects.length === 0)
    refuseOption("The model has no slopes to plot, the words of text() aside. Add a predictor.");
  const omitted = comparisons.reduce((total, comparison) => total + comparison.omitted, 0);
  const figure = {
    name: comparisonTitle(summary, comparisons.length > 1 ? summary.outcome : comparisons[0].target),
    ...settings,
    notes: present([
      ...cautions(summary, { effects, omitted }),
      rows.length < all.length && `These are the first ${rows.length} of ${all.length} rows.`,
    ]),
  };
  return drawFigure(figure, (room) => sampleRows(rows, effects, summary, room));
}

function rowsOf({ effects, target }: Comparison, names: Names, hasHeading: boolean): Row[] {
  const rows = effects.flatMap((effect, k): Row[] => {
    const { term, level } = effectLabel(effect, names);
    if (!level) return [{ text: term, indent: 0, effect }];
    const heading = effects[k - 1]?.term === effect.term ? [] : [{ text: term, indent: 0 }];
    return [...heading, { text: level, indent: INDENT, effect }];
  });
  return hasHeading ? [{ text: target, indent: 0, isOutcome: true }, ...rows] : rows;
}

function axisOf(effects: Effect[], summary: Summary): Axis {
  const estimated = effects.filter(({ state }) => state === "estimated").map(({ numbers }) => numbers.estimate);
  const limits = effects.flatMap(({ numbers: { lower = 0, upper = 0 } }) => [lower, upper]);
  if (!summary.ratio) return linearAxis(measureName(summary), [0, ...estimated, ...limits], 0.06);
  const bounded = limits.map((limit) => Math.max(-FARTHEST_LOG_LIMIT, Math.min(FARTHEST_LOG_LIMIT, limit)));
  return logAxis(`${measureName(summary)} (log scale)`, [0, ...estimated, ...bounded], 0.06);
}

function sampleRows(rows: Row[], effects: Effect[], summary: Summary, { width, top }: Room): Drawn {
  const axis = axisOf(effects, summary);
  const heading = measureName(summary) + limitsSuffix(summary, effects);
  const cells = rows.map(({ effect }) => (effect ? effectCell(effect, !!summary.ratio) : ""));
  const namesWidth = Math.min(
    0.34 * width,
    Math.max(...rows.map(({ text, indent, isOutcome }) => (isOutcome ? 0 : indent + textWidth(text)))),
  );
  const cellsWidth = Math.min(0.34 * width, Math.max(widest(cells), textWidth(heading)));
  const [left, right] = [MARGIN + namesWidth + 16, width - MARGIN - cellsWidth - 12];
  const [start, bottom] = [top + ROW_HEIGHT, top + ROW_HEIGHT * (rows.length + 1) + 4.5];
  const scale = scaleOf(axis, left, right);
  const upright = (value: number) => segment(scale(value), start, scale(value), bottom);
  const drawn = rows.map(({ text, indent, effect, isOutcome }, k) => {
    const y = start + (k + 0.5) * ROW_HEIGHT;
    if (isOutcome) {
      const band = { x: MARGIN - 4, y: y - 10, width: width - 2 * MARGIN + 8, height: 20, fill: "#f0f0f0" };
      const shown = shorten(text, (width - 2 * MARGIN) / 1.1);
      return element("rect", band) + label(shown, MARGIN, y, { "font-weight": "bold" });
    }
    const fill = effect?.state === "estimated" ? undefined : MUTED;
    return [
      label(shorten(text, namesWidth - indent), MARGIN + indent, y),
      effect ? drawInterval(effect, axis, scale, y) : "",
      effect ? label(cells[k], width - MARGIN, y, { "text-anchor": "end", fill }) : "",
    ].join("");
  });
  const foot = drawHorizontalAxis(axis, left, right, bottom, width);
  const frame = [
    label(heading, width - MARGIN, top + 8, { "text-anchor": "end", "font-weight": "bold" }),
    lines(
      horizontalTicks(axis, right - left).ticks.map(({ value }) => upright(value)),
      { stroke: FAINT },
    ),
    line(upright(0), GUIDE),
  ];
  return { markup: [...frame, ...drawn, foot.markup].join(""), bottom: foot.bottom };
}

function drawInterval({ state, numbers }: Effect, { low, high }: Axis, scale: (value: number) => number, y: number) {
  if (state === "reference" || state === "zero") {
    return markers([[scale(0), y]], 0, 3.5, { fill: "#ffffff", stroke: INK, "stroke-width": 1 });
  }
  const reach = state === "diverging" ? Infinity : 0;
  const { estimate, lower = estimate - reach, upper = estimate + reach } = numbers;
  const dot = state === "estimated" ? markers([[scale(estimate), y]], 0, 4.5) : "";
  if ((numbers.lower ?? numbers.upper) === undefined) return dot;
  const [from, to] = [lower, upper].map((limit) => scale(Math.max(low, Math.min(high, limit))));
  const arrow = (x: number, back: number) => [segment(x, y, x + back, y - 4), segment(x, y, x + back, y + 4)];
  const parts = [
    segment(from, y, to, y),
    ...(lower < low ? arrow(from, 6) : []),
    ...(upper > high ? arrow(to, -6) : []),
  ];
  return lines(parts, { stroke: colourOf(0), "stroke-width": 1.8 }) + dot;
}
