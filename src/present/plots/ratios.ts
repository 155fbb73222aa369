// A number's effect as a curve: each value against one reference value.

import { extent } from "d3-array";
import { refuseOption } from "../../core/error.js";
import { checkOptions, type Declarations } from "../../core/options.js";
import { present } from "../../core/present.js";
import { finite, text } from "../../core/schema.js";
import { column, phrase, quoteList } from "../../core/wording.js";
import { DesignRows } from "../../inference/contrasts/design-rows.js";
import { effectEstimator } from "../../inference/effects/effects.js";
import { estimatesOf } from "../../model/estimates.js";
import type { FitRecord } from "../../model/record.js";
import { type Effect, type EffectSet, groupOf, locationSets } from "../../results/effects.js";
import { type Data, observe } from "../inputs/observations.js";
import { designOf, type Predictor } from "../inputs/predictor.js";
import { effectsIn, viewOf } from "../inputs/view.js";
import { linearAxis, logAxis } from "../svg/axes.js";
import { drawChart, type Place, segment } from "../svg/chart.js";
import { GUIDE, line, MOST_SERIES, markers, REFERENCE } from "../svg/marks.js";
import { methodNotes } from "../tables/effects/cautions.js";
import { conditionsText, effectsTitle, measureName, settingText, targetOf } from "../tables/effects/labels.js";
import { adjustmentText } from "../tables/effects/sentences.js";
import { confidenceLevel } from "../tables/estimates.js";
import {
  type Band,
  centralSpan,
  drawBands,
  drawRug,
  hasBand,
  MOST_BANDS,
  RUG_NOTE,
  SPAN_NOTE,
  stepsBetween,
  within,
} from "./bands.js";
import { type Scene, sceneOf } from "./columns.js";
import { type PlotOptions, plotOptions } from "./options.js";

const STEPS = 100;

/** The axis ends where a band reaches this far beyond the curves, on the scale of the linear predictor: about tenfold. */
const FARTHEST_LOG_LIMIT = 2.3;

/** The options of `plotRatios`. */
export interface RatioOptions extends PlotOptions {
  /** A column that enters as a curve, such as a spline. Default: the first that does. */
  predictor?: string | undefined;
  /** The value that the others are compared with. Default: about the median. */
  reference?: number | undefined;
}

const ratioOptions: Declarations<RatioOptions> = {
  ...plotOptions,
  predictor: { schema: text },
  reference: { schema: finite },
};

/** One comparison along a curve, which stands for the whole of that curve. */
interface Curve {
  set: EffectSet;
  effect: Effect;
}

/** The odds ratio, or the model's other measure, of each value of a spline or polynomial against one reference value. */
export function plotRatios(model: Predictor, data: Data, options?: RatioOptions): string {
  const settings = checkOptions(ratioOptions, options);
  const scene = sceneOf(viewOf(model), observe(model, data));
  return drawRatios(scene, allEffects(scene), settings);
}

/** Every effect on the location, since a curve may be among those that a table has no room for. */
export function allEffects(scene: Scene): EffectSet[] {
  return locationSets(effectsIn(scene, scene.observations, Infinity));
}

/** A curve for each response and each subgroup, by its column's name. */
export function curvesOf(sets: EffectSet[]): Map<string, Curve[]> {
  const curves = new Map<string, Curve[]>();
  for (const set of sets) {
    const along = set.effects.filter(
      ({ changes, cut }) => changes.length === 1 && changes[0].kind === "curve" && cut === undefined,
    );
    for (const effect of new Map(along.map((one) => [groupOf(one), one])).values()) {
      const { name } = effect.changes[0].to;
      curves.set(name, [...(curves.get(name) ?? []), { set, effect }]);
    }
  }
  return curves;
}

