import type { FactorInfo, Role } from "../results/summary.js";
import { changesOf } from "./changes.js";
import type { Columns } from "./columns.js";
import { type Design, type Part, sizeOf, widthOf } from "./design.js";
import { termsHolding } from "./formula/expansion.js";
import type { Encoding, Term } from "./frame-options.js";
import { buildMatrix, checkWidth } from "./matrix.js";
import { levelName, termColumns } from "./names.js";
import type { Learnt } from "./predictors.js";

/** What every encoding of one frame shares. */
export interface Layout extends Pick<Design, "offsets" | "outcome"> {
  terms: number[][];
  roles: Role[];
  contrasts: boolean[][];
  table: Columns;
}

/** Nobody reads a table with more reference rows than this. */
const MOST_NAMED_CELLS = 10_000;

/** The design that some learnt variables make, with the matrix of the rows that they were learnt from. */
export function encodingOf(layout: Layout, learnt: Learnt[], rows?: Int32Array): Encoding {
  const { table, contrasts, offsets, outcome } = layout;
  const variables = learnt.map(({ variable }) => variable);
  const inputs = learnt.map(({ input }) => input);
  const terms = layout.terms.map((term, t) =>
    term.map((place, k): Part => [place, contrasts[t][k] ? (learnt[place].reference as number) : -1]),
  );
  const design: Design = { variables, terms, offsets, outcome };
  checkWidth(widthOf(terms, variables.map(sizeOf)));
  const encode = (rows?: Int32Array) =>
    buildMatrix(design, inputs, { count: rows?.length ?? table.rows, rows, place: table.place });
  return {
    design,
    matrix: encode(rows),
    terms: describeTerms(design, layout.roles),
    factors: describeFactors(design, learnt),
    encode,
    inputs,
    changes: () => changesOf(design, learnt, table),
  };
}

function describeTerms({ variables, terms }: Design, roles: Role[]): Term[] {
  const sizes = variables.map(sizeOf);
  // No term of the scale holds one of the formula, or is held by one.
  const places = terms.map((term, t) => term.map(([place]) => place + (roles[t] === "scale" ? sizes.length : 0)));
  const holding = termsHolding(places);
  let end = 0;
  return terms.map((parts, t) => {
    const start = end;
    end += widthOf([parts], sizes);
    const term: Term = {
      name: parts.map(([place]) => variables[place].name).join(":"),
      start,
      end,
      isDroppable: end > start && holding(places[t]).length === 1,
      isText: parts.some(([place]) => variables[place].words),
      role: roles[t],
    };
    if (term.isText) return term;
    term.columns = termColumns(variables, parts);
    const full = parts.map(([place]): Part => [place, -1]);
    const cells = widthOf([full], sizes);
    if (cells > end - start && cells <= MOST_NAMED_CELLS) {
      const estimated = new Set(term.columns);
      term.references = termColumns(variables, full).filter((name) => !estimated.has(name));
    }
    return term;
  });
}

function describeFactors({ terms }: Design, learnt: Learnt[]): FactorInfo[] {
  const contrasted = new Set(terms.flat().flatMap(([place, omitted]) => (omitted < 0 ? [] : [place])));
  return learnt.flatMap(({ variable, reference = 0, counts = [] }, place) => {
    const levels = variable.levels?.map(levelName);
    if (!levels) return [];
    return [{ name: variable.name, levels, ...(contrasted.has(place) && { reference: levels[reference] }), counts }];
  });
}
