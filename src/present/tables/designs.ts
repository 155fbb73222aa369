// The words and the tables of a study's design: trials, matched sets, a random intercept, a survey.

import { exp, log } from "../../core/elementary.js";
import { present } from "../../core/present.js";
import type { MatchedSets, RandomIntercept } from "../../results/designs.js";
import type { Summary } from "../../results/summary.js";
import { intervalHeadings } from "./common.js";
import { count, counted, pValue, significant } from "./numbers.js";
import { ratioWords } from "./ratios.js";
import { listValues, type Note, type Section, tableOf } from "./section.js";

/** A family's title, as the design changes it. */
export function designTitle({ matched, random }: Summary, title: string): string {
  if (matched) return "Conditional logistic regression";
  return random ? `${title}, with a random intercept` : title;
}

/** What the design adds to the linear predictor in the model's equation, such as ` + u[hospital]`. */
export function groupTermText({ matched, random }: Summary): string {
  if (matched) return " + a[set]";
  return random ? ` + u[${random.name}]` : "";
}

/** The design's rows in the overview. */
export function designFacts({ trials, matched, random, survey }: Summary): [name: string, value: Note][] {
  return [
    ["Trials", trials !== undefined && count(trials)],
    ["Matched sets", matched && `${count(matched.count)}, by ${matched.name}; each one's a is conditioned out`],
    ["Groups", random && `${count(random.count)}, by ${random.name}; u is normal, with mean 0`],
    [
      "Survey",
      survey && `${counted(survey.units, "sampling unit")} in ${count(survey.strata)} strata, by ${survey.name}`,
    ],
  ];
}

/** How the estimates were made and what they compare, for a reader who sees only the effects. */
export function designNote({ matched, random }: Summary): Note {
  if (matched) {
    return `Estimates compare the members of each of ${counted(matched.count, "matched set")}, by the exact conditional likelihood.`;
  }
  return (
    random &&
    `Estimates compare observations whose ${random.name} has the same random intercept (${counted(random.count, "group")}, standard deviation ${significant(random.sd)}).`
  );
}

/** The table of the matched sets or of the random intercept. */
export function groupTables(summary: Summary): Section[] {
  const { matched, random } = summary;
  if (matched) return matchedTable(matched);
  return random ? randomTable(summary, random) : [];
}

function matchedTable({ count: sets, events, others, withoutEvents, withOnlyEvents }: MatchedSets): Section[] {
  const rows = [
    ["Sets with both outcomes", count(sets)],
    ["Events in them", count(events)],
    ["Non-events in them", count(others)],
    ["Sets without an event", withoutEvents > 0 && count(withoutEvents)],
    ["Sets of events alone", withOnlyEvents > 0 && count(withOnlyEvents)],
  ];
  const note =
    withoutEvents + withOnlyEvents > 0 && "A set with one outcome has no contrast, and adds nothing to the fit.";
  return listValues("Matched sets", rows, [note]);
}

function randomTable(summary: Summary, random: RandomIntercept): Section[] {
  const { name, sd, lower, upper, icc, medianRatio, test, points } = random;
  const ratio = ratioWords(summary)?.name.toLowerCase();
  const hasInterval = lower !== undefined || upper !== undefined;
  /** Each measure rises with the standard deviation, so its confidence limits follow from those of the standard deviation. */
  const row = (label: string, at: (value: number) => number): (string | undefined)[] => [
    label,
    ...(hasInterval && sd > 0 ? [sd, lower, upper] : [sd]).map((value) =>
      value === undefined ? undefined : significant(at(value)),
    ),
  ];
  const residual = icc ? (sd * sd * (1 - icc)) / icc : 1;
  const rows = present([
    ["Standard deviation", ...(hasInterval ? [sd, lower, upper] : [sd]).map((value) => significant(value))],
    icc !== undefined && row("Intraclass correlation", (value) => (value * value) / (value * value + residual)),
    ratio && medianRatio && row(`Median ${ratio}`, (value) => (sd ? exp((log(medianRatio) * value) / sd) : 1)),
  ]);
  return tableOf(`Random intercept of ${name}`, ["Measure", "Estimate", ...intervalHeadings(summary)], rows, [
    test &&
      `Against no variation between groups: chi-square ${significant(test.statistic)}, p ${pValue(test.p)?.replace(/^(?=\d)/, "= ")} (halved, since 0 is a boundary).`,
    `${hasInterval ? "Confidence intervals are from the profile likelihood. " : ""}The likelihood is integrated by adaptive Gauss-Hermite quadrature with ${points} points.`,
  ]);
}
