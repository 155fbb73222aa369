import { quote } from "../../core/wording.js";
import { flagWords } from "../../shell/flags.js";
import { commandLine } from "../../shell/quoting.js";
import type { ReadOptions } from "../options.js";
import { cellText, type RawCell } from "./cell.js";
import { dayOf } from "./dates.js";
import type { DecimalMark, Quantity } from "./numbers.js";
import { isGap, type Reading, readings } from "./readings.js";

/** A column's cells, and what it takes to read them or to say why not. */
export interface NumericRequest {
  name: string;
  cells: readonly RawCell[];
  options: ReadOptions;
  /** The decimal mark that the rest of the file uses. */
  mark: DecimalMark | undefined;
  /** The user asked for numbers, so long whole numbers may be rounded. */
  forced: boolean;
  /** Where a cell first stands, as in `line 7`. */
  locate(index: number): string;
}

/** One number for each cell and the reading that gave them, or the reason why there are none. */
export type NumericResult = { numbers: Float64Array; reading: Reading; unit?: string } | { problem: string };

interface Attempt {
  reading: Reading;
  /** As far as the first cell that does not fit. */
  quantities: Quantity[];
}

/** The reading that most cells follow shows which cell is the odd one. This many cells are enough to tell. */
export const TELLING_CELLS = 1000;

const GAP: Quantity = { value: Number.NaN };

/** Reads the cells as numbers or dates, if exactly one reading fits them all. */
export function readNumeric(request: NumericRequest): NumericResult {
  const { cells } = request;
  const attempts: Attempt[] = [];
  for (const reading of readings) attempts.push(attempt(reading, cells, attempts.at(-1)));
  const fitting = attempts.filter(({ quantities }) => quantities.length === cells.length);
  if (fitting.length === 0) return misfit(request, attempts);
  const chosen = fitting.find(({ reading }) => isPreferred(reading, request));
  if (chosen) return checkQuantities(request, chosen);
  const [first] = fitting;
  const disputed = first.quantities.findIndex(({ value }, index) =>
    fitting.some(({ quantities }) => !Object.is(quantities[index].value, value)),
  );
  if (disputed < 0) return checkQuantities(request, first);
  const choices = fitting.map(({ reading: { option, choice }, quantities }) => {
    const { value } = quantities[disputed];
    if (option === "decimal") return `${value} (--decimal "${choice}")`;
    return `${cellText(dayOf(value))} (--date-order ${choice})`;
  });
  return problem(request, disputed, `which may be ${choices.join(" or ")}. Give the flag that is right.`);
}

/**
 * All that `readNumeric` asks about a cell past the first `TELLING_CELLS`. It thus comes to the same verdict without the
 * later cells whose traits it has met before.
 */
export function traitsOf(cell: RawCell): string {
  if (isGap(cell)) return "gap";
  let known: Quantity | undefined;
  const quantities = readings.map(({ read }) => {
    known = known?.anyOrder ? known : read(cell);
    return known;
  });
  let traits = `${String(cell).includes(".")} ${String(cell).includes(",")}`;
  for (const quantity of quantities) {
    traits += "|";
    if (!quantity) continue;
    const { value, unit, rounded } = quantity;
    const firstAlike = quantities.findIndex((other) => Object.is(other?.value, value));
    traits += `${firstAlike} ${value === 0} ${Number.isFinite(value)} ${rounded} ${unit}`;
  }
  return traits;
}

function attempt(reading: Reading, cells: readonly RawCell[], previous?: Attempt): Attempt {
  const quantities: Quantity[] = [];
  for (const cell of cells) {
    const known = previous?.quantities[quantities.length];
    const quantity = known?.anyOrder ? known : isGap(cell) ? GAP : reading.read(cell);
    if (!quantity) break;
    quantities.push(quantity);
  }
  return { reading, quantities };
}

function isPreferred({ option, choice }: Reading, { options, mark, cells }: NumericRequest): boolean {
  if (options[option] !== undefined) return options[option] === choice;
  // Other columns can vouch for a decimal mark. They never make 1.234 a thousand times larger.
  const other = mark === "." ? "," : ".";
  return choice === mark && !cells.some((cell) => typeof cell === "string" && !isGap(cell) && cell.includes(other));
}

function misfit(request: NumericRequest, attempts: Attempt[]): NumericResult {
  const { cells, name } = request;
  const sample = cells.slice(0, TELLING_CELLS);
  const support = readings.map(({ read }) => sample.filter((cell) => read(cell)).length);
  const { reading, quantities } = attempts[support.indexOf(Math.max(...support))];
  const index = quantities.length;
  const kind = reading.option === "decimal" ? "number" : "date";
  const fault = readings.some(({ read }) => read(cells[index])) ? `unlike its other ${kind}s` : `not a ${kind}`;
  const alternative = request.forced ? "" : `, or read the column as text with ${typesFlag(name, "text")}`;
  return problem(request, index, `which is ${fault}. Correct or empty the cell${alternative}.`);
}

function checkQuantities(request: NumericRequest, { reading, quantities }: Attempt): NumericResult {
  const infinite = quantities.findIndex(({ value }) => Math.abs(value) === Number.POSITIVE_INFINITY);
  if (infinite >= 0) return problem(request, infinite, "which is infinite. Correct or empty the cell.");
  const rounded = request.forced ? -1 : quantities.findIndex((quantity) => quantity.rounded);
  if (rounded >= 0) {
    const [text, number] = [typesFlag(request.name, "text"), typesFlag(request.name, "number")];
    return problem(
      request,
      rounded,
      `which has too many digits for a number. Keep them with ${text}, or round with ${number}.`,
    );
  }
  let unit: string | undefined;
  for (const { unit: own } of quantities) if (own && own.length > (unit?.length ?? 0)) unit = own;
  // A bare amount among dollars is in dollars, but a bare 0.5 among percentages may be a half or a half per cent.
  const odd = quantities.findIndex(({ value, unit: own }) =>
    own ? !unit?.startsWith(own) : unit === "%" && value !== 0 && !Number.isNaN(value),
  );
  if (odd >= 0) return problem(request, odd, `while other cells are in ${unit}. Write them all in one unit.`);
  return { numbers: Float64Array.from(quantities, ({ value }) => value), reading, unit };
}

function problem({ name, cells, locate }: NumericRequest, index: number, rest: string): NumericResult {
  return { problem: `Column ${quote(name)} has ${quote(cellText(cells[index]))} in ${locate(index)}, ${rest}` };
}

function typesFlag(name: string, type: string): string {
  return commandLine(flagWords("types", { [name.slice(0, 100)]: type }));
}
