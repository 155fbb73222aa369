// A model's slopes, each with the variables and levels that it stands for. The paper's table, the forest plot and the
// sentences are all made from these.

import type { TermComponent, Variable } from "../../design/design.js";
import type { Expression } from "../../design/expression.js";
import { roleName, termColumns } from "../../design/names.js";
import { sizeOf } from "../../design/terms/registry.js";
import type { Estimate, Summary } from "../../results/summary.js";
import { isPenalised } from "../tables/facts.js";
import { wordsOf } from "../tables/families/registry.js";
import { outcomeName } from "../tables/names.js";
import { designOf, type Predictor } from "./observations.js";

/** Past this many slopes for one outcome, only the clearest are shown. */
const MOST_SLOPES = 60;

/** One variable of an effect. */
export interface Ingredient {
  variable: Variable;
  /** A factor's level or a polynomial's degree, from 0. */
  place: number;
  /** The level that it is compared with, or -1. */
  reference: number;
}

/** An estimate on the scale of the linear predictor. */
export type Numbers = Pick<Estimate, "estimate" | "lower" | "upper" | "p" | "statistic">;

/** One slope, or a factor's reference level. */
export interface Effect {
  /** The coefficient's name. */
  name: string;
  /** The place of its term in the design. */
  term: number;
  ingredients: Ingredient[];
  /** A nominal term's slope holds for one cut: the place of the level below it, and that level's name. */
  cut?: { place: number; name: string };
  /** `zero` was removed by a penalty. A `diverging` one may still have a limit on one side. */
  state: "estimated" | "reference" | "diverging" | "aliased" | "zero";
  numbers: Numbers;
}

/** What a fit says of an effect. */
export type Verdict = Pick<Effect, "state" | "numbers">;

/** The effects on one linear predictor. */
export interface Comparison {
  /** Binary and multinomial: the places of the level that the slopes speak for, and of the one they speak against. */
  levels?: [target: number, base: number];
  /** What a positive slope makes more likely, or higher. */
  target: string;
  /** Whether the slopes are those of the logarithm of an ordinal model's scale. */
  isSpread?: boolean;
  effects: Effect[];
  /** How many slopes are left out for want of room. */
  omitted: number;
}

/** Whether a term of a design belongs to an ordinal model's scale, whose terms come last. */
export function isScaleTerm({ terms, scaleTerms }: Summary, term: number): boolean {
  return scaleTerms !== undefined && term >= (terms?.length ?? 0);
}

/** Whether an effect compares something. One whose factors all keep every level is a group's own intercept. */
export function isContrast({ ingredients }: Effect): boolean {
  return ingredients.some(({ variable, reference }) => !variable.levels || reference >= 0);
}

/** Whether an expression is 1 where a condition holds, and 0 elsewhere. */
export function isCondition(value: Expression | undefined): boolean {
  if (!Array.isArray(value)) return false;
  return value[0] === "<" || value[0] === "==" || (value[0] === "-" && value[1] === 1 && isCondition(value[2]));
}

/** The effects of every term but `text()`: one set, or for a multinomial model one for each level but the base. */
export function comparisonsOf(model: Predictor, summary: Summary): Comparison[] {
  const { family, levels, event } = model.parameters;
  const words = wordsOf(summary);
  const slopes = slopesOf(model).filter(({ term }) => !isScaleTerm(summary, term));
  const named = (place: number): string => outcomeName(summary, levels[place]);
  const effectsOn = (level?: number, base?: number) =>
    fewest(withNumbers(slopes, summary, estimatesOf(summary, level, base)));
  if (family.hasThresholds) {
    const cuts = levels.slice(1).map((_, place) => ({ place, name: named(place) }));
    return [{ target: words.target(summary), ...fewest(ordinalEffects(slopes, cuts, summary)) }];
  }
  if (!family.isShiftInvariant) {
    return [
      { levels: event === undefined ? undefined : [event, 1 - event], target: words.target(summary), ...effectsOn() },
    ];
  }
  const base = summary.base === undefined ? 0 : levels.indexOf(summary.base);
  return levels.flatMap((_, level): Comparison[] => {
    const target = words.target(summary, [level, base]);
    return level === base ? [] : [{ levels: [level, base], target, ...effectsOn(level, base) }];
  });
}

/** The effects of an ordinal model's scale terms, if it has any. */
export function spreadOf(model: Predictor, summary: Summary): Comparison[] {
  if (!summary.scale) return [];
  const slopes = slopesOf(model).filter(({ term }) => isScaleTerm(summary, term));
  const estimates = new Map(summary.scale.map((row) => [row.term, row]));
  return [{ target: summary.outcome, isSpread: true, ...fewest(withNumbers(slopes, summary, estimates)) }];
}

