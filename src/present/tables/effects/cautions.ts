// What must be said beneath a table or a plot of effects.

import type { ContrastState, Effect, EffectSet } from "../../../results/effects.js";
import type { Summary } from "../../../results/summary.js";
import { designNote } from "../designs.js";
import { standardErrorsNote } from "../estimates.js";
import { isPenalised } from "../facts.js";
import { counted } from "../numbers.js";
import { ratioWords } from "../ratios.js";
import type { Note } from "../section.js";
import { curveSentence } from "./sentences.js";

/** The effects that are shown together, of one response or of several. */
export type Shown = Pick<EffectSet, "effects" | "omitted" | "curves">;

/** Some sets of effects as one. */
export function together(sets: EffectSet[]): Shown {
  return {
    effects: sets.flatMap(({ effects }) => effects),
    omitted: sets.reduce((total, { omitted }) => total + omitted, 0),
    curves: sets[0]?.curves ?? [],
  };
}

/** How the model was fitted, where a reader who saw only its effects would be misled. */
export function methodNotes(summary: Summary): Note[] {
  return [
    summary.status === "stopped" && "The fit stopped before it converged, so these are not the final estimates.",
    isPenalised(summary) &&
      `The penalty shrinks the model's estimates toward ${summary.ratio ? 1 : 0}, and leaves them without confidence intervals.`,
    designNote(summary),
    standardErrorsNote(summary),
    summary.firth && "Estimates have Firth's correction.",
    summary.scaleTerms &&
      "The model has scale terms, so its coefficients are shifts of a latent score whose spread varies.",
    summary.classWeights && "The model's estimates are those under its class weights.",
    summary.textTerms && "The words of text() are not shown.",
  ];
}

/** How to read the rows. `others` stand beside them, as crude estimates do. */
export function rowNotes(summary: Summary, { effects, omitted, curves }: Shown, others: Effect[] = []): Note[] {
  const all = [...effects, ...others];
  const has = (state: ContrastState): boolean => all.some((effect) => effect.state === state);
  const ratio = ratioWords(summary);
  return [
    ...curves.map((curve) => curveSentence(summary, curve)),
    effects.some(({ conditions }) => conditions.some(({ isMedian }) => isMedian)) &&
      "A number that an effect depends on is held near its median.",
    effects.some(({ changes }) => changes.length > 1) &&
      `An interaction is ${ratio ? `a ratio of ${ratio.name.toLowerCase()}s` : "a difference of differences"}.`,
    all.some(({ isWald }) => isWald) &&
      "† A sum of several coefficients, whose confidence interval and any p-value are Wald's.",
    has("diverging") && "No finite estimate: the data are separated.",
    has("empty") && "Empty cell: no row has one of the combinations that would be compared.",
    has("aliased") && "Not estimable: in these data the predictor does not vary apart from the others.",
    has("removed") && "Removed: the penalty leaves no effect.",
    omitted > 0 && `Not shown: ${counted(omitted, "further effect")}.`,
  ];
}
