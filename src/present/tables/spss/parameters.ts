// The table of estimates, which every SPSS procedure prints in nearly the same form.

import { INTERCEPT } from "../../../families/levels.js";
import type { Estimate, Summary } from "../../../results/summary.js";
import { confidenceLevel, direction, SCALE_NOTE, shownCoefficients } from "../estimates.js";
import { eventName, splitName, termName } from "../names.js";
import { count, significance, threeDecimals } from "../numbers.js";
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

/** The estimates. For an ordinal model a second table has the odds ratios, which SPSS leaves to the reader. */
export function parameterTables(summary: Summary, title: string, note?: Note): Section[] {
  const { model, levels = [], thresholds = [], scale } = summary;
  const isOrdinal = model === "ordinal";
  const { shown, notes } = shownCoefficients(summary);
  const coefficients = coefficientRows(summary, shown);
  const rows = [
    ...grouped(
      "Threshold",
      thresholds.map((row, j) => ({ ...row, term: `[${eventName(summary, levels[j])}]` })),
    ),
    ...coefficients,
    ...grouped("Scale", slopeRows({ ...summary, terms: summary.scaleTerms }, scale ?? [])),
  ];
  const odds = coefficients
    .filter((row) => isOrdinal && (row.oddsRatio ?? row.oddsRatioLower ?? row.oddsRatioUpper) !== undefined)
    .map((row) => [
      row.outcome ? splitName(summary, row.outcome) : "",
      row.term,
      ...[row.oddsRatio, row.oddsRatioLower, row.oddsRatioUpper].map(threeDecimals),
    ]);
  const reading = direction(summary, shown);
  const oddsHeader = ["Exp(B)", `${confidenceLevel(summary)} Lower Bound`, "Upper Bound"];
  return [
    ...tableOf(
      title,
      [
        model === "multinomial" ? summary.outcome : "",
        "",
        isOrdinal ? "Estimate" : "B",
        model === "binary" ? "S.E." : "Std. Error",
        "Beta",
        model === "linear" ? "t" : "Wald",
        "df",
        "Sig.",
        ...oddsHeader,
      ],
      rows.map((row) => cellsOf(summary, row)),
      [note, rows.some(({ df }) => df === 0) && REDUNDANT, ...notes, !odds.length && reading, scale && SCALE_NOTE],
      2,
    ),
    ...tableOf("Odds Ratios", ["", "", ...oddsHeader], odds, [reading], 2),
  ];
}

/** A column that a procedure does not have is left blank, and so drops out. */
function cellsOf({ model }: Summary, row: ParameterRow): Entry[] {
  const { group = "", term, estimate, statistic = NaN, df = 1, isIntercept } = row;
  const isLinear = model === "linear";
  const dfCell = isLinear ? "" : count(df);
  if (!df) return [group, term, "0(a)", "", "", "", dfCell];
  if (estimate === undefined) return [group, term, "", "", "", threeDecimals(statistic), dfCell, significance(row.p)];
  // The limits are the odds ratio's where that is printed. Only LOGISTIC REGRESSION prints an intercept's exponential.
  const last =
    isLinear || model === "ordinal"
      ? ["", threeDecimals(row.lower), threeDecimals(row.upper)]
      : [row.oddsRatio, row.oddsRatioLower, row.oddsRatioUpper]
          .map(threeDecimals)
          .slice(0, isIntercept ? +(model === "binary") : 3);
  return [
    group,
    term,
    threeDecimals(estimate),
    threeDecimals(row.se),
    isIntercept ? "" : threeDecimals(row.standardized),
    threeDecimals(isLinear ? statistic : statistic * statistic),
    dfCell,
    significance(row.p),
    ...last,
  ];
}

/** The intercept and the slopes of each outcome or threshold, in the order and under the names of the procedure. */
function coefficientRows(summary: Summary, shown: Estimate[]): ParameterRow[] {
  const { model } = summary;
  const term = model === "binary" ? "Constant" : model === "linear" ? "(Constant)" : "Intercept";
  return [...new Set(shown.map((row) => row.outcome))].flatMap((outcome) => {
    const own = shown.filter((row) => row.outcome === outcome);
    const intercept = own.filter((row) => row.term === INTERCEPT).map((row) => ({ ...row, term, isIntercept: true }));
    const slopes = slopeRows(summary, own);
    const name = outcome === undefined ? "" : splitName(summary, outcome);
    return grouped(
      model === "ordinal" ? `Location${name && ` at ${name}`}` : name,
      model === "binary" ? [...slopes, ...intercept] : [...intercept, ...slopes],
    );
  });
}

/** One outcome's slopes, term by term, with each reference level in its place and any joint test first. */
function slopeRows(summary: Summary, estimates: Estimate[]): ParameterRow[] {
  const slopes = estimates.filter((row) => row.term !== INTERCEPT);
  const rows = summary.terms?.flatMap(({ name, columns = [], references = [] }) => {
    const own: ParameterRow[] = columns.flatMap((column) => slopes.filter((row) => row.term === column));
    if (!own.length) return [];
    own.push(...references.map((term) => ({ term, df: 0 })));
    const order =
      summary.factors?.find((factor) => factor.name === name)?.levels.map((level) => `${name}[${level}]`) ?? [];
    own.sort((a, b) => order.indexOf(a.term) - order.indexOf(b.term));
    const joint = summary.model === "binary" && summary.waldTests?.find(({ term, df }) => term === name && df > 1);
    return joint ? [joint, ...own] : own;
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
function grouped(group: string, rows: ParameterRow[]): ParameterRow[] {
  return rows.map((row, index) => ({ ...row, group: index ? "" : group }));
}
