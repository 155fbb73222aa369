// What a formula computes from a table's columns. All of it is plain JSON, and is saved with a model.

import type { Cell } from "../core/data.js";
import { exp, log, power } from "../core/elementary.js";
import { refuseData } from "../core/error.js";
import { tabulate } from "../core/vectors.js";
import { column, type Mention, option, phrase, quote } from "../core/wording.js";
import { type BandLimits, bandLabels, bandsOf } from "./bands.js";
import { labelOf } from "./cells.js";
import type { Columns } from "./column-types.js";
import { isTextMatch, type Match, matchesOf } from "./matches.js";
import { numbersOf } from "./numbers.js";

/** All arithmetic that a saved model may ask for. The parser builds the rest out of these. */
export const OPERATIONS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "<": (a, b) => Number(a < b),
  "==": (a, b) => Number(a === b),
  "^": power,
  abs: Math.abs,
  exp,
  log,
} satisfies Record<string, (a: number, b: number) => number>;

/** An operation and its operands. */
export type Operation = [keyof typeof OPERATIONS, Expression, Expression?];

/** `is.na(column)`: 1 where the cell is missing, and 0 elsewhere. */
export interface GapTest {
  column: string;
  isMissing: true;
}

/** `cut()`: the band that a number falls in. */
export interface Bands extends BandLimits {
  of: Expression;
}

/** The cells of several columns side by side, as in `hash(a:b)`. It has no number. */
export interface Join {
  joins: string[];
}

/** A constant, a column's name, an operation, a test of a column's cells, bands, or a join. */
export type Expression = number | string | Operation | Match | GapTest | Bands | Join;

/** An expression and the name that messages call it by. */
export interface Named {
  name: string;
  value: Expression;
}

/** Whether an expression is `cut()`. */
export function isBands(value: Expression): value is Bands {
  return typeof value === "object" && "of" in value;
}

/** Whether an expression is the interaction in a `hash()`. */
export function isJoin(value: Expression): value is Join {
  return typeof value === "object" && "joins" in value;
}

/** Whether an expression is `is.na()`. */
export function isGapTest(value: Expression): value is GapTest {
  return typeof value === "object" && "isMissing" in value;
}

/** Whether an expression is 1 where a condition holds, and 0 elsewhere. */
export function isCondition(value: Expression | undefined): boolean {
  if (!Array.isArray(value)) return typeof value === "object" && "column" in value;
  return value[0] === "<" || value[0] === "==" || (value[0] === "-" && value[1] === 1 && isCondition(value[2]));
}

/** The value in each row, or NaN where an operand is missing. Refuses a result that is not finite. */
export function evaluateExpression({ name, value }: Named, table: Columns): Float64Array {
  if (typeof value === "string") return table.numbers(value);
  if (typeof value === "number") return new Float64Array(table.rows).fill(value);
  if (isBands(value)) {
    // Bands are a factor, whose blanks are a level and not a number to be filled.
    const unfilled = { ...table, fillsGaps: false, numbers: (column: string) => numbersOf(table, column) };
    return bandsOf(evaluateExpression({ name, value: value.of }, table.fillsGaps ? unfilled : table), value);
  }
  if (isGapTest(value)) {
    const cells = table.cells(value.column);
    return tabulate(table.rows, (row) => Number(labelOf(cells[row]) === null));
  }
  if (isJoin(value)) return new Float64Array(table.rows).fill(NaN);
  if (!Array.isArray(value)) return matchesOf(value, table);
  const [left, right = left] = (value.slice(1) as Expression[]).map((value) =>
    evaluateExpression({ name, value }, table),
  );
  const operation = OPERATIONS[value[0]];
  return left.map((operand, row) => {
    if (Number.isNaN(operand + right[row])) return NaN;
    const result = operation(operand, right[row]);
    if (!Number.isFinite(result)) refuseResult({ name, value }, result, table.locate(row));
    return result;
  });
}

/** Refuses a result that is not finite. The commonest cause is the logarithm of a column that has a 0. */
function refuseResult({ name, value }: Named, result: number, place: Mention): never {
  const [operation, operand] = value as Expression[];
  if (operation !== "log" || typeof operand !== "string")
    refuseData(phrase`${quote(name)} is ${result} in ${place}.`, "change the formula", "remove the row");
  const term: Mention | string = name.startsWith("offset(") ? { term: name, kind: "exposure" } : quote(name);
  refuseData(
    phrase`${term} needs ${column(operand)} to be above 0, which it is not in ${place}.`,
    "correct it",
    phrase`leave such rows out with ${option("subset")}`,
  );
}

/** A column as it stands, the values of a transform, or the names of bands. */
export function cellsOf(named: Named, table: Columns): ArrayLike<Cell> {
  const { value } = named;
  if (typeof value === "string") return table.cells(value);
  if (isJoin(value)) {
    const columns = value.joins.map((name) => table.cells(name));
    return Array.from({ length: table.rows }, (_, row) => columns.map((cells) => labelOf(cells[row])).join(", "));
  }
  const values = evaluateExpression(named, table);
  return isBands(value) ? bandLabels(values, value) : values;
}

/** Where an expression reads a column: as it stands, or in a test. */
export type ColumnUse = string | Match | GapTest;

/** Each place in which an expression reads a column. */
export function usesIn(value: Expression): ColumnUse[] {
  if (typeof value === "number") return [];
  if (Array.isArray(value)) return (value.slice(1) as Expression[]).flatMap(usesIn);
  if (isJoin(value)) return value.joins;
  return isBands(value) ? usesIn(value.of) : [value];
}

const columnOf = (use: ColumnUse): string => (typeof use === "string" ? use : use.column);

/** The columns that some variables read, with repeats. */
export function columnsOf(variables: Named[]): string[] {
  const names: string[] = [];
  for (const { value } of variables) names.push(...columnsIn(value));
  return names;
}

/** The columns that an expression reads. */
export function columnsIn(value: Expression): string[] {
  return usesIn(value).map(columnOf);
}

/** The columns whose values an expression needs: all but those that it only tests for gaps. */
export function valueColumnsIn(value: Expression): string[] {
  return usesIn(value).flatMap((use) => (isGapTest(use) ? [] : columnOf(use)));
}

/** The columns that an expression computes with. A bare column is among them, though it may be a factor. */
export function numberColumnsIn(value: Expression): string[] {
  return usesIn(value).flatMap((use) => (isGapTest(use) || isTextMatch(use) ? [] : columnOf(use)));
}

/** The comparisons with text in an expression. */
export function textMatchesIn(value: Expression): Match<string>[] {
  return usesIn(value).filter(isTextMatch);
}
