// What a design calls its columns.

import type { Role } from "../results/summary.js";
import {
  componentWidth,
  numberedName,
  type Predictors,
  type TermComponent,
  termStarts,
  type Variable,
  widthOf,
} from "./design.js";
import { sizeOf, termOf } from "./terms/registry.js";

/** The name of one of a term's columns. The first component varies fastest. */
function nameInTerm(variables: Variable[], term: TermComponent[], sizes: number[], column: number): string {
  let rest = column;
  const parts = term.map((component) => {
    const [index, omitted] = component;
    const width = componentWidth(component, sizes);
    const position = rest % width;
    rest = (rest - position) / width;
    const variable = variables[index];
    const label = termOf(variable).label?.(variable, position + Number(omitted >= 0 && position >= omitted));
    return label === undefined ? variable.name : `${variable.name}[${label}]`;
  });
  return parts.join(":");
}

/** The name of a term, such as `age` or `age:plan`. */
export function termName(variables: Variable[], term: TermComponent[]): string {
  return term.map(([index]) => variables[index].name).join(":");
}

/** The names of one term's columns. */
export function termColumns(variables: Variable[], term: TermComponent[]): string[] {
  // Only the term's variables are sized, or naming all terms of a wide formula would take quadratic time.
  const used = term.map(([index]) => variables[index]);
  const components = term.map(([, omitted], k): TermComponent => [k, omitted]);
  const sizes = used.map(sizeOf);
  return Array.from({ length: widthOf([components], sizes) }, (_, j) => nameInTerm(used, components, sizes, j));
}

/** The name of each column of the matrix, such as `age`, `race[2]`, `a[u]:x` or `text(body)[refund]`. */
export function columnNames({ variables, terms }: Pick<Predictors, "variables" | "terms">): string[] {
  return terms.flatMap((term) => termColumns(variables, term));
}

/** A function from a column's number to its name, with a design or without. It names only those that it is asked for. */
export function columnNamer(design: Predictors | undefined): (column: number) => string {
  if (!design) return numberedName;
  const { variables, terms } = design;
  const sizes = variables.map(sizeOf);
  const starts = termStarts(terms, sizes);
  // Columns are mostly asked for in turn, so the search starts at the last one's term.
  let t = 0;
  return (column) => {
    if (!(column >= 0 && column < starts[terms.length])) return numberedName(column);
    while (column < starts[t]) t--;
    while (column >= starts[t + 1]) t++;
    return nameInTerm(variables, terms[t], sizes, column - starts[t]);
  };
}

/** The name of a term or a column, set apart from the formula's if it is the scale's. */
export function roleName(name: string, role: Role | undefined): string {
  return role === "scale" ? `scale(${name})` : name;
}
