// Reads SPSS system files.
import { FastlogitError } from "../../core/error.js";
import { Duration, type RawCell } from "../cells/cell.js";
import { readColumn } from "../cells/column.js";
import { typedFileContext } from "../cells/context.js";
import { checkLimit } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { createTable, type FileTable, type NamedColumn } from "../table.js";
import { readCases, SYSTEM_MISSING } from "./cases.js";
import type { Cursor } from "./cursor.js";
import { readDictionary } from "./dictionary.js";
import { declaredEncoding, type NamedVariable, nameVariables } from "./extensions.js";
import { type Code, labelledColumn, listLabels } from "./labels.js";
import { createDecode, type Decode } from "./text.js";

// DATE, DATETIME, ADATE, JDATE, MOYR, QYR, WKYR, EDATE, SDATE and YMDHMS count seconds from 14 October 1582.
const DATE_FORMATS = new Set([20, 22, 23, 24, 28, 29, 30, 38, 39, 41]);
const DATE_ORIGIN = Date.UTC(1582, 9, 14);
// TIME, DTIME and MTIME are durations.
const TIME_FORMATS = new Set([21, 25, 40]);

/** Reads an SPSS `.sav` or `.zsav` file. */
export async function readSav(bytes: Uint8Array, options: ReadOptions): Promise<FileTable> {
  const { dictionary, cursor } = readDictionary(bytes);
  const declared = declaredEncoding(dictionary, cursor);
  const encoding = options.encoding ?? declared ?? "utf-8";
  const decode = await createDecode(encoding, encoding === declared);
  const variables = nameVariables(dictionary, cursor, decode);
  const labelCount = variables.reduce((count, { valueLabels }) => count + valueLabels.length, 0);
  checkLimit("value labels", labelCount);
  const { bytes: cases, rows } = readCases(cursor, dictionary);
  const data = cursor.over(cases);
  const caseLength = 8 * dictionary.slotCount;
  const weights = variables.find(({ slot, width }) => slot === dictionary.weightSlot && width === 0);
  const columns = variables.map((variable) => {
    const toCode = (value: Uint8Array): Code => (variable.width > 0 ? decode(value) : cursor.over(value).float64());
    const isMissing = missingTest(variable.missing.map(toCode), variable.hasMissingRange);
    const codes = Array.from({ length: rows }, (_, row) => {
      const code = readCode(data, row * caseLength, variable, decode);
      return isMissing(code) ? null : code;
    });
    const labels = new Map<Code, string>();
    for (const entry of variable.valueLabels) {
      const code = toCode(entry.code);
      const label = decode(entry.label);
      if (label !== "" && !isMissing(code)) labels.set(code, label);
    }
    // Weights are numbers, even if each has a label.
    const factor = variable === weights ? undefined : labelledColumn(variable.name, codes, labels, options);
    return withVariableLabel(factor ?? plainColumn(variable, codes, labels, options), variable.label, decode);
  });
  return createTable(columns, undefined, { weights: weights?.name });
}

function withVariableLabel(column: NamedColumn, bytes: Uint8Array, decode: Decode): NamedColumn {
  try {
    const label = decode(bytes);
    return label === "" ? column : { ...column, info: { ...column.info, label } };
  } catch (error) {
    // A description in another encoding is no reason to refuse the data.
    if (error instanceof FastlogitError) return column;
    throw error;
  }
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

/** A variable's codes as numbers, dates, durations or texts. */
function plainColumn(
  { name, width, format }: NamedVariable,
  codes: readonly (Code | null)[],
  labels: ReadonlyMap<Code, string>,
  options: ReadOptions,
): NamedColumn {
  const toCell = (code: Code | null): RawCell => {
    if (typeof code !== "number") return code;
    if (DATE_FORMATS.has(format)) return new Date(DATE_ORIGIN + Math.round(1000 * code));
    return TIME_FORMATS.has(format) ? new Duration(code) : code;
  };
  const column = readColumn(name, codes.map(toCell), typedFileContext(options), width > 0);
  return labels.size > 0 ? { ...column, info: { ...column.info, valueLabels: listLabels(labels) } } : column;
}
