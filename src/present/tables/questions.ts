// The tables of `margins`, `contrast` and `compareModels`.

import type { Margin, Margins, ModelComparison } from "../../results/questions.js";
import type { Estimate, Summary } from "../../results/summary.js";
import { estimateTable, intervalHeadings, testTable } from "./common.js";
import { eventName, levelName, outcomeName } from "./names.js";
import { count, counted, precise, pValue, significant } from "./numbers.js";
import { ratiosOf, ratioWords } from "./ratios.js";
import { type Note, prose, type Section, tableByColumns } from "./section.js";

/** The mean predictions, their differences and their ratios. */
export function marginSections(margins: Margins, summary: Summary): Section[] {
  const { over, cases, confidence, levels, differences, ratios } = margins;
  const [lower, upper] = intervalHeadings({ ...summary, confidence });
  const nameOf = ({ value }: Margin): string => (value === null ? "(missing)" : levelName(summary, over, value));
  const table = (title: string, rows: Margin[], heading: string, notes?: Note[]): Section[] =>
    tableByColumns(
      title,
      rows,
      [
        [over, nameOf],
        ["Outcome", ({ outcome }) => (outcome === undefined ? "" : outcomeName(summary, outcome))],
      ],
      [
        [heading, (row) => significant(row.estimate)],
        ["Std. error", (row) => significant(row.se)],
        [lower, (row) => significant(row.lower)],
        [upper, (row) => significant(row.upper)],
        ["p", (row) => pValue(row.p)],
      ],
      notes,
    );
  const level = summary.positive === undefined ? "each level" : eventName(summary);
  const quantity = summary.levels ? `the probability of ${level}` : `the prediction of ${summary.outcome}`;
  const first = `${over} = ${nameOf(levels[0])}`;
  return [
    ...table(
      `Standardised ${summary.levels ? "risks" : "means"} by ${over}`,
      levels,
      summary.levels ? "Risk" : "Mean",
      [
        `The mean of ${quantity} over ${counted(cases.used, "row")}, with ${over} set to the same value in all of them.`,
      ],
    ),
    ...table(`Differences from ${first}`, differences, "Difference"),
    ...table(`Ratios to ${first}`, ratios, "Ratio"),
  ];
}

/** Contrasts on the scale of the linear predictor, and as ratios where the model has those. */
export function contrastSections(contrasts: Estimate[] | undefined, summary: Summary): Section[] {
  const ratio = ratioWords(summary);
  const headings = ratio
    ? [ratio.name, ...intervalHeadings(summary).map((limit) => `${ratio.abbreviation} ${limit.toLowerCase()}`)]
    : [];
  // Beside profile intervals, a contrast of several coefficients still has Wald's.
  const { interval, ...wald } = summary;
  return estimateTable(
    wald,
    "Contrasts",
    contrasts,
    [
      interval &&
        "A multiple of one coefficient has its profile interval and likelihood-ratio test. Any other contrast has Wald's.",
    ],
    headings.map((heading, k) => [heading, (row) => significant(ratiosOf(summary, row)[k])]),
  );
}

const METHODS = { likelihoodRatio: "Likelihood ratio", f: "Extra sum of squares", wald: "Wald, of the added terms" };

/** Two models under their `names`, and the test between them. */
export function comparisonSections(comparison: ModelComparison, names: readonly string[]): Section[] {
  const { method, statistic = NaN, df = NaN, dfResidual, p = NaN, note } = comparison;
  const models = comparison.models.map((model, k) => ({ ...model, name: names[k] }));
  return [
    ...tableByColumns(
      "Models",
      models,
      [
        ["Model", ({ name }) => name],
        ["Formula", ({ formula }) => formula ?? ""],
      ],
      [
        ["Parameters", ({ parameters }) => count(parameters)],
        ["Log-likelihood", ({ logLik }) => precise(logLik)],
        ["AIC", ({ aic }) => precise(aic)],
        ["BIC", ({ bic }) => precise(bic)],
      ],
    ),
    ...testTable(
      "The smaller model against the larger",
      method && [{ term: METHODS[method], statistic, df, dfResidual, p }],
      [],
      "Test",
    ),
    ...prose([note]),
  ];
}
