// Builds a design's matrix, in the storage that suits it.
import { refuse, refuseData } from "../core/error.js";
import { pick, range } from "../core/vectors.js";
import { type Mention, phrase, quote } from "../core/wording.js";
import { Coded, type CodedVariable } from "../matrix/coded.js";
import { Dense } from "../matrix/dense.js";
import { slotOf } from "../matrix/levels.js";
import type { Matrix } from "../matrix/matrix.js";
import { buildSparse, checkValues } from "../matrix/sparse.js";
import { type Input, type Predictors, type TermComponent, type Variable, widthOf } from "./design.js";
import { encoderOf } from "./encoder.js";
import { columnNames } from "./names.js";
import { factorTerm } from "./terms/factor.js";
import { numericTerm } from "./terms/numeric.js";
import { sizeOf, termOf } from "./terms/registry.js";
import type { Term } from "./terms/term.js";

/** The most columns that a formula may make. */
const MOST_COLUMNS = 5_000_000;
/** A stored sparse value costs about as much as this many dense ones. */
const SPARSE_COST = 5;
const FEWEST_SPARSE_COLUMNS = 40;
/** Coded factors need no dummies written out, so they pay from this many columns for each stored value. */
const CODED_COST = 2;
/**
 * Factors that will be crossed cost a pass next to nothing. They pay from a dummy for every few numbers, but many numbers
 * are multiplied faster as dense rows.
 */
const CROSSING = { fewestRows: 2000, numbersPerDummy: 4, mostNumbers: 24 };

/** Takes one value of the ith chosen row. */
type Write = (column: number, value: number, i: number) => void;

/** Some rows of the inputs, or all. `locate` names a row of the inputs. */
export interface Selection {
  count: number;
  rows?: Int32Array | undefined;
  locate(row: number): Mention;
  /** Whether these are all rows of a fit that takes them a block at a time, and so crosses their factors. */
  willBeCrossed?: boolean | undefined;
}

/** Refuses a formula whose factors and words multiply to too many columns. */
export function checkWidth(width: number): void {
  if (width <= MOST_COLUMNS) return;
  refuse(
    "limit",
    `The formula makes ${width} columns, and the most is ${MOST_COLUMNS}.`,
    "drop an interaction",
    "merge levels",
  );
}

/**
 * Factor-coded where there are many dummies, compressed where a term has several values among many columns, as text does,
 * and otherwise dense. Plain numeric columns are borrowed. `sizes` may add levels.
 */
export function buildMatrix(
  design: Predictors,
  inputs: Input[],
  selection: Selection,
  sizes = design.variables.map(sizeOf),
): Matrix {
  const { variables, terms } = design;
  const { count } = selection;
  const storedSizes = variables.map((variable) => termOf(variable).storedValues(variable));
  const storedIn = (term: TermComponent[]): number => term.reduce((size, [index]) => size * storedSizes[index], 1);
  const width = widthOf(terms, sizes);
  const stored = terms.reduce((total, term) => total + storedIn(term), 0);
  const isCoded = terms.every(
    (term) => storedIn(term) === 1 || (storedIn(term) < Infinity && storedIn(term) >= widthOf([term], sizes)),
  );
  const isSparse = isCoded
    ? width > CODED_COST * stored || (!!selection.willBeCrossed && repaysCodes(design, sizes, count))
    : stored === Infinity || (width >= FEWEST_SPARSE_COLUMNS && width > SPARSE_COST * stored);
  if (isSparse && !isCoded) {
    const expected = count * (stored < Infinity ? stored : terms.length);
    return buildSparse(count, width, expected, rowWriter(design, inputs, selection, sizes));
  }

  const computedTerms = terms.filter((term) => !isPlain(term, variables, numericTerm));
  checkValues(count * (isSparse ? stored : widthOf(computedTerms, sizes)));
  const coded: CodedVariable[] = [];
  let start = 0;
  for (const term of terms) {
    const end = start + widthOf([term], sizes);
    const part = { design: { ...design, terms: [term] }, inputs, selection, sizes };
    if (isSparse && end > start && isPlain(term, variables, factorTerm)) coded.push(codedFactor(part, start, end));
    else if (isSparse && storedIn(term) === 1 && end - start > 1) coded.push(codedInteraction(part, start, end));
    else if (end > start)
      for (const values of fullColumns(part, end - start))
        coded.push({ start, end: ++start, values, levels: undefined });
    start = end;
  }
  return isSparse
    ? new Coded(coded, count, width)
    : Dense.fromColumns(
        coded.map(({ values }) => values as Float64Array),
        count,
      );
}

