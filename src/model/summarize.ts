// A summary's rows of estimates, which follow from the parameters and their standard errors.

import { criticalValue, twoSidedP } from "../core/distributions.js";
import { exp } from "../core/elementary.js";
import { columnNames } from "../design/names.js";
import type { Estimate, Summary } from "../results/summary.js";
import type { Parameters } from "./parameters.js";
import type { Facts, FitRecord } from "./record.js";

/** Past this many slopes, those that are 0 get no row. */
const LISTED_SLOPES = 10_000;
const TELLING_WORDS = 10;

/** A function from a column's number to its name. */
export function namer({ design }: Pick<Parameters, "design">): (column: number) => string {
  const names = design && columnNames(design);
  return (column) => names?.[column] ?? `x${column + 1}`;
}

/** The name of intercept or threshold k. */
export function interceptName({ kind, levels }: Pick<Parameters, "kind" | "levels">, k: number): string {
  return kind === "ordinal" ? `${levels[k]}|${levels[k + 1]}` : "(Intercept)";
}

function tellingWords(
  { kind, levels, event, columns, coefficients }: Parameters,
  textTerms: string[],
  nameOf: (column: number) => string,
): Summary["tellingWords"] {
  const termOf = (column: number): string | undefined =>
    textTerms.find((term) => nameOf(column).startsWith(`${term}[`));
  const isSoftmax = kind === "multinomial";
  const ends =
    kind === "binary" ? [levels[event], levels[1 - event]] : [levels.at(-1) ?? "higher", levels[0] ?? "lower"];
  return (isSoftmax ? levels : ends).map((level, side) => {
    const slopes = coefficients.subarray(isSoftmax ? side * columns : 0);
    const sign = side && !isSoftmax ? -1 : 1;
    const words: { word: string; term: string; estimate: number }[] = [];
    for (let j = 0; j < columns; j++) {
      const estimate = slopes[j];
      const term = sign * (estimate - (words[TELLING_WORDS - 1]?.estimate ?? 0)) > 0 && termOf(j);
      if (!term) continue;
      words.push({ word: nameOf(j).slice(term.length + 1, -1), term, estimate });
      words.sort((a, b) => sign * (b.estimate - a.estimate)).splice(TELLING_WORDS);
    }
    return { outcome: String(level), words };
  });
}

/** Makes a function that gives an estimate its Wald test and limits, if it has a standard error. */
export function waldRows({ confidence = 0.95, dfResidual }: Facts): (row: Estimate) => Estimate {
  let critical: number | undefined;
  return (row) => {
    const { estimate, se } = row;
    if (!se) return row;
    critical ??= criticalValue(confidence, dfResidual);
    const statistic = estimate / se;
    const p = twoSidedP(statistic, dfResidual);
    return { ...row, statistic, p, lower: estimate - critical * se, upper: estimate + critical * se };
  };
}

const hasFiniteExp = (value: number | undefined): value is number => Math.abs(value ?? NaN) < 700;

/** All that is known of a fit, as a copy. */
export function summaryOf(
  parameters: Parameters,
  { summary, hasIntercept, aliasedColumns, errors, limits, roles, spreads }: FitRecord,
): Summary {
  const { kind, link, levels, columns, coefficients, intercepts } = parameters;
  const withWald = waldRows(summary);
  const rowAt = (place: number, term: string, outcome?: string, hasOdds?: boolean): Estimate => {
    const estimate = place < coefficients.length ? coefficients[place] : intercepts[place - coefficients.length];
    const se = errors?.[place];
    let row: Estimate = outcome === undefined ? { term, estimate } : { term, outcome, estimate };
    if (se) row = withWald({ ...row, se });
    for (let side = 0; limits && side < 2; side++) {
      const limit = limits[2 * place + side];
      const key = side ? "upper" : "lower";
      if (limit === null) delete row[key];
      else row[key] = limit;
    }
    if (hasOdds) {
      // A diverging estimate's odds ratio means nothing. With errors, a multinomial term may diverge for some levels only.
      const isSettled = errors ? se : !summary.separated?.includes(term);
      if (isSettled && hasFiniteExp(estimate)) row.oddsRatio = exp(estimate);
      if (hasFiniteExp(row.lower)) row.oddsRatioLower = exp(row.lower);
      if (hasFiniteExp(row.upper)) row.oddsRatioUpper = exp(row.upper);
    }
    if (spreads && place < columns) row.standardized = estimate * spreads[place];
    return row;
  };

  const nameOf = namer(parameters);
  const aliased = new Set(aliasedColumns);
  // Where the scale varies, so does the odds ratio.
  const hasOdds =
    kind !== "linear" &&
    link === "logit" &&
    !summary.scaleTerms &&
    !summary.textTerms &&
    !(kind === "multinomial" && summary.base === undefined);
  const rows: Estimate[] = [];
  let total = 0;
  let nonzero = 0;
  const scale: Estimate[] = [];
  const addRow = (c: number, j: number, outcome?: string, list = rows): void => {
    if (aliased.has(j)) return;
    const isZero = coefficients[c * columns + j] === 0;
    total++;
    if (!isZero) nonzero++;
    if (!isZero || coefficients.length <= LISTED_SLOPES) list.push(rowAt(c * columns + j, nameOf(j), outcome, hasOdds));
  };
  for (let c = 0; c < (kind === "multinomial" ? levels.length : 1); c++) {
    if (kind === "multinomial" && levels[c] === summary.base) continue;
    const outcome = kind === "multinomial" ? String(levels[c]) : undefined;
    if (hasIntercept && kind !== "ordinal")
      rows.push(rowAt(coefficients.length + c, interceptName(parameters, c), outcome, hasOdds));
    for (let j = 0; j < columns; j++) if (!roles || roles[j] === "location") addRow(c, j, outcome);
  }
  roles?.forEach((role, j) => {
    if (role === "scale") addRow(intercepts.length, j, undefined, scale);
    for (let c = 0; role === "nominal" && c < intercepts.length; c++) addRow(c, j, interceptName(parameters, c));
  });
  return {
    ...structuredClone(summary),
    coefficients: rows,
    ...(kind === "ordinal" && {
      thresholds: Array.from(intercepts, (_, k) => rowAt(coefficients.length + k, interceptName(parameters, k))),
    }),
    ...(summary.scaleTerms && { scale }),
    slopes: { total, nonzero },
    ...(summary.textTerms && { tellingWords: tellingWords(parameters, summary.textTerms, nameOf) }),
  };
}
