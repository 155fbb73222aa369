// The tables that several SPSS procedures share.
import type { Summary, Test } from "../../core/summary.js";
import { type LevelCount, levelCounts } from "../counts.js";
import { count, percent, significance, threeDecimals } from "../numbers.js";
import { listValues, type Note, type Section, tabulate } from "../section.js";

/** A named model or test. */
export interface TestRow {
  name: string;
  test?: Test | undefined;
  minusTwoLogLik?: number | undefined;
}

/** Chi-square tests, each beside its model's -2 log-likelihood if it has one. Empty if there is no test. */
export function chiSquareTable(
  title: string,
  heading: string,
  rows: TestRow[],
  notes: Note[] = [],
  likelihoodHeading = "-2 Log Likelihood",
): Section[] {
  if (!rows.some((row) => row.test)) return [];
  return tabulate(
    title,
    rows,
    [[heading, (row) => row.name]],
    [
      [likelihoodHeading, (row) => threeDecimals(row.minusTwoLogLik)],
      ["Chi-Square", (row) => (row.test ? threeDecimals(row.test.statistic) : "")],
      ["df", (row) => (row.test ? count(row.test.df) : "")],
      ["Sig.", (row) => (row.test ? significance(row.test.p) : "")],
    ],
    notes,
  );
}

/** -2(L + c), which PLUM and NOMREG print as the -2 log-likelihood. */
export function withConstant({ likelihoodConstant = 0 }: Summary, logLik: number | undefined): number | undefined {
  return logLik === undefined ? undefined : -2 * (logLik + likelihoodConstant);
}

/** The four tables with which PLUM and NOMREG begin. */
export function openingTables(summary: Summary, notes: Note[] = []): Section[] {
  const { tests = {}, pseudoR2, patterns } = summary;
  const fitting = [
    { name: "Intercept Only", minusTwoLogLik: withConstant(summary, summary.nullLogLik) },
    { name: "Final", minusTwoLogLik: withConstant(summary, summary.logLik), test: tests.likelihoodRatio },
  ];
  const goodness = [
    { name: "Pearson", test: tests.pearson },
    { name: "Deviance", test: tests.deviance },
  ];
  return [
    ...caseProcessingSummary(summary),
    ...chiSquareTable("Model Fitting Information", "Model", fitting, [
      ...notes,
      summary.logLik !== undefined &&
        Boolean(summary.likelihoodConstant) &&
        `The likelihood includes the multinomial constant. Without it, the final value is ${threeDecimals(-2 * summary.logLik)}.`,
    ]),
    ...chiSquareTable("Goodness-of-Fit", "", goodness, [
      patterns && `Cells with zero frequencies: ${patterns.empty} of ${patterns.cells}.`,
    ]),
    ...listValues("Pseudo R-Square", [
      ["Cox and Snell", threeDecimals(pseudoR2?.coxSnell)],
      ["Nagelkerke", threeDecimals(pseudoR2?.nagelkerke)],
      ["McFadden", threeDecimals(pseudoR2?.mcFadden)],
    ]),
  ];
}

function caseProcessingSummary(summary: Summary): Section[] {
  const { cases, weights } = summary;
  const valid = weights?.total ?? cases.used;
  const totals: LevelCount[] = [{ variable: "Valid", level: "", weight: valid, share: 1 }];
  // The weight of the dropped rows is not known, and their number cannot be added to a weight.
  if (!weights || cases.dropped === 0) {
    totals.push({ variable: "Missing", level: "", weight: cases.dropped });
    totals.push({ variable: "Total", level: "", weight: valid + cases.dropped });
  }
  return tabulate(
    "Case Processing Summary",
    [...levelCounts(summary), ...totals],
    [
      ["", (row) => row.variable],
      ["", (row) => row.level],
    ],
    [
      ["N", (row) => count(row.weight)],
      ["Marginal Percentage", (row) => percent(row.share) ?? ""],
    ],
  );
}
