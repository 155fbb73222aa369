// Each effect without adjustment, on the rows and with the settings of the full model.

import { refitTerms, type TermsToFit } from "../../api/refit.js";
import { FastlogitError } from "../../core/error.js";
import { type Phrase, phrase } from "../../core/wording.js";
import type { TermComponent } from "../../design/design.js";
import { columnsIn } from "../../design/expression.js";
import { DesignRows } from "../../inference/contrasts/design-rows.js";
import { effectEstimator } from "../../inference/effects/effects.js";
import { estimatesOf } from "../../model/estimates.js";
import type { FittedModel } from "../../model/printed.js";
import type { Effect, EffectSet, Setting } from "../../results/effects.js";
import { type Observations, valuesOf } from "../inputs/observations.js";
import { designOf, type Predictor } from "../inputs/predictor.js";
import type { ModelView } from "../inputs/view.js";
import type { FindingSet } from "./findings.js";
import { needsOverallTest, type OverallTest, overallTest, termTestsOf, testedTerms } from "./overall.js";

/** The crude estimate of each effect that has one, and why any others could not be computed. */
export interface Crude {
  estimates: Map<Effect, Effect>;
  /** The overall tests, by the first effect of their variable or interaction. */
  tests: Map<Effect, OverallTest>;
  failures: Phrase[];
}

/** Fits each predictor alone, or with those that it interacts with, and makes the same comparisons in that model. */
export async function crudeEffects(
  view: ModelView,
  observations: Observations,
  findings: FindingSet[],
  signal: AbortSignal | undefined,
): Promise<Crude> {
  const summary = view.summary();
  const sets = findings.map(({ set }) => set);
  const tested = new Set(
    findings.flatMap((set) =>
      set.findings.flatMap(({ effects }) => (needsOverallTest(effects, sets.length) ? effects[0] : [])),
    ),
  );
  const crude: Crude = { estimates: new Map(), tests: new Map(), failures: [] };
  const { labels: y, weights, offsets, clusters, grouping, survey } = observations;
  const fittedRows = { y, weights, offsets, clusters, grouping, survey, signal };
  const fitted = view.model as Predictor & FittedModel;
  const dropped = new Set(termTestsOf(summary).map(({ term }) => term));
  const base = sets[0]?.levels && summary.levels?.[sets[0].levels[1]];
  const chooseTerms = termChooser(view, observations);
  for (const members of byPredictors(sets)) {
    const settings = settingsOf(members[0].effect);
    const fail = (reason: string | Phrase): void => {
      crude.failures.push(
        phrase`The crude fit of ${settings.map(({ name }) => name).join(" and ")} is left out. ${reason}`,
      );
    };
    try {
      // A term is tested as the full model has tested it.
      const names = members
        .flatMap(({ effect }) => (tested.has(effect) ? testedTerms(fitted, effect) : []))
        .map(({ name }) => name);
      const terms = { ...chooseTerms(settings), tested: names.filter((name) => dropped.has(name)) };
      const { model: alone, termTests } = await refitTerms(summary, fittedRows, terms, base);
      const record = alone.fitRecord();
      if (record.summary.status === "stopped") {
        fail("It did not converge.");
        continue;
      }
      const estimates = estimatesOf(alone.parameters, record);
      const rows = new DesignRows(designOf(alone));
      const estimate = effectEstimator(estimates, view.record?.coverage);
      for (const { set, effect } of members) {
        crude.estimates.set(effect, estimate(effect, rows.difference(effect), set, effect.cut));
        const test = tested.has(effect) && overallTest(alone, effect, termTests);
        if (test) crude.tests.set(effect, test);
      }
    } catch (error) {
      if (!(error instanceof FastlogitError) || error.code === "aborted") throw error;
      fail(error.problem);
    }
  }
  return crude;
}

/** Every predictor that an effect names, at the value that it starts from. */
function settingsOf({ changes, conditions }: Effect): Setting[] {
  return [...changes.map(({ from }) => from), ...conditions];
}

/** The effects that name the same predictors, and so share a crude fit. */
function byPredictors(sets: EffectSet[]): { set: EffectSet; effect: Effect }[][] {
  const groups = new Map<string, { set: EffectSet; effect: Effect }[]>();
  for (const set of sets) {
    for (const effect of set.effects) {
      const key = JSON.stringify(
        settingsOf(effect)
          .map(({ name }) => name)
          .sort(),
      );
      groups.set(key, [...(groups.get(key) ?? []), { set, effect }]);
    }
  }
  return [...groups.values()];
}

/** Makes a function that gives the model's terms that are made of some predictors alone. */
function termChooser(view: ModelView, observations: Observations): (settings: Setting[]) => TermsToFit {
  const design = designOf(view.model);
  const rows = new DesignRows(design);
  const roleOf = (term: number) => view.record?.roles?.[rows.startOf(term)] ?? "location";
  return (settings) => {
    const names = settings.map(({ name }) => name);
    const isNamed = ([index]: TermComponent): boolean => {
      const { name, value } = design.variables[index];
      return names.includes(name) || columnsIn(value).every((column) => names.includes(column));
    };
    const chosen = [...new Set(names.flatMap((name) => rows.termsOf(name)))]
      .filter((term) => roleOf(term) !== "scale" && design.terms[term].every(isNamed))
      .sort((a, b) => a - b);
    const indices = [...new Set(chosen.flatMap((term) => design.terms[term].map(([index]) => index)))];
    const variables = indices.map((index) => design.variables[index]);
    const terms = chosen.map((term) =>
      design.terms[term].map(([index, omitted], _, { length }): TermComponent => {
        // Beside an intercept and without a penalty, a factor needs a reference level.
        const { name, levels } = design.variables[index];
        const reference = length === 1 && levels ? settings.find((setting) => setting.name === name)?.value : undefined;
        return [indices.indexOf(index), omitted < 0 ? (reference ?? omitted) : omitted];
      }),
    );
    return { variables, terms, inputs: variables.map((one) => valuesOf(one, observations)), roles: chosen.map(roleOf) };
  };
}
