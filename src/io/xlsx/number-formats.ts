// A cell stores a date or a duration as a count of days, and only its number format tells which it is.
import { getFormatDateInfo, getFormatInfo, isDateFormat } from "numfmt";
import { walkXml } from "./xml.js";

/** What a format shows. A `time` has no year or month, so it may be a time of day, a short duration or part of a date. */
export type FormatKind = "number" | "date" | "time" | "duration";

/** The formats that need no definition (ECMA-376, Part 1, 18.8.30). Those from 27 to 36 and from 50 on are Asian. */
const BUILT_IN: { kind: FormatKind; ids: number[] }[] = [
  {
    kind: "date",
    ids: [14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58, 71, 72, 73, 74, 77, 81],
  },
  { kind: "time", ids: [18, 19, 20, 21, 32, 33, 34, 35, 45, 47, 55, 56, 75, 76, 78, 80] },
  { kind: "duration", ids: [46, 79] },
];

/** Excel allows no longer format. */
const LONGEST_FORMAT = 255;

/** The kind of each style, by the index with which cells refer to it. */
export function readFormatKinds(styles: Uint8Array): FormatKind[] {
  const kindsById = new Map(BUILT_IN.flatMap(({ kind, ids }) => ids.map((id) => [id, kind])));
  const formatIds: number[] = [];
  // Named styles and conditional formats use the same tags in other lists.
  let list: string | undefined;
  walkXml(styles, {
    open(name, getAttributes) {
      if (name === "numFmts" || name === "cellXfs") {
        list = name;
      } else if (list === "numFmts" && name === "numFmt") {
        const { numFmtId, formatCode = "" } = getAttributes();
        kindsById.set(Number(numFmtId), kindOf(formatCode));
      } else if (list === "cellXfs" && name === "xf") {
        formatIds.push(Number(getAttributes().numFmtId));
      }
    },
    close(name) {
      if (name === list) list = undefined;
    },
  });
  return formatIds.map((id) => kindsById.get(id) ?? "number");
}

function kindOf(format: string): FormatKind {
  if (format.length > LONGEST_FORMAT || !isDateFormat(format)) return "number";
  // Brackets, as in [h]:mm, count on past a day or an hour.
  if (/\[(?:h+|m+|s+)\]/i.test(format)) return "duration";
  // `getFormatDateInfo` takes the minutes of mm:ss for a month, and `getFormatInfo` takes `d h:mm` for a date.
  const { year, month } = getFormatDateInfo(format);
  return getFormatInfo(format).type === "time" || (!year && !month) ? "time" : "date";
}
