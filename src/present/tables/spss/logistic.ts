import { sum } from "../../../core/vectors.js";
import type { Summary } from "../../../results/summary.js";
import { levelCounts } from "../counts.js";
import { nonEventName, outcomeName } from "../names.js";
import { count, percent, threeDecimals } from "../numbers.js";
import type { Explanation } from "../ratios.js";
import { type Entry, type Section, tableOf } from "../section.js";
import { blockZeroTables } from "./block-zero.js";
import { chiSquareTable, classificationTable } from "./common.js";
import { type ParameterLayout, parameterTable, readingNotes } from "./parameters.js";

const LAYOUT: ParameterLayout = {
  title: "Variables in the Equation",
  headings: ["", "B", "S.E."],
  intercept: { name: "Constant", isLast: true },
  statistic: "Wald",
  hasRatios: true,
  hasJointTests: true,
};

/** The tables of SPSS's binary logistic regression, with every term entered in one step. */
export function logisticTables(summary: Summary, explanation: Explanation): Section[] {
  const { tests = {}, logLik, pseudoR2, cases } = summary;
  const total = cases.used + cases.dropped;
  const casesRow = (name: string, rows: number): Entry[] => [name, count(rows), percent(rows / total)];
  const levels = [nonEventName(summary), outcomeName(summary, summary.positive)];
  return [
    ...tableOf(
      "Case Processing Summary",
      ["Unweighted Cases", "N", "Percent"],
      [
        casesRow("Included in Analysis", cases.used),
        casesRow("Missing Cases", cases.dropped),
        casesRow("Total", total),
      ],
    ),
    ...tableOf(
      "Dependent Variable Encoding",
      ["Original Value", "Internal Value"],
      levels.map((name, code) => [name, count(code)]),
    ),
    ...tableOf(
      "Categorical Variables Codings",
      ["", "", "Frequency"],
      levelCounts({ ...summary, counts: [] }),
      ["Each level but the reference has an indicator, named after it."],
      2,
    ),
    ...blockZeroTables(summary),
    ...chiSquareTable(
      "Omnibus Tests of Model Coefficients",
      "",
      ["Step", "Block", "Model"].map((name) => [name, tests.likelihoodRatio]),
    ),
    ...tableOf(
      "Model Summary",
      ["-2 Log likelihood", "Cox & Snell R Square", "Nagelkerke R Square"],
      logLik === undefined ? [] : [[-2 * logLik, pseudoR2?.coxSnell, pseudoR2?.nagelkerke].map(threeDecimals)],
      [],
      0,
    ),
    ...chiSquareTable("Hosmer and Lemeshow Test", "Step", [["1", tests.hosmerLemeshow]]),
    ...tableOf(
      "Contingency Table for Hosmer and Lemeshow Test",
      ["Group", ...levels.flatMap((name) => [`${name}: Observed`, "Expected"]), "Total"],
      (tests.hosmerLemeshow?.groups ?? []).map(({ observed, expected }, group) => [
        count(group + 1),
        ...levels.flatMap((_, level) => [count(observed[level]), threeDecimals(expected[level])]),
        count(sum(observed)),
      ]),
    ),
    ...classificationTable("Classification Table", summary, summary.classification),
    ...parameterTable(summary, LAYOUT, [], readingNotes(explanation, summary)),
  ];
}
