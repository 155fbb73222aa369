import type { Label } from "../core/data.js";
import { checkOptions } from "../core/options.js";
import type { ColumnInfo, Table } from "../core/table.js";
import { labelOf } from "../design/cells.js";
import { codeValues } from "../design/codes.js";
import { openTable } from "../design/columns.js";
import { sortCoded } from "../design/levels.js";
import { type CellOptions, cellOptions } from "../design/options.js";
import { mergeSpellings } from "../design/similar-levels.js";
import { checkColumns } from "../design/table-names.js";
import { defaultEvent } from "../families/default-event.js";

/** A column as a fit sees it. */
export interface InspectedColumn {
  /** With `null` where missing. */
  cells: (Label | null)[];
  info: ColumnInfo;
  /** The different values, in a factor's order. Left out if there are more than 100. */
  levels?: Label[];
  /** Of two levels, the one that is a binary model's event by default. */
  event?: Label;
}

const MOST_LEVELS = 100;

/** One column of a file's table, after `missingValues` and `similarLevels`: what a form needs to offer its levels. */
export function inspectColumn(table: Table, name: string, options?: CellOptions): InspectedColumn {
  const { missingValues, similarLevels = "keep" } = checkOptions(cellOptions, options);
  if (!Object.hasOwn(table.columns, name)) checkColumns([name], table.names, "The call");
  const opened = openTable(table, { names: [name], missingValues });
  const given = opened.cells(name);
  const cells = new Array<Label | null>(given.length);
  for (let row = 0; row < cells.length; row++) cells[row] = labelOf(given[row]);
  const info = opened.info?.[name] ?? {};
  // Blanks may be one of the coded values.
  const coded = codeValues(cells, MOST_LEVELS + 1);
  if (coded.levels.filter((level) => level !== null).length > MOST_LEVELS) return { cells, info };
  const merged = sortCoded(mergeSpellings(coded, [], similarLevels), info.order);
  const levels = merged.levels.filter((level) => level !== null);
  for (let row = 0; row < cells.length; row++) cells[row] = merged.levels[merged.codes[row]];
  return { cells, info, levels, ...(levels.length === 2 && { event: levels[defaultEvent(levels)] }) };
}
