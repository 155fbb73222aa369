// The rows and columns of SPSS's tables of estimates.
import type { Estimate, Summary } from "../../core/summary.js";
import { confidenceLevel } from "../estimates.js";
import { INTERCEPT, termName } from "../names.js";
import { count, significance, threeDecimals } from "../numbers.js";
import type { Column } from "../section.js";

/** An estimate, a joint test without one, or a reference level, whose parameter is fixed at 0. */
export interface ParameterRow extends Partial<Estimate> {
  term: string;
  /** The heading over a run of rows, in the first of them. */
  group?: string;
  isIntercept?: boolean;
  wald?: number;
  df: number;
}

const REDUNDANT = "(a) This parameter is set to zero because it is redundant: it is the reference level.";

/** An estimate with its Wald chi-square. */
export function estimateRow(estimate: Estimate): ParameterRow {
  const { statistic } = estimate;
  return { ...estimate, df: 1, wald: statistic === undefined ? undefined : statistic * statistic };
}

/** One outcome's slopes, term by term, with each reference level in its place and any joint test first. */
export function slopeRows(summary: Summary, estimates: readonly Estimate[]): ParameterRow[] {
  const slopes = estimates.filter((row) => row.term !== INTERCEPT).map(estimateRow);
  const byName = new Map(slopes.map((row) => [row.term, row]));
  const rows = summary.terms?.flatMap(({ name, columns = [], references = [] }): ParameterRow[] => {
    const own = columns.flatMap((column) => byName.get(column) ?? []);
    if (own.length === 0) return [];
    own.push(...references.map((term) => ({ term, df: 0 })));
    const levels = summary.factors?.find((factor) => factor.name === name)?.levels ?? [];
    const places = new Map(levels.map((level, place) => [`${name}[${level}]`, place]));
    own.sort((a, b) => (places.get(a.term) ?? 0) - (places.get(b.term) ?? 0));
    const joint = summary.model === "binary" && summary.waldTests?.find(({ term, df }) => term === name && df > 1);
    return joint ? [{ term: name, wald: joint.statistic, df: joint.df, p: joint.p }, ...own] : own;
  });
  return (rows ?? slopes).map((row) => ({ ...row, term: spssName(summary, row.term) }));
}

/** A coefficient's name as SPSS writes it, such as `[sex=male] * age`. */
export function spssName(summary: Summary, term: string): string {
  const levels: string[] = [];
  // The levels are set aside, since a colon within one does not mark an interaction.
  return termName(summary, term, (column, level) => `\0${levels.push(`[${column}=${level}]`)}\0`)
    .replaceAll(":", " * ")
    .replace(/\0(\d+)\0/g, (_, place) => levels[place - 1]);
}

/** Puts a heading beside the first of some rows. */
export function grouped(group: string, rows: ParameterRow[]): ParameterRow[] {
  return rows.map((row, index) => ({ ...row, group: index === 0 ? group : "" }));
}

/** The columns that name a row. */
export function nameColumns(groupHeading = ""): Column<ParameterRow>[] {
  return [
    [groupHeading, (row) => row.group ?? ""],
    ["", (row) => row.term],
  ];
}

/** A column of numbers that only estimated parameters have. */
export function estimated(heading: string, value: (row: ParameterRow) => number | undefined): Column<ParameterRow> {
  return [heading, (row) => (row.estimate === undefined ? "" : threeDecimals(value(row)))];
}

/** A column of numbers that only estimated slopes have. */
export function ofSlopes(heading: string, value: (row: ParameterRow) => number | undefined): Column<ParameterRow> {
  const [, cell] = estimated(heading, value);
  return [heading, (row) => (row.isIntercept ? "" : cell(row))];
}

/** The estimate and its standard error. */
export function estimateColumns(estimate: string, error: string): Column<ParameterRow>[] {
  return [
    [estimate, (row) => (row.df === 0 ? "0(a)" : (threeDecimals(row.estimate) ?? ""))],
    estimated(error, (row) => row.se),
  ];
}

/** The p-value of a row. */
export const significanceColumn: Column<ParameterRow> = ["Sig.", ({ df, p }) => (df === 0 ? "" : significance(p))];

/** The Wald test of a row. */
export const waldColumns: Column<ParameterRow>[] = [
  ["Wald", ({ df, wald }) => (df === 0 ? "" : threeDecimals(wald))],
  ["df", (row) => count(row.df)],
  significanceColumn,
];

/** The confidence limits of the estimate. */
export function limitColumns(summary: Summary): Column<ParameterRow>[] {
  const level = confidenceLevel(summary);
  return [estimated(`${level} Lower Bound`, ({ lower }) => lower), estimated("Upper Bound", ({ upper }) => upper)];
}

/** The odds ratio and its confidence limits. Only LOGISTIC REGRESSION prints the intercept's exponential. */
export function oddsColumns(summary: Summary): Column<ParameterRow>[] {
  return [
    (summary.model === "binary" ? estimated : ofSlopes)("Exp(B)", (row) => row.oddsRatio),
    ofSlopes(`${confidenceLevel(summary)} Lower Bound`, (row) => row.oddsRatioLower),
    ofSlopes("Upper Bound", (row) => row.oddsRatioUpper),
  ];
}

/** The footnote, if some row needs it. */
export function redundantNote(rows: readonly ParameterRow[]): string | false {
  return rows.some(({ df }) => df === 0) && REDUNDANT;
}

/** The intercept's row under a procedure's own name for it, if the model has one. */
export function interceptRows(estimates: readonly Estimate[], name: string): ParameterRow[] {
  return estimates
    .filter((row) => row.term === INTERCEPT)
    .map((row) => ({ ...estimateRow(row), term: name, isIntercept: true }));
}
