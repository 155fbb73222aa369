// A paragraph for a paper's section on methods.

import { present } from "../../core/present.js";
import type { Predictors, Variable } from "../../design/design.js";
import { columnsIn, isBands } from "../../design/expression.js";
import { doublingOf } from "../../inference/effects/covariates.js";
import type { Summary } from "../../results/summary.js";
import { designOf } from "../inputs/predictor.js";
import type { ModelView } from "../inputs/view.js";
import { designTitle } from "../tables/designs.js";
import { spokenP } from "../tables/effects/intervals.js";
import { confidenceLevel, standardErrorsNote } from "../tables/estimates.js";
import { isPenalised } from "../tables/facts.js";
import { wordsOf } from "../tables/families/registry.js";
import { columnLabel, listed, outcomeLabel, outcomeNames, spokenEvent } from "../tables/names.js";
import { count, counted, percent, shortest } from "../tables/numbers.js";
import { droppedCause, filledKinds, penaltyAmounts } from "../tables/overview.js";
import { ratioWords } from "../tables/ratios.js";
import type { Note } from "../tables/section.js";
import type { FindingSet } from "./findings.js";

/** More predictors, levels or interactions than this are counted, and not named. */
const MOST_NAMED = 20;

/** What the report has done besides the fit. */
export interface Analysis {
  findings: FindingSet[];
  hasCrude: boolean;
  /** The usable rows that were set aside for a test, and that the fit therefore does not count. */
  heldOut: number;
  /** Sentences on any further analyses. */
  more: Note[];
}

/** How the model was fitted, to which rows, and where its intervals and tests come from. */
export function methodsParagraph(view: ModelView, analysis: Analysis): string {
  const summary = view.summary();
  return present([
    ...modelSentences(summary, designOf(view.model)),
    ...designSentences(summary),
    ...rowSentences(summary, analysis.heldOut),
    ...estimationSentences(summary),
    ...inferenceSentences(summary, analysis),
    ...analysis.more,
    "The analysis was done with fastlogit.",
  ]).join(" ");
}

function modelSentences(summary: Summary, { variables, terms, offsets }: Predictors): Note[] {
  const { positive, levels = [], thresholds, scaleTerms } = summary;
  const namesOf = (used: Variable[]): string[] =>
    [...new Set(used.flatMap(({ value }) => columnsIn(value)))].map((name) => columnLabel(summary, name));
  const predictors = namesOf(variables);
  const products = terms.map((term) => namesOf(term.map(([index]) => variables[index])));
  const interactions = [...new Set(products.filter((names, k) => terms[k].length > 1 && names.length > 1).map(listed))];
  const order = thresholds && levels.length <= MOST_NAMED ? ` (${outcomeNames(summary).join(" < ")})` : "";
  const outcome = positive === undefined ? outcomeLabel(summary) + order : spokenEvent(summary);
  // A random intercept has a sentence of its own.
  const title = summary.matched ? designTitle(summary, "") : wordsOf(summary).title(summary);
  const method = title.replace(/^(?!Poisson)./, (letter) => letter.toLowerCase());
  const on = predictors.length > MOST_NAMED ? counted(predictors.length, "predictor") : listed(predictors);
  const forms = present(variables.map((variable) => formOf(variable, listed(namesOf([variable])))));
  const nominal = summary.coefficients.filter((row) => thresholds && row.outcome !== undefined);
  return [
    `We modelled the outcome, ${outcome}, by ${method}${on ? `, with ${on} as ${predictors.length > 1 ? "predictors" : "the predictor"}` : ""}.`,
    forms.length > 0 && forms.length <= MOST_NAMED && `We entered ${forms.join("; ")}.`,
    interactions.length > MOST_NAMED && `The model included ${interactions.length} interactions.`,
    interactions.length > 0 &&
      interactions.length <= MOST_NAMED &&
      `The model included the interaction between ${interactions.join(", and that between ")}.`,
    offsets.length > 0 &&
      `Its offset was ${offsets.map(({ name }) => name.replace(/^offset\((.*)\)$/s, "$1")).join(" + ")}.`,
    nominal.length > 0 && "Some coefficients were allowed to differ between the thresholds.",
    scaleTerms && `The scale of the latent score depended on ${listed(scaleTerms.map(({ name }) => name))}.`,
  ];
}

/** How a column enters, unless it does so as it stands or in other units. */
function formOf({ value, knots, basis, words }: Variable, name: string): Note {
  if (knots) {
    const knotTexts = knots.map((knot) => shortest(Number(knot.toPrecision(4))));
    const inner = knotTexts.slice(1, -1);
    const where = inner.length > 0 ? `${inner.length > 1 ? "knots" : "a knot"} at ${listed(inner)} and ` : "";
    return `${name} as a natural cubic spline, with ${where}boundary knots at ${knotTexts[0]} and ${knotTexts.at(-1)}`;
  }
  if (basis) return `${name} as a polynomial of degree ${basis.length}`;
  if (words) return `${name} by its words`;
  if (isBands(value)) return `${name} in bands`;
  return !!doublingOf(value) && `${name} on a logarithmic scale`;
}

