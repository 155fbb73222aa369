// A paper's first table, as it is printed.

import { DATE_UNIT, formatIsoDate } from "../../core/dates.js";
import { present } from "../../core/present.js";
import { shortList } from "../tables/names.js";
import { count, counted, countWithShare, magnitudeOf, withDecimals } from "../tables/numbers.js";
import { type Entry, type OutlineRow, outlineTable, type Section } from "../tables/section.js";
import type { Count, DescribedFactor, DescribedNumber, Descriptives, NumberSummary } from "./results.js";

/** All numbers of a row have the decimals that show at least two digits of its standard deviation. */
function numberCells({ kind, unit, overall, groups }: DescribedNumber): Entry[] {
  const spread = overall.sd || Math.abs(overall.mean ?? 0) || 1;
  const isWhole =
    kind === "median" && [overall, ...groups].every(({ quartiles = [] }) => quartiles.every(Number.isInteger));
  const decimals = isWhole ? 0 : Math.max(spread < 100 ? 1 : 0, 1 - magnitudeOf(spread));
  const number = (value: number): string => withDecimals(value, decimals);
  const location = (value: number): string => (unit === DATE_UNIT && formatIsoDate(Math.floor(value))) || number(value);
  return [overall, ...groups].map(({ mean, sd, quartiles }: NumberSummary) => {
    if (mean === undefined || !quartiles) return undefined;
    const [lower, median, upper] = quartiles.map(location);
    if (kind === "median") return `${median} (${lower} to ${upper})`;
    return location(mean) + (sd === undefined ? "" : ` (${number(sd)})`);
  });
}

function levelRows({ levels, overall, groups }: DescribedFactor): Entry[][] {
  return levels.map((level, k) => [
    level,
    ...[overall, ...groups].map((group) => (group.count ? countWithShare(group.counts[k], group.shares[k]) : "0")),
  ]);
}

function rowsOf(variable: DescribedNumber | DescribedFactor): OutlineRow[] {
  const { name, label, overall, groups, standardizedDifference } = variable;
  const all = [overall, ...groups];
  const below = variable.kind === "factor" ? levelRows(variable) : [];
  if (overall.missing > 0) below.push(["Missing, n", ...all.map(({ missing }) => count(missing))]);
  let first: Entry[] = [`${label}, n (%)`, ...all.map(() => "")];
  if (variable.kind !== "factor") {
    const { unit, kind } = variable;
    const named = unit && unit !== DATE_UNIT && label === name ? `${label} (${unit})` : label;
    first = [`${named}, ${kind === "mean" ? "mean (SD)" : "median (IQR)"}`, ...numberCells(variable)];
  }
  return [
    { cells: [...first, standardizedDifference?.toFixed(2)] },
    ...below.map((cells) => ({ cells, isIndented: true })),
  ];
}

/** The table, with its notes. */
export function descriptiveTable({ by, weights, overall, groups, variables, skipped }: Descriptives): Section[] {
  const headingOf = (name: string, cases: Count): string => `${name} (n = ${count(cases.count)})`;
  const nameOf = (level: string): string =>
    /^(?:[\d.]+|yes|no|true|false)$/i.test(level) ? `${by?.label} = ${level}` : level;
  const isSampled = weights?.kind === "sampling";
  const weightRow = ["Weighted total", ...[overall, ...groups].map(({ weight }) => count(weight))];
  const has = (kind: string): boolean => variables.some((variable) => variable.kind === kind);
  const hasDifferences = variables.some(({ standardizedDifference }) => standardizedDifference !== undefined);
  const notes = present([
    has("factor") && "Percentages are of those with a value.",
    has("mean") && "SD: standard deviation.",
    has("median") && "IQR: interquartile range, from the lower to the upper quartile.",
    hasDifferences &&
      `SMD: absolute standardised mean difference${groups.length > 2 ? ", averaged over all pairs of groups" : ""}.`,
    isSampled && `Counts are unweighted; all other numbers are weighted by ${weights.name}.`,
    weights && !isSampled && `Each row counts as often as ${weights.name} says.`,
    by?.missing && `Left out for lack of ${by.label}: ${counted(by.missing, "case")}.`,
  ]);
  return outlineTable(
    by ? `Characteristics by ${by.label}` : "Characteristics",
    ["Variable", headingOf("Overall", overall), ...groups.map((group) => headingOf(nameOf(group.level), group)), "SMD"],
    [...(isSampled ? [{ cells: weightRow }] : []), ...variables.flatMap(rowsOf)],
    [
      notes.join(" "),
      skipped.length > 0 && `Not described, as IDs, free text, empty or unclear: ${shortList(skipped)}.`,
    ],
  );
}
