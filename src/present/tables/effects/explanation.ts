// What the printed tables say of the effects: their ratios, and one of the report's sentences as an example.

import { exp } from "../../../core/elementary.js";
import { present } from "../../../core/present.js";
import { clarityOf, type Effect, type EffectSet, type Effects, locationSets } from "../../../results/effects.js";
import type { Summary } from "../../../results/summary.js";
import { wordsOf } from "../families/registry.js";
import { outcomeName, splitName } from "../names.js";
import type { Format } from "../numbers.js";
import type { Explanation } from "../ratios.js";
import { type Entry, type Note, tableOf } from "../section.js";
import { rowNotes, together } from "./cautions.js";
import { NO_ESTIMATE } from "./intervals.js";
import { conditionsText, effectName, hasInterval } from "./labels.js";
import { curveSentence, effectSentence } from "./sentences.js";

/** The explanation of a model's coefficients. */
export function explanationOf(summary: Summary, effects: Effects): Explanation {
  const { omittedSets } = effects;
  const sets = locationSets(effects);
  const shown = together(sets);
  const contrasts = shown.effects.filter(({ state }) => state !== "reference" && state !== "removed");
  const reading = contrasts.length + shown.curves.length > 0 && readingOf(summary, sets);
  // Without a base level a softmax's coefficients compare nothing, and beside text() the others are seldom read.
  const isListed = !!summary.ratio && !summary.textTerms && (summary.base !== undefined || !sets[0]?.levels);
  return {
    reading,
    curveNotes: shown.curves.map((curve) => curveSentence(summary, { ...curve, isCompared: false })),
    hasIntervals: contrasts.some(hasInterval),
    areCoefficients: shown.curves.length === 0 && contrasts.every(isPlainCoefficient),
    ratioTable(title, headings, format) {
      if (!isListed) return [];
      const rows = sets.flatMap((set) =>
        set.effects.filter((effect) => contrasts.includes(effect)).map((effect) => rowOf(summary, set, effect, format)),
      );
      const notes = rowNotes(summary, { ...shown, effects: contrasts });
      const cut = omittedSets > 0 && `These are for the first ${sets.length} of ${sets.length + omittedSets} outcomes.`;
      return tableOf(title, ["Outcome", "Term", "Where", ...headings], rows, [reading, ...notes, cut], 3);
    },
  };
}

function isPlainCoefficient({ isCoefficient, changes, conditions }: Effect): boolean {
  return !!isCoefficient && changes.length === 1 && conditions.length === 0;
}

/** Which way the coefficients point, with the clearest effect as an example. One step along a curve would mislead. */
function readingOf(summary: Summary, sets: EffectSet[]): Note {
  const candidates = sets.flatMap((set) =>
    set.effects
      .filter(({ state, changes }) => state === "estimated" && changes.length === 1 && changes[0].kind !== "curve")
      .map((effect) => ({ set, effect })),
  );
  const [example] = candidates.sort((a, b) => clarityOf(b.effect) - clarityOf(a.effect));
  const isSimple = sets.every(
    ({ curves, effects }) => !curves.length && effects.every((one) => !one.conditions.length),
  );
  return present([
    isSimple && wordsOf(summary).direction?.(summary),
    example && effectSentence(summary, example.set, example.effect),
  ]).join(" ");
}

function rowOf(summary: Summary, { levels }: EffectSet, effect: Effect, format: Format): Entry[] {
  const { state, numbers, cut, isWald } = effect;
  const threshold = cut === undefined ? undefined : summary.thresholds?.[cut].term;
  const ratioOf = (value: number | undefined): Entry =>
    Math.abs(value ?? NaN) < 700 ? format(exp(value as number)) : undefined;
  const ends = state === "diverging" ? ["0", "∞"] : [];
  const limits = [numbers.lower, numbers.upper].map((limit, side) => ratioOf(limit) ?? ends[side]);
  return [
    levels ? outcomeName(summary, summary.levels?.[levels[0]]) : threshold ? splitName(summary, threshold) : "",
    effectName(summary, effect) + (isWald ? " †" : ""),
    conditionsText(summary, effect),
    state === "estimated" ? ratioOf(numbers.estimate) : NO_ESTIMATE[state],
    ...(state === "estimated" || hasInterval(effect) ? limits : []),
  ];
}
