import { checkOptions } from "../../core/options.js";
import { present } from "../../core/present.js";
import type { Effect, EffectSet } from "../../results/effects.js";
import { locationSets } from "../../results/effects.js";
import type { Summary } from "../../results/summary.js";
import type { Predictor } from "../inputs/predictor.js";
import { effectsIn, refuseWithoutEffects, viewOf } from "../inputs/view.js";
import { type Axis, linearAxis, logAxis, scaleOf } from "../svg/axes.js";
import { drawHorizontalAxis, horizontalTicks, segment } from "../svg/chart.js";
import { type Drawn, drawFigure, MARGIN, type Room } from "../svg/figure.js";
import { colourOf, FAINT, GUIDE, lines, MUTED, markers, REFERENCE } from "../svg/marks.js";
import { element } from "../svg/markup.js";
import { label, MOST_NAME_LINES, NAME_LINE_HEIGHT, shortenAll, textWidth, widest, wrapAll } from "../svg/text.js";
import { methodNotes, rowNotes, together } from "../tables/effects/cautions.js";
import { effectCell, sharedDecimals, spokenNumbers } from "../tables/effects/intervals.js";
import { effectsTitle, hasInterval, intervalSuffix, measureName, targetOf } from "../tables/effects/labels.js";
import { outlineOf } from "../tables/effects/outline.js";
import { type PlotOptions, plotOptions } from "./options.js";

const ROW_HEIGHT = 22;
const INDENT = 12;
const MOST_ROWS = 300;

/** In a narrower plot, each interval has a line to itself beneath its name and its numbers. */
const LEAST_WIDTH_SIDE_BY_SIDE = 520;
const INTERVAL_LINE_HEIGHT = 14;

/** Intervals that reach beyond a ratio of about 1000 either way would squeeze the other rows, so they end in an arrow. */
const FARTHEST_LOG_LIMIT = 7;

/** A line of the plot: an effect, or a heading over some. */
interface Row {
  text: string;
  indent: number;
  effect?: Effect;
  /** The effect as numbers. */
  cell?: string;
  isOutcome?: boolean;
}

/** Each effect with its confidence interval, as a ratio where the model has one. Its height follows from its rows. */
export function plotForest(model: Predictor, options?: Omit<PlotOptions, "height">): string {
  const { title, width } = plotOptions;
  const settings = checkOptions<Omit<PlotOptions, "height">>({ title, width }, options);
  const view = viewOf(model);
  const sets = locationSets(effectsIn(view));
  return drawForest(view.summary(), sets, settings);
}

