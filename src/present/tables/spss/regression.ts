import type { Summary } from "../../../results/summary.js";
import { shortList } from "../names.js";
import { count, significance, threeDecimals } from "../numbers.js";
import { type Entry, type Section, tableOf } from "../section.js";
import { parameterTables, spssName } from "./parameters.js";

/** The tables of SPSS's linear regression. */
export function regressionTables(summary: Summary): Section[] {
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
      [],
      0,
    ),
    ...tableOf("ANOVA", ["", "Sum of Squares", "df", "Mean Square", "F", "Sig."], anovaRows(summary), [dependent]),
    ...parameterTables(summary, "Coefficients", dependent),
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
