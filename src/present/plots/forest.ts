import { refuseOption } from "../../core/error.js";
import { checkOptions } from "../../core/options.js";
import { present } from "../../core/present.js";
import { type Effect, type EffectSet, groupOf } from "../../results/effects.js";
import type { Summary } from "../../results/summary.js";
import type { Predictor } from "../inputs/predictor.js";
import { effectsIn, viewOf } from "../inputs/view.js";
import { type Axis, linearAxis, logAxis, scaleOf } from "../svg/axes.js";
import { drawHorizontalAxis, horizontalTicks, segment } from "../svg/chart.js";
import { type Drawn, drawFigure, MARGIN, type Room } from "../svg/figure.js";
import { colourOf, FAINT, GUIDE, INK, line, lines, MUTED, markers } from "../svg/marks.js";
import { element } from "../svg/markup.js";
import { label, shorten, textWidth, widest } from "../svg/text.js";
import { methodNotes, rowNotes, together } from "../tables/effects/cautions.js";
import { effectCell } from "../tables/effects/intervals.js";
import {
  effectLabel,
  effectsTitle,
  hasInterval,
  intervalSuffix,
  measureName,
  targetOf,
} from "../tables/effects/labels.js";
import { type PlotOptions, plotOptions } from "./options.js";

const ROW_HEIGHT = 22;
const INDENT = 12;
const MOST_ROWS = 300;

/** Intervals that reach beyond a ratio of about 1000 either way would squeeze the other rows, so they end in an arrow. */
const FARTHEST_LOG_LIMIT = 7;

/** A line of the plot: an effect, or a heading over some. */
interface Row {
  text: string;
  indent: number;
  effect?: Effect;
  isOutcome?: boolean;
}

/** Each effect with its confidence interval, as a ratio where the model has one. Its height follows from its rows. */
export function plotForest(model: Predictor, options?: Omit<PlotOptions, "height">): string {
  const { title, width } = plotOptions;
  const settings = checkOptions<Omit<PlotOptions, "height">>({ title, width }, options);
  const view = viewOf(model);
  const sets = effectsIn(view).sets.filter(({ isSpread }) => !isSpread);
  return drawForest(view.summary(), sets, settings);
}

/** `plotForest`, for effects that are already gathered. */
export function drawForest(summary: Summary, sets: EffectSet[], settings: PlotOptions): string {
  const all = sets.flatMap((set) => rowsOf(summary, set, sets.length > 1));
  const rows = all.slice(0, MOST_ROWS);
  const effects = rows.flatMap(({ effect }) => effect ?? []);
  if (effects.length === 0) {
    refuseOption("The model has no effect that one number can give.", "add a predictor", "plot its predictions");
  }
  const figure = {
    name: effectsTitle(summary, sets.length > 1 ? {} : sets[0]),
    ...settings,
    notes: present([
      ...methodNotes(summary),
      ...rowNotes(summary, { ...together(sets), effects }),
      rows.length < all.length && `These are the first ${rows.length} of ${all.length} rows.`,
    ]),
  };
  return drawFigure(figure, (room) => drawRows(rows, effects, summary, room));
}

function rowsOf(summary: Summary, set: EffectSet, hasHeading: boolean): Row[] {
  const groups = set.effects.map(groupOf);
  const rows = set.effects.flatMap((effect, k): Row[] => {
    const { term, level } = effectLabel(summary, effect);
    if (!level) return [{ text: term, indent: 0, effect }];
    const heading = groups[k - 1] === groups[k] ? [] : [{ text: term, indent: 0 }];
    return [...heading, { text: level, indent: INDENT, effect }];
  });
  return hasHeading ? [{ text: targetOf(summary, set), indent: 0, isOutcome: true }, ...rows] : rows;
}

function axisOf(effects: Effect[], summary: Summary): Axis {
  const estimated = effects.filter(({ state }) => state === "estimated").map(({ numbers }) => numbers.estimate);
  const limits = effects.flatMap(({ numbers: { lower = 0, upper = 0 } }) => [lower, upper]);
  if (!summary.ratio) return linearAxis(measureName(summary), [0, ...estimated, ...limits], 0.06);
  const bounded = limits.map((limit) => Math.max(-FARTHEST_LOG_LIMIT, Math.min(FARTHEST_LOG_LIMIT, limit)));
  return logAxis(`${measureName(summary)} (log scale)`, [0, ...estimated, ...bounded], 0.06);
}

function drawRows(rows: Row[], effects: Effect[], summary: Summary, { width, top }: Room): Drawn {
  const axis = axisOf(effects, summary);
  const heading = measureName(summary) + intervalSuffix(summary, effects);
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
  if (state === "reference" || state === "removed") {
    return markers([[scale(0), y]], 0, 3.5, { fill: "#ffffff", stroke: INK, "stroke-width": 1 });
  }
  const reach = state === "diverging" ? Infinity : 0;
  const { estimate, lower = estimate - reach, upper = estimate + reach } = numbers;
  const dot = state === "estimated" ? markers([[scale(estimate), y]], 0, 4.5) : "";
  if (!hasInterval({ numbers })) return dot;
  const [from, to] = [lower, upper].map((limit) => scale(Math.max(low, Math.min(high, limit))));
  const arrow = (x: number, back: number) => [segment(x, y, x + back, y - 4), segment(x, y, x + back, y + 4)];
  const parts = [
    segment(from, y, to, y),
    ...(lower < low ? arrow(from, 6) : []),
    ...(upper > high ? arrow(to, -6) : []),
  ];
  return lines(parts, { stroke: colourOf(0), "stroke-width": 1.8 }) + dot;
}