/** `plotForest`, for effects that are already gathered. */
export function drawForest(summary: Summary, sets: EffectSet[], settings: PlotOptions): string {
  const all = sets.flatMap((set) => rowsOf(summary, set, sets.length > 1));
  const rows = all.slice(0, MOST_ROWS);
  const effects = rows.flatMap(({ effect }) => effect ?? []);
  if (effects.length === 0) refuseWithoutEffects();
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
  const isRatio = !!summary.ratio;
  const rows = outlineOf(summary, set.effects).flatMap(({ name, rows: below, effects }): Row[] => {
    const decimals = sharedDecimals(effects, set.effects, isRatio);
    const rowOf = (text: string, indent: number, effect: Effect): Row => ({
      text,
      indent,
      effect: { ...effect, numbers: spokenNumbers(effect) },
      cell: effectCell(effect, isRatio, decimals),
    });
    if (below.length === 0) return [rowOf(name, 0, effects[0])];
    return [{ text: name, indent: 0 }, ...below.map((row) => rowOf(row.name, INDENT, row.effect))];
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

/** Each row's name in some lines of a width; or, if that takes too many, cut to one that differs from the others. */
function namesOf(rows: Row[], widthOf: (row: Row) => number): string[][] {
  const cut = shortenAll(
    rows.map(({ text }) => text),
    Math.min(...rows.map(widthOf)),
  );
  return rows.map((row, k) => wrapAll([row.text], widthOf(row), MOST_NAME_LINES)?.[0] ?? [cut[k]]);
}

function drawRows(rows: Row[], effects: Effect[], summary: Summary, { width, top }: Room): Drawn {
  const axis = axisOf(effects, summary);
  const heading = measureName(summary) + intervalSuffix(summary, effects);
  const isStacked = width < LEAST_WIDTH_SIDE_BY_SIDE;
  const inner = width - 2 * MARGIN;
  const cellsWidth = Math.min(
    (isStacked ? 0.6 : 0.34) * width,
    widest([heading, ...rows.map(({ cell = "" }) => cell)]),
  );
  const wanted = Math.max(...rows.map(({ text, indent, isOutcome }) => (isOutcome ? 0 : indent + textWidth(text) + 1)));
  const namesWidth = isStacked ? inner - cellsWidth - 8 : Math.min(0.34 * width, wanted);
  const [left, right] = isStacked
    ? [MARGIN + INDENT, width - MARGIN - INDENT]
    : [MARGIN + namesWidth + 16, width - MARGIN - cellsWidth - 12];
  const scale = scaleOf(axis, left, right);
  const names = namesOf(rows, ({ effect, indent, isOutcome }) => {
    if (isOutcome) return inner / 1.1;
    return effect || !isStacked ? namesWidth - indent : inner;
  });
  const start = top + ROW_HEIGHT;
  let bottom = start;
  const intervalLines: number[] = [];
  const drawn = rows.map(({ indent, effect, cell = "", isOutcome }, k) => {
    const y = bottom + ROW_HEIGHT / 2;
    const moreHeight = (names[k].length - 1) * NAME_LINE_HEIGHT;
    const style = isOutcome ? { "font-weight": "bold" } : {};
    const name = names[k].map((text, row) => label(text, MARGIN + indent, y + row * NAME_LINE_HEIGHT, style)).join("");
    bottom += ROW_HEIGHT + moreHeight + (isStacked && effect ? INTERVAL_LINE_HEIGHT : 0);
    const band = { x: MARGIN - 4, y: y - 10, width: inner + 8, height: 20 + moreHeight, fill: "#f0f0f0" };
    if (!effect) return (isOutcome ? element("rect", band) : "") + name;
    const height = isStacked ? bottom - INTERVAL_LINE_HEIGHT / 2 - 2 : y;
    intervalLines.push(height);
    const fill = effect.state === "estimated" ? undefined : MUTED;
    return (
      name + drawInterval(effect, axis, scale, height) + label(cell, width - MARGIN, y, { "text-anchor": "end", fill })
    );
  });
  bottom += 4.5;
  // Vertical lines would run through the names of stacked rows, so there they cross only the intervals.
  const spans = isStacked ? intervalLines.map((y) => [y - 7, y + 7]) : [[start, bottom]];
  const vertical = (value: number) => spans.map(([from, to]) => segment(scale(value), from, scale(value), to));
  const grid = [
    ...horizontalTicks(axis, right - left).ticks.flatMap(({ value }) => vertical(value)),
    ...(isStacked ? intervalLines.map((y) => segment(left, y, right, y)) : []),
  ];
  const foot = drawHorizontalAxis(axis, left, right, bottom, width);
  const frame = [
    label(heading, width - MARGIN, top + 8, { "text-anchor": "end", "font-weight": "bold" }),
    lines(grid, { stroke: FAINT }),
    lines(vertical(0), isStacked ? { stroke: MUTED } : GUIDE),
  ];
  return { markup: [...frame, ...drawn, foot.markup].join(""), bottom: foot.bottom };
}

function drawInterval({ state, numbers }: Effect, { low, high }: Axis, scale: (value: number) => number, y: number) {
  if (state === "reference" || state === "removed") {
    return markers([[scale(0), y]], 0, 3.5, REFERENCE);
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
