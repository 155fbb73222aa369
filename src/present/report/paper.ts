// The table that a paper needs: counts, reference rows, and crude beside adjusted effects.

import { present } from "../../core/present.js";
import { type Vocabulary, wordPhrase } from "../../core/wording.js";
import { type Effect, type EffectSet, groupOf } from "../../results/effects.js";
import type { Summary } from "../../results/summary.js";
import type { Observations } from "../inputs/observations.js";
import type { ModelView } from "../inputs/view.js";
import { methodNotes, rowNotes } from "../tables/effects/cautions.js";
import { effectCell, journalP } from "../tables/effects/intervals.js";
import { effectLabel, effectsTitle, intervalSuffix } from "../tables/effects/labels.js";
import { isPenalised } from "../tables/facts.js";
import { counted } from "../tables/numbers.js";
import { ratioWords } from "../tables/ratios.js";
import { type Column, type Note, type Section, tableByColumns } from "../tables/section.js";
import { countColumns, rowTallier, summaryTallier } from "./counts.js";
import type { Crude } from "./crude.js";

/** What the paper's table is made from. Without observations it has fewer counts. */
export interface PaperInputs {
  view: ModelView;
  observations: Observations | undefined;
  crude: Crude | undefined;
  vocabulary: Vocabulary | undefined;
}

/** One table for each set of effects. */
export function paperTables(sets: EffectSet[], inputs: PaperInputs): Section[] {
  const { view, observations, crude } = inputs;
  const summary = view.summary();
  const tallyOf = observations ? rowTallier(view, observations) : summaryTallier(summary);
  return sets.flatMap((set) => {
    const { effects } = set;
    const groups = effects.map(groupOf);
    const leading = new Set(effects.filter((_, k) => groups[k] !== groups[k - 1]));
    const levelOf = (effect: Effect): string => {
      const isPerUnit = effect.changes.length === 1 && effect.changes[0].kind === "unit";
      return present([isPerUnit && "per unit", effectLabel(summary, effect).level]).join(", ");
    };
    return tableByColumns(
      effectsTitle(summary, set),
      effects,
      [
        ["Variable", (effect) => (leading.has(effect) ? effectLabel(summary, effect).term : "")],
        ["Level", levelOf],
      ],
      [
        ...countColumns(summary, set, tallyOf),
        ...estimateColumns(summary, "Crude", effects, (effect) => crude?.estimates.get(effect)),
        ...estimateColumns(summary, adjustedName(summary), effects, (effect) => effect),
      ],
      notesOn(set, inputs),
    );
  });
}

function adjustedName(summary: Summary): string {
  return isPenalised(summary) ? "Penalised" : "Adjusted";
}

/** An estimate with its confidence interval, and its p-value. */
function estimateColumns(
  summary: Summary,
  kind: string,
  effects: Effect[],
  find: (effect: Effect) => Effect | undefined,
): Column<Effect>[] {
  const measure = ratioWords(summary)?.abbreviation ?? "coefficient";
  const suffix = intervalSuffix(summary, present(effects.map(find)));
  const estimateCell = (found: Effect | undefined): string => (found ? effectCell(found, !!summary.ratio) : "");
  const pCell = (p: number | undefined): string => (p === undefined ? "" : journalP(p));
  return [
    [`${kind} ${measure}${suffix}`, (effect) => estimateCell(find(effect))],
    ["p", (effect) => pCell(find(effect)?.numbers.p)],
  ];
}

/** What a crude fit has, and what it lacks of the model's. */
function crudeNote(summary: Summary, { effects }: EffectSet): string {
  const partners = effects.some(({ conditions }) => conditions.length > 0)
    ? " or with those that it interacts with"
    : "";
  const lacking = present([
    isPenalised(summary) && "a penalty",
    summary.classWeights && "class weights",
    summary.scaleTerms && "scale terms",
  ]);
  return `Crude: each variable alone${partners}, on the same rows${lacking.length > 0 ? `, without ${lacking.join(" or ")}` : ""}.`;
}

function notesOn(set: EffectSet, { view, observations, crude, vocabulary }: PaperInputs): Note[] {
  const summary = view.summary();
  const { cases, weights } = summary;
  const ratio = ratioWords(summary);
  const crudeEffects = present(set.effects.map((effect) => crude?.estimates.get(effect)));
  return [
    present([
      ratio && `${ratio.abbreviation}: ${ratio.name.toLowerCase()}.`,
      intervalSuffix(summary, [...set.effects, ...crudeEffects]) && "CI: confidence interval.",
      crude && crudeNote(summary, set),
      `${adjustedName(summary)}: all terms together.`,
      `${counted(cases.used, "row")} used${cases.dropped ? `; ${cases.dropped} dropped for a missing value` : ""}.`,
      weights && `Counts are sums of ${weights.kind ?? "the"} weights.`,
      set.effects.some(({ conditions }) => conditions.some(({ isGroup }) => !isGroup)) &&
        "Counts take in all values of a number that is held.",
      summary.ratio === "rateRatio" && summary.hasOffset && observations && "Rate: events over the sum of exp(offset).",
    ]).join(" "),
    ...methodNotes(summary),
    ...rowNotes(summary, set, crudeEffects),
    ...(crude?.failures ?? []).map((failure) => wordPhrase(failure, vocabulary)),
    !observations && "Crude estimates and the outcome's counts by level are left out, since they need the data.",
  ];
}