/** Whether a design whose terms each have one value in a row, or are dense, is quicker with its factors crossed. */
function repaysCodes({ variables, terms }: Predictors, sizes: number[], rows: number): boolean {
  const hasFactor = (term: TermComponent[]): boolean => term.some(([index]) => termOf(variables[index]) === factorTerm);
  const ofFactors = terms.filter(hasFactor);
  const dummies = widthOf(ofFactors, sizes);
  const numbers = widthOf(terms, sizes) - dummies;
  return (
    rows >= CROSSING.fewestRows &&
    ofFactors.every((term) => isOfFactors(term, variables) || widthOf([term], sizes) === 1) &&
    numbers <= Math.min(CROSSING.numbersPerDummy * dummies, CROSSING.mostNumbers)
  );
}

function isOfFactors(term: TermComponent[], variables: Variable[]): boolean {
  return term.every(([index]) => termOf(variables[index]) === factorTerm);
}

/** A design of one term, and its rows. */
interface TermRows {
  design: Predictors;
  inputs: Input[];
  selection: Selection;
  sizes: number[];
}

/** Whether a term is one variable of a kind, and no interaction. */
function isPlain(term: TermComponent[], variables: Variable[], kind: Term): boolean {
  return term.length === 1 && termOf(variables[term[0][0]]) === kind;
}

/** Makes a function that passes the values of the ith chosen row to `write`. */
function rowWriter(
  design: Predictors,
  inputs: Input[],
  { rows, locate }: Selection,
  sizes: number[],
): (i: number, write: Write) => void {
  const { indices, values, read } = encoderOf(design, inputs, sizes);
  return (i, write) => {
    const row = rows ? rows[i] : i;
    for (let k = 0, length = read(row); k < length; k++) {
      if (!Number.isFinite(values[k]))
        refuseData(
          phrase`${quote(columnNames(design)[indices[k]])} overflows in ${locate(row)}.`,
          "rescale its columns",
        );
      write(indices[k], values[k], i);
    }
  };
}

/** For each level of a plain factor whose columns begin at `start`: 1 if it has a column, and which. */
function dummiesOf({ design, sizes }: TermRows, start: number): { isShown: Int32Array; columnOf: Int32Array } {
  const [[[index, omitted]]] = design.terms;
  const isShown = Int32Array.from({ length: sizes[index] + 1 }, (_, k) => Number(k > 0 && k - 1 !== omitted));
  const columnOf = isShown.map((shown, k) => start + shown * (k - 1 - Number(omitted >= 0 && k - 1 > omitted)));
  return { isShown, columnOf };
}

/** An array for each of a term's columns. */
function fullColumns(part: TermRows, width: number): Float64Array[] {
  const { design, inputs, selection, sizes } = part;
  const { count, rows } = selection;
  const [term] = design.terms;
  if (isPlain(term, design.variables, numericTerm)) {
    const column = inputs[term[0][0]] as Float64Array;
    return [rows ? pick(column, rows) : column];
  }
  const full = Array.from({ length: width }, () => new Float64Array(count));
  if (isPlain(term, design.variables, factorTerm)) {
    const levels = inputs[term[0][0]] as ArrayLike<number>;
    const { isShown, columnOf } = dummiesOf(part, 0);
    for (let i = 0; i < count; i++) {
      const slot = slotOf(levels[rows ? rows[i] : i]);
      full[columnOf[slot]][i] = isShown[slot];
    }
    return full;
  }
  const writeRow = rowWriter(design, inputs, selection, sizes);
  const write: Write = (column, value, i) => {
    full[column][i] = value;
  };
  for (let i = 0; i < count; i++) writeRow(i, write);
  return full;
}

/** A plain factor, as the columns from `start` up to `end`. It borrows its codes. */
function codedFactor(part: TermRows, start: number, end: number): CodedVariable {
  const { rows } = part.selection;
  const given = part.inputs[part.design.terms[0][0][0]] as ArrayLike<number>;
  const all = given instanceof Int32Array ? given : Int32Array.from(given, (level) => slotOf(level) - 1);
  const { isShown, columnOf } = dummiesOf(part, start);
  const levels = { codes: rows ? pick(all, rows) : all, columns: columnOf, values: new Float64Array(isShown) };
  return { start, end, values: undefined, levels };
}

/** Any other term that has at most one value in a row. Each of its columns is a level. */
function codedInteraction({ design, inputs, selection, sizes }: TermRows, start: number, end: number): CodedVariable {
  const values = isOfFactors(design.terms[0], design.variables) ? undefined : new Float64Array(selection.count);
  const codes = new Int32Array(selection.count).fill(-1);
  const writeRow = rowWriter(design, inputs, selection, sizes);
  const write: Write = (column, value, i) => {
    codes[i] = column;
    if (values) values[i] = value;
  };
  for (let i = 0; i < selection.count; i++) writeRow(i, write);
  const columns = range(end - start + 1).map((slot) => start + Math.max(slot - 1, 0));
  // A row without a level has the value 0, which its own value says if it has one.
  const ofLevels = new Float64Array(columns.length).fill(1, values ? 0 : 1);
  return { start, end, values, levels: { codes, columns, values: ofLevels } };
}
