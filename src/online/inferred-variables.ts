// A bare column is a number or a factor as its values say. A fit sees them all, and a learner only those so far.
import type { Label } from "../core/data.js";
import { parseIsoDate } from "../core/dates.js";
import { refuseData } from "../core/error.js";
import type { TableInput } from "../core/table.js";
import { column, phrase, quoteList, useOption } from "../core/wording.js";
import type { Cases } from "../design/cases.js";
import { labelOf } from "../design/cells.js";
import type { Columns } from "../design/column-types.js";
import type { Design, Variable } from "../design/design.js";
import { startDesign } from "../design/growth.js";
import { isNumeral } from "../design/level-spelling.js";
import { isDeclaredFactor } from "../design/trainers/factor.js";
import { trainerFor } from "../design/trainers/registry.js";
import { withFileWeights } from "../problem/rows.js";
import type { LearnerOptions } from "./options.js";
import type { InferredVariable } from "./state.js";

/** Up to this many numbers or dates may be codes. More, among a factor's first levels, are amounts that came as text. */
const MOST_CODES = 7;
const FIRST_LEVELS = 64;

/** Until its first value, a variable is the constant 0. It then reads no cell, so a prediction may give it any. */
const isBlank = ({ value }: Variable): boolean => value === 0;

/** The design that a formula starts with, in which no bare column has a kind yet. */
export function blankDesign(
  formula: string,
  data: TableInput,
  given: LearnerOptions,
): { design: Design; intercept: boolean; inferred: InferredVariable[] } {
  const options = withFileWeights(given, data) as LearnerOptions;
  const { design, intercept, specs } = startDesign(formula, data, options);
  const inferred: InferredVariable[] = [];
  for (const [v, { name, value, term }] of specs.entries()) {
    if (term || typeof value !== "string") continue;
    inferred.push([v, value]);
    design.variables[v] = { name, value: 0 };
  }
  return { design, intercept, inferred };
}

/** The columns that have had no value yet. */
export function blankColumns(design: Design, inferred: InferredVariable[]): string[] {
  return inferred.filter(([v]) => isBlank(design.variables[v])).map(([, name]) => name);
}

/** The design, with more variables that read some columns. */
export function withColumnsRead(design: Design, names: string[]): Design {
  if (!names.length) return design;
  return { ...design, variables: [...design.variables, ...names.map((name) => ({ name, value: name }))] };
}

/**
 * Gives each blank variable that has a value in these rows its kind, in a new list of the design's variables. Returns
 * for each that was blank the number of rows before its first value.
 */
export function settleBlanks(
  design: Design,
  inferred: InferredVariable[],
  cases: Cases,
  options: LearnerOptions,
): Map<number, number> {
  const blankRows = new Map<number, number>();
  for (const [v, value] of inferred) {
    if (!isBlank(design.variables[v])) continue;
    const cells = cases.table.cells(value);
    let row = 0;
    while (row < cells.length && labelOf(cells[row]) === null) row++;
    blankRows.set(v, row);
    if (row === cells.length) continue;
    const spec = { name: design.variables[v].name, value };
    const variable = trainerFor(spec, cases, options).start(spec, cases, options);
    if (variable.levels && (row > 0 || design.columns?.some(({ name, isBlank }) => name === value && isBlank)))
      Object.assign(variable, { levels: [null], counts: [0] });
    design.variables = design.variables.with(v, variable);
  }
  return blankRows;
}

/** A leading zero marks a code, such as a postcode. */
function isAmount(level: Label | null): boolean {
  return isNumeral(level) ? !/^0\d/.test(String(level)) : !Number.isNaN(parseIsoDate(String(level)));
}

/** Refuses a factor whose first levels are mostly numbers or dates. It had `before` levels until this batch. */
export function checkInferredFactor(
  variable: Variable,
  before: number,
  table: Columns,
  { factors }: LearnerOptions,
): void {
  const { name, value, levels = [] } = variable;
  // A file that holds numbers as text declares that.
  if (
    levels.length <= before ||
    before >= FIRST_LEVELS ||
    table.info?.[value as string] ||
    isDeclaredFactor(variable, factors)
  )
    return;
  const amounts: Label[] = [];
  for (const [k, level] of levels.slice(0, FIRST_LEVELS).entries()) {
    if (isAmount(level)) amounts.push(level as Label);
    if (k < before || amounts.length <= MOST_CODES || 2 * amounts.length <= k + 1) continue;
    refuseData(
      phrase`Column ${column(name)} began with text, so it is a factor, but its levels are ${quoteList(amounts)}.`,
      "convert them to numbers or dates, with null for a missing value, and start the learner again",
      useOption("factors", [name], "if they are codes"),
    );
  }
}
