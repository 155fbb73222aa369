import type { Summary } from "../../../results/summary.js";
import { shownCoefficients } from "../estimates.js";
import { splitName } from "../names.js";
import { threeDecimals } from "../numbers.js";
import { ratiosOf } from "../ratios.js";
import { type Note, type Section, tableOf } from "../section.js";
import { chiSquareTable, openingTables, withConstant } from "./common.js";
import { type ParameterLayout, parameterTable, ratioHeadings, spssName } from "./parameters.js";

const LINK_NAMES = {
  logit: "Logit",
  probit: "Probit",
  cloglog: "Complementary Log-log",
  loglog: "Negative Log-log",
  cauchit: "Cauchit",
};

const LAYOUT: ParameterLayout = {
  title: "Parameter Estimates",
  headings: ["", "Estimate", "Std. Error"],
  group: (threshold) => (threshold ? `Location at ${threshold}` : "Location"),
  statistic: "Wald",
  hasRatios: false,
};

/** The tables of SPSS's ordinal regression, and then the odds ratios, which it leaves to the reader. */
export function plumTables(summary: Summary, reading: Note): Section[] {
  const link = `Link function: ${LINK_NAMES[summary.link ?? "logit"]}.`;
  const general = summary.tests?.parallelLines;
  const odds = shownCoefficients(summary)
    .shown.filter((row) => ratiosOf(summary, row).some((ratio) => ratio !== undefined))
    .map((row) => [
      row.outcome ? splitName(summary, row.outcome) : "",
      spssName(summary, row.term),
      ...ratiosOf(summary, row).map(threeDecimals),
    ]);
  return [
    ...openingTables(summary, link),
    ...parameterTable(summary, LAYOUT, link, odds.length === 0 && reading),
    ...chiSquareTable(
      "Test of Parallel Lines",
      "Model",
      [
        ["Null Hypothesis", undefined, withConstant(summary, summary.logLik)],
        ["General", general, withConstant(summary, general?.logLik)],
      ],
      ["The null hypothesis is that each coefficient is the same at every threshold."],
    ),
    ...tableOf("Odds Ratios", ["", "", ...ratioHeadings(summary)], odds, [reading], 2),
  ];
}
