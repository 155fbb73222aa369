// What a design calls its columns.

import type { Role } from "../results/summary.js";
import { numberedName, type Predictors, type TermComponent, type Variable } from "./design.js";
import { sizeOf, termOf } from "./terms/registry.js";

/** The name of one of a term's columns. The first component varies fastest. */
function nameInTerm(variables: Variable[], term: TermComponent[], sizes: number[], column: number): string {
  let rest = column;
  const parts = term.map(([index, omitted], k) => {
    const width = sizes[k] - Number(omitted >= 0);
    const position = rest % width;
    rest = (rest - position) / width;
    const variable = variables[index];
    const label = termOf(variable).label?.(variable, position + Number(omitted >= 0 && position >= omitted));
    return label === undefined ? variable.name : `${variable.name}[${label}]`;
  });
  return parts.join(":");
}

const sizesIn = (variables: Variable[], term: TermComponent[]): number[] =>
  term.map(([index]) => sizeOf(variables[index]));

const widthIn = (term: TermComponent[], sizes: number[]): number =>
  term.reduce((width, [, omitted], k) => width * (sizes[k] - Number(omitted >= 0)), 1);

/** The name of a term, such as `age` or `age:plan`. */
export function termName(variables: Variable[], term: TermComponent[]): string {
  return term.map(([index]) => variables[index].name).join(":");
}

/** The names of one term's columns. */
export function termColumns(variables: Variable[], term: TermComponent[]): string[] {
  const sizes = sizesIn(variables, term);
  return Array.from({ length: widthIn(term, sizes) }, (_, column) => nameInTerm(variables, term, sizes, column));
}

/** The name of each column of the matrix, such as `age`, `race[2]`, `a[u]:x` or `text(body)[refund]`. */
export function columnNames({ variables, terms }: Pick<Predictors, "variables" | "terms">): string[] {
  return terms.flatMap((term) => termColumns(variables, term));
}

/** A function from a column's number to its name, with a design or without. It names only those that it is asked for. */
export function columnNamer(design: Predictors | undefined): (column: number) => string {
  if (!design) return numberedName;
  const { variables, terms } = design;
  const sizes = terms.map((term) => sizesIn(variables, term));
  const starts = [0];
  for (const [t, term] of terms.entries()) starts.push(starts[t] + widthIn(term, sizes[t]));
  // Columns are mostly asked for in turn, so the search starts at the last one's term.
  let t = 0;
  return (column) => {
    if (!(column >= 0 && column < starts[terms.length])) return numberedName(column);
    while (column < starts[t]) t--;
    while (column >= starts[t + 1]) t++;
    return nameInTerm(variables, terms[t], sizes[t], column - starts[t]);
  };
}

/** The name of a term or a column, set apart from the formula's if it is the scale's. */
export function roleName(name: string, role: Role | undefined): string {
  return role === "scale" ? `scale(${name})` : name;
}
