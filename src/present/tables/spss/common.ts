// The tables that several SPSS procedures share.
import type { Summary, Test } from "../../../results/summary.js";
import { confusionTable, levelCounts } from "../counts.js";
import { COCHRAN, isTooSparse } from "../facts.js";
import { outcomeNames } from "../names.js";
import { count, percent, significance, threeDecimals } from "../numbers.js";
import { type Entry, listValues, type Note, type Section, tableOf } from "../section.js";

/** A named model or test. */
type TestRow = [name: string, test: Test | undefined, minusTwoLogLik?: Entry];

/** Chi-square tests, each beside its model's -2 log-likelihood if it has one. Empty if there is no test. */
export function chiSquareTable(
  title: string,
  heading: string,
  rows: TestRow[],
  notes?: Note[],
  likelihoodHeading = "-2 Log Likelihood",
): Section[] {
  if (!rows.some(([, test]) => test)) return [];
  return tableOf(
    title,
    [heading, likelihoodHeading, "Chi-Square", "df", "Sig."],
    rows.map(([name, test, likelihood]) =>
      test
        ? [name, likelihood, threeDecimals(test.statistic), count(test.df), test.df ? significance(test.p) : "."]
        : [name, likelihood],
    ),
    notes,
  );
}

/** -2(L + c), which PLUM and NOMREG print as the -2 log-likelihood. */
export function withConstant({ likelihoodConstant = 0 }: Summary, logLik = NaN): Entry {
  return threeDecimals(-2 * (logLik + likelihoodConstant));
}

/** The four tables with which PLUM and NOMREG begin. */
export function openingTables(summary: Summary, note?: Note): Section[] {
  const { tests = {}, pseudoR2, patterns, cases, weights, logLik } = summary;
  const valid = weights?.total ?? cases.used;
  const counts = [...levelCounts(summary), ["Valid", "", count(valid), percent(1)]];
  // The weight of the dropped rows is not known, and their number cannot be added to a weight.
  if (!weights || !cases.dropped)
    counts.push(["Missing", "", count(cases.dropped)], ["Total", "", count(valid + cases.dropped)]);
  return [
    ...tableOf("Case Processing Summary", ["", "", "N", "Marginal Percentage"], counts, [], 2),
    ...chiSquareTable(
      "Model Fitting Information",
      "Model",
      [
        ["Intercept Only", undefined, withConstant(summary, summary.nullLogLik)],
        ["Final", tests.likelihoodRatio, withConstant(summary, logLik)],
      ],
      [
        note,
        logLik !== undefined &&
          !!summary.likelihoodConstant &&
          `The likelihood includes the multinomial constant. Without it, the final value is ${threeDecimals(-2 * logLik)}.`,
      ],
    ),
    ...chiSquareTable(
      "Goodness-of-Fit",
      "",
      [
        ["Pearson", tests.pearson],
        ["Deviance", tests.deviance],
      ],
      [
        patterns && `Cells with zero frequencies: ${patterns.empty} of ${patterns.cells}.`,
        isTooSparse(patterns) &&
          `Too many cells expect fewer than ${COCHRAN.expected} cases for these two significance levels to hold.`,
      ],
    ),
    ...listValues("Pseudo R-Square", [
      ["Cox and Snell", threeDecimals(pseudoR2?.coxSnell)],
      ["Nagelkerke", threeDecimals(pseudoR2?.nagelkerke)],
      ["McFadden", threeDecimals(pseudoR2?.mcFadden)],
    ]),
  ];
}

/** The classification table of LOGISTIC REGRESSION. */
export function classificationTable(title: string, summary: Summary, confusion: number[][] | undefined): Section[] {
  return confusionTable(
    title,
    outcomeNames(summary),
    confusion,
    ["Observed \\ Predicted", "Percentage Correct", "Overall"],
    ["The cut value is .500."],
  );
}
