// Block 0 of SPSS's LOGISTIC REGRESSION: the model of the constant alone.

import { twoSidedP } from "../../../core/distributions.js";
import { log } from "../../../core/elementary.js";
import type { Summary, Test } from "../../../results/summary.js";
import { count, significance, threeDecimals } from "../numbers.js";
import { type Entry, type Section, tableOf } from "../section.js";
import { classificationTable } from "./common.js";
import { spssName } from "./parameters.js";

const BLOCK = "Block 0: ";

/** Its three tables, for a fit that has the score tests. */
export function blockZeroTables(summary: Summary): Section[] {
  const { scoreTests, counts = [], levels = [], positive } = summary;
  if (!scoreTests || positive === undefined) return [];
  const event = levels.indexOf(positive);
  const [events, others] = [counts[event], counts[1 - event]];
  // The constant is the log of the observed odds.
  const [estimate, se] = [log(events / others), Math.sqrt(1 / events + 1 / others)];
  const z = estimate / se;
  const predicted = events >= others ? event : 1 - event;
  const confusion = counts.map((cases) => levels.map((_, level) => (level === predicted ? cases : 0)));
  const scoreRow = (name: string, { statistic, df, p }: Test): Entry[] => [
    name,
    threeDecimals(statistic),
    count(df),
    significance(p),
  ];
  return [
    ...classificationTable(`${BLOCK}Classification Table`, summary, confusion),
    ...tableOf(
      `${BLOCK}Variables in the Equation`,
      ["", "B", "S.E.", "Wald", "df", "Sig.", "Exp(B)"],
      [
        [
          "Constant",
          ...[estimate, se, z * z].map(threeDecimals),
          count(1),
          significance(twoSidedP(z)),
          threeDecimals(events / others),
        ],
      ],
    ),
    ...tableOf(
      `${BLOCK}Variables not in the Equation`,
      ["", "Score", "df", "Sig."],
      [
        ...scoreTests.terms.map((test) => scoreRow(spssName(summary, test.term), test)),
        scoreRow("Overall Statistics", scoreTests.overall),
      ],
      ["Block 0 is the model of the constant alone. The tables that follow are of Block 1, with every term entered."],
    ),
  ];
}
