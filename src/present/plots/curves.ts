// Many coefficients along one axis, as a trace and a penalty path have them.
import { range } from "../../core/vectors.js";
import { linearAxis } from "../svg/axes.js";
import type { Panel } from "../svg/chart.js";
import type { Key } from "../svg/figure.js";
import { line, lines, MOST_SERIES, markers, strokeOf } from "../svg/marks.js";

const MOST_GREY_CURVES = 40;

/** `count` curves, each with a value at every one of `positions`. */
export interface Curves {
  /** What one curve is, such as `Weight`. */
  noun: string;
  count: number;
  positions: readonly number[];
  valueAt(curve: number, step: number): number;
  nameOf(curve: number): string;
  /** Draws only this many steps, and marks the last. */
  upTo?: number | undefined;
  /** The step at which curves are largest, if one matters most. */
  focus?: number | undefined;
}

/** A panel in which the curves that reach farthest from 0 have colours and names, and the next ones are grey. */
export function curvesPanel(curves: Curves): { panel: Panel; legend: Key[]; notes: string[] } {
  const { noun, count, positions, valueAt, nameOf, upTo, focus } = curves;
  const reach = Array.from(range(count), (curve) =>
    positions.reduce((most, _, step) => Math.max(most, Math.abs(valueAt(curve, step))), 0),
  );
  const atFocus = (curve: number): number => (focus === undefined ? 0 : Math.abs(valueAt(curve, focus)));
  const ranked = [...range(count)]
    .sort((a, b) => atFocus(b) - atFocus(a) || reach[b] - reach[a])
    .slice(0, MOST_SERIES + MOST_GREY_CURVES);
  const named = ranked.slice(0, MOST_SERIES).sort((a, b) => a - b);
  const grey = ranked.slice(MOST_SERIES);
  const draw: Panel["draw"] = (place) => {
    const pointsOf = (curve: number) => positions.slice(0, upTo).map((x, step) => place(x, valueAt(curve, step)));
    const coloured = named.map((curve, series) => {
      const points = pointsOf(curve);
      const isMarked = upTo !== undefined || points.length === 1;
      return line(points, strokeOf(series)) + markers(isMarked ? points.slice(-1) : [], series);
    });
    return lines(grey.map(pointsOf), { stroke: "#bbbbbb" }) + coloured.join("");
  };
  const values = ranked.flatMap((curve) => positions.map((_, step) => valueAt(curve, step)));
  const note = `The ${named.length} largest of ${count}${focus === undefined ? "" : " at the vertical line"} are named; ${ranked.length < count ? `the next ${grey.length}` : "the others"} are grey.`;
  return {
    panel: { y: linearAxis(noun, [0, ...values]), draw },
    legend: named.map((curve, series) => ({ text: nameOf(curve), series, mark: "line" })),
    notes: grey.length > 0 ? [note] : [],
  };
}
