import { extent } from "d3-array";
import * as v from "valibot";
import { log } from "../../core/elementary.js";
import { refuseOption } from "../../core/error.js";
import { checkOptions, type Declarations } from "../../core/options.js";
import { text, wholeFrom } from "../../core/schema.js";
import { useOption } from "../../core/wording.js";
import { columnNamer } from "../../design/names.js";
import { interceptName } from "../../families/levels.js";
import type { TracePoint } from "../../results/summary.js";
import type { Traced } from "../inputs/predictor.js";
import { type ModelView, viewOf } from "../inputs/view.js";
import { countAxis, linearAxis, logAxis } from "../svg/axes.js";
import { drawChart, type Place } from "../svg/chart.js";
import { INK, line, markers } from "../svg/marks.js";
import { outcomeName, termName } from "../tables/names.js";
import { curvesPanel } from "./curves.js";
import { type PlotOptions, plotOptions } from "./options.js";

/** The options of `plotTrace`. */
export interface TraceOptions extends PlotOptions {
  /** Draw only this many points, on the axes of the whole trace. */
  upTo?: number | undefined;
  /** The weights' names. Default: the model's, or w0, w1 and so on. */
  names?: readonly string[] | undefined;
}

const traceOptions: Declarations<TraceOptions> = {
  ...plotOptions,
  upTo: {
    schema: wholeFrom(0),
    takes: "a whole number from 0 up",
  },
  names: { schema: v.array(text), takes: "a list of names" },
};

/** The weights, and below them the loss, along a fit that had the `trace` option. */
export function plotTrace(source: Traced | readonly TracePoint[], options?: TraceOptions): string {
  const { upTo, names, ...settings } = checkOptions(traceOptions, options);
  const model = Array.isArray(source) ? undefined : (source as Traced | undefined);
  const trace = model ? model.trace : (source as readonly TracePoint[]);
  if (!trace?.[0]?.weights) refuseOption("There is no trace to plot.", useOption("trace", "epoch", "in the fit"));
  const count = trace[0].weights.length;
  const view = model && viewOf(model);
  const known = names ?? (view && weightNames(view, count));
  const isByEpoch = trace.every(({ epoch }, k) => k === 0 || epoch > trace[k - 1].epoch);
  const positions = trace.map(({ epoch, update }) => (isByEpoch ? epoch : update));
  const { panel, legend, notes } = curvesPanel({
    noun: "Weight",
    count,
    positions,
    valueAt: (curve, step) => trace[step].weights[curve],
    nameOf: (curve) => known?.[curve] ?? `w${curve}`,
    upTo,
  });
  const [least = 0, most = 0] = extent(trace, ({ loss }) => loss);
  // A poor start would flatten all that follows it.
  const isSteep = least > 0 && most > 10 * least;
  const losses = trace.map(({ loss }) => (isSteep ? log(loss) : loss));
  const drawLoss = (place: Place): string => {
    const points = losses.slice(0, upTo).map((loss, step) => place(positions[step], loss));
    const end = upTo !== undefined || points.length === 1 ? points.slice(-1) : [];
    return line(points, { stroke: INK, "stroke-width": 1.5 }) + markers(end, 0, 4, { fill: INK });
  };
  const step = !isByEpoch ? "Update" : view?.summary().solver === "auto" ? "Iteration" : "Epoch";
  return drawChart({
    name: "Weights and loss during the fit",
    ...settings,
    legend,
    notes,
    x: countAxis(step, positions),
    panels: [
      { ...panel, share: 1.7 },
      { y: isSteep ? logAxis("Loss (log scale)", losses, 0.07) : linearAxis("Loss", losses, 0.07), draw: drawLoss },
    ],
  });
}

/** A trace has the intercepts and then the coefficients; for a multinomial model, level by level. */
function weightNames(view: ModelView, count: number): string[] {
  const summary = view.summary();
  const { parameters } = view;
  const { family, levels, columns } = parameters;
  const outcomes = family.isShiftInvariant ? levels.map((level) => `${outcomeName(summary, level)}: `) : [""];
  const nameOf = columnNamer(parameters.design);
  const width = count / outcomes.length;
  const intercepts = width - columns;
  const terms = Array.from({ length: width }, (_, k) =>
    k < intercepts ? interceptName(family, levels, k) : termName(summary, nameOf(k - intercepts)),
  );
  return outcomes.flatMap((outcome) => terms.map((term) => outcome + term));
}
