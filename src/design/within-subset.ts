// The rows of new data that belong to the subgroup that a model is of.

import * as v from "valibot";
import type { Declarations } from "../core/options.js";
import { present } from "../core/present.js";
import { text } from "../core/schema.js";
import type { Table, TableInput } from "../core/table.js";
import { indicesWhere, pick } from "../core/vectors.js";
import { option, phrase } from "../core/wording.js";
import { isTable, openTable } from "./columns.js";
import type { Design } from "./design.js";
import { columnsOf } from "./expression.js";
import type { CellOptions } from "./options.js";
import { hasColumn, predictorColumns, subsetFor } from "./reading.js";
import { subsetColumns, subsetOf } from "./subset.js";
import { checkColumns, namesOf } from "./table-names.js";

/** Which rows of a table to use. */
export interface SubsetOptions {
  /** A condition that the used rows meet, or `false` for all rows. Default: the fit's, if the table has its columns. */
  subset?: string | false | undefined;
}

/** @internal */
export const subsetOption: Declarations<SubsetOptions>["subset"] = {
  schema: v.union([text, v.literal(false)]),
  takes: "a condition, or false",
  help: "Use only the rows that meet this condition. Default: the fit's, if the file has its columns.",
};

/** Some rows of a table, which name their places in the whole. */
export interface TablePart {
  table: Table;
  rows: Int32Array;
  /** The number of the other rows. */
  outside: number;
}

/** The rows in the subset, with the columns that a model reads and any of `others`. Nothing if there is no subset. */
export function withinSubset(
  design: Design,
  data: TableInput,
  { subset = subsetFor(design, data), missingValues, similarLevels }: SubsetOptions & CellOptions,
  others: (string | undefined)[],
): TablePart | undefined {
  if (typeof subset !== "string") return undefined;
  checkColumns(subsetColumns(subset), namesOf(data), phrase`Option ${option("subset")}`);
  const { truth } = subsetOf(subset, data, { design, missingValues, similarLevels });
  const rows = indicesWhere(truth.length, (row) => truth[row] === 1);
  const optional = [...columnsOf([design.outcome]), ...present([design.random?.name, ...others])];
  const names = [...new Set([...predictorColumns(design), ...optional.filter((name) => hasColumn(data, name))])];
  const whole = openTable(data, { names, design });
  const file = isTable(data) && data.lines ? data : undefined;
  const table: Table = {
    names,
    rows: rows.length,
    columns: Object.fromEntries(names.map((name) => [name, pick(whole.cells(name), rows)])),
    info: whole.info,
    lines: rows.map((row) => file?.lines?.[row] ?? row + 1),
    ...((!file || file.countsRows) && { countsRows: true }),
  };
  return { table, rows, outside: truth.length - rows.length };
}
