/** Writes a number, or gives `undefined` for one that is missing or not finite. */
export type Format = (value: number | undefined) => string | undefined;

function format(write: (value: number) => string): Format {
  return (value) => (Number.isFinite(value) ? write(value as number) : undefined);
}

function withDigits(value: number, digits: number): string {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-4 || size >= 1e9) return value.toExponential(digits - 1);
  return size >= 10 ** (digits - 1) ? value.toFixed(0) : value.toPrecision(digits);
}

/** Four significant digits, and every digit before the point. */
export const significant = format((value) => withDigits(value, 4));

/** For likelihoods and objectives, which are read by their differences. */
export const precise = format((value) => withDigits(value, 7));

/** A count, which weights may make fractional. */
export const count = format((value) => (Number.isInteger(value) ? String(value) : withDigits(value, 4)));

/** A setting such as a penalty, without trailing zeros. */
export const setting = format((value) => String(Number(value.toPrecision(4))));

/** A share of 1, as a percentage. */
export const percent = format((value) => `${(100 * value).toFixed(1)}%`);

/** A p-value, which is never shown as 0. */
export const pValue = format((value) => (value < 1e-4 ? "<0.0001" : value.toFixed(4)));

/** Three decimals and no leading zero, as in SPSS. A value that would round to .000 gets an exponent. */
export const threeDecimals = format((value) => {
  const size = Math.abs(value);
  if (size > 0 && (size < 5e-4 || size >= 1e12)) return value.toExponential(3).toUpperCase();
  return value.toFixed(3).replace(/^(-?)0\./, "$1.");
});

/** A p-value as in SPSS. */
export const significance = format((value) => (value < 1e-3 ? "<.001" : (threeDecimals(value) as string)));

/** A number of things, as in `1 row` and `2 rows`. */
export function counted(amount: number, thing: string): string {
  return `${count(amount)} ${thing}${amount === 1 ? "" : "s"}`;
}

/** A count with its share as a percentage, as in `57 (27.5)`. */
export function countWithShare(amount: number, share: number): string {
  return `${count(amount)} (${(100 * share).toFixed(1)})`;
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

/** A number without the digits that are rounding error. */
export function shortest(value: number): string {
  return String(Number(value.toPrecision(14)));
}
