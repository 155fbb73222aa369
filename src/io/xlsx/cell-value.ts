// The value of one cell of a sheet, from its type, its style and its stored text.

import { MILLISECONDS_IN_DAY } from "../../core/dates.js";
import { Duration, type RawCell } from "../cells/cell.js";
import { readDate } from "../cells/dates.js";
import type { FormatKind } from "./number-formats.js";
import { unescapeText } from "./strings.js";
import type { Workbook } from "./workbook.js";

/** The serial number of 1970-01-01 in each system of dates. */
const EPOCH_FROM_1900 = 25_569;
const EPOCH_FROM_1904 = 24_107;

/** A cell that shows only a time is a date from this serial number on: no duration is shown so, and no date is so early. */
const FIRST_DATE_SERIAL = 1000;

const ISO_TIME = /^T?(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?Z?$/;
const ISO_DURATION = /^P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$/;

/** The value of a cell whose `v` element holds `stored`. An error, such as #DIV/0!, is missing. */
export function cellValue(stored: string, type: string, style: number, workbook: Workbook): RawCell {
  if (stored === "" || type === "e") return null;
  const kind = workbook.formatKinds[style] ?? "number";
  switch (type) {
    case "n":
      return fromNumber(stored, kind, workbook);
    case "s": {
      const text = workbook.sharedStrings[Number(stored)];
      if (text === undefined) throw new Error("a cell refers to a text that it lacks");
      return text;
    }
    case "str":
    case "inlineStr":
      return unescapeText(stored);
    case "b":
      return stored === "1" || stored.toLowerCase() === "true";
    case "d":
      return fromIsoText(stored, kind);
    default:
      throw new Error("a cell is of no known type");
  }
}

function fromNumber(stored: string, kind: FormatKind, { is1904 }: Workbook): RawCell {
  const value = Number(stored);
  // Whole numbers that a double might round stay text, to be judged like those of any other format.
  if (!Number.isFinite(value) || /^-?\d{16,}$/.test(stored)) return stored;
  return kind === "number" ? value : fromSerial(value, kind, is1904 ? EPOCH_FROM_1904 : EPOCH_FROM_1900);
}

/** A count of days is rounded to the millisecond, which is the finest that a spreadsheet shows. */
function fromSerial(serial: number, kind: FormatKind, epoch: number): Date | Duration {
  const isDuration = kind === "duration" || (kind === "time" && serial < FIRST_DATE_SERIAL);
  if (isDuration) return new Duration(Math.round(serial * MILLISECONDS_IN_DAY) / 1000);
  return new Date(Math.round((serial - epoch) * MILLISECONDS_IN_DAY));
}

/** Strict workbooks store dates, times and durations in ISO 8601. Other text stays, for its column to report. */
function fromIsoText(text: string, kind: FormatKind): RawCell {
  const time = ISO_TIME.exec(text);
  if (time) return durationOf("0", time[1], time[2], time[3]);
  const duration = ISO_DURATION.exec(text);
  if (duration) return durationOf(duration[1], duration[2], duration[3], duration[4]);
  const days = readDate(text, "ymd")?.value;
  return days === undefined ? text : fromSerial(days + EPOCH_FROM_1900, kind, EPOCH_FROM_1900);
}

function durationOf(days = "0", hours = "0", minutes = "0", seconds = "0"): Duration {
  const wholeMinutes = (Number(days) * 24 + Number(hours)) * 60 + Number(minutes);
  return new Duration(Math.round((wholeMinutes * 60 + Number(seconds)) * 1000) / 1000);
}
