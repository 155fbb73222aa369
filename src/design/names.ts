// What a design calls its columns, and what it reads from a table.
import type { Label } from "../core/data.js";
import type { TableInput } from "../core/table.js";
import { labelOf, openTable } from "./columns.js";
import type { Design, Part, Variable } from "./design.js";
import { evaluate } from "./expression.js";
import { columnsOf } from "./formula/variables.js";
import { cellsOf, keyOf } from "./inputs.js";
import { UNSPACED } from "./text/words.js";

const CHARACTER_PAIR = new RegExp(`^(${UNSPACED.source}) (${UNSPACED.source})$`, "u");

/** A level as it is printed. */
export function levelName(level: Label | null): string {
  return level === null ? "(missing)" : String(level);
}

function ownNames({ name, levels, basis, words }: Variable): string[] {
  const labels =
    levels?.map(levelName) ?? basis?.map((_, k) => k + 1) ?? words?.map((word) => word.replace(CHARACTER_PAIR, "$1$2"));
  return labels?.map((label) => `${name}[${label}]`) ?? [name];
}

/** The names of one term's columns. */
export function termColumns(variables: Variable[], term: Part[]): string[] {
  return term
    .map(([place, omitted]) => ownNames(variables[place]).filter((_, k) => k !== omitted))
    .reduce((names, own) => own.flatMap((last) => names.map((first) => `${first}:${last}`)));
}

/** The name of each column of the matrix, such as `age`, `race[2]`, `a[u]:x` or `text(body)[refund]`. */
export function columnNames({ variables, terms }: Design): string[] {
  return terms.flatMap((term) => termColumns(variables, term));
}

/** The table columns that a design reads, the outcome's included, and how to read them from a file. */
export function columnTypes({ variables, offsets, outcome }: Design): Record<string, "text" | "number"> {
  const types = new Map<string, "text" | "number">();
  for (const name of columnsOf([...variables, ...offsets, outcome])) types.set(name, "number");
  for (const { value, levels, words } of variables) {
    if (words || levels?.some((level) => typeof level === "string")) types.set(value as string, "text");
  }
  if (outcome.type === "string") types.set(outcome.value as string, "text");
  return Object.fromEntries(types);
}

/** Each row's outcome, of the type that it had in the fit, or `null` where missing. */
export function readOutcome({ outcome }: Design, data: TableInput): ArrayLike<Label | null> {
  const table = openTable(data);
  const { type } = outcome;
  return Array.from(type === "number" ? evaluate(outcome, table) : cellsOf(outcome, table), (cell) => {
    const label = labelOf(cell);
    if (type === "string") return keyOf(label);
    return type === "boolean" && (label === 0 || label === 1) ? !!label : label;
  });
}
