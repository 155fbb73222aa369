// What a model says of each of its predictors: comparisons of design rows, with their estimates where the data give one.

import { FastlogitError } from "../../core/error.js";
import { quantiles } from "../../core/quantiles.js";
import { range } from "../../core/vectors.js";
import { numberedName, type Predictors } from "../../design/design.js";
import { columnsIn } from "../../design/expression.js";
import {
  type Comparison,
  clarityOf,
  type Effect,
  type EffectSet,
  type Effects,
  groupOf,
  type Response,
} from "../../results/effects.js";
import type { Summary } from "../../results/summary.js";
import { contrastOf, cornersOf, DesignRows } from "../contrasts/design-rows.js";
import type { SparseVector } from "../contrasts/directions.js";
import { contrastEstimator, type Estimates } from "../contrasts/estimates.js";
import { type Anchors, comparisonsOf, isReference, namesOfTerms } from "./comparisons.js";
import { type Covariate, covariatesOf } from "./covariates.js";
import { type Coverage, emptyCellFinder, type Landmarks } from "./coverage.js";

/** A softmax gets a set of effects for this many levels at most. */
const MOST_RESPONSES = 24;

/** Of more unnamed predictors than this, as in an embedding, only those with the largest coefficients are compared. */
const MOST_UNNAMED = 2000;

/** What effects are made from. */
export interface EffectSource {
  estimates: Estimates;
  summary: Pick<Summary, "levels" | "base" | "factors" | "style">;
  coverage: Coverage | undefined;
  /** Finds the landmarks that the model has not kept, where its data are at hand. */
  findLandmarks?(covariate: Covariate): Landmarks | undefined;
}

/** The effects on each response. Of more than `most` in a set, the clearest are kept. */
export function effectsOf(source: EffectSource, most: number): Effects {
  const { estimates, summary } = source;
  const { family, roles } = estimates;
  const rows = estimates.design ? new DesignRows(estimates.design) : strongestColumns(estimates);
  const { design } = rows;
  const unlisted = estimates.design ? 0 : estimates.columns - design.terms.length;
  const estimate = effectEstimator(estimates, source.coverage);
  const responses = responsesOf(estimates, summary);
  const setsOn = (shown: Response[], isSpread: boolean): EffectSet[] => {
    const isWanted = (term: number): boolean => (roles?.[rows.startOf(term)] === "scale") === isSpread;
    const part = {
      ...design,
      terms: design.terms.filter((_, term) => isWanted(term)),
      offsets: isSpread ? [] : design.offsets,
    };
    const { differences, predictors, ...plan } = planOf(source, part, rows, isWanted);
    return shown.map((response) => {
      const effects = differences.flatMap(({ comparison, difference, isNominal }) => {
        const cuts = isNominal ? [...range(family.intercepts)] : [undefined];
        return cuts.map((cut) => estimate(comparison, difference, response, cut));
      });
      const kept = clearest(effects, most);
      return {
        ...response,
        predictors,
        curves: plan.curves,
        effects: kept.effects,
        omitted: plan.omitted + kept.omitted + unlisted,
        unlisted,
      };
    });
  };
  const spread = roles?.includes("scale") ? setsOn([{ isSpread: true }], true) : [];
  return {
    sets: [...setsOn(responses.slice(0, MOST_RESPONSES), false), ...spread],
    omittedSets: Math.max(0, responses.length - MOST_RESPONSES),
  };
}

/** Makes a function that gives what a model says of a comparison, from its difference of design rows. */
export function effectEstimator(
  estimates: Estimates,
  coverage: Coverage | undefined,
): (comparison: Comparison, difference: SparseVector, response: Response, cut?: number) => Effect {
  const estimate = contrastEstimator(estimates);
  const findEmptyCell = emptyCellFinder(coverage);
  return (comparison, difference, response, cut) => {
    const { changes, conditions } = comparison;
    const effect = { changes, conditions, cut };
    if (isReference(comparison)) return { ...effect, state: "reference", numbers: { estimate: 0 } };
    const emptyCell =
      coverage?.interactions.length &&
      cornersOf(comparison)
        .map(({ settings }) => findEmptyCell(settings))
        .find(Boolean);
    if (emptyCell) return { ...effect, state: "empty", numbers: { estimate: NaN }, emptyCell };
    return { ...effect, ...estimate(contrastOf(estimates, difference, response, cut)) };
  };
}

/** A penalised softmax has no base level, so its first serves. */
function responsesOf({ family }: Estimates, { levels = [], base }: EffectSource["summary"]): Response[] {
  // A sentence for each label and term would crowd out the table.
  if (family.isMultiLabel) return [];
  if (!family.isShiftInvariant) return [{}];
  const against = base === undefined ? 0 : levels.indexOf(base);
  return [...levels.keys()].filter((level) => level !== against).map((level) => ({ levels: [level, against] }));
}

