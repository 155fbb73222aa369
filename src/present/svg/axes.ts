// What an axis spans, and where its ticks are.
import { extent, range, ticks } from "d3-array";
import { exp, log } from "../../core/elementary.js";

/** A marked place on an axis. */
export interface Tick {
  value: number;
  text: string;
}

/** An axis is linear in its values, so those of a logarithmic one are logarithms. */
export interface Axis {
  label: string;
  low: number;
  high: number;
  /** About `count` ticks. */
  ticks(count: number): Tick[];
  /** Whether the ticks are names, none of which may be skipped while there is room. */
  isNamed?: boolean;
}

function spanOf(values: Iterable<number>, margin: number): { low: number; high: number } {
  const [low = 0, high = 0] = extent(values, (value) => (Number.isFinite(value) ? value : undefined));
  // Values that differ only by rounding are one value.
  const isFlat = high - low <= 1e-12 * Math.abs(high);
  const room = isFlat ? Math.abs(high) / 10 || 1 : margin * high - margin * low;
  return { low: low - room, high: high + room };
}

function tickText(value: number): string {
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(14));
  const isExtreme = size > 0 && (size < 1e-4 || size >= 1e7);
  return (isExtreme ? rounded.toExponential().replace("+", "") : String(rounded)).replaceAll("-", "−");
}

/** An axis that holds some values, with a share of their range to spare at each end. */
export function linearAxis(label: string, values: Iterable<number>, margin = 0.04): Axis {
  const { low, high } = spanOf(values, margin);
  return { label, low, high, ticks: (n) => ticks(low, high, n).map((value) => ({ value, text: tickText(value) })) };
}

/** An axis from 0 to 1. */
export function shareAxis(label: string): Axis {
  return linearAxis(label, [0, 1], 0.02);
}

/** An axis with ticks at whole numbers only. */
export function countAxis(label: string, values: Iterable<number>): Axis {
  const axis = linearAxis(label, values, 0.015);
  return { ...axis, ticks: (count) => axis.ticks(count).filter(({ value }) => Number.isInteger(value)) };
}

/** An axis of natural logarithms, whose ticks are named by the numbers themselves. */
export function logAxis(label: string, logarithms: Iterable<number>, margin = 0.04): Axis {
  const { low, high } = spanOf(logarithms, margin);
  const [first, last] = [low / Math.LN10, high / Math.LN10];
  const tickAt = (number: number): Tick => ({ value: log(number), text: tickText(number) });
  const ticksOf = (count: number): Tick[] => {
    if (last - first < 0.8) return ticks(exp(low), exp(high), count).map(tickAt);
    if (last - first > Math.max(2, count / 2)) {
      const powers = ticks(first, last, count).filter(Number.isInteger);
      const textOf = (power: number): string =>
        Math.abs(power) < 300 ? tickText(Number(`1e${power}`)) : `1e${tickText(power)}`;
      return powers.map((power) => ({ value: power * Math.LN10, text: textOf(power) }));
    }
    const digits = last - first < 1.1 && count > 3 ? [1, 1.5, 2, 3, 5, 7] : [1, 2, 5];
    const numbers = range(Math.floor(first), last).flatMap((power) => digits.map((digit) => `${digit}e${power}`));
    return numbers.map((text) => tickAt(Number(text))).filter(({ value }) => value >= low && value <= high);
  };
  return { label, low, high, ticks: ticksOf };
}

/** An axis with the names at 0, 1, 2 and so on. */
export function namedAxis(label: string, names: readonly string[]): Axis {
  const ticksOf = (count: number): Tick[] =>
    range(0, names.length, Math.ceil(names.length / count)).map((value) => ({ value, text: names[value] }));
  return { label, low: -0.5, high: names.length - 0.5, ticks: ticksOf, isNamed: true };
}

/** Where a value lies on an axis that runs from one pixel to another. */
export function scaleOf({ low, high }: Axis, start: number, end: number): (value: number) => number {
  return (value) => start + ((value - low) / (high - low)) * (end - start);
}
