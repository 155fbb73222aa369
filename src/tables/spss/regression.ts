import type { Summary } from "../../core/summary.js";
import { shownCoefficients } from "../estimates.js";
import { shortList } from "../names.js";
import { count, significance, threeDecimals } from "../numbers.js";
import { type Section, tabulate } from "../section.js";
import {
  estimateColumns,
  estimated,
  interceptRows,
  limitColumns,
  nameColumns,
  ofSlopes,
  redundantNote,
  significanceColumn,
  slopeRows,
  spssName,
} from "./parameters.js";

/** The tables of SPSS's linear regression. */
export function regressionTables(summary: Summary): Section[] {
  const { shown, notes } = shownCoefficients(summary);
  const rows = [...interceptRows(shown, "(Constant)"), ...slopeRows(summary, shown)];
  const dependent = `Dependent Variable: ${summary.outcome}`;
  const entered = (summary.terms ?? []).map((row) => spssName(summary, row.name));
  return [
    ...tabulate(
      "Variables Entered/Removed",
      entered.length > 0 ? [shortList(entered)] : [],
      [
        ["Variables Entered", (names) => names],
        ["Method", () => "Enter"],
      ],
      [],
    ),
    ...tabulate(
      "Model Summary",
      summary.rSquared === undefined ? [] : [summary.rSquared],
      [],
      [
        ["R", (rSquared) => threeDecimals(Math.sqrt(rSquared))],
        ["R Square", threeDecimals],
        ["Adjusted R Square", () => threeDecimals(summary.adjustedRSquared)],
        ["Std. Error of the Estimate", () => threeDecimals(summary.sigma)],
      ],
    ),
    ...anovaTable(summary, dependent),
    ...tabulate(
      "Coefficients",
      rows,
      nameColumns(),
      [
        ...estimateColumns("B", "Std. Error"),
        ofSlopes("Beta", (row) => row.standardized),
        estimated("t", (row) => row.statistic),
        significanceColumn,
        ...limitColumns(summary),
      ],
      [dependent, redundantNote(rows), ...notes],
    ),
  ];
}

function anovaTable({ sumsOfSquares, dfResidual, tests }: Summary, note: string): Section[] {
  const test = tests?.f;
  if (!sumsOfSquares || !test || dfResidual === undefined) return [];
  const rows = [
    { name: "Regression", squares: sumsOfSquares.regression, df: test.df, test },
    { name: "Residual", squares: sumsOfSquares.residual, df: dfResidual },
    { name: "Total", squares: sumsOfSquares.total, df: test.df + dfResidual },
  ];
  return tabulate(
    "ANOVA",
    rows,
    [["", (row) => row.name]],
    [
      ["Sum of Squares", (row) => threeDecimals(row.squares)],
      ["df", (row) => count(row.df)],
      ["Mean Square", ({ name, squares, df }) => (name === "Total" ? "" : threeDecimals(squares / df))],
      ["F", (row) => (row.test ? threeDecimals(row.test.statistic) : "")],
      ["Sig.", (row) => (row.test ? significance(row.test.p) : "")],
    ],
    [note],
  );
}
