import { once } from "../core/once.js";
import type { Matrix } from "../matrix/matrix.js";
import type { FactorInfo, Role } from "../results/summary.js";
import { withAverageLevels } from "./average-levels.js";
import { type Change, changesOf } from "./changes.js";
import type { Columns } from "./column-types.js";
import { type Design, type Input, type TermComponent, widthOf } from "./design.js";
import { areInInteractions } from "./formula/margins.js";
import { levelName } from "./level-spelling.js";
import { buildMatrix, checkWidth } from "./matrix.js";
import { termColumns } from "./names.js";
import { sizeOf, termOf } from "./terms/registry.js";
import { textTerm } from "./terms/text.js";
import type { LearntVariable } from "./trainers/trainer.js";

/** One term of a formula, and the matrix columns from `start` up to `end` that it fills. */
export interface TermColumns {
  name: string;
  /** As in a summary's `terms`. */
  columns?: string[];
  references?: string[];
  start: number;
  end: number;
  /** False for a term inside an interaction. */
  isDroppable: boolean;
  isText: boolean;
  role: Role;
}

/** What the columns of a matrix are. */
export interface ColumnDescription {
  design: Design;
  terms: TermColumns[];
  factors: FactorInfo[];
}

/** What was learnt from some rows, and those rows as a matrix without a constant column. */
export interface Encoding extends ColumnDescription {
  matrix: Matrix;
  /** Other rows of the frame as a model scores them, with the mean effect for a level that it never saw. */
  encodeHeldOut(rows: Int32Array): HeldOut;
  /** Each predictor's changes, in all rows of the frame. */
  changes(): Iterable<Change>;
  /** Each variable's data in all rows of the frame. */
  inputs: Input[];
  /** Names a row of the frame. */
  locate: Columns["locate"];
}

/** Rows that an encoding was not learnt from. */
export interface HeldOut {
  /** It may have more columns than the training rows. */
  matrix: Matrix;
  /** The matrix's point from that of the training rows: the coefficients of each linear predictor, then the intercepts. */
  pointFor(point: Float64Array, predictors: number): Float64Array;
}

/** What every encoding of one frame shares. */
export interface TermStructure extends Pick<Design, "offsets" | "outcome" | "columns" | "subset"> {
  terms: number[][];
  roles: Role[];
  contrasts: boolean[][];
  table: Columns;
  /** Whether the fit takes one row or group at a time, and not a block. */
  isReadByRows: boolean;
}

/** Nobody reads a table with more reference rows than this. */
const MOST_NAMED_CELLS = 10_000;

/** The design that some learnt variables make, with the matrix of the rows that they were learnt from. */
export function encodingOf(structure: TermStructure, learnt: LearntVariable[], rows?: Int32Array): Encoding {
  const { table, contrasts, offsets, outcome, columns, subset } = structure;
  const variables = learnt.map(({ variable }) => variable);
  const inputs = learnt.map(({ input }) => input);
  const terms = structure.terms.map((term, t) =>
    term.map((index, k): TermComponent => [index, contrasts[t][k] ? (learnt[index].reference as number) : -1]),
  );
  const design: Design = { variables, terms, offsets, outcome, columns, ...(subset !== undefined && { subset }) };
  const width = widthOf(terms, variables.map(sizeOf));
  checkWidth(width);
  const willBeCrossed = !structure.isReadByRows;
  const encode = (rows?: Int32Array) =>
    buildMatrix(design, inputs, { count: rows?.length ?? table.rows, rows, locate: table.locate, willBeCrossed });
  const widened = once(() => withAverageLevels(design, inputs));
  return {
    design,
    matrix: encode(rows),
    terms: describeTerms(design, structure.roles),
    factors: describeFactors(design, learnt),
    encodeHeldOut(rows) {
      const wider = widened();
      if (!wider) return { matrix: encode(rows), pointFor: (point) => point };
      return {
        matrix: buildMatrix(design, wider.inputs, { count: rows.length, rows, locate: table.locate }, wider.sizes),
        pointFor(point, predictors) {
          const intercepts = point.subarray(predictors * width);
          const whole = new Float64Array(predictors * wider.columns + intercepts.length);
          whole.set(wider.widen(point, predictors));
          whole.set(intercepts, predictors * wider.columns);
          return whole;
        },
      };
    },
    inputs,
    changes: () => changesOf(learnt, table),
    locate: table.locate,
  };
}

/** Each term of a design, with the columns that it fills. */
export function describeTerms({ variables, terms }: Design, roles: Role[]): TermColumns[] {
  const sizes = variables.map(sizeOf);
  // No term of the scale holds one of the formula, or is held by one.
  const indices = terms.map((term, t) => term.map(([index]) => index + (roles[t] === "scale" ? sizes.length : 0)));
  const isInInteraction = areInInteractions(indices);
  let end = 0;
  return terms.map((components, t) => {
    const start = end;
    end += widthOf([components], sizes);
    const term: TermColumns = {
      name: components.map(([index]) => variables[index].name).join(":"),
      start,
      end,
      isDroppable: end > start && !isInInteraction[t],
      isText: components.some(([index]) => termOf(variables[index]) === textTerm),
      role: roles[t],
    };
    if (components.some(([index]) => termOf(variables[index]).isUnlisted)) return term;
    term.columns = termColumns(variables, components);
    const full = components.map(([index]): TermComponent => [index, -1]);
    const cells = widthOf([full], sizes);
    if (cells > end - start && cells <= MOST_NAMED_CELLS) {
      const estimated = new Set(term.columns);
      term.references = termColumns(variables, full).filter((name) => !estimated.has(name));
    }
    return term;
  });
}

function describeFactors({ terms }: Design, learnt: LearntVariable[]): FactorInfo[] {
  const contrasted = new Set(terms.flat().flatMap(([index, omitted]) => (omitted < 0 ? [] : [index])));
  return learnt.flatMap(({ variable, reference = 0 }, index) => {
    const levels = variable.levels?.map(levelName);
    if (!levels) return [];
    const counts = [...(variable.counts ?? [])];
    return [{ name: variable.name, levels, ...(contrasted.has(index) && { reference: levels[reference] }), counts }];
  });
}
