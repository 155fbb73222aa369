// Reads one column at a time as a fit would, so that the first table and the model agree on levels and missing cells.

import { refuseData } from "../../core/error.js";
import type { Table, TableInput } from "../../core/table.js";
import { column, phrase } from "../../core/wording.js";
import { isTable } from "../../design/columns.js";
import { levelName } from "../../design/level-spelling.js";
import { type ModelFrame, modelFrame } from "../../design/model-frame.js";
import { twoValuesOf } from "../../inference/effects/coverage.js";
import type { FitOptions } from "../../problem/options.js";
import { designOptionsOf } from "../../problem/rows.js";
import { inFormula, isNameable } from "../../shell/column-names.js";

/** A column in the rows that have a value. */
export interface DescribedColumn {
  /** Those rows of the table. Left out if all have one. */
  rowIndices: Int32Array | undefined;
  /** A number, or the index of a level. */
  values: ArrayLike<number>;
  levels: string[] | undefined;
  unit: string | undefined;
}

/** The name, and the value in every row, of the column that stands in for an outcome. */
const PLACEHOLDER = "(every row)";

/** A table with an outcome that no row lacks, since a formula needs one. */
export function withPlaceholder(data: TableInput): TableInput {
  if (Array.isArray(data)) return data.map((row) => ({ ...row, [PLACEHOLDER]: PLACEHOLDER }));
  const { columns } = (isTable(data) ? data : { columns: data }) as Table;
  const more = { ...columns, [PLACEHOLDER]: new Array(Object.values(columns)[0]?.length).fill(PLACEHOLDER) };
  return isTable(data) ? { ...data, names: [...data.names, PLACEHOLDER], columns: more } : more;
}

/** The usable rows under one term, of a table that has the placeholder. */
export function frameOf(term: string, data: TableInput, options: FitOptions): ModelFrame {
  return modelFrame(`${inFormula(PLACEHOLDER)} ~ ${term}`, data, designOptionsOf(options));
}

/** A number with two values is read as a factor, unless it `isNumber`. */
export function readColumn(name: string, data: TableInput, options: FitOptions, isNumber = false): DescribedColumn {
  if (!isNameable(name)) refuseData(phrase`The name of column ${column(name)} holds a back quote.`, "rename it");
  const frame = frameOf(inFormula(name), data, options);
  const { design, inputs } = frame.learn();
  const values = inputs[0] as ArrayLike<number>;
  const { levels } = design.variables[0];
  if (!levels && !isNumber && twoValuesOf(values)) return readColumn(name, data, { ...options, factors: [name] });
  return { rowIndices: frame.rowIndices, values, levels: levels?.map(levelName), unit: frame.units?.[name] };
}
