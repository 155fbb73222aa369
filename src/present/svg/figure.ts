// What surrounds every plot: the title, the legend, the notes and the SVG element.
import { INK, line, MUTED, markers, strokeOf } from "./marks.js";
import { element, escapeMarkup } from "./markup.js";
import { FONT_SIZE, LINE_HEIGHT, label, shortenAll, textWidth, wrap } from "./text.js";

/** The space around a figure's contents, in pixels. */
export const MARGIN = 14;

const TITLE_SIZE = 15;

/** One entry of a legend. */
export interface Key {
  text: string;
  series: number;
  mark: "line" | "marker";
}

/** The parts of a figure that are words. */
export interface Figure {
  /** What the picture is, for a reader who cannot see it. */
  name: string;
  /** Default: the name. An empty one takes no room. */
  title?: string | undefined;
  width?: number | undefined;
  legend?: Key[];
  notes?: string[];
}

/** Some markup, and the height at which it ends. */
export interface Drawn {
  markup: string;
  bottom: number;
}

/** The room for a figure's body. `notesHeight` will be added below it. */
export interface Room {
  width: number;
  top: number;
  notesHeight: number;
}

function drawTitle(title: string, width: number): Drawn {
  // Bold letters are about an eighth wider.
  const rows = wrap(title, ((width - 2 * MARGIN) * FONT_SIZE) / TITLE_SIZE / 1.13);
  const style = { "font-size": TITLE_SIZE, "font-weight": "bold" };
  const markup = rows.map((text, row) => label(text, MARGIN, MARGIN + 8 + 20 * row, style)).join("");
  return { markup, bottom: MARGIN + (rows.length && 20 * rows.length + 6) };
}

function drawLegend(keys: readonly Key[], width: number, top: number): Drawn {
  let [x, y, markup] = [MARGIN, top + 8, ""];
  const indent = keys.some(({ mark }) => mark === "line") ? 30 : 15;
  const texts = shortenAll(
    keys.map(({ text }) => text),
    width - 2 * MARGIN - indent,
  );
  for (const [k, { series, mark }] of keys.entries()) {
    const shown = texts[k];
    if (x > MARGIN && x + indent + textWidth(shown) > width - MARGIN) [x, y] = [MARGIN, y + LINE_HEIGHT];
    const sample = (offset: number): [number, number] => [x + offset, y];
    markup += mark === "line" ? line([0, 24].map(sample), strokeOf(series)) : markers([sample(5)], series);
    markup += label(shown, x + indent, y);
    x += indent + textWidth(shown) + 16;
  }
  return { markup, bottom: keys.length > 0 ? y + 17 : top };
}

/** A whole SVG file. It has no ids, styles or scripts, so any number of them can stand in one page. */
export function drawFigure(figure: Figure, drawBody: (room: Room) => Drawn): string {
  const { name, title = name, width = 640, legend = [], notes = [] } = figure;
  const heading = drawTitle(title, width);
  const keys = drawLegend(legend, width, heading.bottom);
  const remarks = wrap(notes.join(" "), width - 2 * MARGIN);
  const notesHeight = remarks.length && remarks.length * LINE_HEIGHT + 6;
  const body = drawBody({ width, top: keys.bottom, notesHeight });
  const height = Math.ceil(body.bottom + notesHeight + MARGIN);
  const root = {
    xmlns: "http://www.w3.org/2000/svg",
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "font-family": "Helvetica, Arial, sans-serif",
    "font-size": FONT_SIZE,
    fill: INK,
  };
  return element(
    "svg",
    root,
    element("title", {}, escapeMarkup(title || name)),
    element("rect", { width, height, fill: "#ffffff" }),
    heading.markup,
    keys.markup,
    body.markup,
    ...remarks.map((text, row) => label(text, MARGIN, body.bottom + 16 + row * LINE_HEIGHT, { fill: MUTED })),
  );
}
