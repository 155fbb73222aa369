import type { Cursor } from "./cursor.js";
import type { Dictionary, Variable } from "./dictionary.js";
import type { Decode } from "./text.js";

/** A variable under its full name, with the segments that together hold a text of more than 255 bytes. */
export interface NamedVariable extends Variable {
  name: string;
  segments: Variable[];
}

const TAB = 9;
const EQUALS_SIGN = 61;
const SUBTYPE = { machine: 3, longNames: 13, longTexts: 14, encoding: 20, textLabels: 21, textMissing: 22 };
const CODE_PAGES: Record<number, string> = {
  932: "shift_jis",
  936: "gbk",
  949: "euc-kr",
  950: "big5",
  20127: "windows-1252",
  28591: "windows-1252",
  28592: "iso-8859-2",
  28605: "iso-8859-15",
  65001: "utf-8",
};

/** The encoding that the file declares, by name or by Windows code page, if it declares one that is known. */
export function declaredEncoding({ extensions }: Dictionary, cursor: Cursor): string | undefined {
  const name = new TextDecoder().decode(extensions.get(SUBTYPE.encoding)).trim();
  const machine = extensions.get(SUBTYPE.machine);
  if (name !== "" && !/^(?:cp|windows-)\d+$/i.test(name)) return name;
  const page = name === "" ? machine && cursor.over(machine.subarray(28)).int32() : Number(name.replace(/\D/g, ""));
  if (page === 874 || (page && page >= 1250 && page <= 1258)) return `windows-${page}`;
  return CODE_PAGES[page ?? 0];
}

/** The variables that the user sees: long names applied, long texts joined, and their labels and missing values added. */
export function nameVariables({ variables, extensions }: Dictionary, cursor: Cursor, decode: Decode): NamedVariable[] {
  const body = (type: number): Uint8Array => extensions.get(type) ?? new Uint8Array();
  const longNames = readPairs(body(SUBTYPE.longNames));
  const longWidths = readPairs(body(SUBTYPE.longTexts));
  const named: NamedVariable[] = [];
  let index = 0;
  while (index < variables.length) {
    const variable = variables[index];
    const key = toKey(variable.shortName);
    const longWidth = longWidths.get(key);
    const width = longWidth && variable.width > 0 ? Number(toKey(longWidth)) : variable.width;
    // A segment holds 255 bytes, but the file makes one for every 252.
    const count = width > 255 ? Math.ceil(width / 252) : 1;
    if (!(width >= variable.width) || index + count > variables.length) throw new Error("a long text is malformed");
    const name = decode(longNames.get(key) ?? variable.shortName);
    named.push({ ...variable, width, name, segments: variables.slice(index, index + count) });
    index += count;
  }
  const texts = new Map(named.filter(({ width }) => width > 0).map((text) => [text.name.toUpperCase(), text]));
  const findText: FindText = (name) => texts.get(decode(name).toUpperCase());
  readLongTextLabels(cursor.over(body(SUBTYPE.textLabels)), findText);
  readLongTextMissing(cursor.over(body(SUBTYPE.textMissing)), findText);
  return named;
}

/** Finds a text variable by the bytes of its name. */
type FindText = (name: Uint8Array) => Variable | undefined;

/** Gives the text variables of more than 8 bytes their value labels. */
function readLongTextLabels(record: Cursor, findText: FindText): void {
  while (record.remaining > 0) {
    const variable = findText(record.takeCounted());
    record.skip(4);
    const labels: Variable["valueLabels"] = [];
    for (let left = record.int32(); left > 0; left--) {
      labels.push({ code: record.takeCounted(), label: record.takeCounted() });
    }
    if (variable) variable.valueLabels = labels;
  }
}

/** Gives the text variables of more than 8 bytes their user-missing values. */
function readLongTextMissing(record: Cursor, findText: FindText): void {
  while (record.remaining > 0) {
    const variable = findText(record.takeCounted());
    const count = record.byte();
    const length = record.int32();
    const missing = Array.from({ length: count }, (_, index) => {
      // Some writers repeat the length before each value.
      if (index > 0 && record.over(record.bytes.subarray(record.position)).int32() === length) record.skip(4);
      return record.take(length);
    });
    if (variable) variable.missing = missing;
  }
}

/** Short names are matched as bytes, since the cut at 8 may fall within a character. */
function toKey(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 64))
    .replaceAll("\0", " ")
    .replace(/ +$/, "");
}

/** The `key=value` pairs, between tabs, of an extension record. */
function readPairs(bytes: Uint8Array): Map<string, Uint8Array> {
  const pairs = new Map<string, Uint8Array>();
  let start = 0;
  while (start < bytes.length) {
    const next = bytes.indexOf(TAB, start);
    const pair = bytes.subarray(start, next < 0 ? bytes.length : next);
    const middle = pair.indexOf(EQUALS_SIGN);
    if (middle > 0) pairs.set(toKey(pair.subarray(0, middle)), pair.subarray(middle + 1));
    start += pair.length + 1;
  }
  return pairs;
}
