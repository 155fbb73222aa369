import type { Cell } from "../core/data.js";
import { exp, log, power } from "../core/elementary.js";
import { refuseData } from "../core/error.js";
import { phrase, quote } from "../core/wording.js";
import type { Columns } from "./column-types.js";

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

/** A constant, a column's name, or an operation and its operands. */
export type Expression = number | string | [keyof typeof OPERATIONS, Expression, Expression?];

/** An expression and the name that messages call it by. */
export interface Named {
  name: string;
  value: Expression;
}

/** The value in each row, or NaN where an operand is missing. Refuses a result that is not finite. */
export function evaluateExpression({ name, value }: Named, table: Columns): Float64Array {
  if (typeof value === "string") return table.numbers(value);
  if (typeof value === "number") return new Float64Array(table.rows).fill(value);
  const [left, right = left] = (value.slice(1) as Expression[]).map((value) =>
    evaluateExpression({ name, value }, table),
  );
  const operation = OPERATIONS[value[0]];
  return left.map((operand, row) => {
    if (Number.isNaN(operand + right[row])) return NaN;
    const result = operation(operand, right[row]);
    if (!Number.isFinite(result)) {
      refuseData(phrase`${quote(name)} is ${result} in ${table.locate(row)}.`, "change the formula", "remove the row");
    }
    return result;
  });
}

/** A column as it stands, or the values of a transform. */
export function cellsOf(named: Named, table: Columns): ArrayLike<Cell> {
  return typeof named.value === "string" ? table.cells(named.value) : evaluateExpression(named, table);
}

/** The columns that some variables read, with repeats. */
export function columnsOf(variables: Named[]): string[] {
  const names: string[] = [];
  for (const { value } of variables) names.push(...columnsIn(value));
  return names;
}

/** The columns that an expression reads. */
export function columnsIn(value: Expression): string[] {
  if (typeof value === "number") return [];
  return typeof value === "string" ? [value] : (value.slice(1) as Expression[]).flatMap(columnsIn);
}
