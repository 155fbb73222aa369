// What a design calls its columns.

import type { Role } from "../results/summary.js";
import { numberedName, type Predictors, type TermComponent, type Variable } from "./design.js";
import { termOf } from "./terms/registry.js";

function variableColumns(variable: Variable): string[] {
  const labels = termOf(variable).labels?.(variable);
  return labels ? labels.map((label) => `${variable.name}[${label}]`) : [variable.name];
}

/** The names of one term's columns. */
export function termColumns(variables: Variable[], term: TermComponent[]): string[] {
  return term
    .map(([index, omitted]) => variableColumns(variables[index]).filter((_, k) => k !== omitted))
    .reduce((earlier, later) => later.flatMap((last) => earlier.map((first) => `${first}:${last}`)));
}

/** The name of each column of the matrix, such as `age`, `race[2]`, `a[u]:x` or `text(body)[refund]`. */
export function columnNames({ variables, terms }: Pick<Predictors, "variables" | "terms">): string[] {
  return terms.flatMap((term) => termColumns(variables, term));
}

/** A function from a column's number to its name, with a design or without. Naming many columns is slow, so it waits. */
export function columnNamer(design: Predictors | undefined): (column: number) => string {
  let names: string[] | undefined;
  return (column) => {
    names ??= design && columnNames(design);
    return names?.[column] ?? numberedName(column);
  };
}

/** The name of a term or a column, set apart from the formula's if it is the scale's. */
export function roleName(name: string, role: Role | undefined): string {
  return role === "scale" ? `scale(${name})` : name;
}
