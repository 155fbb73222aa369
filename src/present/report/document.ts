// What the report of a fit holds.

import * as v from "valibot";
import { refuseData, refuseOption } from "../../core/error.js";
import { checkOptions, type Declarations } from "../../core/options.js";
import { present } from "../../core/present.js";
import { flag, isObject, text } from "../../core/schema.js";
import { distinctWarnings, type Warning } from "../../core/warning.js";
import { option, phrase, type Vocabulary } from "../../core/wording.js";
import { countLevels } from "../../design/levels.js";
import { type FittedModel, sectionsOf } from "../../model/printed.js";
import { type FitOptions, fitOptions } from "../../problem/options.js";
import { locationSets } from "../../results/effects.js";
import type { Summary } from "../../results/summary.js";
import type { Validation } from "../../results/validation.js";
import { evaluate } from "../../validation/evaluate.js";
import { assess } from "../inputs/assessment.js";
import { type Data, type Observations, observe, outcomesOf } from "../inputs/observations.js";
import type { Traced } from "../inputs/predictor.js";
import { effectsIn, type ModelView, viewOf } from "../inputs/view.js";
import { preamble, sentencesOf } from "../tables/effects/sentences.js";
import { evaluationSections } from "../tables/evaluation.js";
import type { Section } from "../tables/section.js";
import { validationSections } from "../tables/validation.js";
import { crudeEffects } from "./crude.js";
import { checksOf, galleriesOf } from "./figures.js";
import { findingsOf, isUnadjusted } from "./findings.js";
import { methodsParagraph } from "./methods.js";
import { paperTables } from "./paper.js";
import { type Report, tablesPart, warningsPart } from "./parts.js";
import { performanceMethods, performanceSentences, type Tested, testSentence } from "./performance.js";
import { countSentence, designResults, testSentences } from "./results.js";

/** The options of a report. */
export interface ReportOptions {
  /** The report's heading. Default: the kind of model and its outcome. */
  title?: string | undefined;
  /** Whether each predictor is also fitted alone. Default: it is, given the data. */
  crude?: boolean | undefined;
  /** Rows that were not fitted. The report evaluates the model on them, and its checks are plots of them. */
  test?: Data | undefined;
  /** What `validate` gave for the same formula, rows and options. */
  validation?: Validation | undefined;
  /** The crude fits take their signal, and any array of clusters, from these. */
  fitOptions?: FitOptions | undefined;
  /** How warnings and notes name an option. Default: as a program writes it. */
  vocabulary?: Vocabulary | undefined;
}

const reportOptions: Declarations<ReportOptions> = {
  title: { schema: text },
  crude: { schema: flag },
  test: { schema: v.custom<Data>((value) => typeof value === "object"), takes: "data like those that were fitted" },
  validation: {
    schema: v.custom<Validation>((value) => isObject(Object(value).corrected)),
    takes: "the result of validate",
  },
  fitOptions: {
    schema: v.custom<FitOptions>(isObject),
    takes: "the options that fit was given",
  },
  vocabulary: {
    schema: v.custom<Vocabulary>((value) => typeof Object(value).option === "function"),
    takes: "an object with a function named option",
  },
};

/** What the command adds to a report. */
export interface Additions {
  /** These follow the fit's own tables. */
  tables?: Section[];
  /** In place of the option `test`. */
  test?: Tested | undefined;
  /** In place of the model's own, the test's and the validation's. */
  warnings?: Warning[];
}

