import type { Estimate, Summary, Test } from "../core/summary.js";
import { confusionTable, levelCounts } from "./counts.js";
import { confidenceLevel, direction, namedThresholds, SCALE_NOTE, shownCoefficients } from "./estimates.js";
import { estimateTable, testTable, waldColumns } from "./extras.js";
import { INTERCEPT, outcomeNames } from "./names.js";
import { count, percent, precise, significant } from "./numbers.js";
import { type Column, listValues, type Section, tabulate } from "./section.js";

/** The tables of the plain style. */
export function plainTables(summary: Summary): Section[] {
  const levels = outcomeNames(summary);
  return [
    ...casesTable(summary),
    ...coefficientTables(summary),
    ...testTable("Tests of terms, each dropped in turn", "Term", summary.termTests ?? []),
    ...modelTests(summary),
    ...fitStatistics(summary),
    ...confusionTable(
      "Classification of the fitted rows",
      ["Observed \\ predicted", "Correct", "All"],
      levels,
      summary.classification,
    ),
  ];
}

function casesTable(summary: Summary): Section[] {
  return tabulate(
    "Cases",
    levelCounts(summary),
    [
      ["Variable", (row) => row.variable],
      ["Level", (row) => row.level],
    ],
    [
      [summary.weights ? "Weight" : "Rows", (row) => count(row.weight)],
      ["Share", (row) => percent(row.share)],
    ],
  );
}

function coefficientTables(summary: Summary): Section[] {
  const { shown, notes } = shownCoefficients(summary);
  const level = confidenceLevel(summary);
  const table = estimateTable.bind(null, summary);
  const wald = waldColumns(summary);
  const standardized: Column<Estimate> = [
    "Standardised",
    (row) => (row.term === INTERCEPT ? "" : significant(row.standardized)),
  ];
  const odds: Column<Estimate>[] = [
    ["Odds ratio", (row) => (row.term === INTERCEPT ? "" : significant(row.oddsRatio))],
    [`Lower ${level}`, (row) => significant(row.oddsRatioLower)],
    [`Upper ${level}`, (row) => significant(row.oddsRatioUpper)],
  ];
  const slopes = shown.filter((row) => row.term !== INTERCEPT);
  const reading = direction(summary, shown);
  const thresholds = table("Thresholds", namedThresholds(summary));
  const scale = table("Scale", summary.scale ?? [], wald, [SCALE_NOTE]);
  // Odds ratios with limits would make one table too wide for a terminal.
  if (!slopes.some((row) => (row.oddsRatioLower ?? row.oddsRatioUpper) !== undefined)) {
    return [
      ...thresholds,
      ...table("Coefficients", shown, [...wald, standardized, odds[0]], [...notes, reading]),
      ...scale,
    ];
  }
  return [
    ...thresholds,
    ...table("Coefficients", shown, wald, notes),
    ...table("Odds ratios", slopes, odds, [reading]),
  ];
}

function modelTests({ tests = {} }: Summary): Section[] {
  const named: [string, Test | undefined][] = [
    ["Against the null model", tests.likelihoodRatio ?? tests.f],
    ["Goodness of fit, Pearson", tests.pearson],
    ["Goodness of fit, deviance", tests.deviance],
    ["Goodness of fit, Hosmer-Lemeshow", tests.hosmerLemeshow],
    ["Parallel lines", tests.parallelLines],
  ];
  const rows = named.flatMap(([term, test]) => (test ? { ...test, term } : []));
  return testTable("Tests of the model", "Test", rows, [
    rows.length > 1 &&
      "A small p speaks for the predictors in the test against the null model, and against the model in the others.",
  ]);
}

function fitStatistics(summary: Summary): Section[] {
  return listValues("Fit", [
    ["R²", significant(summary.rSquared)],
    ["Adjusted R²", significant(summary.adjustedRSquared)],
    ["Residual standard error", significant(summary.sigma)],
    ["Log-likelihood", precise(summary.logLik)],
    ["Null log-likelihood", precise(summary.nullLogLik)],
    ["AIC", precise(summary.aic)],
    ["BIC", precise(summary.bic)],
    ["Cox and Snell R²", significant(summary.pseudoR2?.coxSnell)],
    ["Nagelkerke R²", significant(summary.pseudoR2?.nagelkerke)],
    ["McFadden R²", significant(summary.pseudoR2?.mcFadden)],
    ["AUC", significant(summary.auc)],
  ]);
}
