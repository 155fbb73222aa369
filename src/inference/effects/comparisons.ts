// Which rows to compare, so that a reader learns what a model says of each predictor.

import type { Predictors } from "../../design/design.js";
import { columnsIn, isCondition } from "../../design/expression.js";
import { levelName } from "../../design/level-spelling.js";
import { termName } from "../../design/names.js";
import type { Change, Comparison, Setting } from "../../results/effects.js";
import { type Covariate, doublingOf, stepOf } from "./covariates.js";
import type { Landmarks } from "./coverage.js";

/** The values at which predictors are compared and held. */
export interface Anchors {
  /** The index of the level that a factor's others are compared with. */
  referenceOf(factor: string): number;
  landmarksOf(covariate: Covariate): Landmarks | undefined;
}

/** A predictor's part in comparisons. */
interface Axis {
  /** Its changes. Where they start from a reference, one of them stays there. */
  changes: Change[];
  /** The values at which another predictor's effect is given, and the one that serves where there is room for no more. */
  settings: Setting[];
  base: Setting;
}

/** The most comparisons that are made for one predictor or one interaction, beyond a predictor's own changes. */
const MOST_COMPARISONS = 5000;

/** Whether a comparison sets a reference against itself. */
export function isReference({ changes }: Comparison): boolean {
  return changes.some(({ from, to }) => from.value === to.value);
}

/**
 * Each predictor's changes, at each value of those that it interacts with, and then the interactions. `curves` names the
 * predictors whose effect is no single number, and `omitted` counts the comparisons that are too many to make.
 */
export function comparisonsOf(
  design: Predictors,
  covariates: Covariate[],
  anchors: Anchors,
): { comparisons: Comparison[]; curves: string[]; omitted: number } {
  const { termSets, partnersOf } = structureOf(design, covariates);
  const axes = new Map<Covariate, Axis | undefined>();
  const axesOf = (list: Covariate[]): Axis[] | undefined => {
    for (const covariate of list) if (!axes.has(covariate)) axes.set(covariate, axisOf(design, covariate, anchors));
    const found = list.flatMap((covariate) => axes.get(covariate) ?? []);
    return found.length === list.length ? found : undefined;
  };
  const comparisons: Comparison[] = [];
  const curves: string[] = [];
  let omitted = 0;
  for (const covariate of covariates.filter(({ kind }) => kind !== "text")) {
    const partners = partnersOf([covariate]);
    const [axis, ...others] = axesOf([covariate, ...partners]) ?? [];
    const isCompared = !!axis?.changes.length;
    if (!isCompared || axis.changes[0].kind === "curve") curves.push(covariate.name);
    if (!isCompared) continue;
    const size = countOf(others.map(({ settings }) => settings)) * axis.changes.length;
    const hasRoom = size <= MOST_COMPARISONS;
    if (!hasRoom) omitted += size - axis.changes.length;
    for (const conditions of productOf(others.map(({ settings, base }) => (hasRoom ? settings : [base])))) {
      for (const change of axis.changes) comparisons.push({ changes: [change], conditions });
    }
  }
  for (const set of termSets) {
    const lists = axesOf(set)?.map(({ changes }) => changes.filter(({ from, to }) => from.value !== to.value));
    const conditions = axesOf(partnersOf(set))?.map(({ base }) => base);
    if (!lists || !conditions) continue;
    if (countOf(lists) * 2 ** (set.length - 2) > MOST_COMPARISONS) omitted += countOf(lists);
    else for (const changes of productOf(lists)) comparisons.push({ changes, conditions });
  }
  return { comparisons, curves, omitted };
}

/** The sets of several covariates that share a term, and a function from a set to the others in the terms that hold it. */
function structureOf({ terms }: Predictors, covariates: Covariate[]) {
  const byVariable = new Map<number, Covariate[]>();
  for (const covariate of covariates) {
    for (const index of covariate.variables) byVariable.set(index, [...(byVariable.get(index) ?? []), covariate]);
  }
  const sets = new Map<string, Covariate[]>();
  const setsWith = new Map<Covariate, Covariate[][]>();
  for (const term of terms) {
    const set = [...new Set(term.flatMap(([index]) => byVariable.get(index) ?? []))];
    const key = set.length > 1 && JSON.stringify(set.map(({ name }) => name).sort());
    if (!key || sets.has(key)) continue;
    sets.set(key, set);
    for (const covariate of set) setsWith.set(covariate, [...(setsWith.get(covariate) ?? []), set]);
  }
  const partnersOf = (set: Covariate[]): Covariate[] => {
    const holding = setsWith.get(set[0])?.filter((other) => set.every((covariate) => other.includes(covariate)));
    return [...new Set(holding?.flat())].filter((covariate) => !set.includes(covariate));
  };
  return { termSets: [...sets.values()], partnersOf };
}

/** The names of the terms and offsets by which a covariate enters. */
export function namesOfTerms({ variables, terms, offsets }: Predictors, covariate: Covariate): string[] {
  const holding = terms.filter((term) => term.some(([index]) => covariate.variables.includes(index)));
  const inOffsets = offsets.filter(({ value }) => columnsIn(value).includes(covariate.name));
  return [...holding.map((term) => termName(variables, term)), ...inOffsets.map(({ name }) => name)];
}

/** Nothing for a covariate that cannot be given a value. */
function axisOf({ variables }: Predictors, covariate: Covariate, anchors: Anchors): Axis | undefined {
  const { name, kind } = covariate;
  const { value: expression, levels = [] } = variables[covariate.variables[0]];
  const against = (base: Setting, settings: Setting[], kind: Change["kind"]): Axis => ({
    changes: settings.length > 1 ? settings.map((to) => ({ kind, from: base, to })) : [],
    settings: kind === "curve" ? [base] : settings,
    base,
  });
  if (kind === "factor") {
    const settings = levels.map((level, value) => ({ name, value, level: levelName(level), isGroup: true }));
    return against(settings[anchors.referenceOf(name)], settings, "groups");
  }
  if (kind !== "number" && kind !== "curve") return undefined;
  if (kind === "number" && isCondition(expression)) {
    const settings = ["false", "true"].map((level, value) => ({ name, value, level, isGroup: true }));
    return against(settings[0], settings, "condition");
  }
  const landmarks = anchors.landmarksOf(covariate);
  if (landmarks?.length === 2) {
    const settings = landmarks.map((value) => ({ name, value, isGroup: true }));
    return against(settings[0], settings, "groups");
  }
  const median = landmarks && { name, value: landmarks[1], isMedian: true };
  if (kind === "curve") {
    const settings = [...new Set(landmarks)].map((value) => ({ name, value }));
    return median && against(median, settings, "curve");
  }
  const [from, to] = [0, 1].map((value) => ({ name, value }));
  const base = median ?? from;
  const step = typeof expression === "string" ? undefined : stepOf(expression);
  return { changes: [{ kind: "unit", from, to, doubling: doublingOf(expression), step }], settings: [base], base };
}

function countOf(lists: unknown[][]): number {
  return lists.reduce((count, list) => count * list.length, 1);
}

/** Every choice of one item from each list, with the first varying fastest. */
function productOf<Item>(lists: Item[][]): Item[][] {
  return lists.reduce<Item[][]>(
    (earlier, list) => list.flatMap((item) => earlier.map((some) => [...some, item])),
    [[]],
  );
}
