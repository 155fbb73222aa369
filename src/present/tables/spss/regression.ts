import type { Summary } from "../../../results/summary.js";
import { hasIntercept } from "../facts.js";
import { shortList } from "../names.js";
import { count, significance, threeDecimals } from "../numbers.js";
import type { Explanation } from "../ratios.js";
import { type Entry, type Section, tableOf } from "../section.js";
import { type ParameterLayout, parameterTable, readingNotes, spssName } from "./parameters.js";

const LAYOUT: ParameterLayout = {
  title: "Coefficients",
  headings: ["", "B", "Std. Error"],
  intercept: { name: "(Constant)" },
  statistic: "t",
  hasRatios: false,
};

/** The tables of SPSS's linear regression. */
export function regressionTables(summary: Summary, explanation: Explanation): Section[] {
  const { terms = [], rSquared } = summary;
  const dependent = `Dependent Variable: ${summary.outcome}`;
  const entered = shortList(terms.map((term) => spssName(summary, term.name)));
  return [
    ...tableOf(
      "Variables Entered/Removed",
      ["Variables Entered", "Method"],
      entered ? [[entered, "Enter"]] : [],
      [],
      2,
    ),
    ...tableOf(
      "Model Summary",
      ["R", "R Square", "Adjusted R Square", "Std. Error of the Estimate"],
      rSquared === undefined
        ? []
        : [[Math.sqrt(rSquared), rSquared, summary.adjustedRSquared, summary.sigma].map(threeDecimals)],
      [
        !hasIntercept(summary) &&
          "Without an intercept, R Square is uncentred: it measures the variation about 0, and not about the mean.",
      ],
      0,
    ),
    ...tableOf("ANOVA", ["", "Sum of Squares", "df", "Mean Square", "F", "Sig."], anovaRows(summary), [dependent]),
    ...parameterTable(summary, LAYOUT, [dependent], readingNotes(explanation, summary)),
  ];
}

function anovaRows({ sumsOfSquares, dfResidual, tests }: Summary): Entry[][] {
  const test = tests?.f;
  if (!sumsOfSquares || !test || dfResidual === undefined) return [];
  const { regression, residual, total } = sumsOfSquares;
  const withMean = (squares: number, df: number): Entry[] => [
    threeDecimals(squares),
    count(df),
    threeDecimals(squares / df),
  ];
  return [
    ["Regression", ...withMean(regression, test.df), threeDecimals(test.statistic), significance(test.p)],
    ["Residual", ...withMean(residual, dfResidual)],
    ["Total", threeDecimals(total), count(test.df + dfResidual)],
  ];
}
