// Panels with axes, one above the other.
import { sum } from "../../core/vectors.js";
import { type Axis, scaleOf, type Tick } from "./axes.js";
import { type Drawn, drawFigure, type Figure, MARGIN } from "./figure.js";
import { FAINT, lines, MUTED, type Point } from "./marks.js";
import { element, pixels } from "./markup.js";
import { label, MOST_NAME_LINES, NAME_LINE_HEIGHT, shorten, shortenAll, textWidth, widest, wrapAll } from "./text.js";

const [PANEL_GAP, LEAST_PANEL_HEIGHT, WIDEST_NAME] = [14, 110, 130];

/** Where a pair of values lies in a panel. */
export type Place = (x: number, y: number) => Point;

/** One area with a vertical axis. What it draws is cut off at its edges. */
export interface Panel {
  y: Axis;
  /** Its height, relative to the other panels'. Default: 1. */
  share?: number;
  draw(place: Place): string;
}

/** A figure whose panels share a horizontal axis. */
export interface Chart extends Figure {
  /** The figure grows beyond this only if its words leave the panels no room. */
  height?: number | undefined;
  x: Axis;
  panels: Panel[];
}

/** A straight line between two points. */
export function segment(x0: number, y0: number, x1: number, y1: number): Point[] {
  return [
    [x0, y0],
    [x1, y1],
  ];
}

/** Some ticks with their names cut to a width, and still distinct. */
function shortened(ticks: Tick[]): Tick[] {
  const texts = shortenAll(
    ticks.map(({ text }) => text),
    WIDEST_NAME,
  );
  return ticks.map(({ value }, k) => ({ value, text: texts[k] }));
}

/** The ticks that a horizontal axis has room for. Long names are `wrapped` into lines, or else slanted. */
export function horizontalTicks(
  axis: Axis,
  width: number,
): { ticks: Tick[]; isSlanted: boolean; wrapped?: string[][] } {
  const needs = (ticks: Tick[]): number => ticks.length * (widest(ticks.map(({ text }) => text)) + 10);
  if (axis.isNamed) {
    const ticks = axis.ticks(Math.floor(width / 22));
    const names = ticks.map(({ text }) => text);
    const wrapped = wrapAll(names, width / ticks.length - 6, MOST_NAME_LINES);
    return wrapped ? { ticks, isSlanted: false, wrapped } : { ticks: shortened(ticks), isSlanted: true };
  }
  let count = Math.max(3, Math.round(width / 80));
  while (count > 1 && needs(axis.ticks(count)) > width) count--;
  // A logarithmic axis has no fewer ticks to offer, so those that would touch the one before are skipped.
  const scale = scaleOf(axis, 0, width);
  let end = -Infinity;
  const ticks = axis.ticks(count).filter(({ value, text }) => {
    if (scale(value) - textWidth(text) / 2 < end) return false;
    end = scale(value) + textWidth(text) / 2 + 4;
    return true;
  });
  return { ticks, isSlanted: false };
}

/** The ticks and the label of an axis that runs from `left` to `right` at height `top`. */
export function drawHorizontalAxis(axis: Axis, left: number, right: number, top: number, figureWidth: number): Drawn {
  const { ticks, isSlanted, wrapped = ticks.map(({ text }) => [text]) } = horizontalTicks(axis, right - left);
  const scale = scaleOf(axis, left, right);
  const names = ticks.flatMap(({ value }, k) => {
    const [x, y] = [scale(value), top + 14];
    const slant = { "text-anchor": "end", transform: `rotate(-50 ${pixels(x)} ${pixels(y)})` };
    const style = isSlanted ? slant : { "text-anchor": "middle" };
    return wrapped[k].map((text, row) => label(text, x, y + row * NAME_LINE_HEIGHT, style));
  });
  const marks = ticks.map(({ value }) => segment(scale(value), top, scale(value), top + 4));
  const moreLines = Math.max(1, ...wrapped.map(({ length }) => length)) - 1;
  const y = top + 34 + (isSlanted ? 0.77 * widest(ticks.map(({ text }) => text)) : moreLines * NAME_LINE_HEIGHT);
  const middle = (left + right) / 2;
  const room = 2 * (Math.min(middle, figureWidth - middle) - MARGIN);
  const title = label(shorten(axis.label, room), middle, y, { "text-anchor": "middle" });
  return {
    markup: lines([segment(left, top, right, top), ...marks], { stroke: MUTED }) + names.join("") + title,
    bottom: y + 6,
  };
}

