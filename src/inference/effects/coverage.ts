// Where the fitted rows lie among the predictors, so that effects are stated at values that occur, and not for empty cells.

import { quantiles } from "../../core/quantiles.js";
import type { Input, Predictors } from "../../design/design.js";
import { isCondition } from "../../design/expression.js";
import { sizeOf, termOf } from "../../design/terms/registry.js";
import { partsOf } from "../../matrix/streamed.js";
import type { Problem } from "../../problem/problem.js";
import type { Setting } from "../../results/effects.js";
import { type Covariate, covariatesOf } from "./covariates.js";

/** The two values of a number that has no others, or else its three quartiles, rounded. */
export type Landmarks = number[];

/** The cells of an interaction of factors, or of numbers with two values. */
export interface Cells {
  /** The variables' names. */
  names: string[];
  /** How many levels or values each has. */
  sizes: number[];
  /** For each cell in the list, the index of each variable's level or value. */
  cells: number[][];
  /** Whether the list is of the cells that have rows, or of those that have none, whichever is shorter. */
  areFilled: boolean;
}

/** What a model keeps of where its rows lie. */
export interface Coverage {
  /** For the numbers with two values, and those in a curve or an interaction. */
  landmarks: { name: string; values: Landmarks }[];
  /** For the interactions that have an empty cell. */
  interactions: Cells[];
}

/** The most cells that a model lists for one interaction. */
const MOST_CELLS = 20_000;

/** A number's two values, if it has just two. It stops at the third. */
export function twoValuesOf(values: ArrayLike<number>): Landmarks | undefined {
  const first = values[0];
  let second = first;
  for (let i = 1; i < values.length; i++) {
    if (values[i] === first || values[i] === second) continue;
    if (second !== first) return undefined;
    second = values[i];
  }
  return second === first ? undefined : [Math.min(first, second), Math.max(first, second)];
}

/** The quartiles, to two digits of their range. One that rounding would put outside the data stays as it is. */
export function quartilesOf(values: ArrayLike<number>, weights: Float64Array | undefined): Landmarks {
  const [least, lower, median, upper, most] = quantiles(values, weights, [0, 0.25, 0.5, 0.75, 1]);
  const exponentOf = (value: number): number => Number(value.toExponential().split("e")[1]);
  const last = exponentOf(upper - lower || most - least) - 1;
  return [lower, median, upper].map((value) => {
    const digits = exponentOf(value) - last + 1;
    const rounded = digits < 1 ? 0 : Number(value.toPrecision(Math.min(digits, 17)));
    return rounded >= least && rounded <= most ? rounded : value;
  });
}

/** Whether a covariate's effect, or another's, must be stated at one of its values. */
export function needsQuartiles({ terms }: Predictors, { kind, variables }: Covariate): boolean {
  const interacts = (): boolean => terms.some((term) => term.length > 1 && term.some(([k]) => k === variables[0]));
  return kind === "curve" || (kind === "number" && interacts());
}

/** What a table's rows cover, if there is anything to keep. Streamed rows have no landmarks, which need all rows at once. */
export async function coverageOf(problem: Problem): Promise<Coverage | undefined> {
  const design = problem.encoding?.design;
  if (!design || !problem.table) return undefined;
  const landmarks = problem.objective.shape.isStreamed ? [] : landmarksOf(problem, design);
  const interactions = await interactionsWithGaps(problem, design, landmarks);
  return landmarks.length + interactions.length > 0 ? { landmarks, interactions } : undefined;
}

function landmarksOf({ table, weighting }: Problem, design: Predictors): Coverage["landmarks"] {
  const { frame, encoding } = table as NonNullable<Problem["table"]>;
  const interactions = { ...design, terms: design.terms.filter((term) => term.length > 1) };
  return covariatesOf(design).flatMap((covariate) => {
    const { name, kind, variables } = covariate;
    if (kind !== "number" && kind !== "curve") return [];
    const values = kind === "curve" ? frame.numbers(name) : (encoding.inputs[variables[0]] as Float64Array);
    const found =
      twoValuesOf(values) ?? (needsQuartiles(interactions, covariate) && quartilesOf(values, weighting.ofRows));
    return found ? [{ name, values: found.map((value) => value + 0) }] : [];
  });
}

