// Reads a column whose cells are meant as numbers or dates, or says which cell prevents it.

import { DURATION_UNIT } from "../../core/dates.js";
import type { ColumnInfo } from "../../core/table.js";
import { useOption } from "../../core/wording.js";
import type { Assumption } from "../notes.js";
import { forcedType } from "../options.js";
import { cellText, isMissingValue, type RawCell } from "./cell.js";
import { chooseNotation, type NotationChoice } from "./choose-notation.js";
import type { FileConventions } from "./context.js";
import { dayOf } from "./dates.js";
import { type Notation, notations } from "./notations.js";
import type { Quantity } from "./numbers.js";
import { type ColumnProblem, type ColumnSample, cellProblem, TYPICAL_CELLS, useType } from "./problem.js";

/** One number for each cell of a sample, and the notation that gave them. */
export interface NumericColumn {
  numbers: Float64Array;
  notation: Notation;
  info: ColumnInfo;
  assumption?: Assumption;
}

/** The cells of a sample in one notation, as far as the first that does not fit. */
interface Attempt {
  notation: Notation;
  quantities: Quantity[];
}

const MISSING: Quantity = { value: Number.NaN };
const CORRECT_CELL = "correct or empty the cell";

/** Beside years of the 1900s, a two-digit year that is taken for this one or a later one is likely a century too late. */
const FIRST_DOUBTFUL_YEAR = 2040;

/** Reads the cells as numbers or dates, if one notation fits them all and no other could be meant. */
export function readNumeric(
  sample: ColumnSample,
  conventions: FileConventions,
): NumericColumn | (ColumnProblem & ColumnInfo) {
  const isForced = forcedType(conventions.options, sample.name) === "number";
  const attempts: Attempt[] = [];
  for (const notation of notations) attempts.push(attempt(notation, sample.cells, attempts.at(-1)));
  const fitting = attempts.filter(({ quantities }) => quantities.length === sample.cells.length);
  if (fitting.length === 0) {
    // These are for reading the other cells, once `missingValues` has named the misfits.
    const { decimal, dateOrder } = conventions.options;
    return {
      ...misfitProblem(sample, attempts, isForced),
      hasStrayText: true,
      ...(decimal && { decimal }),
      ...(dateOrder && { dateOrder }),
    };
  }

  const ambiguous = fitting[0].quantities.findIndex(({ value }, index) =>
    fitting.some(({ quantities }) => !Object.is(quantities[index].value, value)),
  );
  const decision = ambiguous < 0 ? undefined : chooseNotation(fitting[0].notation.option, sample, conventions);
  const chosen = ambiguous < 0 ? fitting[0] : fitting.find(({ notation }) => notation.choice === decision?.choice);
  if (!chosen) return ambiguityProblem(sample, ambiguous, fitting);

  const { notation, quantities } = chosen;
  const unit = quantities.find((quantity) => quantity.unit)?.unit;
  const problem = valueProblem(sample, quantities, isForced) ?? unitProblem(sample, quantities, unit);
  if (problem) return problem;
  const notationMatters = fitting.length === 1 || ambiguous >= 0;
  const info: ColumnInfo = {
    ...(unit && { unit }),
    ...(notationMatters && { [notation.option]: notation.choice }),
    ...(decision?.basis === "default" && { isGuessed: true }),
  };
  const numbers = Float64Array.from(quantities, ({ value }) => value);
  return { numbers, notation, info, assumption: assumptionOf(quantities, decision) };
}

/**
 * All that `readNumeric` asks about a cell past the first `TYPICAL_CELLS`. It thus comes to the same result without the
 * later cells whose traits it has met before.
 */
export function traitsOf(cell: RawCell): string {
  if (isMissingValue(cell)) return "missing";
  let previous: Quantity | undefined;
  const quantities = notations.map(({ read }) => {
    previous = previous?.isYearFirst ? previous : read(cell);
    return previous;
  });
  let traits = `${String(cell).includes(".")} ${String(cell).includes(",")}`;
  for (const quantity of quantities) {
    traits += "|";
    if (!quantity) continue;
    const { value, unit, isRounded, assumedYear } = quantity;
    const firstAlike = quantities.findIndex((other) => Object.is(other?.value, value));
    const kind = `${value === 0} ${Number.isInteger(value)} ${Number.isFinite(value)}`;
    traits += `${firstAlike} ${kind} ${isRounded} ${assumedYear} ${unit}`;
  }
  return traits;
}

