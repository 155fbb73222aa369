// The contrast between two rows that a user gives.

import { nameFinder } from "../../core/column-names.js";
import { refuse, refuseData } from "../../core/error.js";
import { isList } from "../../core/rows.js";
import { isObject } from "../../core/schema.js";
import { range } from "../../core/vectors.js";
import { column, phrase } from "../../core/wording.js";
import { openTable } from "../../design/columns.js";
import { numberedName, type Predictors } from "../../design/design.js";
import { columnsOf } from "../../design/expression.js";
import { roleName } from "../../design/names.js";
import { predictorColumns } from "../../design/reading.js";
import { checkColumns } from "../../design/table-names.js";
import { termOf } from "../../design/terms/registry.js";
import { interceptName } from "../../families/levels.js";
import { DesignRows } from "../../inference/contrasts/design-rows.js";
import type { SparseVector } from "../../inference/contrasts/directions.js";
import { contrastEstimator, freeCoefficient } from "../../inference/contrasts/estimates.js";
import type { Estimate } from "../../results/summary.js";
import { refuseWithoutCovariance } from "../covariance.js";
import { estimatesOf } from "../estimates.js";
import { type ModelParameters, predictorsOf } from "../parameters.js";
import type { FittedModel } from "../printed.js";
import { addRatios, ratioOfRows } from "../summarize.js";

/** A row object, or for unnamed predictors a list of numbers. */
export type ContrastRow = Readonly<Record<string, unknown>> | ArrayLike<number>;

type RowObject = Readonly<Record<string, unknown>>;
type NameFinder = ReturnType<typeof nameFinder>;

function asObject(row: ContrastRow, { design, columns }: ModelParameters): RowObject {
  if (!isObject(row) || (design && isList(row)))
    refuseData("A contrast takes two rows.", "give each as an object of predictors");
  if (!isList(row)) return row;
  if (row.length !== columns) refuseData(`A row has ${row.length} values; it must have ${columns}.`);
  return Object.fromEntries(Array.from(row, (value, j) => [numberedName(j), value]));
}

/** A cell as `===` can compare it: a date by its time, and every kind of gap as `undefined`. */
function comparable(cell: unknown): unknown {
  const value = cell?.valueOf();
  return Number.isNaN(value) ? undefined : value;
}

/** The predictors' columns in which two rows differ, with their values. */
function changedColumns(predictors: Predictors, rows: RowObject[], finders: NameFinder[]): Map<string, unknown[]> {
  const names = predictorColumns(predictors);
  // A whole row of a table has other columns too. In a part of one, a misspelt name would pass for no change.
  for (const [k, row] of rows.entries()) {
    const isWhole = columnsOf(predictors.variables).every((name) => finders[k](name) !== undefined);
    if (!isWhole) checkColumns(Object.keys(row), names, "A row of the contrast");
  }
  const changed = new Map<string, unknown[]>();
  for (const name of names) {
    const [first, second] = rows.map((row, k) => row[finders[k](name) ?? name]);
    if (comparable(first) !== comparable(second)) changed.set(name, [first, second]);
  }
  return changed;
}

/** Design row a less design row b. The terms in which they agree cancel, so their columns are not read. */
function differenceOf(parameters: ModelParameters, rows: RowObject[]): { difference: SparseVector; name: string } {
  const { design, fillsZeros } = parameters;
  const predictors = predictorsOf(parameters);
  const finders = rows.map((row) => nameFinder(Object.keys(row)));
  const changed = changedColumns(predictors, rows, finders);
  const designRows = new DesignRows(predictors);
  const terms = [...new Set([...changed.keys()].flatMap((name) => designRows.termsOf(name)))];
  const difference = designRows.combination(terms, [1, -1], (variable) => {
    const names = columnsOf([variable]);
    for (const name of names) {
      if (finders.every((find) => find(name) !== undefined)) continue;
      refuse("unknown-column", phrase`The contrast depends on ${column(name)}.`, "give it in both rows");
    }
    const table = openTable(rows, { names, design, fillsZeros });
    return termOf(variable).read(variable, table, { fillsZeros, unseenLevels: "error" });
  });
  if (!difference) refuseData("A predictor that the contrast depends on is missing in one of its rows.");
  const settings = [0, 1].map((k) => [...changed].map(([name, values]) => `${name} = ${values[k]}`).join(", "));
  return { difference, name: changed.size > 0 ? settings.join(" against ") : "no change" };
}

/** One row of the answer: which of the linear predictors it adds and subtracts, for the columns of which roles. */
interface Part {
  outcome?: string;
  isScale?: boolean;
  signs: [predictor: number, sign: number][];
}

function partsOf({ family, levels }: ModelParameters, base: number, roles: Set<string | undefined>): Part[] {
  if (family.isShiftInvariant) {
    return [...levels.keys()]
      .filter((c) => c !== base)
      .map((c) => ({
        outcome: String(levels[c]),
        signs: [
          [c, 1],
          [base, -1],
        ],
      }));
  }
  if (family.isMultiLabel) return levels.map((label, c) => ({ outcome: String(label), signs: [[c, 1]] }));
  const location: Part[] = roles.has("nominal")
    ? Array.from(range(family.intercepts), (k) => ({ outcome: interceptName(family, levels, k), signs: [[k, 1]] }))
    : [{ signs: [[0, 1]] }];
  return roles.has("scale") ? [...location, { isScale: true, signs: [[family.predictors - 1, 1]] }] : location;
}

const WHY_NOT = {
  aliased: "a row lies in an empty cell, or has values that the other predictors rule out",
  diverging: "they are separated, so it has no finite value",
};

/** See `Model.contrast`. */
export function contrastRows(model: FittedModel, a: ContrastRow, b: ContrastRow): Estimate | Estimate[] {
  const { parameters } = model;
  const record = model.fitRecord();
  const { summary, roles } = record;
  const { difference, name } = differenceOf(parameters, [asObject(a, parameters), asObject(b, parameters)]);
  const estimates = estimatesOf(parameters, record);
  const estimate = contrastEstimator(estimates);
  const ratio = ratioOfRows(parameters, summary);
  const base = summary.base === undefined ? 0 : parameters.levels.indexOf(summary.base);
  const changedRoles = new Set(difference.indices.map((j) => roles?.[j]));
  const rows = partsOf(parameters, base, changedRoles).map(({ outcome, isScale, signs }) => {
    const entries = signs
      .flatMap(([p, sign]) =>
        difference.indices.map((j, k) => [freeCoefficient(estimates, p, j), sign * difference.values[k]]),
      )
      .filter(([index]) => index >= 0);
    const { state, numbers } = estimate({
      indices: entries.map(([index]) => index),
      values: entries.map(([, value]) => value),
    });
    if (state === "aliased" || state === "diverging")
      refuseData(`The data cannot estimate this contrast: ${WHY_NOT[state]}.`);
    if (record.errors && !record.covariance && !numbers.se && entries.length > 0) refuseWithoutCovariance(record);
    const known = Object.entries(numbers).filter(([, value]) => value !== undefined);
    const row = {
      term: roleName(name, isScale ? "scale" : undefined),
      ...(outcome !== undefined && { outcome }),
      ...Object.fromEntries(known),
    } as Estimate;
    if (ratio) addRatios(row, ratio);
    return row;
  });
  return parameters.family.predictors > 1 || parameters.family.isMultiLabel ? rows : rows[0];
}