/** A variable that puts each row in one of a few groups. */
interface Grouping {
  variable: number;
  size: number;
  indexOf(value: number): number;
}

async function interactionsWithGaps(
  { objective, table }: Problem,
  { variables, terms }: Predictors,
  landmarks: Coverage["landmarks"],
): Promise<Cells[]> {
  const groupingOf = (index: number): Grouping[] => {
    const variable = variables[index];
    if (termOf(variable).variation === "levels")
      return [{ variable: index, size: sizeOf(variable), indexOf: (k) => k }];
    const values = isCondition(variable.value) ? [0, 1] : landmarks.find(({ name }) => name === variable.name)?.values;
    return values?.length === 2 ? [{ variable: index, size: 2, indexOf: (value) => Number(value === values[1]) }] : [];
  };
  const sets = terms.flatMap((term) => (term.length > 1 ? [term.flatMap(([index]) => groupingOf(index))] : []));
  const distinct = new Map(sets.map((set) => [set.map(({ variable }) => variable).join(), set]));
  const tables = [...distinct.values()]
    .filter((set) => set.length > 1)
    .map((set) => ({ set, filled: new Set<number>() }));
  if (tables.length === 0) return [];
  for await (const { outcomes, inputs = table?.encoding.inputs as Input[] } of partsOf(objective.dataset)) {
    for (const { set, filled } of tables) {
      const cells = new Int32Array(outcomes.length);
      for (const { variable, size, indexOf } of set) {
        const values = inputs[variable] as ArrayLike<number>;
        for (let i = 0; i < cells.length; i++) cells[i] = cells[i] * size + indexOf(values[i]);
      }
      for (const cell of cells) filled.add(cell);
    }
  }
  return tables.flatMap(({ set, filled }) => {
    const count = set.reduce((product, { size }) => product * size, 1);
    if (filled.size === count) return [];
    const areFilled = 2 * filled.size < count;
    const listed = areFilled
      ? [...filled].sort((a, b) => a - b)
      : [...Array(count).keys()].filter((k) => !filled.has(k));
    const names = set.map(({ variable }) => variables[variable].name);
    const sizes = set.map(({ size }) => size);
    // Where there is no room for the list, no cell is known to be filled.
    if (listed.length > MOST_CELLS) return [{ names, sizes, cells: [], areFilled: true }];
    return [{ names, sizes, cells: listed.map((cell) => indicesOf(cell, set)), areFilled }];
  });
}

/** Makes a function that gives those of a row's settings that put it in a cell without fitted rows, if any do. */
export function emptyCellFinder(coverage: Coverage | undefined): (settings: Setting[]) => Setting[] | undefined {
  const tables = coverage?.interactions.map((table) => ({ ...table, listed: new Set(table.cells.map(String)) })) ?? [];
  const highValues = new Map(coverage?.landmarks.map(({ name, values }) => [name, values[1]]));
  const indexOf = ({ name, value, level }: Setting): number =>
    level === undefined ? Number(value === highValues.get(name)) : value;
  return (settings) => {
    for (const { names, listed, areFilled } of tables) {
      const cell = names.flatMap((name) => settings.find((setting) => setting.isGroup && setting.name === name) ?? []);
      if (cell.length === names.length && listed.has(String(cell.map(indexOf))) !== areFilled) return cell;
    }
    return undefined;
  };
}

/** Makes a test of whether a level of one of an interaction's variables occurs beside all levels of the others that any row has. */
export function completeLevels({ sizes, cells, areFilled }: Cells, position: number): (level: number) => boolean {
  const listedWith = new Map<string, Set<number>>();
  for (const cell of cells) {
    const others = String(cell.toSpliced(position, 1));
    listedWith.set(others, (listedWith.get(others) ?? new Set<number>()).add(cell[position]));
  }
  const occurring = [...listedWith.values()].filter((levels) => areFilled || levels.size < sizes[position]);
  return (level) => cells.length > 0 && occurring.every((levels) => levels.has(level) === areFilled);
}

function indicesOf(cell: number, set: Grouping[]): number[] {
  const indices: number[] = [];
  let rest = cell;
  for (const { size } of set.toReversed()) {
    indices.unshift(rest % size);
    rest = Math.floor(rest / size);
  }
  return indices;
}
