// What sums over batches cannot give.

import { refuse } from "../core/error.js";
import { type Advice, omitOption, option, type Phrase, phrase, type Remedy } from "../core/wording.js";
import type { FitOptions } from "./options.js";

/** A job that needs all rows at once, as the subject of a sentence, and what to do without it. */
export interface UnsupportedJob {
  job: Phrase;
  remedy: Advice;
}

/** The remedy for every such job. A caller that can load all rows knows the refusal by its fix. */
export const PASS_IN_MEMORY: Remedy = { advice: ["pass the data in memory"], fix: { inMemory: true } };

/** Refuses a job that a pass over batches cannot do. */
export function refuseStream({ job, remedy }: UnsupportedJob): never {
  refuse("limit", phrase`${job} needs all rows at once, but they are streamed.`, remedy, PASS_IN_MEMORY);
}

/** Folds are chosen among all rows. */
export const CROSS_VALIDATION: UnsupportedJob = { job: ["Cross-validation"], remedy: "give the penalty as a number" };

/** The first option that asks for such a job. `isSingleFit` is false for a path, whose `"auto"` needs no folds. */
export function unsupportedOption(options: FitOptions, isSingleFit: boolean): UnsupportedJob | undefined {
  const { l1, l2, cv, solver = "auto", inference, interval, firth, scale, nominal, cluster, marginalEffects } = options;
  if (cv?.group || cv?.time || (isSingleFit && (l1 === "auto" || l2 === "auto"))) return CROSS_VALIDATION;
  const asked = {
    solver: solver !== "auto",
    inference: inference === "full",
    interval: interval === "profile",
    firth,
    scale,
    nominal,
    cluster,
    marginalEffects,
  };
  const [name] = Object.entries(asked).find(([, isAsked]) => isAsked) ?? [];
  return name === undefined ? undefined : { job: phrase`Option ${option(name)}`, remedy: omitOption(name) };
}
