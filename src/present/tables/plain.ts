import type { Summary, Test } from "../../results/summary.js";
import { estimateTable, testTable } from "./common.js";
import { confusionTable, levelCounts } from "./counts.js";
import { direction, SCALE_NOTE, shownCoefficients } from "./estimates.js";
import { INTERCEPT, outcomeNames, splitName } from "./names.js";
import { precise, significant } from "./numbers.js";
import { listValues, type Section, tableOf } from "./section.js";

/** The tables of the plain style. */
export function plainTables(summary: Summary): Section[] {
  const thresholds = summary.thresholds?.map((row) => ({ ...row, term: splitName(summary, row.term) }));
  return [
    ...tableOf(
      "Cases",
      ["Variable", "Level", summary.weights ? "Weight" : "Rows", "Share"],
      levelCounts(summary),
      [],
      2,
    ),
    ...estimateTable(summary, "Thresholds", thresholds),
    ...coefficientTables(summary),
    ...estimateTable(summary, "Scale", summary.scale, [SCALE_NOTE]),
    ...testTable("Tests of terms, each dropped in turn", summary.termTests),
    ...modelTests(summary),
    ...fitStatistics(summary),
    ...confusionTable("Classification of the fitted rows", outcomeNames(summary), summary.classification),
  ];
}

function coefficientTables(summary: Summary): Section[] {
  const { shown, notes } = shownCoefficients(summary);
  const slopes = shown.filter((row) => row.term !== INTERCEPT);
  const reading = direction(summary, shown);
  // Odds ratios with limits would make one table too wide for a terminal.
  return slopes.some((row) => (row.oddsRatioLower ?? row.oddsRatioUpper) !== undefined)
    ? [
        ...estimateTable(summary, "Coefficients", shown, notes),
        ...estimateTable(summary, "Odds ratios", slopes, [reading], "odds"),
      ]
    : estimateTable(summary, "Coefficients", shown, [...notes, reading], "effects");
}

function modelTests({ tests = {}, patterns }: Summary): Section[] {
  const named: [string, Test | undefined][] = [
    ["Against the null model", tests.likelihoodRatio ?? tests.f],
    ["Goodness of fit, Pearson", tests.pearson],
    ["Goodness of fit, deviance", tests.deviance],
    ["Goodness of fit, Hosmer-Lemeshow", tests.hosmerLemeshow],
    ["Parallel lines", tests.parallelLines],
  ];
  const rows = named.flatMap(([term, test]) => (test ? { ...test, term } : []));
  const note =
    "A small p speaks for the predictors in the test against the null model, and against the model in the others.";
  const sparse =
    tests.pearson &&
    patterns &&
    patterns.empty > patterns.cells / 5 &&
    `${patterns.empty} of ${patterns.cells} cells are empty, so do not rely on the Pearson and deviance tests.`;
  return testTable("Tests of the model", rows, [rows.length > 1 && note, sparse], "Test");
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