function designSentences(summary: Summary): Note[] {
  const { matched, random, trials, weights } = summary;
  return [
    trials !== undefined && `The data were counts of events in ${counted(trials, "trial")}.`,
    matched && `The likelihood was conditional on the ${count(matched.count)} matched sets, and was computed exactly.`,
    random &&
      `A normally distributed random intercept allowed for differences between the ${random.count} groups of ${columnLabel(summary, random.name)}, and was integrated out by adaptive Gauss-Hermite quadrature.`,
    weights?.kind === "sampling" && "Observations were weighted by their sampling weights.",
    weights?.kind === "frequency" &&
      weights.name &&
      `Each row of the data counted as often as its frequency, ${weights.name}.`,
    summary.classWeights && "The outcome's levels were given class weights.",
  ];
}

function rowSentences(summary: Summary, heldOut: number): Note[] {
  const { cases, subset, weights, droppedRows = [] } = summary;
  const unit = weights?.kind === "frequency" ? "row" : "observation";
  // A row's frequency is divided between the fit and the test, so those rows do not add up.
  const eligible = cases.used + cases.dropped + (unit === "row" ? 0 : heldOut);
  const causes = droppedRows.flatMap(({ column, reason, rows }) =>
    column === undefined
      ? []
      : `${columnLabel(summary, column)} was ${reason === "no-band" ? "in no band" : "missing"} in ${rows}`,
  );
  const unknown = droppedRows.find(({ reason }) => reason === "subset-unknown");
  const why =
    causes.length > 0 && causes.length <= MOST_NAMED ? `: ${listed(causes)}` : ` for ${droppedCause(summary)}`;
  return [
    subset &&
      `The analysis was restricted to the ${counted(eligible, unit)} with ${subset}${summary.survey ? ", as a domain of the whole design" : ""}.`,
    unknown && `That leaves out ${unknown.rows} for which a missing value left the condition unknown.`,
    cases.dropped > 0 &&
      `We excluded ${cases.dropped} of ${counted(eligible, unit)} (${percent(cases.dropped / eligible)})${why}.`,
    ...fillSentences(summary),
  ];
}

function fillSentences(summary: Summary): Note[] {
  if (!summary.cases.filled) return [];
  const { inFactors, inNumbers, inTexts } = filledKinds(summary);
  const values = counted(summary.cases.filled, "missing value");
  const fill = summary.fillsMeans ? "the column's mean, and added an indicator of each column's gaps" : "0";
  if (!inNumbers) return [`We kept ${values} in factors as a level of their own.`];
  if (!inFactors && !inTexts) return [`We filled ${values} with ${fill}.`];
  return [
    `The predictors had ${values}.`,
    inFactors && "We kept those in factors as a level of their own.",
    inTexts && "We took any missing text as empty.",
    `We filled any in numbers with ${fill}.`,
  ];
}

function estimationSentences(summary: Summary): Note[] {
  const { penalty, crossValidation, firth, status } = summary;
  const amounts = penaltyAmounts(summary);
  const kind = amounts.length > 1 ? "an elastic-net" : penalty?.l1 ? "a lasso" : "a ridge";
  const search =
    crossValidation && (crossValidation.folds > 1 ? `${crossValidation.folds}-fold cross-validation` : "a holdout");
  return [
    isPenalised(summary) &&
      `Coefficients were shrunk by ${kind} penalty on the mean loss (${amounts.join(", ")})${penalty?.standardize ? ", after standardisation" : ""}${search ? `, chosen by ${search}` : ""}.`,
    firth && "We used Firth's penalised likelihood to reduce bias.",
    status === "separated" && "The data were separated, so some estimates were not finite.",
    status === "stopped" && "The fit did not converge.",
  ];
}

function inferenceSentences(summary: Summary, { findings, hasCrude }: Analysis): Note[] {
  const all = findings.flatMap((set) => set.findings);
  const hasTests = all.some(({ effects }) => effects.some(({ numbers }) => numbers.p !== undefined));
  const measure = `${ratioWords(summary)?.name.toLowerCase() ?? "coefficient"}s`;
  const methods = [...new Set(present(all.map(({ overall }) => overall?.method)))];
  const isWald = !summary.interval && summary.sigma === undefined;
  const intervals = hasTests ? ` with ${confidenceLevel(summary)} ${isWald ? "Wald " : ""}confidence intervals` : "";
  return [
    all.length > 0 && `We report ${hasCrude ? "crude and adjusted " : ""}${measure}${intervals}.`,
    standardErrorsNote(summary),
    methods.length > 0 && `Terms with several coefficients were tested as a whole by ${methods.join(" or ")} tests.`,
    summary.effectiveDoses && "Effective doses have Fieller's confidence intervals.",
    all.some(({ nonlinearity }) => nonlinearity) && "Nonlinearity was assessed by Wald tests.",
    summary.tests?.parallelLines &&
      `The assumption of ${summary.ratio ? "proportional odds" : "parallel lines"} was checked by a likelihood-ratio test (${spokenP(summary.tests.parallelLines.p)}).`,
    hasTests && "P-values are two-sided, and are not adjusted for multiple comparisons.",
  ];
}
