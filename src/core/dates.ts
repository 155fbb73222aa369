// Dates as numbers: days since 1970 in UTC, with the time of day as the fraction.

/** The unit of every date. */
export const DATE_UNIT = "days since 1970-01-01";

/** The unit of every duration and time of day. */
export const DURATION_UNIT = "seconds";

/** Leap seconds are not counted, in JavaScript as in spreadsheets. */
export const MILLISECONDS_IN_DAY = 86_400_000;

/** The Gregorian calendar repeats after 400 years, which have this many days. */
const DAYS_IN_CYCLE = 146_097;

const ISO_DATE =
  /^\s*(\d{4})-(\d\d)-(\d\d)(?:[Tt ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(?:[Zz]|UTC|([+-])(\d\d)(?::?([0-5]\d))?)?)?\s*$/;

/** A moment, given in milliseconds since 1970, in the unit of dates. */
export function toDays(milliseconds: number): number {
  return milliseconds / MILLISECONDS_IN_DAY;
}

/** The days of an ISO 8601 date, with or without a time, or NaN for any other text. A time without a zone is in UTC. */
export function parseIsoDate(text: string): number {
  const parts = text.length >= 10 && ISO_DATE.exec(text);
  if (!parts) return NaN;
  // `Date.UTC` takes the years below 100 for those of the twentieth century.
  const year = Number(parts[1]) + 400;
  const month = Number(parts[2]);
  const day = Number(parts[3]);
  const midnight = Date.UTC(year, month - 1, day);
  if (month < 1 || month > 12 || day < 1 || (day > 28 && midnight >= Date.UTC(year, month, 1))) return NaN;
  if (parts[4] === undefined) return toDays(midnight) - DAYS_IN_CYCLE;
  const zone = (parts[7] === "-" ? -1 : 1) * (60 * Number(parts[8] ?? 0) + Number(parts[9] ?? 0));
  const minutes = 60 * Number(parts[4]) + Number(parts[5]) - zone;
  const seconds = Number(parts[6]?.replace(",", ".") ?? 0);
  return toDays(midnight - DAYS_IN_CYCLE * MILLISECONDS_IN_DAY + 60_000 * minutes + Math.round(1000 * seconds));
}

/** A date in ISO 8601, without its time if that is midnight. Nothing for a number that no date has. */
export function formatIsoDate(days: number): string | undefined {
  const date = new Date(Math.round(days * MILLISECONDS_IN_DAY));
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString().replace(/T00:00:00\.000Z$|\.000(?=Z$)/, "");
}
