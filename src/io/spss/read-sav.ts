import type { RawCell } from "../cells/cell.js";
import { readColumn } from "../cells/column.js";
import { typedFileContext } from "../cells/context.js";
import { forcedType, type ReadOptions } from "../options.js";
import { createTable, type FileTable, type NamedColumn } from "../table.js";
import { createDecoder, refuseEncoding } from "../text.js";
import { readCases, SYSTEM_MISSING } from "./cases.js";
import type { Cursor } from "./cursor.js";
import { readDictionary } from "./dictionary.js";
import { type Decode, declaredEncoding, type NamedVariable, nameVariables } from "./extensions.js";

type Code = string | number;

// DATE, DATETIME, ADATE, JDATE, MOYR, QYR, WKYR, EDATE, SDATE and YMDHMS count seconds from 14 October 1582.
const DATE_FORMATS = new Set([20, 22, 23, 24, 28, 29, 30, 38, 39, 41]);
const DATE_ORIGIN = Date.UTC(1582, 9, 14);
// TIME, DTIME and MTIME are durations.
const TIME_FORMATS = new Set([21, 25, 40]);

/** Reads an SPSS `.sav` or `.zsav` file. */
export async function readSav(bytes: Uint8Array, options: ReadOptions): Promise<FileTable> {
  const { dictionary, cursor } = readDictionary(bytes);
  const decode = await createDecode(options.encoding ?? declaredEncoding(dictionary, cursor));
  const variables = nameVariables(dictionary, cursor, decode);
  const { bytes: cases, rows } = readCases(cursor, dictionary);
  const data = cursor.over(cases);
  const caseLength = 8 * dictionary.slotCount;
  // Variables may share one long list of labels, which is then decoded once.
  const labelsByList = new Map<NamedVariable["valueLabels"], Map<Code, string>>();
  const columns = variables.map((variable) => {
    const toCode = (value: Uint8Array): Code => (variable.width > 0 ? decode(value) : cursor.over(value).float64());
    const isMissing = missingTest(variable.missing.map(toCode), variable.hasMissingRange);
    const codes = Array.from({ length: rows }, (_, row) => {
      const code = readCode(data, row * caseLength, variable, decode);
      return isMissing(code) ? null : code;
    });
    const labels =
      labelsByList.get(variable.valueLabels) ??
      new Map(variable.valueLabels.map(({ code, label }) => [toCode(code), decode(label)]));
    labelsByList.set(variable.valueLabels, labels);
    return labelledColumn(variable.name, codes, labels, options) ?? plainColumn(variable, codes, options);
  });
  return createTable(columns);
}

async function createDecode(encoding: string): Promise<Decode> {
  const decoder = await createDecoder(encoding);
  return (bytes) => {
    let end = bytes.length;
    while (end > 0 && (bytes[end - 1] === 32 || bytes[end - 1] === 0)) end--;
    let text: string;
    try {
      text = decoder.decode(bytes.subarray(0, end), { stream: true });
    } catch {
      refuseEncoding(decoder.encoding);
    }
    try {
      decoder.decode();
    } catch {
      // SPSS cuts a text that overfills its field, even within a character. That last part is dropped.
      if (end < bytes.length) refuseEncoding(decoder.encoding);
    }
    return text.trim();
  };
}

function readCode(data: Cursor, caseStart: number, { width, segments }: NamedVariable, decode: Decode): Code {
  const at = (slot: number): Cursor => {
    data.position = caseStart + 8 * slot;
    return data;
  };
  if (width === 0) return at(segments[0].slot).float64();
  if (segments.length === 1) return decode(at(segments[0].slot).take(width));
  const joined = new Uint8Array(255 * segments.length);
  for (const [index, segment] of segments.entries()) joined.set(at(segment.slot).take(segment.width), 255 * index);
  return decode(joined.subarray(0, width));
}

function missingTest(missing: Code[], hasRange: boolean): (code: Code) => boolean {
  const [low, high] = missing;
  const singles = [SYSTEM_MISSING, Number.NaN, "", ...missing];
  return (code) => singles.includes(code) || (hasRange && code >= low && code <= high);
}

/** The labels as levels in the order of their codes; undefined unless every valid value has a label. */
function labelledColumn(
  name: string,
  codes: (Code | null)[],
  labels: Map<Code, string>,
  options: ReadOptions,
): NamedColumn | undefined {
  const type = forcedType(options, name);
  if (labels.size === 0 || type === "number") return undefined;
  const present = [...new Set(codes)].filter((code) => code !== null).sort((a, b) => (a < b ? -1 : 1));
  const isLabelled = present.length > 0 && present.every((code) => labels.get(code));
  // A model that knows the column by its labels must meet them again, even beside a new code.
  if (!isLabelled && (type !== "text" || options.types === "text")) return undefined;
  const uses = new Map<string | undefined, number>();
  for (const code of present) uses.set(labels.get(code), (uses.get(labels.get(code)) ?? 0) + 1);
  const levels = new Map<Code | null, string>(
    present.map((code) => {
      const label = labels.get(code);
      // Codes that share a label are still different levels.
      return [code, label ? (uses.get(label) === 1 ? label : `${label} (${code})`) : String(code)];
    }),
  );
  return { name, values: codes.map((code) => levels.get(code) ?? null), info: { order: [...levels.values()] } };
}

function plainColumn(
  { name, width, format }: NamedVariable,
  codes: (Code | null)[],
  options: ReadOptions,
): NamedColumn {
  const toDate = (code: Code | null): RawCell =>
    typeof code === "number" ? new Date(DATE_ORIGIN + Math.round(1000 * code)) : code;
  const column = readColumn(
    name,
    DATE_FORMATS.has(format) ? codes.map(toDate) : codes,
    typedFileContext(options),
    width > 0,
  );
  const isDuration = TIME_FORMATS.has(format) && column.values instanceof Float64Array;
  return isDuration ? { ...column, info: { unit: "seconds" } } : column;
}
