// The tables that both styles print in the same form: Wald and Brant tests by term, inflation and marginal effects.
import type { Estimate, Summary, Test } from "../core/summary.js";
import { confidenceLevel } from "./estimates.js";
import { outcomeName, splitName, termName } from "./names.js";
import { count, pValue, significant } from "./numbers.js";
import { type Column, type Note, type Section, tabulate } from "./section.js";

/** Named tests, all by chi-square or all by F. */
export function testTable(
  title: string,
  heading: string,
  rows: (Test & { term: string })[],
  notes?: Note[],
): Section[] {
  return tabulate(
    title,
    rows,
    [[heading, (row) => row.term]],
    [
      [rows[0]?.dfResidual === undefined ? "Chi-square" : "F", (row) => significant(row.statistic)],
      ["df", (row) => count(row.df)],
      ["Residual df", (row) => count(row.dfResidual)],
      ["p", (row) => pValue(row.p)],
    ],
    notes,
  );
}

/** An estimate with its error, test and limits. */
export function waldColumns(summary: Summary): Column<Estimate>[] {
  const level = confidenceLevel(summary);
  return [
    ["Estimate", (row) => significant(row.estimate)],
    ["Std. error", (row) => significant(row.se)],
    [summary.model === "linear" ? "t" : "z", (row) => significant(row.statistic)],
    ["p", (row) => pValue(row.p)],
    [`Lower ${level}`, (row) => significant(row.lower)],
    [`Upper ${level}`, (row) => significant(row.upper)],
  ];
}

/** Estimates by term, and by the level or threshold that they belong to if they have one. */
export function estimateTable(
  summary: Summary,
  title: string,
  rows: Estimate[],
  columns = waldColumns(summary),
  notes: Note[] = [],
): Section[] {
  return tabulate(
    title,
    rows,
    [
      ["Outcome", (row) => (row.outcome === undefined ? "" : splitName(summary, row.outcome))],
      ["Term", (row) => termName(summary, row.term)],
    ],
    columns,
    notes,
  );
}

/** What follows a style's own tables. */
export function extraTables(summary: Summary): Section[] {
  const { model, outcome, tests, waldTests = [], vif = [] } = summary;
  const brant = tests?.brant;
  const target =
    model === "linear"
      ? outcome
      : `the probability of ${model === "binary" ? `${outcome} = ${outcomeName(summary, summary.positive)}` : "each level"}`;
  const isGeneralised = vif.some((row) => row.df > 1);
  const needsWald = summary.covariance !== "model" || (summary.firth && !summary.termTests);
  return [
    ...testTable("Wald tests of terms", "Term", needsWald ? waldTests : []),
    ...testTable("Brant test of parallel lines", "Term", brant ? [{ ...brant, term: "(All)" }, ...brant.terms] : [], [
      "A small p says that the slopes differ between thresholds.",
    ]),
    ...estimateTable(summary, "Average marginal effects", summary.marginalEffects ?? [], undefined, [
      `The change in ${target} for each unit of a number, or from a factor's reference level.`,
      summary.interval && "These limits are Wald limits.",
    ]),
    ...tabulate(
      "Variance inflation",
      vif,
      [["Term", (row) => row.term]],
      [
        [isGeneralised ? "GVIF" : "VIF", (row) => significant(row.vif)],
        ["df", (row) => (isGeneralised ? count(row.df) : "")],
        ["GVIF^(1/(2 df))", (row) => (isGeneralised ? significant(row.adjusted) : "")],
      ],
    ),
  ];
}
