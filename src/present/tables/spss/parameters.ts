// The table of estimates, which every SPSS procedure prints in nearly the same form.

import { INTERCEPT } from "../../../families/levels.js";
import type { Estimate, Summary } from "../../../results/summary.js";
import { confidenceLevel, SCALE_NOTE, shownCoefficients } from "../estimates.js";
import { eventName, splitName, termName } from "../names.js";
import { count, significance, threeDecimals } from "../numbers.js";
import { type Explanation, ratiosOf, ratioWords } from "../ratios.js";
import { type Entry, type Note, type Section, tableOf } from "../section.js";

/** An estimate; a joint test, which has only a chi-square; or a reference level, which has a `df` of 0. */
interface ParameterRow extends Partial<Estimate> {
  term: string;
  /** The heading over a run of rows, in the first of them. */
  group?: string;
  isIntercept?: boolean;
  df?: number;
}

const REDUNDANT = "(a) This parameter is set to zero because it is redundant: it is the reference level.";

/** How a procedure lays out its estimates. */
export interface ParameterLayout {
  title: string;
  /** The headings over the runs of rows, the estimates and their standard errors. */
  headings: [group: string, estimate: string, standardError: string];
  /** The intercept's name, and whether it follows the other coefficients, with its exponential. */
  intercept?: { name: string; isLast?: boolean };
  /** The heading of the coefficients of one outcome or threshold, whose name may be empty. Default: that name. */
  group?(name: string): string;
  /** `t` is printed as it is, and `Wald` squared, with its degrees of freedom. */
  statistic: "t" | "Wald";
  /** Whether Exp(B) is printed, and the confidence interval is its own. */
  hasRatios: boolean;
  /** Whether a term of several columns begins with its joint test. */
  hasJointTests?: boolean;
}

/** The estimates, between the `first` and the `last` notes. */
export function parameterTable(summary: Summary, layout: ParameterLayout, first: Note[], last: Note[]): Section[] {
  const { levels = [], thresholds = [], scale } = summary;
  const { shown, notes } = shownCoefficients(summary);
  const rows = [
    ...grouped(
      "Threshold",
      thresholds.map((row, j) => ({ ...row, term: `[${eventName(summary, levels[j])}]` })),
    ),
    ...coefficientRows(summary, layout, shown),
    ...grouped("Scale", termRows({ ...summary, terms: summary.scaleTerms }, layout, scale ?? [])),
  ];
  const isProfiled = summary.interval && layout.statistic === "Wald";
  const [group, estimate, standardError] = layout.headings;
  return tableOf(
    layout.title,
    [
      group,
      "",
      estimate,
      standardError,
      "Beta",
      isProfiled ? "LR Chi-Square" : layout.statistic,
      "df",
      "Sig.",
      ...ratioHeadings(summary),
    ],
    rows.map((row) => cellsOf(summary, layout, row)),
    [...first, rows.some(({ df }) => df === 0) && REDUNDANT, ...notes, ...last, scale && SCALE_NOTE],
    2,
  );
}

/** How to read the estimates, where no table of ratios follows them. */
export function readingNotes({ reading, areCoefficients, curveNotes }: Explanation, summary: Summary): Note[] {
  const ratio = ratioWords(summary)?.name.toLowerCase();
  const caution = `The Exp(B) of a term that is part of an interaction or a curve, or whose columns are aliased, is not its predictor's ${ratio}.`;
  return [reading, ...curveNotes, ratio && !areCoefficients && caution];
}

/** The headings of Exp(B) and of a confidence interval. */
export function ratioHeadings(summary: Summary): string[] {
  return ["Exp(B)", `${confidenceLevel(summary)} Lower Bound`, "Upper Bound"];
}

/** A column that a procedure does not have is left blank, and so drops out. */
function cellsOf(summary: Summary, layout: ParameterLayout, row: ParameterRow): Entry[] {
  const { group = "", term, estimate, statistic = NaN, df = 1, isIntercept } = row;
  const isT = layout.statistic === "t";
  const dfCell = isT ? "" : count(df);
  if (!df) return [group, term, "0(a)", "", "", "", dfCell];
  if (estimate === undefined) return [group, term, "", "", "", threeDecimals(statistic), dfCell, significance(row.p)];
  const ratios = ratiosOf(summary, row).map(threeDecimals);
  const interceptRatio = layout.intercept?.isLast ? ratios.slice(0, 1) : [];
  const interval = ["", threeDecimals(row.lower), threeDecimals(row.upper)];
  return [
    group,
    term,
    threeDecimals(estimate),
    threeDecimals(row.se),
    isIntercept ? "" : threeDecimals(row.standardized),
    threeDecimals(isT ? statistic : statistic * statistic),
    dfCell,
    significance(row.p),
    ...(layout.hasRatios && summary.ratio ? (isIntercept ? interceptRatio : ratios) : interval),
  ];
}

/** The intercept and the coefficients of each outcome or threshold, in the order and under the names of the procedure. */
function coefficientRows(summary: Summary, layout: ParameterLayout, shown: Estimate[]): ParameterRow[] {
  const { name: term = INTERCEPT, isLast } = layout.intercept ?? {};
  return [...new Set(shown.map((row) => row.outcome))].flatMap((outcome) => {
    const estimates = shown.filter((row) => row.outcome === outcome);
    const intercept = estimates
      .filter((row) => row.term === INTERCEPT)
      .map((row) => ({ ...row, term, isIntercept: true }));
    const others = termRows(summary, layout, estimates);
    const name = outcome === undefined ? "" : splitName(summary, outcome);
    return grouped(layout.group?.(name) ?? name, isLast ? [...others, ...intercept] : [...intercept, ...others]);
  });
}

/** One outcome's coefficients, term by term, with each reference level among them and any joint test first. */
function termRows(summary: Summary, layout: ParameterLayout, estimates: Estimate[]): ParameterRow[] {
  const coefficients = estimates.filter((row) => row.term !== INTERCEPT);
  const rows = summary.terms?.flatMap(({ name, columns = [], references = [] }) => {
    const ofTerm: ParameterRow[] = columns.flatMap((column) => coefficients.filter((row) => row.term === column));
    if (ofTerm.length === 0) return [];
    ofTerm.push(...references.map((term) => ({ term, df: 0 })));
    const order =
      summary.factors?.find((factor) => factor.name === name)?.levels.map((level) => `${name}[${level}]`) ?? [];
    ofTerm.sort((a, b) => order.indexOf(a.term) - order.indexOf(b.term));
    const joint =
      layout.hasJointTests && !summary.interval && summary.waldTests?.find(({ term, df }) => term === name && df > 1);
    return joint ? [joint, ...ofTerm] : ofTerm;
  });
  return (rows ?? coefficients).map((row) => ({ ...row, term: spssName(summary, row.term) }));
}

/** A coefficient's name as SPSS writes it, such as `[sex=male] * age`. */
export function spssName(summary: Summary, term: string): string {
  const levels: string[] = [];
  // The levels are set aside, since a colon within one does not mark an interaction.
  return termName(summary, term, (column, level) => `\0${levels.push(`[${column}=${level}]`)}\0`)
    .replaceAll(":", " * ")
    .replace(/\0(\d+)\0/g, (_, number) => levels[number - 1]);
}

/** Puts a heading beside the first of some rows. */
function grouped(group: string, rows: ParameterRow[]): ParameterRow[] {
  return rows.map((row, index) => ({ ...row, group: index ? "" : group }));
}
