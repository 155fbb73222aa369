// Reads a column as text, and decides what `NA` means in it.
import { useOption } from "../../core/wording.js";
import { trainedFormat } from "../options.js";
import { cellText, isEmptyOrNa, NA, type RawCell } from "./cell.js";
import type { LabelParser } from "./column-parser.js";
import type { FileConventions } from "./context.js";
import { type ColumnSample, cellProblem, TYPICAL_CELLS, useType } from "./problem.js";

/** A short code in capitals, such as EU, APAC or US-W. Single letters, such as M and F, are unlike NA. */
const CODE = /^[A-Z]{2}[A-Z\d_-]{0,5}$/;

/** Reads every cell as it is written, `NA` included. */
export const verbatimText: LabelParser = { label: (cell) => (cell === null ? null : cellText(cell)) };

/** Reads every cell as it is written, but `NA` as missing. */
export const textWithoutNa: LabelParser = { label: (cell) => (isEmptyOrNa(cell) ? null : cellText(cell)) };

/** The parser of a column of text. `isDeclared` is whether the file or the options gave it that type. */
export function textParser(sample: ColumnSample, conventions: FileConventions, isDeclared: boolean): LabelParser {
  const { name, cells } = sample;
  if (trainedFormat(conventions.options, name).naIsMissing) return textWithoutNa;
  if (isDeclared || conventions.hasNull) return verbatimText;
  const index = cells.indexOf(NA);
  if (index < 0 || !holdsCodes(cells)) return textWithoutNa;
  const problem = cellProblem(
    sample,
    index,
    "which may be a code like its other values, or mean that the value is missing",
    useType(name, "text", "if it is a code"),
    useOption("missingValues", { [name]: [NA] }, "if it is missing"),
  );
  return { ...verbatimText, info: { ...problem, ambiguousMissing: [NA] } };
}

/** Whether at least half of the other values are codes. YES and NO are words, though in capitals. */
function holdsCodes(cells: readonly RawCell[]): boolean {
  const values = new Set(cells.slice(0, TYPICAL_CELLS).filter((cell) => !isEmptyOrNa(cell)));
  const codes = [...values].filter((cell) => CODE.test(String(cell)));
  return codes.length > 0 && 2 * codes.length >= values.size && !values.has("YES");
}
