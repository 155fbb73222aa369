// The table that a paper needs: counts, reference rows, and crude beside adjusted effects.

import type { Observed } from "../../core/metrics.js";
import { present } from "../../core/present.js";
import { sum } from "../../core/vectors.js";
import type { Summary } from "../../results/summary.js";
import { isPenalised } from "../tables/facts.js";
import { outcomeNames } from "../tables/names.js";
import { count, counted, percent, significant } from "../tables/numbers.js";
import { ratioWords } from "../tables/ratios.js";
import { type Column, type Note, type Section, tableByColumns } from "../tables/section.js";
import type { Crude } from "./crude.js";
import type { Comparison, Effect, Verdict } from "./effects.js";
import { effectCell, journalP } from "./intervals.js";
import type { Names } from "./names.js";
import { type Observations, outcomesOf, valuesOf } from "./observations.js";
import { cautions, comparisonTitle, effectLabel, limitsSuffix } from "./rows.js";

/** An ordinal outcome with more levels than this gets no column for each. */
const MOST_COUNTED_LEVELS = 5;

/** The weight of an effect's rows, and its part at each of the outcome's levels; or, if linear, the outcome's sum. */
interface Tally {
  weight: number;
  parts: number[];
}

/** What the paper's table is made from. Without observations it has fewer counts. */
export interface PaperSource {
  summary: Summary;
  names: Names;
  observations: Observations | undefined;
  crude: Crude | undefined;
}

/** One table for each comparison. */
export function paperTables(comparisons: Comparison[], source: PaperSource): Section[] {
  const { summary, names, crude } = source;
  const tallyOf = tallier(source);
  const isRatio = !!summary.ratio;
  const measure = ratioWords(summary)?.abbreviation ?? "coefficient";
  return comparisons.flatMap((comparison) => {
    const { effects, target } = comparison;
    const isFirst = (effect: Effect): boolean => effects[effects.indexOf(effect) - 1]?.term !== effect.term;
    const columnsFor = (kind: string, find: (effect: Effect) => Verdict | undefined): Column<Effect>[] => [
      [
        `${kind} ${measure}${limitsSuffix(
          summary,
          effects.flatMap((effect) => find(effect) ?? []),
        )}`,
        (effect) => cellOf(find(effect), isRatio),
      ],
      ["p", (effect) => pCell(find(effect))],
    ];
    return tableByColumns(
      comparisonTitle(summary, target),
      effects,
      [
        ["Variable", (effect) => (isFirst(effect) ? effectLabel(effect, names).term : "")],
        ["Level", (effect) => effectLabel(effect, names).level || (effect.ingredients.length > 1 ? "" : "per unit")],
      ],
      [
        ...countColumns(summary, comparison, tallyOf),
        ...columnsFor("Crude", (effect) => crude?.estimates.get(effect)),
        ...columnsFor(isPenalised(summary) ? "Penalised" : "Adjusted", (effect) => effect),
      ],
      notesOn(comparison, source),
    );
  });
}

function cellOf(verdict: Verdict | undefined, isRatio: boolean): string {
  return verdict ? effectCell(verdict, isRatio) : "";
}

function pCell(verdict: Verdict | undefined): string {
  const p = verdict?.numbers.p;
  return p === undefined ? "" : journalP(p);
}

function countColumns(
  summary: Summary,
  { levels }: Comparison,
  tallyOf: (effect: Effect) => Tally | undefined,
): Column<Effect>[] {
  const column = (heading: string, cell: (tally: Tally) => string | undefined): Column<Effect> => [
    heading,
    (effect) => {
      const tally = tallyOf(effect);
      return (tally && cell(tally)) ?? "";
    },
  ];
  const total = column(summary.weights && summary.weights.kind !== "frequency" ? "Weight" : "N", ({ weight }) =>
    count(weight),
  );
  if (!summary.levels) {
    return [total, column(`Mean ${summary.outcome}`, ({ weight, parts }) => significant(parts[0] / weight))];
  }
  const names = outcomeNames(summary);
  const all = names.length > MOST_COUNTED_LEVELS ? [] : [...names.keys()];
  const shown = summary.positive !== undefined ? levels?.slice(0, 1) : levels;
  return [
    total,
    ...(shown ?? all).map((level) =>
      column(`${summary.positive !== undefined ? "Events" : names[level]}, n (%)`, ({ weight, parts }) => {
        const share = percent(parts[level] / weight)?.slice(0, -1);
        return share && `${count(parts[level])} (${share})`;
      }),
    ),
  ];
}

