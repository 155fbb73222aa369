// Lines, markers and their colours. Series differ in shape or dash too, so that colour is never the only cue.
import { type Attributes, element, pixels } from "./markup.js";

/** A place in a picture, in pixels from its top left. */
export type Point = [x: number, y: number];

/** The greys of text, of guides and notes, and of grid lines. */
export const INK = "#222222";
export const MUTED = "#666666";
export const FAINT = "#e6e6e6";

/** Okabe and Ito's colours for colour-blind readers, without the yellow, and then three of Paul Tol's. */
const COLOURS = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #000000 #882255 #999933 #332288".split(" ");
const DASHES = [undefined, "7 3", "2 2.5", "9 3 2 3"];

const CLOUD_LAYERS = 6;

/** More series than this cannot be told apart. */
export const MOST_SERIES = COLOURS.length;

/** The corners of a triangle, a square, a diamond, and triangles that point down, right and left. */
const POLYGONS = [
  [0, -1.3, 1.2, 0.9, -1.2, 0.9],
  [-0.9, -0.9, 0.9, -0.9, 0.9, 0.9, -0.9, 0.9],
  [0, -1.3, 1.3, 0, 0, 1.3, -1.3, 0],
  [0, 1.3, 1.2, -0.9, -1.2, -0.9],
  [1.3, 0, -0.9, 1.2, -0.9, -1.2],
  [-1.3, 0, 0.9, 1.2, 0.9, -1.2],
];

/** The colour of a series. */
export function colourOf(series: number): string {
  return COLOURS[series % COLOURS.length];
}

/** How a series' line is drawn. */
export function strokeOf(series: number): Attributes {
  return { stroke: colourOf(series), "stroke-width": 2, "stroke-dasharray": DASHES[series % DASHES.length] };
}

/** How a line of reference is drawn. */
export const GUIDE: Attributes = { stroke: MUTED, "stroke-dasharray": "4 4" };

/** How the marker of a reference value is drawn. */
export const REFERENCE: Attributes = { fill: "#ffffff", stroke: INK, "stroke-width": 1 };

/** Leaves out the points that lie within a quarter pixel of the line without them (Douglas and Peucker 1973). */
function simplify(points: readonly Point[]): Point[] {
  const isKept = new Uint8Array(points.length);
  const spans = [[0, points.length - 1]];
  for (const [first, last] of spans) {
    isKept[first] = isKept[last] = 1;
    let [farthest, most] = [-1, 1 / 16];
    for (let k = first + 1; k < last; k++) {
      const distance = squaredDistance(points[k], points[first], points[last]);
      // Of two points that are equally far, rounding must not choose.
      if (distance > most * (1 + 1e-6)) [farthest, most] = [k, distance];
    }
    if (farthest >= 0) spans.push([first, farthest], [farthest, last]);
  }
  return points.filter((_, k) => isKept[k]);
}

function squaredDistance([x, y]: Point, [x0, y0]: Point, [x1, y1]: Point): number {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = Math.max(0, Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy) || 0));
  const [across, down] = [x - x0 - along * dx, y - y0 - along * dy];
  return across * across + down * down;
}

/** Some lines as one element, which is not filled unless the attributes say so. */
export function lines(parts: readonly (readonly Point[])[], attributes: Attributes): string {
  const paths = parts.filter((points) => points.length > 1).map((points) => simplify(points).map(pair).join(" "));
  if (paths.length === 0) return "";
  return element("path", { d: `M${paths.join("M")}`, fill: "none", "stroke-linejoin": "round", ...attributes });
}

/** A line through some points. */
export function line(points: readonly Point[], attributes: Attributes): string {
  return lines([points], attributes);
}

function pair([x, y]: Point): string {
  return `${pixels(x)},${pixels(y)}`;
}

/** A series' marker at each of some points. */
export function markers(points: readonly Point[], series: number, radius = 4, attributes: Attributes = {}): string {
  const corners = cornersOf(series)?.map((value) => value * radius);
  const arc = (width: number): string => `a${radius},${radius} 0 1 0 ${pixels(width)},0`;
  const outline = corners
    ? `m${corners.map((value, k) => pixels(value - (corners[k - 2] ?? 0))).join(" ")}z`
    : `m${-radius},0${arc(2 * radius)}${arc(-2 * radius)}`;
  const style = { fill: colourOf(series), stroke: "#ffffff", "stroke-width": 0.6, ...attributes };
  return stamped(points, outline, style);
}

/** A series without corners has circles. */
function cornersOf(series: number): number[] | undefined {
  return POLYGONS[(series % (POLYGONS.length + 1)) - 1];
}

function stamped(points: readonly Point[], outline: string, attributes: Attributes): string {
  if (points.length === 0) return "";
  return element("path", { d: points.map((point) => `M${pair(point)}${outline}`).join(""), ...attributes });
}

/** Many see-through markers. Within one element they would not darken each other, so they are dealt out to several. */
export function cloud(points: readonly Point[], series: number, crowd = points.length): string {
  const layers = Array.from({ length: CLOUD_LAYERS }, (_, layer) =>
    points.filter((_, k) => k % CLOUD_LAYERS === layer),
  );
  const [radius, opacity] = crowd > 800 ? [2.5, "0.55"] : [3.3, "0.75"];
  // A very short line with round ends is a circle in a third of the bytes.
  const round = { stroke: colourOf(series), "stroke-width": 2 * radius, "stroke-linecap": "round", opacity };
  const angular = { stroke: undefined, "stroke-width": undefined, opacity };
  return layers
    .map((layer) => (cornersOf(series) ? markers(layer, series, radius, angular) : stamped(layer, "h.01", round)))
    .join("");
}