/** The comparisons among some terms with their differences of design rows, which all responses share. */
function planOf(source: EffectSource, part: Predictors, rows: DesignRows, isWanted: (term: number) => boolean) {
  const { roles } = source.estimates;
  const covariates = covariatesOf(part);
  const { comparisons, curves, omitted } = comparisonsOf(part, covariates, anchorsOf(source));
  const failed = new Set<string>();
  const differences = comparisons.flatMap((comparison) => {
    const { name } = comparison.changes[0].to;
    try {
      const difference = rows.difference(comparison, isWanted);
      const isNominal = !!roles && difference.indices.some((column) => roles[column] === "nominal");
      return [{ comparison, difference, isNominal }];
    } catch (error) {
      // A function of several columns may have no value at their medians.
      if (!(error instanceof FastlogitError)) throw error;
      failed.add(name);
      return [];
    }
  });
  // Values that the terms do not tell apart compare nothing, and a reference is of no use alone.
  const valid = differences.filter(({ comparison }) => !failed.has(comparison.changes[0].to.name));
  const contrasts = valid.filter(({ difference }) => difference.indices.length > 0).map(({ comparison }) => comparison);
  const groups = new Set(contrasts.map(groupOf));
  const compared = new Set(contrasts.map(({ changes }) => changes[0].to.name));
  const curved = new Set([...curves, ...failed]);
  return {
    differences: valid.filter(({ comparison, difference }) =>
      isReference(comparison) ? groups.has(groupOf(comparison)) : difference.indices.length > 0,
    ),
    curves: covariates
      .filter(({ name }) => curved.has(name))
      .map((covariate) => ({
        name: covariate.name,
        through: namesOfTerms(part, covariate),
        isCompared: compared.has(covariate.name),
      })),
    omitted,
    predictors: covariates
      .filter((covariate) => !isDropped(source.estimates, covariate, rows))
      .map(({ name, kind, variables: [first] }) => ({
        name,
        columns: kind === "curve" || kind === "entangled" ? [name] : columnsIn(part.variables[first].value),
      })),
  };
}

/** Whether every column of a covariate was left out as aliased, so that nothing is adjusted for it. */
function isDropped({ isAliased }: Estimates, { name }: Covariate, rows: DesignRows): boolean {
  return !!isAliased && rows.termsOf(name).every((term) => rows.columnsOf(term).every(isAliased));
}

function anchorsOf({ summary, coverage, findLandmarks }: EffectSource): Anchors {
  const factors = new Map(summary.factors?.map((factor) => [factor.name, factor]));
  const landmarks = new Map(coverage?.landmarks.map(({ name, values }) => [name, values]));
  return {
    referenceOf(name) {
      const { levels = [], reference } = factors.get(name) ?? {};
      const usual = summary.style === "spss" ? levels.length - 1 : 0;
      return Math.max(0, reference === undefined ? usual : levels.indexOf(reference));
    },
    landmarksOf: (covariate) => landmarks.get(covariate.name) ?? findLandmarks?.(covariate),
  };
}

/** The unnamed predictors that are worth comparing, each as a term. */
function strongestColumns({ family, columns, valueAt }: Estimates): DesignRows {
  let chosen = range(columns);
  if (columns > MOST_UNNAMED) {
    const sizes = new Float64Array(columns);
    for (let k = 0; k < family.predictors * columns; k++)
      sizes[k % columns] = Math.max(sizes[k % columns], Math.abs(valueAt(k)));
    const [least] = quantiles(sizes, undefined, [1 - MOST_UNNAMED / columns]);
    const greater = chosen.filter((column) => sizes[column] > least);
    chosen = greater.length > 0 ? greater : chosen.slice(0, MOST_UNNAMED);
  }
  const variables = Array.from(chosen, (column) => ({ name: numberedName(column), value: numberedName(column) }));
  return new DesignRows({ variables, terms: variables.map((_, k) => [[k, -1]]), offsets: [] }, chosen);
}

/** Keeps the clearest effects in their order, with the references that they are compared with. */
function clearest(all: Effect[], most: number): { effects: Effect[]; omitted: number } {
  const contrasts = all.filter(({ state }) => state !== "reference");
  if (contrasts.length <= most) return { effects: all, omitted: 0 };
  const ranked = contrasts.filter(({ state }) => state !== "removed").sort((a, b) => clarityOf(b) - clarityOf(a));
  const kept = new Set(ranked.slice(0, most));
  const groups = new Set([...kept].map(groupOf));
  const effects = all.filter(
    (effect) => kept.has(effect) || (effect.state === "reference" && groups.has(groupOf(effect))),
  );
  return { effects, omitted: contrasts.length - kept.size };
}
