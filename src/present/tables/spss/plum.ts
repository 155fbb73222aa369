import type { Summary } from "../../../results/summary.js";
import { threeDecimals } from "../numbers.js";
import type { Explanation } from "../ratios.js";
import type { Section } from "../section.js";
import { chiSquareTable, openingTables, withConstant } from "./common.js";
import { type ParameterLayout, parameterTable, ratioHeadings, readingNotes } from "./parameters.js";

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
export function plumTables(summary: Summary, explanation: Explanation): Section[] {
  const link = `Link function: ${LINK_NAMES[summary.link ?? "logit"]}.`;
  const general = summary.tests?.parallelLines;
  const odds = explanation.ratioTable("Odds Ratios", ratioHeadings(summary), threeDecimals);
  return [
    ...openingTables(summary, link),
    ...parameterTable(summary, LAYOUT, [link], odds.length > 0 ? [] : readingNotes(explanation, summary)),
    ...chiSquareTable(
      "Test of Parallel Lines",
      "Model",
      [
        ["Null Hypothesis", undefined, withConstant(summary, summary.logLik)],
        ["General", general, withConstant(summary, general?.logLik)],
      ],
      ["The null hypothesis is that each coefficient is the same at every threshold."],
    ),
    ...odds,
  ];
}
