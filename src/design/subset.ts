// The option `subset`: the rows for which a condition holds.

import { refuseData, refuseOption } from "../core/error.js";
import type { TableInput } from "../core/table.js";
import { omitOption, option, phrase, quote } from "../core/wording.js";
import type { Columns } from "./column-types.js";
import { openTable, type Reading } from "./columns.js";
import { columnsIn, type Expression, evaluateExpression, textMatchesIn } from "./expression.js";
import { expressionOf } from "./formula/arithmetic.js";
import { parseCondition, type Syntax } from "./formula/parser.js";
import { describeUnmatched, type Match, unmatchedTexts } from "./matches.js";

/** A subset of a table's rows. */
export interface Subset {
  /** For each row: 1 inside, 0 outside, and NaN where a missing value leaves the condition undecided. */
  truth: Float64Array;
  /** The texts of its condition that no row has. */
  unmatched(): Match<string>[];
}

/** A condition as a formula would compute it. Refuses one that cannot be parsed. */
export function subsetExpression(condition: string): Expression {
  return expressionOf(parseCondition(condition));
}

/** The columns that a condition reads. */
export function subsetColumns(condition: string): string[] {
  return [...new Set(columnsIn(subsetExpression(condition)))];
}

/** Works out a condition in every row of a table. */
export function subsetOf(
  condition: string,
  data: TableInput,
  reading: Pick<Reading, "design" | "missingValues" | "similarLevels" | "exempt">,
): Subset {
  const node = parseCondition(condition);
  const table = openTable(data, { ...reading, names: subsetColumns(condition) });
  return { truth: truthOf(node, table), unmatched: () => unmatchedTexts(textMatchesIn(expressionOf(node)), table) };
}

/** Kleene's three-valued logic, as in R: `a | b` holds if either does, though the other be missing. */
function truthOf(node: Syntax, table: Columns): Float64Array {
  const { type, head, operands, printed } = node;
  if (type === "call" && head === "") return truthOf(operands[0], table);
  if (type === "sign" && head === "!") return truthOf(operands[0], table).map((truth) => 1 - truth);
  if (type === "operation" && "&|".includes(head[0])) {
    const [left, right] = operands.map((operand) => truthOf(operand, table));
    const decisive = Number(head[0] === "|");
    return left.map((truth, row) => {
      if (truth === decisive || right[row] === decisive) return decisive;
      return Number.isNaN(truth + right[row]) ? NaN : 1 - decisive;
    });
  }
  const values = evaluateExpression({ name: printed, value: expressionOf(node) }, table);
  // In R, a missing value is in no list.
  if (type === "operation" && head === "%in%") return values.map((truth) => truth || 0);
  const other = values.findIndex((value) => value !== 0 && value !== 1 && !Number.isNaN(value));
  if (other < 0) return values;
  refuseOption(
    phrase`Option ${option("subset")} takes a condition, but ${quote(printed)} is ${quote(values[other])} in ${table.locate(other)}.`,
    `compare it, as in ${printed} > 0`,
  );
}

/** Refuses a subset that has no rows. */
export function refuseEmptySubset(unmatched: Match<string>[]): never {
  const [hint = []] = describeUnmatched(unmatched);
  refuseData(
    phrase`No row meets the condition of ${option("subset")}.${hint.length > 0 ? " " : ""}${hint}`,
    "change it",
    omitOption("subset"),
  );
}