function verticalTicks(axis: Axis, height: number): Tick[] {
  return shortened(axis.ticks(Math.max(3, Math.floor(height / (axis.isNamed ? 16 : 48)))));
}

function drawPanel({ y, draw }: Panel, x: Axis, [left, top]: Point, [width, height]: Point): string {
  const ticks = verticalTicks(y, height);
  const [across, down] = [scaleOf(x, 0, width), scaleOf(y, height, 0)];
  const grid = [
    ...(y.isNamed ? [] : ticks).map(({ value }) => segment(0, down(value), width, down(value))),
    ...(x.isNamed ? [] : horizontalTicks(x, width).ticks).map(({ value }) =>
      segment(across(value), 0, across(value), height),
    ),
  ];
  const marks = ticks.map(({ value }) => segment(left - 4, top + down(value), left, top + down(value)));
  const [titleX, titleY] = [MARGIN + 5, top + height / 2];
  return [
    // An inner svg element clips, and needs no id to do so.
    element(
      "svg",
      { x: left, y: top, width, height, "aria-hidden": "true" },
      lines(grid, { stroke: FAINT }),
      draw((a, b) => [across(a), down(b)]),
    ),
    element("rect", { x: left, y: top, width, height, fill: "none", stroke: MUTED }),
    lines(marks, { stroke: MUTED }),
    ...ticks.map(({ value, text }) => label(text, left - 7, top + down(value), { "text-anchor": "end" })),
    label(shorten(y.label, height + PANEL_GAP), titleX, titleY, {
      "text-anchor": "middle",
      transform: `rotate(-90 ${titleX} ${pixels(titleY)})`,
    }),
  ].join("");
}

/** A chart as an SVG file. */
export function drawChart(chart: Chart): string {
  const { x, panels, height = 440 } = chart;
  return drawFigure(chart, ({ width, top, notesHeight }) => {
    const right = width - MARGIN - 8;
    const shares = panels.map(({ share = 1 }) => share);
    const heightsAbove = (axisHeight: number): number[] => {
      const room = height - top - axisHeight - notesHeight - MARGIN - PANEL_GAP * (panels.length - 1);
      return shares.map((share) => Math.floor(Math.max(LEAST_PANEL_HEIGHT, (room * share) / sum(shares))));
    };
    // Slanted names get room of their own, and reach to the left of their ticks.
    const heights = heightsAbove(41);
    const names = panels.flatMap(({ y }, k) => verticalTicks(y, heights[k]).map(({ text }) => text));
    const { ticks, isSlanted } = horizontalTicks(x, right - 80);
    const overhang = isSlanted ? 0.65 * widest([ticks[0].text]) - (right - 80) / ticks.length / 2 : 0;
    // Half a pixel makes the frame's lines sharp.
    const left = Math.ceil(MARGIN + Math.max(widest(names) + 26, overhang)) + 0.5;
    let bottom = top + 0.5 - PANEL_GAP;
    const drawn = panels.map((panel, k) => {
      bottom += PANEL_GAP + heights[k];
      return drawPanel(panel, x, [left, bottom - heights[k]], [right + 0.5 - left, heights[k]]);
    });
    const axis = drawHorizontalAxis(x, left, right + 0.5, bottom, width);
    return { markup: drawn.join("") + axis.markup, bottom: axis.bottom };
  });
}
