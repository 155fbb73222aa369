import { present } from "../../../core/present.js";
import type { Summary } from "../../../results/summary.js";
import { confusionTable } from "../counts.js";
import { outcomeName, outcomeNames } from "../names.js";
import type { Explanation } from "../ratios.js";
import type { Section } from "../section.js";
import { chiSquareTable, openingTables, withConstant } from "./common.js";
import { parameterTable, readingNotes, spssName } from "./parameters.js";

/** The tables of SPSS's multinomial logistic regression. */
export function nomregTables(summary: Summary, explanation: Explanation): Section[] {
  const { base, interceptTest, termTests = [] } = summary;
  return [
    ...openingTables(summary),
    ...chiSquareTable(
      "Likelihood Ratio Tests",
      "Effect",
      present([interceptTest && { ...interceptTest, term: "Intercept" }, ...termTests]).map((test) => [
        spssName(summary, test.term),
        test,
        withConstant(summary, test.logLik),
      ]),
      [
        interceptTest?.df === 0 &&
          "Without the intercept the model is the same, since a factor's levels take its place.",
      ],
      "-2 Log Likelihood of Reduced Model",
    ),
    ...parameterTable(
      summary,
      {
        title: "Parameter Estimates",
        headings: [summary.outcome, "B", "Std. Error"],
        intercept: { name: "Intercept" },
        statistic: "Wald",
        hasRatios: true,
      },
      [base !== undefined && `The reference category is: ${outcomeName(summary, base)}.`],
      readingNotes(explanation, summary),
    ),
    ...confusionTable("Classification", outcomeNames(summary), summary.classification, [
      "Observed \\ Predicted",
      "Percent Correct",
      "Overall",
    ]),
  ];
}