type Slope = Pick<Effect, "name" | "term" | "ingredients" | "cut">;

/** A nominal term's slopes come once for each cut. */
function ordinalEffects(slopes: Slope[], cuts: NonNullable<Effect["cut"]>[], summary: Summary): Effect[] {
  const nominal = new Set(summary.coefficients.flatMap(({ term, outcome }) => (outcome === undefined ? [] : term)));
  const estimates = cuts.map(({ place }) => estimatesOf(summary, place));
  return slopes.flatMap((slope) =>
    nominal.has(slope.name)
      ? cuts.flatMap((cut) => withNumbers([{ ...slope, cut }], summary, estimates[cut.place]))
      : withNumbers([slope], summary, estimates[0]),
  );
}

/** Each term's columns in order, and in its place among them the reference level of a lone factor. */
function slopesOf(model: Predictor): Slope[] {
  const { variables, terms } = designOf(model);
  return terms.flatMap((parts, term) => {
    if (parts.some(([place]) => variables[place].words)) return [];
    const listed = parts.length === 1 ? [[parts[0][0], -1] as TermComponent] : parts;
    const cells = listed.reduce<Ingredient[][]>(
      (earlier, [index, omitted], k) =>
        Array.from({ length: sizeOf(variables[index]) }, (_, place) => place)
          .filter((place) => place !== omitted)
          .flatMap((place) =>
            earlier.map((cell) => [...cell, { variable: variables[index], place, reference: parts[k][1] }]),
          ),
      [[]],
    );
    return termColumns(variables, listed).map((name, k) => ({ name, term, ingredients: cells[k] }));
  });
}

/**
 * A summary's estimates by name, for one level or for the cut above it. A penalised softmax has no base, so two levels'
 * slopes are subtracted.
 */
export function estimatesOf(summary: Summary, level?: number, base?: number): Map<string, Estimate> {
  const rowsOf = (place = 0): Estimate[] => {
    const own = summary.thresholds?.[place].term ?? String(summary.levels?.[place]);
    return summary.coefficients.filter(({ outcome = own }) => outcome === own);
  };
  const estimates = new Map(rowsOf(level).map((row) => [row.term, row]));
  if (summary.coefficients[0]?.outcome === undefined || summary.thresholds || summary.base !== undefined)
    return estimates;
  for (const { term, estimate } of rowsOf(base)) {
    estimates.set(term, { term, estimate: (estimates.get(term)?.estimate ?? 0) - estimate });
  }
  return estimates;
}

/** What a fit says of one of its coefficients. */
export function verdictOn(summary: Summary, name: string, row: Estimate | undefined): Verdict {
  const numbers = row ?? { estimate: 0 };
  if (!row && summary.aliased?.includes(name)) return { state: "aliased", numbers };
  // A multinomial term may diverge for some levels only, and keeps its error for the others.
  if (row?.se === undefined && summary.separated?.includes(name)) return { state: "diverging", numbers };
  return { state: numbers.estimate === 0 && isPenalised(summary) ? "zero" : "estimated", numbers };
}

function withNumbers(slopes: Slope[], summary: Summary, estimates: Map<string, Estimate>): Effect[] {
  return slopes.map((slope) => {
    const [{ place, reference }] = slope.ingredients;
    if (place === reference) return { ...slope, state: "reference", numbers: { estimate: 0 } };
    const listed = roleName(slope.name, isScaleTerm(summary, slope.term) ? "scale" : undefined);
    return { ...slope, ...verdictOn(summary, listed, estimates.get(slope.name)) };
  });
}

/** Keeps the slopes that are largest for their errors, or else largest, and the reference levels of their factors. */
function fewest(all: Effect[]): Pick<Comparison, "effects" | "omitted"> {
  const slopes = all.filter(({ state }) => state !== "reference");
  if (slopes.length <= MOST_SLOPES) return { effects: all, omitted: 0 };
  const sizeOfEffect = ({ state, numbers }: Effect): number =>
    state === "diverging" ? Number.MAX_VALUE : Math.abs(numbers.statistic ?? numbers.estimate);
  const ranked = slopes.filter(({ state }) => state !== "zero").sort((a, b) => sizeOfEffect(b) - sizeOfEffect(a));
  const kept = new Set(ranked.slice(0, MOST_SLOPES));
  const terms = new Set([...kept].map(({ term }) => term));
  const effects = all.filter((effect) => kept.has(effect) || (effect.state === "reference" && terms.has(effect.term)));
  return { effects, omitted: slopes.length - kept.size };
}
