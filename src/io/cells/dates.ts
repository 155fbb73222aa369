import { DATE_UNIT, MILLISECONDS_IN_DAY, toDays } from "../../core/dates.js";
import type { DateOrder } from "../../core/table.js";
import type { Quantity } from "./numbers.js";

/** Every order that a date may have. */
export const DATE_ORDERS: readonly DateOrder[] = ["dmy", "mdy", "ymd"];

const MONTHS = "january february march april may june july august september october november december".split(" ");
const TIME_OF_DAY =
  /(?:T|,? )(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?([ap]m)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;
const IN_DIGITS = /^(\d{1,4})([/.-])(\d\d?)\2(\d{1,4})$/;
const IN_CHARACTERS = /^(\d{4})年(\d\d?)月(\d\d?)日$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[ /-]?([a-z]{3,9})\.?,?[ /-]?(\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.?[ /-](\d\d?)(?:st|nd|rd|th)?,?[ /-](\d{4}|\d\d)$/i;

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
  const { year: yearText, month, day } = parts;
  if (yearText.length !== 2 && yearText.length !== 4) return undefined;
  const assumedYear = yearText.length === 2 ? withCentury(Number(yearText)) : undefined;
  const date = new Date(0);
  date.setUTCFullYear(assumedYear ?? Number(yearText), month - 1, day);
  const sinceMidnight = time ? readTime(time) : 0;
  if (date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day || sinceMidnight === undefined) return undefined;
  const value = toDays(date.getTime() + sinceMidnight);
  return { value, unit: DATE_UNIT, isYearFirst: /^\d{4}/.test(text), assumedYear };
}

/** The orders that a file's unambiguous dates, such as `13/01/2024`, show. */
export function shownDateOrders(texts: readonly string[]): Set<DateOrder> {
  const fitting = texts.map((text) => DATE_ORDERS.filter((order) => readDate(text, order)));
  return new Set(fitting.filter((orders) => orders.length === 1).flat());
}

/** The year from 1969 to 2068 that ends in two digits, as in POSIX. */
function withCentury(year: number): number {
  return year + (year < 69 ? 2000 : 1900);
}

/** The year stays text, since its count of digits matters. */
interface DateParts {
  year: string;
  month: number;
  day: number;
}

function splitDate(text: string, order: DateOrder): DateParts | undefined {
  const digits = IN_DIGITS.exec(text);
  if (digits) {
    const [, first, separator, second, third] = digits;
    // A version or a section, such as 1.2.10.
    if (separator === "." && text.length < 8) return undefined;
    if (first.length === 4 || order === "ymd") {
      return third.length > 2 ? undefined : { year: first, month: Number(second), day: Number(third) };
    }
    const [day, month] = order === "dmy" ? [first, second] : [second, first];
    return { year: third, month: Number(month), day: Number(day) };
  }
  const characters = IN_CHARACTERS.exec(text);
  if (characters) return { year: characters[1], month: Number(characters[2]), day: Number(characters[3]) };
  const dayFirst = DAY_THEN_NAME.exec(text);
  if (dayFirst) return { year: dayFirst[3], month: monthNumber(dayFirst[2]), day: Number(dayFirst[1]) };
  const nameFirst = NAME_THEN_DAY.exec(text);
  return nameFirst ? { year: nameFirst[3], month: monthNumber(nameFirst[1]), day: Number(nameFirst[2]) } : undefined;
}

function monthNumber(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

/** The milliseconds from midnight UTC to a match of `TIME_OF_DAY`. */
function readTime(match: RegExpExecArray): number | undefined {
  const [, hours, minutes, seconds = "0", amOrPm, zoneSign, zoneHours = "0", zoneMinutes = "0"] = match;
  let hour = Number(hours);
  if (hour > (amOrPm ? 12 : 24)) return undefined;
  if (amOrPm) hour = (hour % 12) + (amOrPm.toLowerCase() === "pm" ? 12 : 0);
  const zoneOffset = (zoneSign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return (hour * 60 + Number(minutes) - zoneOffset) * 60_000 + Math.round(Number(seconds.replace(",", ".")) * 1000);
}
