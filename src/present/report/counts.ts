// The counts that stand beside each effect in the table for a paper.

import { max } from "d3-array";
import { exp } from "../../core/elementary.js";
import { memoized } from "../../core/once.js";
import { present } from "../../core/present.js";
import { sum } from "../../core/vectors.js";
import type { Effect, EffectSet, Setting } from "../../results/effects.js";
import type { Summary } from "../../results/summary.js";
import { type Observations, outcomesOf, valuesOf } from "../inputs/observations.js";
import { designOf } from "../inputs/predictor.js";
import type { ModelView } from "../inputs/view.js";
import { outcomeLabel, outcomeNames } from "../tables/names.js";
import { count, counted, countWithShare, magnitudeOf, withDecimals } from "../tables/numbers.js";
import { droppedCause } from "../tables/overview.js";
import type { Column } from "../tables/section.js";

/** An ordinal outcome with more levels than this gets no column for each. */
const MOST_COUNTED_LEVELS = 5;

/** The weight of some rows, and its part at each of the outcome's levels, or the sum of a numeric outcome. */
export interface Tally {
  weight: number;
  parts: number[];
  /** The tally with a weight of 1 for each row. Left out without the data. */
  unweighted?: Pick<Tally, "weight" | "parts">;
  /** Under a log link with an offset: the sum of its exponential. */
  exposure?: number;
}

/** Gives the tally of the rows that are in some groups, where that is known. */
export type Tallier = (groups: Setting[]) => Tally | undefined;

/** Whether the weights are a survey's, so that only rows can be counted. */
function isSampled({ weights }: Summary): boolean {
  return !!weights && weights.kind !== "frequency";
}

/** The columns of counts. An interaction has no rows of its own. */
export function countColumns(summary: Summary, set: EffectSet, tallyOf: Tallier): Column<Effect>[] {
  const talliesOf = ({ changes, conditions }: Effect): Tally | undefined =>
    changes.length > 1 ? undefined : tallyOf([changes[0].to, ...conditions].filter(({ isGroup }) => isGroup));
  const column = (heading: string, cell: (tally: Tally) => string | undefined): Column<Effect> => [
    heading,
    (effect) => {
      const tally = talliesOf(effect);
      return (tally && cell(tally)) ?? "";
    },
  ];
  /** All its cells have the decimals that show three digits of the largest. */
  const evenColumn = (heading: string, numberOf: (tally: Tally) => number): Column<Effect> => {
    const largest = max(present(set.effects.map(talliesOf)), (tally) => Math.abs(numberOf(tally))) || 1;
    const decimals = Math.max(0, 2 - magnitudeOf(largest));
    return column(heading, (tally) =>
      Number.isFinite(numberOf(tally)) ? withDecimals(numberOf(tally), decimals) : "",
    );
  };
  const casesOf = (tally: Tally): Tally["unweighted"] => (isSampled(summary) ? tally.unweighted : tally);
  const shareColumn = (name: string, part: number): Column<Effect> =>
    column(`${name}, n (${isSampled(summary) ? "weighted " : ""}%)`, (tally) => {
      const [cases, share] = [casesOf(tally)?.parts[part], tally.parts[part] / tally.weight];
      return cases === undefined || Number.isNaN(share) ? "" : countWithShare(cases, share);
    });
  const { levels, positive, ratio } = summary;
  const totals = [
    column("N", (tally) => count(casesOf(tally)?.weight)),
    ...(isSampled(summary) ? [evenColumn("Weighted N", ({ weight }) => weight)] : []),
  ];
  if (ratio === "riskRatio") return [...totals, shareColumn("Events", 0)];
  // A mean count says nothing of a rate where the exposures differ.
  if (ratio === "rateRatio" && summary.hasOffset) {
    const rate = evenColumn("Rate", ({ parts, exposure = NaN }) => parts[0] / exposure);
    return [...totals, column("Events", (tally) => count(casesOf(tally)?.parts[0])), rate];
  }
  if (!levels)
    return [...totals, evenColumn(`Mean ${outcomeLabel(summary)}`, ({ weight, parts }) => parts[0] / weight)];
  if (positive !== undefined) return [...totals, shareColumn("Events", levels.indexOf(positive))];
  const names = outcomeNames(summary);
  const shown = set.levels ?? (names.length > MOST_COUNTED_LEVELS ? [] : [...names.keys()]);
  return [...totals, ...shown.map((level) => shareColumn(names[level], level))];
}

/** What the counts are of. */
export function countsNote(summary: Summary, { effects }: EffectSet, hasRows: boolean): string {
  const { cases, weights, ratio, hasOffset, trials } = summary;
  return present([
    `${counted(cases.used, "row")} used${cases.dropped ? `; ${cases.dropped} dropped for ${droppedCause(summary)}` : ""}.`,
    weights?.kind === "frequency" && `Counts are ${trials === undefined ? "sums of frequency weights" : "of trials"}.`,
    isSampled(summary) && hasRows && "N and n are unweighted.",
    effects.some(({ conditions }) => conditions.some(({ isGroup }) => !isGroup)) &&
      "Counts take in all values of a number that is held.",
    ratio === "rateRatio" && hasOffset && hasRows && "Rate: events over the sum of exp(offset).",
  ]).join(" ");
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
  const empty = (): Tally => ({ weight: 0, parts: new Array<number>(levels.length || 1).fill(0) });
  const add = (tally: Tally, row: number, weight: number): void => {
    tally.weight += weight;
    if (levels.length > 0) tally.parts[outcomes[row]] += weight;
    else tally.parts[0] += weight * outcomes[row];
  };
  const tallyBy = (names: string[]): Map<string, Tally> => {
    const columns = names.map((name) => {
      const variable = variables.find((one) => one.name === name);
      return variable ? valuesOf(variable, observations) : observations.numbers(name);
    });
    const tallies = new Map<string, Tally>();
    for (let row = 0; row < outcomes.length; row++) {
      const cell = columns.map((values) => values[row]).join();
      const weight = weights?.[row] ?? 1;
      const tally = tallies.get(cell) ?? { ...empty(), unweighted: empty() };
      add(tally, row, weight);
      add(tally.unweighted as Tally, row, 1);
      if (exposures) tally.exposure = (tally.exposure ?? 0) + weight * exposures[row];
      tallies.set(cell, tally);
    }
    return tallies;
  };
  const tallies = memoized((names: string) => tallyBy(JSON.parse(names)));
  return (groups) => {
    const cells = tallies(JSON.stringify(groups.map(({ name }) => name)));
    return cells.get(groups.map(({ value }) => value).join()) ?? { ...empty(), unweighted: empty() };
  };
}
