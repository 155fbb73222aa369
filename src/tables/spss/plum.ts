import type { Summary } from "../../core/summary.js";
import { direction, SCALE_NOTE, shownCoefficients } from "../estimates.js";
import { outcomeNames, splitName } from "../names.js";
import { type Section, tabulate } from "../section.js";
import { chiSquareTable, openingTables, withConstant } from "./common.js";
import {
  estimateColumns,
  estimateRow,
  grouped,
  limitColumns,
  nameColumns,
  oddsColumns,
  redundantNote,
  slopeRows,
  waldColumns,
} from "./parameters.js";

const LINK_NAMES = {
  logit: "Logit",
  probit: "Probit",
  cloglog: "Complementary Log-log",
  loglog: "Negative Log-log",
  cauchit: "Cauchit",
};

/** The tables of SPSS's ordinal regression, and then the odds ratios, which it leaves to the reader. */
export function plumTables(summary: Summary): Section[] {
  const link = `Link function: ${LINK_NAMES[summary.link ?? "logit"]}.`;
  const levels = outcomeNames(summary);
  const { shown, notes } = shownCoefficients(summary);
  const thresholds = (summary.thresholds ?? []).map((row, j) =>
    estimateRow({ ...row, term: `[${summary.outcome} = ${levels[j]}]` }),
  );
  const slopes = [...new Set(shown.map(({ outcome }) => outcome))].flatMap((outcome) =>
    grouped(
      outcome === undefined ? "Location" : `Location at ${splitName(summary, outcome)}`,
      slopeRows(
        summary,
        shown.filter((row) => row.outcome === outcome),
      ),
    ),
  );
  const scale = grouped("Scale", slopeRows({ ...summary, terms: summary.scaleTerms }, summary.scale ?? []));
  const odds = slopes
    .filter((row) => (row.oddsRatio ?? row.oddsRatioLower ?? row.oddsRatioUpper) !== undefined)
    .map((row) => ({ ...row, group: row.outcome && splitName(summary, row.outcome) }));
  const reading = direction(summary, shown);
  const general = summary.tests?.parallelLines;
  return [
    ...openingTables(summary, [link]),
    ...tabulate(
      "Parameter Estimates",
      [...grouped("Threshold", thresholds), ...slopes, ...scale],
      nameColumns(),
      [...estimateColumns("Estimate", "Std. Error"), ...waldColumns, ...limitColumns(summary)],
      [link, redundantNote([...slopes, ...scale]), ...notes, odds.length === 0 && reading, summary.scale && SCALE_NOTE],
    ),
    ...chiSquareTable(
      "Test of Parallel Lines",
      "Model",
      [
        { name: "Null Hypothesis", minusTwoLogLik: withConstant(summary, summary.logLik) },
        { name: "General", minusTwoLogLik: withConstant(summary, general?.logLik), test: general },
      ],
      ["The null hypothesis is that each slope is the same at every threshold."],
    ),
    ...tabulate("Odds Ratios", odds, nameColumns(), oddsColumns(summary), [reading]),
  ];
}
