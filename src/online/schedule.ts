// Cuts rows into runs, and makes the changes of layout between them. Each change falls on a row that the rows so far
// decide, and never on the end of a batch, so the result does not depend on how the rows were batched.
import { range } from "../core/vectors.js";
import { addCentres, centredOutside, forgetRecent, hasRole, joinBlocks, recentre, restartColumn } from "./centring.js";
import { NO_ROWS, type Subject, withResident, YOUNG_ROWS } from "./resident.js";
import { columnAt, learnRun, type Steps, startOf } from "./run.js";
import { diagonalChanges } from "./solution.js";
import { BLOCK_COLUMNS, valueCountOf } from "./state.js";
import { admitWeight, deflate, WEIGHT_RANGE } from "./weights.js";

/** How a table's column is treated from its first value on. */
export enum Treatment {
  /** Words: a step size of its own. */
  Separate,
  /** Levels: a place in the blocks, while there is room. */
  Joint,
  /** Numbers: that, and a centre. */
  Centred,
}

/** What is known of the columns of a table. Of unnamed predictors nothing is. */
export interface ColumnTreatments {
  treatments: Uint8Array;
  /** How many are `Centred`, and those of them that the learner's first row has a value for. */
  numbers: number;
  firstNumbers: number[];
}

/** Columns are centred anew whenever the rows have doubled, and at least once in this many half-lives or rows. */
const CENTRING = { halfLives: 8, fewestRows: 32 };
/** In a wide matrix, a column is centred once this share of the rows has it. That is looked at between these rows. */
const COMMON = { share: 0.9, fewestRows: 8, mostRows: 256 };

/** Learns some rows. */
export function learnSteps(subject: Subject, steps: Steps, table: ColumnTreatments | undefined): void {
  const { state } = subject;
  const { x, weights, counts } = steps;
  for (let from = steps.first, to = from; from < steps.end; from = to) {
    if (state.rows >= state.nextCentring) centreAnew(subject, x, from, !table);
    if (table) placeTableColumns(subject, x, from, table);
    else if (!state.rows && !state.centred.length) placeFirstRow(subject, x, from);
    admitWeight(state, weights?.[from] ?? 1);

    const heaviest = WEIGHT_RANGE * state.weightScale;
    const needsPlace = table && placeTest(subject, table);
    let { rows } = state;
    do rows += counts ? counts[to] : 1;
    while (
      ++to < steps.end &&
      rows < state.nextCentring &&
      (weights ? weights[to] : 1) <= heaviest &&
      !(needsPlace && hasValue(x, to, needsPlace))
    );
    learnRun(subject, steps, from, to);
    state.rows = rows;
  }
}

/** Moves the centres and reviews the scales before a row, and sets the row at which that is next due. */
function centreAnew(subject: Subject, x: Steps["x"], row: number, isUnnamed: boolean): void {
  const { state, options } = subject;
  const earlierCentres = state.centres.slice();
  if (options.intercept !== false) recentre(state, diagonalChanges(subject, centredOutside(state)));
  if (state.rows >= Math.max(YOUNG_ROWS, state.scaledRows)) reviewScales(subject, earlierCentres);
  forgetRecent(state);
  if (isUnnamed) centreCommonColumns(subject, x, row);
  deflate(state);
  const longest = Math.max(CENTRING.halfLives * (options.halfLife ?? Infinity), CENTRING.fewestRows);
  state.nextCentring = state.rows + Math.min(state.rows, longest);
}

function reviewScales(subject: Subject, earlierCentres: Float64Array): void {
  if (!subject.state.centred.length) return;
  withResident(subject, NO_ROWS, (resident, workspace) => {
    workspace.kernels.reviewScales(resident.address, workspace.copy(earlierCentres).address);
    resident.save();
  });
}

/** A row's values that are not 0, by their columns. */
function valuesOf(x: Steps["x"], row: number): Map<number, number> {
  const values = new Map<number, number>();
  for (let k = startOf(x, row); k < startOf(x, row + 1); k++) if (x.data[k]) values.set(columnAt(x, k), x.data[k]);
  return values;
}

function hasValue(x: Steps["x"], row: number, test: (column: number) => boolean): boolean {
  for (let k = startOf(x, row), end = startOf(x, row + 1); k < end; k++)
    if (x.data[k] && test(columnAt(x, k))) return true;
  return false;
}

/** Centres columns at their values in a row, unless there is no intercept to take up the difference. */
function centreAt({ state, options }: Subject, columns: number[], values: Map<number, number>): void {
  if (!columns.length) return;
  joinBlocks(state, columns);
  addCentres(
    state,
    columns,
    columns.map((column) => (options.intercept === false ? 0 : (values.get(column) ?? 0))),
  );
}

/** Unnamed predictors are all centred if they are few, or mostly not 0. */
function placeFirstRow(subject: Subject, x: Steps["x"], row: number): void {
  const values = valuesOf(x, row);
  if (x.columns <= BLOCK_COLUMNS || 2 * values.size > x.columns) centreAt(subject, [...range(x.columns)], values);
}

/** Centres those of a row's columns that nearly all rows have had, such as a year beside indicators. */
function centreCommonColumns(subject: Subject, x: Steps["x"], row: number): void {
  const { state, options } = subject;
  if (state.rows < COMMON.fewestRows || state.rows > COMMON.mostRows || state.centred.length === state.columns) return;
  const values = valuesOf(x, row);
  const [isPlaced, countOf] = [hasRole(state), valueCountOf(state)];
  const columns = [...values.keys()].filter(
    (column) => !isPlaced(column) && countOf(column) >= COMMON.share * state.rows,
  );
  const changes = diagonalChanges(subject, columns);
  for (const [k, column] of columns.entries()) {
    const ofColumn = state.blocks.map((_, c) => changes[c * columns.length + k]);
    restartColumn(state, column, options.intercept === false ? 0 : (values.get(column) as number), ofColumn);
  }
  centreAt(subject, columns, values);
}

/** Tests whether a table's column waits for its place. Left out if none can. */
function placeTest(
  { state }: Subject,
  { treatments, numbers }: ColumnTreatments,
): ((column: number) => boolean) | undefined {
  const hasRoom = state.joint.length < BLOCK_COLUMNS;
  if (!hasRoom && state.centred.length >= numbers) return undefined;
  const isPlaced = hasRole(state);
  const least = hasRoom ? Treatment.Joint : Treatment.Centred;
  return (column) => treatments[column] >= least && !isPlaced(column);
}

/** Numbers are placed at the first row. A level, and a number that was blank there, is placed at its first value. */
function placeTableColumns(subject: Subject, x: Steps["x"], row: number, table: ColumnTreatments): void {
  const { state } = subject;
  if (!state.rows && !state.centred.length) centreAt(subject, table.firstNumbers, valuesOf(x, row));
  const needsPlace = placeTest(subject, table);
  if (!needsPlace || !hasValue(x, row, needsPlace)) return;
  const columns = [...valuesOf(x, row).keys()].filter(needsPlace);
  const isNumber = (column: number): boolean => table.treatments[column] === Treatment.Centred;
  centreAt(subject, columns.filter(isNumber), new Map());
  joinBlocks(
    state,
    columns.filter((column) => !isNumber(column)),
  );
}
