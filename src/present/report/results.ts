// The sentences that stand before and after those of the single effects.

import { present } from "../../core/present.js";
import { sum } from "../../core/vectors.js";
import type { Summary, Test } from "../../results/summary.js";
import { spokenP } from "../tables/effects/intervals.js";
import { changedName } from "../tables/effects/labels.js";
import { confidenceLevel } from "../tables/estimates.js";
import { CASE, columnLabel, listed, outcomeLabel, outcomeName, outcomeNames, spokenEvent } from "../tables/names.js";
import { count, counted, magnitudeOf, percent, withDecimals } from "../tables/numbers.js";
import { ratioWords } from "../tables/ratios.js";
import type { FindingSet } from "./findings.js";

/** An outcome with more levels than this is not counted in a sentence. */
const MOST_LEVELS = 6;

/** How many cases there were, and how many of them had each outcome. */
export function countSentence(summary: Summary): string {
  const { cases, weights, counts = [], levels = [], positive } = summary;
  const { matched, trials } = summary;
  if (matched && CASE.test(outcomeName(summary, positive))) {
    const [events, others] = [counted(matched.events, "case"), counted(matched.others, "control")];
    return `The analysis included ${events} and ${others} in ${counted(matched.count, "matched set")} that had both.`;
  }
  const unit = trials === undefined ? "observation" : "trial";
  const isCounted = !weights || weights.kind === "frequency";
  const start = `The analysis included ${counted(isCounted ? (weights?.total ?? cases.used) : cases.used, unit)}`;
  const shareOf = (level: number): string => {
    const share = percent(counts[level] / sum(counts));
    return isCounted ? `${count(counts[level])} (${share})` : `a weighted ${share}`;
  };
  if (positive !== undefined) {
    return `${start}, and the outcome (${spokenEvent(summary)}) occurred in ${shareOf(levels.indexOf(positive))}.`;
  }
  if (levels.length === 0 || levels.length > MOST_LEVELS) return `${start}.`;
  const parts = outcomeNames(summary).map((name, level) => `${name} in ${shareOf(level)}`);
  return `${start}, and ${outcomeLabel(summary)} was ${listed(parts)}.`;
}

/** As in `p < 0.001 (Wald χ² = 50.63, 2 df)`. */
function testText({ statistic, df, dfResidual, p }: Test, method: string): string {
  const value = statistic.toFixed(2);
  const name = method === "F" ? "" : `${method} `;
  const details =
    dfResidual === undefined ? `χ² = ${value}, ${df} df` : `F = ${value}, ${df} and ${count(dfResidual)} df`;
  return `${spokenP(p)} (${name}${details})`;
}

/** A sentence for each overall test. The levels of a multinomial outcome share theirs. */
export function testSentences(summary: Summary, sets: FindingSet[]): string[] {
  const sentences = sets.flatMap(({ findings }) =>
    findings.flatMap(({ effects: [{ changes }], overall, nonlinearity }) => {
      const names = listed(changes.map((change) => changedName(summary, change)));
      const subject = changes.length > 1 ? `test of interaction between ${names}` : `overall test of ${names}`;
      return present([
        overall && `The ${subject} gave ${testText(overall, overall.method)}.`,
        nonlinearity && `The test of nonlinearity in ${names} gave ${testText(nonlinearity, "Wald")}.`,
      ]);
    }),
  );
  return [...new Set(sentences)];
}

/** What a study's design adds to its results: how much its groups differ, or its median effective dose. */
export function designResults(summary: Summary): string[] {
  const { random, effectiveDoses } = summary;
  const withInterval = (
    estimate: number,
    lower: number | undefined,
    upper: number | undefined,
    digits: number,
  ): string => {
    const [value, from, to] = [estimate, lower, upper].map((number) =>
      number === undefined ? undefined : withDecimals(number, Math.max(0, digits - 1 - magnitudeOf(estimate))),
    );
    return `${value}${from && to ? ` (${confidenceLevel(summary)} CI ${from} to ${to})` : ""}`;
  };
  const median = effectiveDoses?.doses.find(({ probability }) => probability === 0.5);
  const spread =
    random &&
    present([
      `the standard deviation of the intercept was ${withInterval(random.sd, random.lower, random.upper, 2)}`,
      random.icc !== undefined && `the intraclass correlation was ${random.icc.toFixed(2)}`,
      random.medianRatio &&
        `the median ${ratioWords(summary)?.name.toLowerCase()} was ${random.medianRatio.toFixed(2)}`,
    ]);
  return present([
    spread && `Between the groups of ${columnLabel(summary, random.name)}, ${listed(spread)}.`,
    effectiveDoses &&
      median &&
      `The probability of ${spokenEvent(summary)} was 50% where ${columnLabel(summary, effectiveDoses.column)} was ${withInterval(median.estimate, median.lower, median.upper, 3)}.`,
  ]);
}
