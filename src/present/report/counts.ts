// The counts that stand beside each effect in the table for a paper.

import { exp } from "../../core/elementary.js";
import { memoized } from "../../core/once.js";
import { sum } from "../../core/vectors.js";
import type { Effect, EffectSet, Setting } from "../../results/effects.js";
import type { Summary } from "../../results/summary.js";
import { type Observations, outcomesOf, valuesOf } from "../inputs/observations.js";
import { designOf } from "../inputs/predictor.js";
import type { ModelView } from "../inputs/view.js";
import { outcomeNames } from "../tables/names.js";
import { count, percent, significant } from "../tables/numbers.js";
import type { Column } from "../tables/section.js";

/** An ordinal outcome with more levels than this gets no column for each. */
const MOST_COUNTED_LEVELS = 5;

/** The weight of some rows, and its part at each of the outcome's levels, or the sum of a numeric outcome. */
export interface Tally {
  weight: number;
  parts: number[];
  /** Under a log link with an offset: the sum of its exponential. */
  exposure?: number;
}

/** Gives the tally of the rows that are in some groups, where that is known. */
export type Tallier = (groups: Setting[]) => Tally | undefined;

/** The columns of counts. An interaction, and a point on a curve, have no rows of their own. */
export function countColumns(summary: Summary, set: EffectSet, tallyOf: Tallier): Column<Effect>[] {
  const column = (heading: string, cell: (tally: Tally) => string | undefined): Column<Effect> => [
    heading,
    ({ changes, conditions }) => {
      if (changes.length > 1 || changes[0].kind === "curve") return "";
      const tally = tallyOf([changes[0].to, ...conditions].filter(({ isGroup }) => isGroup));
      return (tally && cell(tally)) ?? "";
    },
  ];
  const shareColumn = (name: string, part: number): Column<Effect> =>
    column(`${name}, n (%)`, ({ weight, parts }) => {
      const share = percent(parts[part] / weight)?.slice(0, -1);
      return share && `${count(parts[part])} (${share})`;
    });
  const { weights, levels, positive, ratio, outcome } = summary;
  const total = column(weights && weights.kind !== "frequency" ? "Weight" : "N", ({ weight }) => count(weight));
  if (ratio === "riskRatio") return [total, shareColumn("Events", 0)];
  // A mean count says nothing of a rate where the exposures differ.
  if (ratio === "rateRatio" && summary.hasOffset) {
    const rate = column("Rate", ({ parts, exposure = NaN }) => significant(parts[0] / exposure));
    return [total, column("Events", ({ parts }) => count(parts[0])), rate];
  }
  if (!levels) return [total, column(`Mean ${outcome}`, ({ weight, parts }) => significant(parts[0] / weight))];
  if (positive !== undefined) return [total, shareColumn("Events", levels.indexOf(positive))];
  const names = outcomeNames(summary);
  const shown = set.levels ?? (names.length > MOST_COUNTED_LEVELS ? [] : [...names.keys()]);
  return [total, ...shown.map((level) => shareColumn(names[level], level))];
}

/** Without the rows, only the outcome's counts and each factor's are known. */
export function summaryTallier({ counts, factors }: Summary): Tallier {
  return (groups) => {
    if (groups.length === 0) return counts && { weight: sum(counts), parts: counts };
    const factor = groups.length === 1 ? factors?.find(({ name }) => name === groups[0].name) : undefined;
    return factor && { weight: factor.counts[groups[0].value], parts: [] };
  };
}

/** Counts the rows, in one pass for each set of predictors. */
export function rowTallier(view: ModelView, observations: Observations): Tallier {
  const { levels } = view.parameters;
  const { variables } = designOf(view.model);
  const { outcomes, weights } = outcomesOf(observations, levels);
  const exposures = view.summary().ratio === "rateRatio" ? observations.offsets?.map(exp) : undefined;
  const tallyBy = (names: string[]): Map<string, Tally> => {
    const columns = names.map((name) => {
      const variable = variables.find((one) => one.name === name);
      return variable ? valuesOf(variable, observations) : observations.numbers(name);
    });
    const tallies = new Map<string, Tally>();
    for (let row = 0; row < outcomes.length; row++) {
      const cell = columns.map((values) => values[row]).join();
      const weight = weights?.[row] ?? 1;
      const tally = tallies.get(cell) ?? { weight: 0, parts: new Array<number>(levels.length || 1).fill(0) };
      tally.weight += weight;
      if (levels.length > 0) tally.parts[outcomes[row]] += weight;
      else tally.parts[0] += weight * outcomes[row];
      if (exposures) tally.exposure = (tally.exposure ?? 0) + weight * exposures[row];
      tallies.set(cell, tally);
    }
    return tallies;
  };
  const tallies = memoized((names: string) => tallyBy(JSON.parse(names)));
  return (groups) => {
    const cells = tallies(JSON.stringify(groups.map(({ name }) => name)));
    return cells.get(groups.map(({ value }) => value).join()) ?? { weight: 0, parts: [] };
  };
}