/** `plotRatios`, for effects that are already gathered. */
export function drawRatios(scene: Scene, sets: EffectSet[], options: RatioOptions): string {
  const { predictor, reference, ...settings } = options;
  const { observations, names } = scene;
  const summary = scene.summary();
  const all = curvesNamed(curvesOf(sets), predictor);
  const curves = all.slice(0, MOST_SERIES);
  const [{ set, effect }] = curves;
  const { name, value: median } = effect.changes[0].from;
  const from = { name, value: reference ?? median };
  const values = observations.numbers(name);
  const [least = 0, most = 0] = extent(values);
  if (!(from.value >= least && from.value <= most)) {
    const problem = phrase`The reference value ${from.value} lies outside the values of ${column(name)}.`;
    refuseOption(problem, `give one from ${least} to ${most}`);
  }
  const [low = 0, high = 0] = extent([...centralSpan(values, observations.weights), from.value]);
  const positions = [...new Set([...stepsBetween(low, high, STEPS), from.value])].sort((a, b) => a - b);
  const bands = bandsOf(scene, curves, from.value, positions);

  const [bottom = 0, top = 0] = extent(bands.flatMap((band) => band.values));
  const room = summary.ratio ? FARTHEST_LOG_LIMIT : Infinity;
  const limits = bands.flatMap(({ lower, upper }) => [...lower, ...upper]);
  const shown = [bottom, top, ...limits.map((limit) => Math.max(bottom - room, Math.min(top + room, limit)))];
  const y = summary.ratio
    ? logAxis(`${measureName(summary)} (log scale)`, shown, 0.06)
    : linearAxis("Difference", shown, 0.06);
  const x = linearAxis(names.column(name), positions, 0.02);
  const draw = (place: Place): string =>
    drawRug(values, observations.weights, (value) => place(value, y.low)) +
    line(segment(...place(x.low, 0), ...place(x.high, 0)), GUIDE) +
    drawBands(positions, bands, within(y, place)) +
    markers([place(from.value, 0)], 0, 3.5, REFERENCE);
  const { interval: _, ...withoutProfile } = summary;
  const nameOf = (curve: Curve): string =>
    present([sets.length > 1 && targetOf(summary, curve.set), conditionsText(summary, curve.effect)]).join(", ");
  return drawChart({
    name: `${effectsTitle(summary, sets.length > 1 ? {} : set)}, by ${names.label(name)}`,
    ...settings,
    legend: curves.length > 1 ? curves.map((curve, series) => ({ text: nameOf(curve), series, mark: "line" })) : [],
    notes: present([
      `Each value is compared with ${settingText(summary, from)}${adjustmentText(summary, set, effect)}.`,
      curves.length === 1 && effect.conditions.length > 0 && `Held fixed: ${conditionsText(summary, effect)}.`,
      bands.some(hasBand) &&
        bands.length <= MOST_BANDS &&
        `Bands are ${confidenceLevel(summary)}${summary.interval ? " Wald" : ""} confidence intervals.`,
      ...methodNotes(withoutProfile),
      curves.length < all.length && `These are the first ${curves.length} of ${all.length} curves.`,
      SPAN_NOTE,
      RUG_NOTE,
    ]),
    x,
    panels: [{ y, draw }],
  });
}

function curvesNamed(curves: Map<string, Curve[]>, name: string | undefined): Curve[] {
  const names = [...curves.keys()];
  if (names.length === 0) {
    refuseOption(
      "No predictor enters the model as a curve.",
      "write ns() or poly() around a number",
      "draw a forest plot",
    );
  }
  return (
    curves.get(name ?? names[0]) ??
    refuseOption(
      phrase`Column ${column(name as string)} does not enter the model as a curve.`,
      `use ${quoteList(names)}`,
    )
  );
}

function bandsOf(
  { model, parameters, record }: Scene,
  curves: Curve[],
  reference: number,
  positions: number[],
): Band[] {
  const { coverage, roles } = record as FitRecord;
  const rows = new DesignRows(designOf(model));
  // A band is of one method throughout, and only a few of its contrasts would have a profile.
  const estimate = effectEstimator({ ...estimatesOf(parameters, record as FitRecord), profile: undefined }, coverage);
  const isLocation = (term: number): boolean => roles?.[rows.startOf(term)] !== "scale";
  return curves.map(({ set, effect: { changes, conditions } }) => {
    const { name } = changes[0].to;
    const effects = positions.map((value) => {
      const change = { ...changes[0], from: { name, value: reference }, to: { name, value } };
      const comparison = { changes: [change], conditions };
      return estimate(comparison, rows.difference(comparison, isLocation), set);
    });
    const isDrawn = ({ state }: Effect): boolean => ["estimated", "reference", "removed"].includes(state);
    const hasStandardErrors = effects.some(({ numbers }) => numbers.se);
    const along = (key: "estimate" | "lower" | "upper"): number[] =>
      effects.map((one) =>
        isDrawn(one) ? (one.numbers[key] ?? (hasStandardErrors && !one.numbers.estimate ? 0 : NaN)) : NaN,
      );
    return { values: along("estimate"), lower: along("lower"), upper: along("upper") };
  });
}
