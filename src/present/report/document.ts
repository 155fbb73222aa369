// What the report of a fit holds.

import * as v from "valibot";
import { refuseData, refuseOption } from "../../core/error.js";
import { checkOptions, type Declarations } from "../../core/options.js";
import { flag, isObject, text } from "../../core/schema.js";
import { diagnosticOf, type Warning } from "../../core/warning.js";
import { option, phrase, type Vocabulary, wordDiagnostic } from "../../core/wording.js";
import { countLevels } from "../../design/levels.js";
import { type FittedModel, sectionsOf } from "../../model/printed.js";
import { type FitOptions, fitOptions } from "../../problem/options.js";
import type { Summary } from "../../results/summary.js";
import { type Data, type Observations, observe, outcomesOf } from "../inputs/observations.js";
import type { Traced } from "../inputs/predictor.js";
import { effectsIn, viewOf } from "../inputs/view.js";
import { preamble, sentencesOf } from "../tables/effects/sentences.js";
import type { Section } from "../tables/section.js";
import { crudeEffects } from "./crude.js";
import { galleriesOf } from "./figures.js";
import { findingsOf, isUnadjusted } from "./findings.js";
import { methodsParagraph } from "./methods.js";
import { paperTables } from "./paper.js";
import { type Report, tablesPart, warningsPart } from "./parts.js";
import { countSentence, testSentences } from "./results.js";

/** The options of a report. */
export interface ReportOptions {
  /** The report's heading. Default: the kind of model and its outcome. */
  title?: string | undefined;
  /** Whether each predictor is also fitted alone. Default: it is, given the data. */
  crude?: boolean | undefined;
  /** The crude fits take their signal, and any array of clusters, from these. */
  fitOptions?: FitOptions | undefined;
  /** How warnings and notes name an option. Default: as a program writes it. */
  vocabulary?: Vocabulary | undefined;
}

const reportOptions: Declarations<ReportOptions> = {
  title: { schema: text },
  crude: { schema: flag },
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
  /** In place of the model's own. */
  warnings?: Warning[];
}

/** Gathers a report. Without the data it has no crude estimates, and only the plots that need no rows. */
export async function composeReport(
  model: Traced,
  data?: Data,
  options?: ReportOptions,
  additions: Additions = {},
): Promise<Report> {
  const { title, crude: wantsCrude = true, fitOptions: given, vocabulary } = checkOptions(reportOptions, options);
  const settings = checkOptions(fitOptions, given);
  const view = viewOf(model);
  const summary = view.summary();
  const observations =
    data == null ? undefined : observe(model, data, clusterOf(summary, settings), summary.survey?.name);
  if (observations) checkFitted(observations, summary);
  const effects = effectsIn(view, observations);
  const sets = effects.sets.filter(({ isSpread }) => !isSpread);
  const findings = findingsOf(view, sets);
  const hasCrude = !!observations && wantsCrude && !isUnadjusted(summary, sets);
  const crude = hasCrude ? await crudeEffects(view, observations, findings, settings.signal) : undefined;
  const [overview, ...tables] = sectionsOf(model as Traced & FittedModel, { summary, vocabulary });
  const { warnings = summary.warnings } = additions;
  const sentences = [...sentencesOf(summary, effects), ...testSentences(summary, findings)];
  const opening = [preamble(summary, effects), countSentence(summary)];
  const methods = methodsParagraph(view, { findings, hasCrude, more: [] });
  return {
    title: title ?? `${overview.title}: ${summary.outcome}`,
    parts: [
      ...tablesPart("tables", undefined, [title === undefined ? { ...overview, title: undefined } : overview]),
      ...warningsPart(warnings.map((warning) => wordDiagnostic(diagnosticOf(warning), vocabulary))),
      ...tablesPart("paper", "Table for a paper", paperTables(findings, { view, observations, crude, vocabulary })),
      { kind: "prose", heading: "In words", paragraphs: opening, items: sentences },
      { kind: "prose", heading: "Methods", paragraphs: [methods], items: [] },
      { kind: "plots", galleries: () => galleriesOf(view, sets, observations) },
      ...tablesPart("tables", "All tables", [...tables, ...(additions.tables ?? [])]),
    ],
  };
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
