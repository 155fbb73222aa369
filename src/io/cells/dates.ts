import type { Quantity } from "./numbers.js";

/** The order of day, month and year. */
export type DateOrder = "dmy" | "mdy" | "ymd";

/** Every date becomes a count of these, with the time of day as the fraction. */
export const DATE_UNIT = "days since 1970-01-01";

const MILLISECONDS_IN_DAY = 86_400_000;
const MONTHS = "january february march april may june july august september october november december".split(" ");
const TIME_OF_DAY =
  /(?:T|,? )(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?([ap]m)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;
const IN_DIGITS = /^(\d{1,4})([/.-])(\d\d?)\2(\d{1,4})$/;
const IN_CHARACTERS = /^(\d{4})年(\d\d?)月(\d\d?)日$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[ /-]?([a-z]{3,9})\.?,?[ /-]?(\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.?[ /-](\d\d?)(?:st|nd|rd|th)?,?[ /-](\d{4}|\d\d)$/i;

/** A moment, given in milliseconds since 1970, in the unit of dates. */
export function toDays(milliseconds: number): number {
  return milliseconds / MILLISECONDS_IN_DAY;
}

/** The start of the day on which a value in the unit of dates falls. */
export function dayOf(days: number): Date {
  return new Date(Math.floor(days) * MILLISECONDS_IN_DAY);
}

/** A date with or without a time, which is UTC unless it names a zone. `order` counts only where the form leaves it open. */
export function readDate(text: string, order: DateOrder): Quantity | undefined {
  // Every form has a day and a year apart, which spares a name such as "group1" all the patterns.
  if (text.length < 6 || text.length > 60 || !/\d\D+\d/.test(text)) return undefined;
  const time = TIME_OF_DAY.exec(text);
  const parts = splitDate(time ? text.slice(0, time.index) : text, order);
  if (!parts) return undefined;
  const [yearText, month, day] = parts;
  if (yearText.length !== 2 && yearText.length !== 4) return undefined;
  const short = yearText.length === 2;
  // The century of a two-digit year follows POSIX. That is a guess, so the unit states it.
  const year = Number(yearText) + (short ? (Number(yearText) < 69 ? 2000 : 1900) : 0);
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  const sinceMidnight = time ? readTime(time) : 0;
  if (date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day || sinceMidnight === undefined) return undefined;
  const unit = short ? `${DATE_UNIT}, with two-digit years in 1969 to 2068` : DATE_UNIT;
  return { value: toDays(date.getTime() + sinceMidnight), unit, anyOrder: /^\d{4}/.test(text) };
}

function splitDate(text: string, order: DateOrder): [year: string, month: number, day: number] | undefined {
  const digits = IN_DIGITS.exec(text);
  if (digits) {
    const [, first, between, second, third] = digits;
    // A version or a section, such as 1.2.10.
    if (between === "." && text.length < 8) return undefined;
    if (first.length === 4 || order === "ymd") return third.length > 2 ? undefined : [first, +second, +third];
    return order === "dmy" ? [third, +second, +first] : [third, +first, +second];
  }
  const characters = IN_CHARACTERS.exec(text);
  if (characters) return [characters[1], +characters[2], +characters[3]];
  const dayFirst = DAY_THEN_NAME.exec(text);
  if (dayFirst) return [dayFirst[3], monthNumber(dayFirst[2]), +dayFirst[1]];
  const nameFirst = NAME_THEN_DAY.exec(text);
  return nameFirst ? [nameFirst[3], monthNumber(nameFirst[1]), +nameFirst[2]] : undefined;
}

function monthNumber(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

function readTime(match: RegExpExecArray): number | undefined {
  const [, hours, minutes, seconds = "0", half, zoneSign, zoneHours = "0", zoneMinutes = "0"] = match;
  if (+hours > (half ? 12 : 24)) return undefined;
  const hour = half ? (+hours % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : +hours;
  const zone = (zoneSign === "-" ? -1 : 1) * (+zoneHours * 60 + +zoneMinutes);
  return (hour * 60 + +minutes - zone) * 60_000 + Math.round(Number(seconds.replace(",", ".")) * 1000);
}
