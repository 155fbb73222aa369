import type { Summary } from "../../../results/summary.js";
import { confusionTable } from "../counts.js";
import { outcomeName, outcomeNames } from "../names.js";
import type { Section } from "../section.js";
import { chiSquareTable, openingTables, withConstant } from "./common.js";
import { parameterTables, spssName } from "./parameters.js";

/** The tables of SPSS's multinomial logistic regression. */
export function nomregTables(summary: Summary): Section[] {
  const { base, termTests = [] } = summary;
  return [
    ...openingTables(summary),
    ...chiSquareTable(
      "Likelihood Ratio Tests",
      "Effect",
      termTests.map((test) => [spssName(summary, test.term), test, withConstant(summary, test.logLik)]),
      [],
      "-2 Log Likelihood of Reduced Model",
    ),
    ...parameterTables(
      summary,
      "Parameter Estimates",
      base !== undefined && `The reference category is: ${outcomeName(summary, base)}.`,
    ),
    ...confusionTable("Classification", outcomeNames(summary), summary.classification, [
      "Observed \\ Predicted",
      "Percent Correct",
      "Overall",
    ]),
  ];
}
