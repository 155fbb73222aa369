// An estimate and its confidence interval, with as many digits as a reader needs and no more.
import { exp } from "../../../core/elementary.js";
import type { ContrastResult, ContrastState, Numbers } from "../../../results/effects.js";

/** An estimate as text, and its confidence interval as `1.20 to 3.41` if it has one. */
export interface Written {
  estimate: string;
  interval: string | undefined;
}

/** The power of ten of a number's first digit. */
export function magnitudeOf(value: number): number {
  return Number(value.toExponential().split("e")[1]);
}

/** A number with some decimals and a true minus sign, or with an exponent if it is extreme. */
export function withDecimals(value: number, decimals: number): string {
  const size = Math.abs(value);
  const isExtreme = size >= 1e9 || decimals > 14 || (decimals > 6 && size < 1e-4);
  return (isExtreme ? value.toExponential(1).replace("+", "") : value.toFixed(decimals))
    .replace(/^-(?=[0.]+$)/, "")
    .replaceAll("-", "−");
}

/** An estimate, or with `isRatio` its exponential. A limit that is absent was not found, unless it `diverges`. */
export function writeNumbers({ estimate, lower, upper }: Numbers, isRatio: boolean, diverges = false): Written {
  const shown = (linear: number): number => (isRatio ? exp(linear) : linear);
  const none = shown(0);
  const spread =
    lower === undefined || upper === undefined ? Math.abs(shown(estimate) - none) : (shown(upper) - shown(lower)) / 2;
  // The decimals reach the first digit of the margin of error. A coefficient's reach the second.
  const needed = spread > 0 && spread < Infinity ? (isRatio ? 0 : 1) - magnitudeOf(spread) : 2;
  const decimals = Math.max(isRatio ? 2 : 0, needed);
  const text = (linear: number, mostDecimals = decimals + 3): string => {
    if (isRatio && Math.abs(linear) > 700) return `exp(${Number(linear.toPrecision(3))})`.replace("-", "−");
    const value = shown(linear);
    let digits = decimals;
    if (isRatio && value >= 100) digits = Math.max(0, needed);
    else if (isRatio && value < 0.1) digits = Math.max(digits, 1 - magnitudeOf(value));
    // A limit that is just clear of no effect must not look as if it touched it.
    while (linear !== 0 && digits < mostDecimals && withDecimals(value, digits) === withDecimals(none, digits))
      digits++;
    return withDecimals(value, digits);
  };
  const ends = diverges ? [isRatio ? "0" : "−∞", "∞"] : ["n/a", "n/a"];
  const from = lower === undefined ? ends[0] : text(lower);
  const to = upper === undefined ? ends[1] : text(upper);
  return { estimate: text(estimate, 0), interval: (lower ?? upper) === undefined ? undefined : `${from} to ${to}` };
}

/** What stands in a table in place of an estimate that does not exist. */
export const NO_ESTIMATE: Partial<Record<ContrastState, string>> = {
  diverging: "no finite estimate",
  aliased: "not estimable",
  empty: "empty cell",
};

/** An effect as a table has it: `2.02 (1.20 to 3.41)`, or the reason why it has no number. */
export function effectCell({ state, numbers, isWald }: ContrastResult, isRatio: boolean): string {
  if (state === "reference" || state === "removed") return `${isRatio ? 1 : 0} (${state})`;
  const { estimate, interval } = writeNumbers(numbers, isRatio, state === "diverging");
  return (NO_ESTIMATE[state] ?? estimate) + (interval ? ` (${interval})` : "") + (isWald ? " †" : "");
}

/** A p-value as journals print it. */
export function journalP(p: number): string {
  if (p < 0.001) return "<0.001";
  return p > 0.999 ? ">0.999" : p.toFixed(3);
}
