// What the report says of a fit: each variable's effects, counted, adjusted, crude and tested as a whole.

import type { FittedModel } from "../../model/printed.js";
import type { Effect, EffectSet } from "../../results/effects.js";
import type { Summary, Test } from "../../results/summary.js";
import { designOf, type Predictor } from "../inputs/predictor.js";
import type { ModelView } from "../inputs/view.js";
import { type OutlineEntry, outlineOf } from "../tables/effects/outline.js";
import { adjustedFor } from "../tables/effects/sentences.js";
import { isPenalised } from "../tables/facts.js";
import { needsOverallTest, type OverallTest, overallTest, termTestsOf } from "./overall.js";

/** A variable or an interaction, with the tests of it as a whole. */
export interface Finding extends OutlineEntry {
  overall: OverallTest | undefined;
  /** For a spline: that it is a straight line. */
  nonlinearity: Test | undefined;
}

/** The findings on one response. */
export interface FindingSet {
  set: EffectSet;
  findings: Finding[];
}

/** Each set's variables and interactions, in order. */
export function findingsOf(view: ModelView, sets: EffectSet[]): FindingSet[] {
  const summary = view.summary();
  const { variables } = designOf(view.model);
  const termTests = termTestsOf(summary);
  const nonlinearityOf = ({ changes, conditions }: Effect): Test | undefined => {
    const splines = variables.filter(({ value }) => value === changes[0].to.name);
    const isAlone = changes.length === 1 && conditions.length === 0 && splines.length === 1;
    return isAlone ? summary.nonlinearity?.find(({ term }) => term === splines[0].name) : undefined;
  };
  return sets.map((set) => ({
    set,
    findings: outlineOf(summary, set.effects).map((entry) => {
      const [first] = entry.effects;
      const overall = needsOverallTest(entry.effects, sets.length)
        ? overallTest(view.model as Predictor & FittedModel, first, termTests)
        : undefined;
      return { ...entry, overall, nonlinearity: nonlinearityOf(first) };
    }),
  }));
}

/** Whether the crude estimates would be the model's own: nothing is adjusted for anything, and nothing is shrunk. */
export function isUnadjusted(summary: Summary, sets: EffectSet[]): boolean {
  if (isPenalised(summary) || summary.classWeights || summary.scaleTerms) return false;
  return sets.every((set) => !set.unlisted && set.effects.every((effect) => adjustedFor(set, effect).length === 0));
}
