// An estimate and its limits, with as many digits as a reader needs and no more.
import { exp } from "../../core/elementary.js";
import type { Numbers, Verdict } from "./effects.js";

/** An estimate as text, and its limits as `1.20 to 3.41` if it has any. */
export interface Written {
  estimate: string;
  limits: string | undefined;
}

/** The power of ten of a number's first digit. */
function magnitudeOf(value: number): number {
  return Number(value.toExponential().split("e")[1]);
}

function withDecimals(value: number, decimals: number): string {
  const size = Math.abs(value);
  if (size >= 1e9 || decimals > 14 || (decimals > 6 && size < 1e-4)) return value.toExponential(1).replace("+", "");
  return value.toFixed(decimals);
}

/** A slope, or with `isRatio` its exponential. A limit that is absent was not found, unless the slope `diverges`. */
export function writeNumbers({ estimate, lower, upper }: Numbers, isRatio: boolean, diverges = false): Written {
  const shown = (slope: number): number => (isRatio ? exp(slope) : slope);
  const none = shown(0);
  const spread =
    lower === undefined || upper === undefined ? Math.abs(shown(estimate) - none) : (shown(upper) - shown(lower)) / 2;
  // The decimals reach the first digit of the margin of error. A coefficient's reach the second.
  const needed = spread > 0 && spread < Infinity ? (isRatio ? 0 : 1) - magnitudeOf(spread) : 2;
  const decimals = Math.max(isRatio ? 2 : 0, needed);
  const text = (slope: number, mostDecimals = decimals + 3): string => {
    if (isRatio && Math.abs(slope) > 700) return `exp(${Number(slope.toPrecision(3))})`.replace("-", "−");
    const value = shown(slope);
    let own = decimals;
    if (isRatio && value >= 100) own = Math.max(0, needed);
    else if (isRatio && value < 0.1) own = Math.max(own, 1 - magnitudeOf(value));
    // A limit that is just clear of no effect must not look as if it touched it.
    while (slope !== 0 && own < mostDecimals && Number(withDecimals(value, own)) === none) own++;
    return withDecimals(value, own)
      .replace(/^-(?=[0.]+$)/, "")
      .replaceAll("-", "−");
  };
  const ends = diverges ? [isRatio ? "0" : "−∞", "∞"] : ["n/a", "n/a"];
  const from = lower === undefined ? ends[0] : text(lower);
  const to = upper === undefined ? ends[1] : text(upper);
  return { estimate: text(estimate, 0), limits: (lower ?? upper) === undefined ? undefined : `${from} to ${to}` };
}

/** An effect as a table has it: `2.02 (1.20 to 3.41)`, or the reason why it has no number. */
export function effectCell({ state, numbers }: Verdict, isRatio: boolean): string {
  const none = isRatio ? 1 : 0;
  if (state === "reference") return `${none} (reference)`;
  if (state === "zero") return `${none} (removed)`;
  if (state === "aliased") return "aliased";
  const { estimate, limits } = writeNumbers(numbers, isRatio, state === "diverging");
  return (state === "diverging" ? "no finite estimate" : estimate) + (limits ? ` (${limits})` : "");
}

/** A p-value as journals print it. */
export function journalP(p: number): string {
  if (p < 0.001) return "<0.001";
  return p > 0.999 ? ">0.999" : p.toFixed(3);
}