/** Gathers a report. Without the data it has no crude estimates, and only the plots that need no rows. */
export async function composeReport(
  model: Traced,
  data?: Data,
  options?: ReportOptions,
  additions: Additions = {},
): Promise<Report> {
  const checked = checkOptions(reportOptions, options);
  const { title, crude: wantsCrude = true, validation, vocabulary } = checked;
  const settings = checkOptions(fitOptions, checked.fitOptions);
  const view = viewOf(model);
  const summary = view.summary();
  const observations =
    data == null ? undefined : observe(model, data, clusterOf(summary, settings), summary.survey?.name);
  if (observations) checkFitted(observations, summary);
  const effects = effectsIn(view, observations);
  const sets = locationSets(effects);
  const findings = findingsOf(view, sets);
  const hasCrude = !!observations && wantsCrude && !isUnadjusted(summary, sets);
  const crude = hasCrude ? await crudeEffects(view, observations, findings, settings.signal) : undefined;
  const [overview, ...tables] = sectionsOf(model as Traced & FittedModel, { summary, vocabulary });
  const test = additions.test ?? (checked.test && testOn(view, checked.test));
  const performance = { test, validation };
  const results = present([summary, test?.evaluation, validation]);
  const warnings = additions.warnings ?? distinctWarnings(results.flatMap((result) => result.warnings));
  const sentences = [
    ...sentencesOf(summary, effects),
    ...testSentences(summary, findings),
    ...designResults(summary),
    ...performanceSentences(performance),
  ];
  const opening = [preamble(summary, effects), countSentence(summary)];
  const methods = methodsParagraph(view, {
    findings,
    hasCrude,
    heldOut: test?.holdout ? test.evaluation.cases.used : 0,
    more: performanceMethods(performance),
  });
  return {
    title: title ?? `${overview.title}: ${summary.outcome}`,
    parts: [
      ...tablesPart("tables", undefined, [title === undefined ? { ...overview, title: undefined } : overview]),
      ...warningsPart(warnings, vocabulary),
      ...tablesPart("paper", "Table for a paper", paperTables(findings, { view, observations, crude, vocabulary })),
      { kind: "prose", heading: "In words", paragraphs: opening, items: sentences },
      { kind: "prose", heading: "Methods", paragraphs: [methods], items: [] },
      { kind: "plots", galleries: () => galleriesOf(view, sets, observations, performance) },
      ...tablesPart("tables", "All tables", [
        ...tables,
        ...(additions.tables ?? []),
        ...(validation ? validationSections(validation) : []),
        ...(test?.tables ?? []),
      ]),
    ],
  };
}

/** The report of a saved model's test on a file. */
export function composeEvaluation(model: Traced, test: Tested & { rows: Data }, vocabulary?: Vocabulary): Report {
  const view = viewOf(model);
  const [overview] = sectionsOf(model as Traced & FittedModel, { summary: view.summary(), vocabulary });
  const assessed = () => assess(view, test.rows, test.options);
  return {
    title: `Evaluation: ${view.names.outcome}`,
    parts: [
      ...warningsPart(test.evaluation.warnings, vocabulary),
      { kind: "prose", heading: "In words", paragraphs: present([testSentence(test)]), items: [] },
      { kind: "plots", galleries: () => [checksOf(assessed, { isFitted: false, isForPrediction: true })] },
      ...tablesPart("tables", "Measures", test.tables),
      ...tablesPart("tables", "The model, as it was fitted", [overview]),
    ],
  };
}

function testOn({ model, summary }: ModelView, rows: Data): Tested {
  const evaluation = evaluate(model, rows);
  return { evaluation, rows, tables: evaluationSections(evaluation, "Test", summary()) };
}

/** A model keeps the name of a table's cluster column, but not an array of clusters. */
function clusterOf({ cluster, matched }: Summary, options: FitOptions): FitOptions["cluster"] {
  // Matched sets are their own clusters, and may be named by several columns.
  if (matched && cluster?.name === matched.name) return undefined;
  if (!cluster || cluster.name !== undefined) return cluster?.name;
  return (
    options.cluster ??
    refuseOption(
      "The model's standard errors are clustered.",
      phrase`give its array as ${option("fitOptions.cluster")}`,
    )
  );
}

/** Counts and crude estimates from other rows would stand beside the model's own as if they belonged together. */
function checkFitted(observations: Observations, summary: Summary): void {
  const { cases, weights, levels = [], counts = [], matched, random } = summary;
  const groups = matched ?? random;
  if (groups && !observations.grouping)
    refuseData(`These data lack ${groups.name}, by which the model's rows were grouped.`, "leave the data out");
  const { outcomes } = outcomesOf(observations, levels);
  const codes = levels.length > 0 ? Int32Array.from(outcomes) : new Int32Array(observations.rows);
  const found = countLevels({ levels: levels.length > 0 ? levels : [0], codes }, observations.weights);
  const expected = levels.length > 0 ? counts : [weights?.total ?? cases.used];
  // Sums of weights may differ by rounding.
  if (expected.every((weight, level) => Math.abs(found[level] - weight) <= 1e-9 * weight)) return;
  refuseData(
    `These are not the data that the model was fitted to: their ${observations.rows} usable rows do not give its counts.`,
    "give the fitted rows, with any weights",
    "leave the data out",
  );
}
