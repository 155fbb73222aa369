// A summary's rows of estimates, which follow from the parameters and their standard errors.
import { exp } from "../core/elementary.js";
import type { Estimate, Summary } from "../core/summary.js";
import { indicesWhere } from "../core/vectors.js";
import { columnNames } from "../formula/names.js";
import { criticalValue, twoSidedP } from "../inference/distributions.js";
import type { Parameters } from "../scoring/parameters.js";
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
  const words = indicesWhere(columns, (j) => termOf(j) !== undefined);
  const ends =
    kind === "binary"
      ? [levels[event], levels[1 - event]]
      : kind === "ordinal"
        ? [levels.at(-1), levels[0]]
        : ["higher", "lower"];
  const sides =
    kind === "multinomial"
      ? levels.map((level, c) => ({ level, start: c * columns, sign: 1 }))
      : ends.map((level, k) => ({ level, start: 0, sign: k ? -1 : 1 }));
  return sides.map(({ level, start, sign }) => {
    const strengths = Float64Array.from(words, (j) => sign * coefficients[start + j]);
    const least = Math.max(strengths.toSorted().at(-TELLING_WORDS) ?? 0, Number.MIN_VALUE);
    const strongest = [...words.filter((_, k) => strengths[k] >= least)].sort(
      (a, b) => sign * (coefficients[start + b] - coefficients[start + a]),
    );
    const rows = strongest.slice(0, TELLING_WORDS).map((j) => {
      const term = termOf(j) as string;
      return { word: nameOf(j).slice(term.length + 1, -1), term, estimate: coefficients[start + j] };
    });
    return { outcome: String(level), words: rows };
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

export function summaryOf(
  parameters: Parameters,
  { summary, hasIntercept, aliasedColumns, errors, limits, roles, spreads }: FitRecord,
): Summary {
  const { kind, link, levels, columns, coefficients, intercepts } = parameters;
  const withWald = waldRows(summary);
  const rowAt = (place: number, names: Pick<Estimate, "term" | "outcome">, hasOdds: boolean): Estimate => {
    const estimate = place < coefficients.length ? coefficients[place] : intercepts[place - coefficients.length];
    const se = errors?.[place];
    const row = withWald({ ...names, estimate, ...(se && { se }) });
    for (const [side, key] of limits ? (["lower", "upper"] as const).entries() : []) {
      const limit = limits?.[2 * place + side];
      if (typeof limit === "number") row[key] = limit;
      else delete row[key];
    }
    if (hasOdds && !summary.textTerms) {
      // A diverging estimate's odds ratio means nothing. With errors, a multinomial term may diverge for some levels only.
      const isSettled = errors ? se : !summary.separated?.includes(names.term);
      for (const [key, value] of [
        ["oddsRatio", isSettled ? estimate : undefined],
        ["oddsRatioLower", row.lower],
        ["oddsRatioUpper", row.upper],
      ] as const) {
        if (value !== undefined && Math.abs(value) < 700) row[key] = exp(value);
      }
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
    !(kind === "multinomial" && summary.base === undefined);
  const rows: Estimate[] = [];
  let total = 0;
  let nonzero = 0;
  const scale: Estimate[] = [];
  const addRow = (c: number, j: number, outcome: Pick<Estimate, "outcome">, list = rows): void => {
    if (aliased.has(j)) return;
    const isZero = coefficients[c * columns + j] === 0;
    total++;
    if (!isZero) nonzero++;
    if (!isZero || coefficients.length <= LISTED_SLOPES)
      list.push(rowAt(c * columns + j, { term: nameOf(j), ...outcome }, hasOdds));
  };
  for (let c = 0; c < (kind === "multinomial" ? levels.length : 1); c++) {
    if (kind === "multinomial" && levels[c] === summary.base) continue;
    const outcome = kind === "multinomial" ? { outcome: String(levels[c]) } : {};
    if (hasIntercept && kind !== "ordinal")
      rows.push(rowAt(coefficients.length + c, { term: interceptName(parameters, c), ...outcome }, hasOdds));
    for (let j = 0; j < columns; j++) if (!roles || roles[j] === "location") addRow(c, j, outcome);
  }
  roles?.forEach((role, j) => {
    if (role === "scale") addRow(intercepts.length, j, {}, scale);
    for (let c = 0; role === "nominal" && c < intercepts.length; c++)
      addRow(c, j, { outcome: interceptName(parameters, c) });
  });
  return {
    ...structuredClone(summary),
    coefficients: rows,
    ...(kind === "ordinal" && {
      thresholds: Array.from(intercepts, (_, k) =>
        rowAt(coefficients.length + k, { term: interceptName(parameters, k) }, false),
      ),
    }),
    ...(summary.scaleTerms && { scale }),
    slopes: { total, nonzero },
    ...(summary.textTerms && { tellingWords: tellingWords(parameters, summary.textTerms, nameOf) }),
  };
}