/** A date that begins with its year is taken from the previous attempt, since parsing dates is slow. */
function attempt(notation: Notation, cells: readonly RawCell[], previous?: Attempt): Attempt {
  const quantities: Quantity[] = [];
  for (const cell of cells) {
    let quantity = previous?.quantities[quantities.length];
    if (!quantity?.isYearFirst) quantity = isMissingValue(cell) ? MISSING : notation.read(cell);
    if (!quantity) break;
    quantities.push(quantity);
  }
  return { notation, quantities };
}

function assumptionOf(quantities: Quantity[], decision: NotationChoice | undefined): Assumption | undefined {
  if (decision?.basis === "other columns" && decision.choice === ",") return "decimal-comma";
  return quantities.some(({ assumedYear }) => assumedYear !== undefined) ? "two-digit-years" : undefined;
}

/** Names the first cell that does not fit the notation which most cells follow. */
function misfitProblem(sample: ColumnSample, attempts: Attempt[], isForced: boolean): ColumnProblem {
  const typical = sample.cells.slice(0, TYPICAL_CELLS);
  const support = notations.map(({ read }) => typical.filter((cell) => read(cell)).length);
  const { notation, quantities } = attempts[support.indexOf(Math.max(...support))];
  const index = quantities.length;
  const kind = notation.option === "decimal" ? "number" : "date";
  const fitsAnother = notations.some(({ read }) => read(sample.cells[index]));
  const clause = fitsAnother ? `which is unlike its other ${kind}s` : `which is not a ${kind}`;
  const asText = isForced ? [] : [useType(sample.name, "text", "to read the column as text")];
  const asMissing = fitsAnother
    ? []
    : [useOption("missingValues", { [sample.name]: [cellText(sample.cells[index])] }, "if it means missing")];
  return cellProblem(sample, index, clause, CORRECT_CELL, ...asMissing, ...asText);
}

function ambiguityProblem(sample: ColumnSample, index: number, fitting: Attempt[]): ColumnProblem {
  const meanings = fitting.map(({ notation, quantities }) => {
    const { value } = quantities[index];
    return notation.option === "decimal" ? String(value) : cellText(dayOf(value));
  });
  const remedies = fitting.map(({ notation }, k) => useOption(notation.option, notation.choice, `for ${meanings[k]}`));
  return cellProblem(sample, index, `which may be ${[...new Set(meanings)].join(" or ")}`, ...remedies);
}

/** A value that is infinite, has lost digits, or is in the wrong century. Whoever asks for numbers accepts rounding. */
function valueProblem(sample: ColumnSample, quantities: Quantity[], isForced: boolean): ColumnProblem | undefined {
  const infinite = quantities.findIndex(({ value }) => Math.abs(value) === Number.POSITIVE_INFINITY);
  if (infinite >= 0) return cellProblem(sample, infinite, "which is infinite", CORRECT_CELL);
  const rounded = isForced ? -1 : quantities.findIndex(({ isRounded }) => isRounded);
  if (rounded >= 0) {
    const remedies = [useType(sample.name, "text", "to keep them"), useType(sample.name, "number", "to round them")];
    return cellProblem(sample, rounded, "which has too many digits for a number", ...remedies);
  }
  const late = quantities.findIndex(({ assumedYear = 0 }) => assumedYear >= FIRST_DOUBTFUL_YEAR);
  if (late < 0 || !quantities.some(({ assumedYear = 2000 }) => assumedYear < 2000)) return undefined;
  const year = quantities[late].assumedYear as number;
  return cellProblem(sample, late, `whose year may be ${year - 100} or ${year}`, "write the years with four digits");
}

function unitProblem(sample: ColumnSample, quantities: Quantity[], unit?: string): ColumnProblem | undefined {
  // A bare amount among dollars is in dollars, but a bare 0.5 among percentages may be a half or a half per cent.
  const allowsBareNumbers = unit !== "%" && unit !== DURATION_UNIT;
  const other = quantities.findIndex((quantity) =>
    quantity.unit ? quantity.unit !== unit : !allowsBareNumbers && quantity.value !== 0 && quantity !== MISSING,
  );
  if (other < 0) return undefined;
  const clause = unit === DURATION_UNIT ? "while other cells are times" : `while other cells are in ${unit}`;
  return cellProblem(sample, other, clause, "write them all in one unit");
}
