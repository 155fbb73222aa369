// An estimate and its confidence interval, with as many digits as a reader needs and no more.
import { exp } from "../../../core/elementary.js";
import type { ContrastState, Effect, Numbers } from "../../../results/effects.js";
import { magnitudeOf, withDecimals } from "../numbers.js";

/** An estimate as text, and its confidence interval as `1.20 to 3.41` if it has one. */
export interface Written {
  estimate: string;
  interval: string | undefined;
}

/** A ratio this large needs no decimals. */
const LARGE_RATIO = 1000;

/** An effect's numbers as they are told: a logarithm's are for a doubling of its column. */
export function spokenNumbers({ changes, numbers }: Effect): Numbers {
  const units = changes.reduce((product, { doubling }) => product * (doubling?.units ?? 1), 1);
  const { estimate, lower, upper, p } = numbers;
  return { estimate: estimate * units, lower: lower && lower * units, upper: upper && upper * units, p };
}

/** The decimals that reach the first digit of a ratio's margin of error, but at least two; or a coefficient's second digit. */
function decimalsOf({ estimate, lower, upper }: Numbers, isRatio: boolean): number {
  const shown = (linear: number): number => (isRatio ? exp(linear) : linear);
  const margin =
    lower === undefined || upper === undefined ? shown(estimate) - shown(0) : (shown(upper) - shown(lower)) / 2;
  const size = isRatio ? Math.min(Math.abs(margin), shown(estimate)) : Math.abs(margin);
  const needed = size > 0 && size < Infinity ? (isRatio ? 0 : 1) - magnitudeOf(size) : 2;
  return Math.max(isRatio ? 2 : 0, needed);
}

/** The decimals for one variable's effects. Up to two, they are those of the whole `table`, so that its columns are even. */
export function sharedDecimals(
  effects: readonly Effect[],
  table: readonly Effect[],
  isRatio: boolean,
): number | undefined {
  const needsOf = (some: readonly Effect[]): number[] =>
    some.flatMap((effect) => (effect.state === "estimated" ? decimalsOf(spokenNumbers(effect), isRatio) : []));
  const needs = needsOf(effects);
  return needs.length > 0 ? Math.max(...needs, Math.min(2, Math.max(...needsOf(table)))) : undefined;
}

/**
 * An estimate and its confidence limits, or with `isRatio` their exponentials, all with the same decimals. A limit that is absent was
 * not found, unless it `diverges`.
 */
export function writeNumbers(
  numbers: Numbers,
  isRatio: boolean,
  diverges = false,
  decimals = diverges ? 2 : decimalsOf(numbers, isRatio),
): Written {
  const { estimate, lower, upper } = numbers;
  const text = (linear: number): string => {
    if (!isRatio) return withDecimals(linear, decimals);
    if (Math.abs(linear) > 700) return `exp(${Number(linear.toPrecision(3))})`.replace("-", "−");
    const ratio = exp(linear);
    const written = withDecimals(ratio, ratio >= LARGE_RATIO ? 0 : decimals);
    return /^[0.]+$/.test(written) ? `<${written.slice(0, -1)}1` : written;
  };
  const ends = diverges ? [isRatio ? "0" : "−∞", "∞"] : ["n/a", "n/a"];
  const from = lower === undefined ? ends[0] : text(lower);
  const to = upper === undefined ? ends[1] : text(upper);
  return { estimate: text(estimate), interval: (lower ?? upper) === undefined ? undefined : `${from} to ${to}` };
}

/** What stands in a table in place of an estimate that does not exist. */
export const NO_ESTIMATE: Partial<Record<ContrastState, string>> = {
  diverging: "no finite estimate",
  aliased: "not estimable",
  empty: "empty cell",
};

/** An effect as a table has it: `2.02 (1.20 to 3.41)`, or the reason why it has no number. */
export function effectCell(effect: Effect, isRatio: boolean, decimals?: number): string {
  const { state, isWald } = effect;
  if (state === "reference" || state === "removed") return `${isRatio ? 1 : 0} (${state})`;
  const { estimate, interval } = writeNumbers(spokenNumbers(effect), isRatio, state === "diverging", decimals);
  return (NO_ESTIMATE[state] ?? estimate) + (interval ? ` (${interval})` : "") + (isWald ? " †" : "");
}

/** A p-value as journals print it. */
export function journalP(p: number): string {
  if (p < 0.001) return "<0.001";
  return p > 0.999 ? ">0.999" : p.toFixed(3);
}

/** A p-value as a sentence has it: `p = 0.032` or `p < 0.001`. */
export function spokenP(p: number): string {
  return `p ${journalP(p).replace(/^([<>]?)/, (sign) => `${sign || "="} `)}`;
}
