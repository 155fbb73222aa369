// What a report holds, in no particular format.

import * as v from "valibot";
import { refuseData, refuseOption } from "../../core/error.js";
import { checkOptions, type Declarations } from "../../core/options.js";
import { flag, isObject, text } from "../../core/schema.js";
import { countLevels } from "../../design/levels.js";
import { type FittedModel, sectionsOf } from "../../model/printed.js";
import { type FitOptions, fitOptions } from "../../problem/options.js";
import type { Summary } from "../../results/summary.js";
import type { Traced } from "../plots/trace.js";
import type { Section } from "../tables/section.js";
import { crudeEffects } from "./crude.js";
import { comparisonsOf, spreadOf } from "./effects.js";
import { type Gallery, galleriesOf } from "./figures.js";
import { namesFor, summaryFor } from "./names.js";
import { type Data, type Observations, observe, outcomesOf } from "./observations.js";
import { paperTables } from "./paper.js";
import { preamble, sentencesOf } from "./sentences.js";

/** A multinomial model gets a table and sentences for this many levels at most. */
const MOST_COMPARISONS = 24;

/** The options of a report. */
export interface ReportOptions {
  /** The report's heading. Default: the kind of model and its outcome. */
  title?: string | undefined;
  /** Whether each predictor is also fitted alone. Default: it is, given the data. */
  crude?: boolean | undefined;
  /** The crude fits take their signal, and any array of clusters, from these. */
  fitOptions?: FitOptions | undefined;
}

const reportOptions: Declarations<ReportOptions> = {
  title: { schema: text },
  crude: { schema: flag },
  fitOptions: {
    schema: v.custom<FitOptions>(isObject),
    takes: "the options that fit was given",
  },
};

/** A report's parts, in order. All text is the user's, unescaped. */
export interface Report {
  title: string;
  overview: Section[];
  warnings: string[];
  paper: Section[];
  preamble: string;
  sentences: string[];
  /** Drawn only for a format that has pictures. */
  galleries(): Gallery[];
  tables: Section[];
}

/** Gathers a report. Without the data it has no crude estimates, and only the plots that need no rows. */
export async function composeReport(model: Traced, data?: Data, options?: ReportOptions): Promise<Report> {
  const { title, crude: wantsCrude = true, fitOptions: given } = checkOptions(reportOptions, options);
  const settings = checkOptions(fitOptions, given);
  const summary = summaryFor(model);
  const observations = data == null ? undefined : observe(model, data, clusterOf(summary, settings));
  if (observations) checkFitted(observations, summary);
  const all = comparisonsOf(model, summary);
  const comparisons = all.slice(0, MOST_COMPARISONS);
  const crude =
    observations && wantsCrude ? await crudeEffects(model, summary, observations, comparisons, settings) : undefined;
  const names = namesFor(model, summary);
  const context = { summary, names, design: model.parameters.design ?? { variables: [], terms: [], offsets: [] } };
  const cut =
    all.length > comparisons.length ? [`These are the first ${comparisons.length} of ${all.length} comparisons.`] : [];
  const [overview, ...tables] = sectionsOf(model as Traced & FittedModel, { summary });
  return {
    title: title ?? `${overview.title}: ${summary.outcome}`,
    overview: [title === undefined ? { ...overview, title: undefined } : overview],
    warnings: summary.warnings.map(({ message }) => message),
    paper: paperTables(comparisons, { summary, names, observations, crude }),
    preamble: [preamble(summary), ...cut].join(" "),
    sentences: [
      ...new Set(
        [...comparisons, ...spreadOf(model, summary)].flatMap((comparison) => sentencesOf(comparison, context)),
      ),
    ],
    galleries: () => galleriesOf(model, summary, comparisons, observations),
    tables,
  };
}

/** A model keeps the name of a table's cluster column, but not an array of clusters. */
function clusterOf({ cluster }: Summary, options: FitOptions): FitOptions["cluster"] {
  if (!cluster || cluster.name !== undefined) return cluster?.name;
  return (
    options.cluster ?? refuseOption("The model's errors are clustered. Give its array as fitOptions: { cluster }.")
  );
}

/** Counts and crude estimates from other rows would stand beside the model's own as if they belonged together. */
function checkFitted(observations: Observations, { cases, weights, levels = [], counts = [] }: Summary): void {
  const { outcomes } = outcomesOf(observations, levels);
  const codes = levels.length > 0 ? Int32Array.from(outcomes) : new Int32Array(observations.rows);
  const found = countLevels({ levels: levels.length > 0 ? levels : [0], codes }, observations.weights);
  const expected = levels.length > 0 ? counts : [weights?.total ?? cases.used];
  // Sums of weights may differ by rounding.
  if (expected.every((weight, level) => Math.abs(found[level] - weight) <= 1e-9 * weight)) return;
  refuseData(
    `These are not the data that the model was fitted to: their ${observations.rows} usable rows do not give its counts. Give the fitted rows, with any weights, or leave the data out.`,
  );
}