/** Counts the rows at the levels of an effect's factors, or all rows if it has none. A term takes one pass. */
function tallier({ summary, observations }: PaperSource): (effect: Effect) => Tally | undefined {
  const { levels = [], counts, factors } = summary;
  if (!observations) {
    return ({ ingredients }) => {
      const own = ingredients.filter(({ variable }) => variable.levels);
      if (own.length === 0) return counts && { weight: sum(counts), parts: counts };
      const factor = own.length === 1 ? factors?.find(({ name }) => name === own[0].variable.name) : undefined;
      return factor && { weight: factor.counts[own[0].place], parts: [] };
    };
  }
  const observed = outcomesOf(observations, levels);
  const known = new Map<string, Map<number, Tally>>();
  return ({ ingredients }) => {
    const own = ingredients.filter(({ variable }) => variable.levels);
    const cellAt = (placeOf: (k: number) => number): number =>
      own.reduce((cell, { variable }, k) => cell * (variable.levels?.length ?? 1) + placeOf(k), 0);
    const key = JSON.stringify(own.map(({ variable }) => variable.name));
    if (!known.has(key)) {
      const codes = own.map(({ variable }) => valuesOf(variable, observations));
      const cellOfRow = (row: number): number => cellAt((k) => codes[k][row]);
      known.set(key, tallyCells(observed, levels.length, cellOfRow));
    }
    return known.get(key)?.get(cellAt((k) => own[k].place)) ?? { weight: 0, parts: [] };
  };
}

function tallyCells(observed: Observed, levels: number, cellOfRow: (row: number) => number): Map<number, Tally> {
  const { outcomes, weights } = observed;
  const tallies = new Map<number, Tally>();
  for (let row = 0; row < outcomes.length; row++) {
    const [cell, weight] = [cellOfRow(row), weights?.[row] ?? 1];
    const tally = tallies.get(cell) ?? { weight: 0, parts: Array(levels || 1).fill(0) };
    tally.weight += weight;
    if (levels) tally.parts[outcomes[row]] += weight;
    else tally.parts[0] += weight * outcomes[row];
    tallies.set(cell, tally);
  }
  return tallies;
}

/** What the crude fits lack of the model's. */
function omission(summary: Summary): string {
  const parts = present([
    isPenalised(summary) && "a penalty",
    summary.classWeights && "class weights",
    summary.scaleTerms && "scale terms",
  ]);
  return parts.length > 0 ? `, without ${parts.join(" or ")}` : "";
}

function notesOn(comparison: Comparison, { summary, observations, crude }: PaperSource): Note[] {
  const { cases, weights } = summary;
  const verdicts = [...comparison.effects, ...(crude?.estimates.values() ?? [])];
  const ratio = ratioWords(summary);
  const terms = [
    ratio && `${ratio.abbreviation}: ${ratio.name.toLowerCase()}.`,
    limitsSuffix(summary, verdicts) && "CI: confidence interval.",
  ];
  return [
    present([
      ...terms,
      crude && `Crude: each variable alone, on the same rows${omission(summary)}.`,
      `${isPenalised(summary) ? "Penalised" : "Adjusted"}: all terms together.`,
      `${counted(cases.used, "row")} used${cases.dropped ? `; ${cases.dropped} dropped for a missing value` : ""}.`,
      weights && `Counts are sums of ${weights.kind ?? "the"} weights.`,
    ]).join(" "),
    ...cautions(
      summary,
      comparison,
      verdicts.some(({ state }) => state === "diverging"),
    ),
    ...(crude?.failures ?? []),
    !observations && "Crude estimates and the outcome's counts by level are left out, since they need the data.",
  ];
}
