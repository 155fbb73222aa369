import type { Summary } from "../../core/summary.js";
import { confusionTable } from "../counts.js";
import { direction, shownCoefficients } from "../estimates.js";
import { outcomeName, outcomeNames } from "../names.js";
import { type Section, tabulate } from "../section.js";
import { chiSquareTable, openingTables, withConstant } from "./common.js";
import {
  estimateColumns,
  grouped,
  interceptRows,
  nameColumns,
  oddsColumns,
  redundantNote,
  slopeRows,
  spssName,
  waldColumns,
} from "./parameters.js";

/** The tables of SPSS's multinomial logistic regression. */
export function nomregTables(summary: Summary): Section[] {
  const { shown, notes } = shownCoefficients(summary);
  const rows = [...new Set(shown.map(({ outcome }) => outcome))].flatMap((outcome) => {
    const own = shown.filter((row) => row.outcome === outcome);
    return grouped(outcomeName(summary, outcome), [...interceptRows(own, "Intercept"), ...slopeRows(summary, own)]);
  });
  const effects = (summary.termTests ?? []).map((test) => ({
    name: spssName(summary, test.term),
    test,
    minusTwoLogLik: withConstant(summary, test.logLik),
  }));
  return [
    ...openingTables(summary),
    ...chiSquareTable("Likelihood Ratio Tests", "Effect", effects, [], "-2 Log Likelihood of Reduced Model"),
    ...tabulate(
      "Parameter Estimates",
      rows,
      nameColumns(summary.outcome),
      [...estimateColumns("B", "Std. Error"), ...waldColumns, ...oddsColumns(summary)],
      [
        summary.base !== undefined && `The reference category is: ${outcomeName(summary, summary.base)}.`,
        redundantNote(rows),
        ...notes,
        direction(summary, shown),
      ],
    ),
    ...confusionTable(
      "Classification",
      ["Observed \\ Predicted", "Percent Correct", "Overall"],
      outcomeNames(summary),
      summary.classification,
    ),
  ];
}
