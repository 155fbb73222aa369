// A model's predictions along one predictor, with their confidence limits.

import { group, max, range, sum } from "d3-array";
import type { Cell, Label } from "../../core/data.js";
import { DATE_UNIT, formatIsoDate } from "../../core/dates.js";
import { exp, log } from "../../core/elementary.js";
import { refuse, refuseOption } from "../../core/error.js";
import { present } from "../../core/present.js";
import { column as mention, phrase, quote, quoteList } from "../../core/wording.js";
import { labelOf } from "../../design/cells.js";
import { columnsIn } from "../../design/expression.js";
import { keyOf } from "../../design/level-index.js";
import { doublingOf } from "../../inference/effects/covariates.js";
import { emptyCellFinder } from "../../inference/effects/coverage.js";
import { outcomesOf } from "../inputs/observations.js";
import { designOf, type Predictor } from "../inputs/predictor.js";
import { linearAxis } from "../svg/axes.js";
import { MOST_SERIES, type Point } from "../svg/marks.js";
import { setting, shortest } from "../tables/numbers.js";
import { type Band, centralSpan, SPAN_NOTE, stepsBetween } from "./bands.js";
import {
  columnsOf,
  type Dimension,
  dimensionOf,
  drawableColumns,
  intervalsAt,
  type ModelColumn,
  predictAt,
  type Scene,
} from "./columns.js";

const STEPS = 199;
const MOST_NAMED_VALUES = 6;
const MOST_OBSERVED = 200;

/** Every other predictor needs its median, which takes a pass over the rows. */
const MOST_PREDICTORS = 2000;

/** The curves of one effect plot. */
export interface EffectCurves {
  column: ModelColumn;
  dimension: Dimension;
  /** Whether the column enters only by its logarithm, so that its steps are even on that scale. */
  isLogarithmic: boolean;
  positions: number[];
  curves: (Band & { name: string })[];
  /** For a table of trials: each curve's observed shares, as a value of the column and the share of events at it. */
  observed: Point[][];
  notes: string[];
}

/** One curve for each level of the outcome; or, if one serves for that, for each level of a factor that interacts. */
export function effectCurves(scene: Scene, predictor?: string, at: Record<string, Label> = {}): EffectCurves {
  const { model, names, parameters } = scene;
  const { levels, event, needsOffset, family } = parameters;
  const column = columnNamed(drawableColumns(model), predictor, "predictor");
  const others = columnsOf(model).filter(({ name }) => name !== column.name);
  if (others.length >= MOST_PREDICTORS) {
    refuse("limit", `An effect plot takes up to ${MOST_PREDICTORS} predictors.`, "use a forest plot");
  }
  for (const name of Object.keys(at)) columnNamed(others, name, "at");
  const hasOneCurve = levels.length === 0 || event !== undefined;
  const free = others.filter(({ name }) => !Object.hasOwn(at, name));
  const partner = hasOneCurve ? free.find((other) => isPartner(model, column, other)) : undefined;
  const held = others
    .filter((other) => other !== partner)
    .map((other): [ModelColumn, Cell] => [
      other,
      free.includes(other) ? scene.typicalValue(other.name) : at[other.name],
    ]);

  const dimension = dimensionOf(column, scene);
  const variables = designOf(model).variables.filter(({ value }) => columnsIn(value).includes(column.name));
  const isBent = variables.some(({ knots, basis }) => knots || basis);
  const isLogarithmic =
    !dimension.levels && variables.every(({ value }) => doublingOf(value)) && dimension.positions.every((x) => x > 0);
  const positions = positionsAlong(dimension, isBent, isLogarithmic, scene.observations.weights);
  const isInEmptyCell = emptyCellTest(scene);
  let hasEmptyCells = false;
  const bandsWith = (more: [ModelColumn, Cell][]): Band[] => {
    const fixed = [...held, ...more].map(([{ name }, cell]): [string, Cell[]] => [name, positions.map(() => cell)]);
    const grid = new Map([[column.name, positions.map(dimension.cellAt)], ...fixed]);
    const predictions = predictAt(model, grid, positions.length);
    const limits = intervalsAt(scene, grid, positions.length);
    const isEmpty = positions.map((_, step) => isInEmptyCell((name) => grid.get(name)?.[step]));
    hasEmptyCells ||= isEmpty.includes(true);
    const along = (valueAt: (step: number) => number): number[] =>
      isEmpty.map((isLeftOut, step) => (isLeftOut ? NaN : valueAt(step)));
    return (hasOneCurve ? [event ?? 0] : [...levels.keys()]).map((level, curve) => ({
      values: along((step) => predictions[step * (levels.length || 1) + level]),
      lower: along((step) => limits?.[step][curve].lower ?? NaN),
      upper: along((step) => limits?.[step][curve].upper ?? NaN),
    }));
  };
  const all = partner
    ? (partner.levels ?? []).map((level) => ({
        name: valueText(partner, level, scene),
        ...bandsWith([[partner, level]])[0],
      }))
    : bandsWith([]).map((band, level) => ({ name: names.level(names.outcome, levels[level]), ...band }));
  const curves = highest(all);
  // Beside a predictor that is held fixed, a share would be of other rows than the curve is.
  const hasShares = !!parameters.design?.outcome.isTrials && held.length === 0 && !dimension.levels;
  const observed = hasShares && curves.length === all.length ? observedShares(scene, dimension, partner) : [];
  const notes = present([
    observed.length > 0 && "Points are the observed shares.",
    heldNote(held, at, scene),
    hasEmptyCells && "Nothing is drawn for a combination of levels that no fitted row has.",
    family.hasScale &&
      curves.some(({ values }) => values.some(Number.isNaN)) &&
      "Nothing is drawn where the nominal terms give no valid probabilities.",
    isBent && SPAN_NOTE,
    scene.record?.summary.random && "The random intercept is 0, as in a typical group.",
    needsOffset && "The offset is 0.",
    curves.length < all.length && `These are the ${curves.length} highest of ${all.length} curves.`,
  ]);
  return { column, dimension, isLogarithmic, positions, curves, observed, notes };
}

