import type { RiskGroup, Summary } from "../../core/summary.js";
import { sum } from "../../core/vectors.js";
import { confusionTable, levelCounts } from "../counts.js";
import { direction, shownCoefficients } from "../estimates.js";
import { outcomeName, outcomeNames } from "../names.js";
import { count, percent, threeDecimals } from "../numbers.js";
import { type Column, type Section, tabulate } from "../section.js";
import { chiSquareTable } from "./common.js";
import {
  estimateColumns,
  interceptRows,
  nameColumns,
  oddsColumns,
  redundantNote,
  slopeRows,
  waldColumns,
} from "./parameters.js";

/** The tables of SPSS's binary logistic regression, with every term entered in one step. */
export function logisticTables(summary: Summary): Section[] {
  const { tests = {}, positive } = summary;
  const { shown, notes } = shownCoefficients(summary);
  const rows = [...slopeRows(summary, shown), ...interceptRows(shown, "Constant")];
  const encoding = [summary.levels?.find((level) => level !== positive), positive].map((level, code) => ({
    name: outcomeName(summary, level),
    code,
  }));
  return [
    ...caseProcessingSummary(summary),
    ...tabulate(
      "Dependent Variable Encoding",
      encoding,
      [["Original Value", (row) => row.name]],
      [["Internal Value", (row) => count(row.code)]],
    ),
    ...tabulate(
      "Categorical Variables Codings",
      levelCounts({ ...summary, counts: [] }),
      [
        ["", (row) => row.variable],
        ["", (row) => row.level],
      ],
      [["Frequency", (row) => count(row.weight)]],
      ["Each level but the reference has an indicator, named after it."],
    ),
    ...chiSquareTable(
      "Omnibus Tests of Model Coefficients",
      "",
      ["Step", "Block", "Model"].map((name) => ({ name, test: tests.likelihoodRatio })),
    ),
    ...tabulate(
      "Model Summary",
      summary.logLik === undefined ? [] : [summary.logLik],
      [],
      [
        ["-2 Log likelihood", (logLik) => threeDecimals(-2 * logLik)],
        ["Cox & Snell R Square", () => threeDecimals(summary.pseudoR2?.coxSnell)],
        ["Nagelkerke R Square", () => threeDecimals(summary.pseudoR2?.nagelkerke)],
      ],
    ),
    ...chiSquareTable("Hosmer and Lemeshow Test", "Step", [{ name: "1", test: tests.hosmerLemeshow }]),
    ...contingencyTable(
      tests.hosmerLemeshow?.groups ?? [],
      encoding.map((row) => row.name),
    ),
    ...confusionTable(
      "Classification Table",
      ["Observed \\ Predicted", "Percentage Correct", "Overall"],
      outcomeNames(summary),
      summary.classification,
      ["The cut value is .500."],
    ),
    ...tabulate(
      "Variables in the Equation",
      rows,
      nameColumns(),
      [...estimateColumns("B", "S.E."), ...waldColumns, ...oddsColumns(summary)],
      [redundantNote(rows), ...notes, direction(summary, shown)],
    ),
  ];
}

function caseProcessingSummary({ cases: { used, dropped } }: Summary): Section[] {
  const rows: [string, number][] = [
    ["Included in Analysis", used],
    ["Missing Cases", dropped],
    ["Total", used + dropped],
  ];
  return tabulate(
    "Case Processing Summary",
    rows,
    [["Unweighted Cases", ([name]) => name]],
    [
      ["N", ([, cases]) => count(cases)],
      ["Percent", ([, cases]) => percent(cases / (used + dropped))],
    ],
  );
}

function contingencyTable(groups: RiskGroup[], levels: string[]): Section[] {
  return tabulate(
    "Contingency Table for Hosmer and Lemeshow Test",
    groups,
    [["Group", (group) => count(groups.indexOf(group) + 1)]],
    [
      ...levels.flatMap((name, level): Column<RiskGroup>[] => [
        [`${name}: Observed`, (row) => count(row.observed[level])],
        ["Expected", (row) => threeDecimals(row.expected[level])],
      ]),
      ["Total", (row) => count(sum(row.observed))],
    ],
  );
}