/** The share of events at each value of a column, for each level of any partner. None if the values are too many. */
function observedShares(scene: Scene, { positions }: Dimension, partner: ModelColumn | undefined): Point[][] {
  const { levels, event } = scene.parameters;
  const { outcomes, weights } = outcomesOf(scene.observations, levels);
  const series = partner && dimensionOf(partner, scene).positions;
  const groups = group(
    range(outcomes.length),
    (row) => series?.[row] ?? 0,
    (row) => positions[row],
  );
  const shareOf = (rows: number[]): number =>
    sum(rows, (row) => (weights?.[row] ?? 1) * Number(outcomes[row] === event)) /
    sum(rows, (row) => weights?.[row] ?? 1);
  const shares = (partner?.levels ?? [0]).map((_, k) =>
    Array.from(groups.get(k) ?? [], ([value, rows]): Point => [value, shareOf(rows)]),
  );
  return shares.flat().length > MOST_OBSERVED ? [] : shares;
}

/** The column of a name, or else the first. `role` is the option that gave the name. */
function columnNamed(columns: ModelColumn[], name: string | undefined, role: string): ModelColumn {
  const found = name === undefined ? columns[0] : columns.find((candidate) => candidate.name === name);
  if (found) return found;
  if (name === undefined) refuseOption("The model has no number or factor to plot along.", "add a predictor");
  const remedy = columns.length > 0 ? `use one of ${quoteList(columns.map((other) => other.name))}` : "leave it out";
  refuse("unknown-column", phrase`The plot's ${role} names ${mention(name)}, which it cannot use.`, remedy);
}

/** Makes a test of whether a row, given as a function from a column to its cell, lies where no fitted row does. */
function emptyCellTest({ model, record }: Scene): (cellOf: (column: string) => Cell) => boolean {
  const findEmptyCell = emptyCellFinder(record?.coverage);
  const names = new Set(record?.coverage?.interactions.flatMap((interaction) => interaction.names));
  const twoValued = record?.coverage?.landmarks.filter(({ values }) => values.length === 2) ?? [];
  const variables = designOf(model).variables.filter(({ name, value }) => names.has(name) && typeof value === "string");
  return (cellOf) => {
    const settings = variables.map(({ name, value, levels }) => {
      const label = labelOf(cellOf(value as string));
      if (levels) return { name, value: levels.map(keyOf).indexOf(keyOf(label)), level: String(label), isGroup: true };
      const isGroup = twoValued.some((one) => one.name === name && one.values.includes(Number(label)));
      return { name, value: Number(label), isGroup };
    });
    return findEmptyCell(settings) !== undefined;
  };
}

/** Whether a factor shares a term with the plotted predictor. */
function isPartner(model: Predictor, column: ModelColumn, other: ModelColumn): boolean {
  const { variables, terms } = designOf(model);
  const holdsBoth = (columns: string[]): boolean => columns.includes(column.name) && columns.includes(other.name);
  return (
    !!other.levels && terms.some((parts) => holdsBoth(parts.flatMap(([index]) => columnsIn(variables[index].value))))
  );
}

/** Every level, or even steps over the data. */
function positionsAlong(
  { levels, positions }: Dimension,
  isBent: boolean,
  isLogarithmic: boolean,
  weights: Float64Array | undefined,
): number[] {
  if (levels) return [...levels.keys()];
  const { low, high } = linearAxis("", positions, 0);
  const central = isBent ? centralSpan(positions, weights) : [];
  const [from, to] = central[0] < central[1] ? central : [low, high];
  return isLogarithmic ? stepsBetween(log(from), log(to), STEPS).map(exp) : stepsBetween(from, to, STEPS);
}

function highest<Curve extends Band>(curves: Curve[]): Curve[] {
  const peaks = new Map(curves.map((curve) => [curve, max(curve.values) ?? 0]));
  const ranked = curves.toSorted((a, b) => (peaks.get(b) as number) - (peaks.get(a) as number)).slice(0, MOST_SERIES);
  return curves.filter((curve) => ranked.includes(curve));
}

/** As in `age = 60`. A number is rounded, unless the user gave it. */
function valueText({ name, kind }: ModelColumn, cell: Cell, { names, parameters }: Scene, isGiven = false): string {
  if (kind === "text") return cell === "." ? `${name} without words` : `${name} = ${quote(cell)}`;
  if (kind === "factor") return `${names.label(name)} = ${names.level(name, labelOf(cell))}`;
  if (typeof cell !== "number") return `${names.label(name)} = ${labelOf(cell)}`;
  const isDate = parameters.design?.columns?.some((column) => column.name === name && column.unit === DATE_UNIT);
  return `${names.label(name)} = ${(isDate && formatIsoDate(cell)) || (isGiven ? shortest(cell) : setting(cell))}`;
}

function heldNote(held: [ModelColumn, Cell][], at: Record<string, Label>, scene: Scene): string | false {
  const isLong = held.length > MOST_NAMED_VALUES;
  const named = held.filter(([{ name }]) => !isLong || Object.hasOwn(at, name));
  const values = named
    .map(([column, cell]) => valueText(column, cell, scene, Object.hasOwn(at, column.name)))
    .join(", ");
  const rest = named.length < held.length && "The other predictors are at their medians or commonest levels.";
  return present([values && `Held fixed: ${values}.`, rest]).join(" ");
}
